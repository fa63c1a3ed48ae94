//! Whether a feature holds numbers, dates, categories or texts.

use rankbench_models::data::{FEW_LABELS, LEAST_ROWS};

use super::names::NameHint;
use super::question::{Question, Remarks, SpecLine};
use super::roles::{ColumnSpec, DeclaredKind};
use super::texts::are_texts;
use super::{amounts, dates, levels, target, warnings, words};
use crate::column::{RawColumn, ReadAs, Spelling};
use crate::fault::{InputError, quoted, yaml};
use crate::formats::{Declared, Header};
use crate::parse::token::{Token, is_code};
use crate::schema::{ColumnKind, ColumnSchema, DecidedBy, notation};

pub fn infer(
    header: &Header,
    spec: &ColumnSpec,
    raw: &mut RawColumn,
    decimal: char,
    schema: &mut ColumnSchema,
    remarks: &mut Remarks,
) -> Result<(), InputError> {
    let found = &mut remarks.warnings;
    if spec.is_open && are_repeated_codes(&schema.name, raw) {
        as_labels(header, raw);
        (schema.kind, schema.labels) = (ColumnKind::Category, raw.spellings.sorted(true).labels);
        schema.reason =
            Some("its name or its leading zeros show that its numbers are codes".into());
        return Ok(());
    }
    remarks
        .questions
        .extend(spec.is_open.then(|| versions(header, raw)).flatten());
    raw.finish(header, decimal);
    let is_open = spec.declared == DeclaredKind::Open;
    let format = spec.declared.date_format();
    let are_bits = || raw.numbers().all(|value| value == 0.0 || value == 1.0);
    schema.kind = if let DeclaredKind::Ordered(order) = &spec.declared {
        schema.labels = levels::names(order);
        levels::checked(header, raw, order, "ordered")?
    } else if raw.spellings.all.is_empty() && raw.number_count == 0 {
        found.push(warnings::empty_column(header, raw.index));
        ColumnKind::Empty
    } else if raw.spellings.all.is_empty()
        || (raw.number_count > 0 && raw.spellings.are_flags() && are_bits())
    {
        spec.kind_of_numbers(header)
    } else if format.is_some()
        || raw.read_as == ReadAs::Dates
        || (is_open && dates::holds_dates(raw))
    {
        let if_meant = format!(
            "if these are categories, add `categorical: [{}]`",
            yaml(&schema.name)
        );
        if raw.read_as != ReadAs::Dates {
            as_labels(header, raw);
        }
        ColumnKind::Date(dates::format(header, raw, format, &if_meant)?)
    } else if is_open && let Some(tokens) = as_amounts(header, raw) {
        warnings::refuse_formula_errors(header, raw)?;
        let notation = notation::shared(header, raw, &tokens)?;
        schema.labels = words::categories(raw, &tokens);
        found.extend(warnings::stray_word(header, raw, &tokens));
        let words = (!schema.labels.is_empty()).then(|| words::column_name(header, &schema.name));
        ColumnKind::Amount { notation, words }
    } else {
        as_labels(header, raw);
        if spec.declared == DeclaredKind::Text || (is_open && are_texts(&raw.spellings.all)) {
            ColumnKind::Text
        } else {
            schema.labels = categories(header, spec, raw, found)?;
            ColumnKind::Category
        }
    };
    let is_declared = match (&schema.kind, &header.declared[raw.index]) {
        (ColumnKind::Number, _) => !raw.was_parsed,
        (
            ColumnKind::Category,
            Declared::Categorical(_) | Declared::Coded { .. } | Declared::CodedText { .. },
        ) => true,
        (ColumnKind::Date(_), declared) => *declared == Declared::Date,
        _ => false,
    };
    if is_open && is_declared {
        schema.source = DecidedBy::File;
    }
    Ok(())
}

fn are_repeated_codes(name: &str, raw: &RawColumn) -> bool {
    let are_whole = || raw.has_only_numerals() && raw.numbers().all(|value| value.fract() == 0.0);
    let cells = || raw.number_count + raw.text_count();
    let values = || target::distinct(raw.numbers()).len() + raw.spellings.all.len();
    // Postcodes, and not times of day such as 0830.
    let is_padded =
        |one: &Spelling| one.text.len() >= 5 && one.text.starts_with('0') && is_code(&one.text);
    (NameHint::of(name) == NameHint::Identifier || raw.spellings.all.iter().any(is_padded))
        && are_whole()
        && cells() > 0
        && 10 * values() <= 9 * cells()
}

/// Programs write numbers with a fixed count of decimals or without zeros at the end, so a few
/// values in both styles, such as 3.9 and 3.10, may be versions.
fn versions(header: &Header, raw: &RawColumn) -> Option<Question> {
    let mut padded = raw.spellings.all.iter().filter(|_| raw.has_only_numerals());
    let padded = padded.find(|one| {
        one.count >= LEAST_ROWS && matches!(one.text.as_bytes(), [.., b'.', b'1'..=b'9', b'0'])
    })?;
    let whole = padded.text.parse::<f64>().ok()?.trunc();
    let is_short = |value: &f64| {
        value.trunc() == whole && matches!(value.to_string().as_bytes(), [.., b'.', _])
    };
    let values = Some(target::distinct(raw.numbers())).filter(|all| all.len() <= 2 * FEW_LABELS)?;
    let short = values.into_iter().find(is_short)?;
    let cause = format!(
        "{} stands beside '{short}', as in versions, where 3.10 is not 3.1",
        quoted(&padded.text)
    );
    let name = [&header.names[raw.index]];
    let answers = vec![
        SpecLine::new("categorical", &name, "if they are labels"),
        SpecLine::new("keep", &name, "if they are numbers"),
    ];
    Some(Question::new(
        header.at_cell(padded.first_row, raw.index, cause),
        answers,
    ))
}

fn as_labels(header: &Header, raw: &mut RawColumn) {
    raw.convert_to_labels(header);
    raw.forget_hints();
}

fn categories(
    header: &Header,
    spec: &ColumnSpec,
    raw: &RawColumn,
    found: &mut Vec<InputError>,
) -> Result<Vec<String>, InputError> {
    // Not among texts, where a spreadsheet makes #NAME? of a title that starts with a sign.
    warnings::refuse_formula_errors(header, raw)?;
    let is_listed = spec.declared == DeclaredKind::Categorical;
    let by_case = raw.spellings.distinct_by_case();
    let tells_case = is_listed || header.declared[raw.index].tells_case();
    let keeps_case = |folded: &str| tells_case || by_case.contains(folded);
    let labels = raw.spellings.sorted_by(keeps_case).labels;
    if labels.len() <= FEW_LABELS {
        found.extend(warnings::near_duplicates(
            header, raw, is_listed, keeps_case,
        ));
    }
    Ok(labels)
}

/// What each spelling is, if the column is one of numbers. Whole numerals alone in typed text are codes.
fn as_amounts(header: &Header, raw: &RawColumn) -> Option<Vec<Token>> {
    let is_numeral = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let texts = || raw.spellings.all.iter().map(|spelling| &*spelling.text);
    let is_open = raw.read_as == ReadAs::NumbersOrLabels
        || (header.declared[raw.index] == Declared::Text
            && !texts().all(is_numeral)
            && !texts().any(is_code));
    is_open.then(|| amounts::among_numbers(raw))?
}
