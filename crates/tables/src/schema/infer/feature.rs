//! Whether a feature holds numbers, dates, categories or texts.

use rankbench_models::data::FEW_LABELS;

use super::roles::{ColumnSpec, DeclaredKind};
use super::texts::are_texts;
use super::{amounts, dates, levels, warnings, words};
use crate::column::{RawColumn, ReadAs};
use crate::fault::{InputError, yaml};
use crate::formats::{Declared, Header};
use crate::parse::token::{Token, is_code};
use crate::schema::{ColumnKind, ColumnSchema, DecidedBy, notation};

pub fn infer(
    header: &Header,
    spec: &ColumnSpec,
    raw: &mut RawColumn,
    schema: &mut ColumnSchema,
    found: &mut Vec<InputError>,
) -> Result<(), InputError> {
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
        (ColumnKind::Category, Declared::Categorical(_) | Declared::Coded { .. }) => true,
        (ColumnKind::Date(_), declared) => *declared == Declared::Date,
        _ => false,
    };
    if is_open && is_declared {
        schema.source = DecidedBy::File;
    }
    Ok(())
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
