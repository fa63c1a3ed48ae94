//! Converts a column's cells by its schema. Training rows and new rows both go through here.

use super::notation;
use super::types::{ColumnKind, ColumnSchema, Level};
use crate::column::{Lookup, RawColumn, ReadAs, Spelling, too_large};
use crate::fault::{InputError, quoted};
use crate::formats::Header;
use crate::parse::date::{self, Clock};
use crate::parse::number::{self, LARGEST};
use crate::parse::token::{Notation, Token, demote_other_units, read_anchor};
use crate::parse::{Cell, bins};

/// The last category of a column's words, where some are too rare to stand for themselves.
pub(super) const RARE_WORDS: &str = "rare words";

/// NaN is a missing cell.
#[derive(Default)]
pub struct Converted {
    /// For each row: a number, the days of a date, or a position among labels or `texts`.
    pub values: Vec<f64>,
    /// For amounts with words among them, each row's position among the labels.
    pub words: Option<Vec<f64>>,
    pub texts: Vec<String>,
    /// The labels that the schema lacks, whose cells count as missing.
    pub unseen: Vec<Spelling>,
    /// For each row of a column of labels, whether it has one of those. Empty if none has.
    pub is_unseen: Vec<bool>,
}

impl ColumnSchema {
    /// To gather this column of a table of new rows.
    pub(crate) fn raw_column(
        &self,
        header: &Header,
        decimal: Option<char>,
    ) -> Result<RawColumn, InputError> {
        let read_as = match self.kind {
            ColumnKind::Number | ColumnKind::Binned(_) => ReadAs::Numbers,
            ColumnKind::Amount { .. } => ReadAs::NumbersOrLabels,
            ColumnKind::Date(_) => ReadAs::Dates,
            _ => ReadAs::Labels,
        };
        let index = header.find(&self.name, "for the model")?;
        let mut raw = RawColumn::new(header, index, read_as, decimal)?;
        raw.missing.keep(&self.labels);
        if let ColumnKind::Ordered(levels) = &self.kind {
            raw.missing.keep(levels.iter().flatten());
        }
        raw.missing
            .add_codes(&self.missing, &header.declared[index]);
        Ok(raw)
    }
}

/// Takes the rows out of `raw`, which can then gather further ones.
pub fn apply(
    header: &Header,
    schema: &ColumnSchema,
    raw: &mut RawColumn,
) -> Result<Converted, InputError> {
    let mut converted = Converted::default();
    let spellings = &raw.spellings.all;
    let mut position = |lookup: &Lookup, spelling: &Spelling, otherwise: Option<usize>| {
        let found = lookup
            .position(&spelling.text, raw.spellings.decimal)
            .or(otherwise);
        converted
            .unseen
            .extend(found.is_none().then(|| spelling.clone()));
        found.map_or(f64::NAN, |position| position as f64)
    };
    let of_spelling: Vec<f64> = match &schema.kind {
        ColumnKind::Number | ColumnKind::Binned(_) => {
            let number = |spelling| as_number(header, raw, spelling);
            spellings.iter().map(number).collect::<Result<_, _>>()?
        }
        ColumnKind::Date(format) => {
            let days = |spelling: &Spelling| {
                let days = days_of(spelling, format.as_deref(), raw.clock);
                days.ok_or_else(|| raw.refuse(header, spelling, &a_date(format.as_deref())))
            };
            spellings.iter().map(days).collect::<Result<_, _>>()?
        }
        ColumnKind::Text => (0..spellings.len()).map(|code| code as f64).collect(),
        ColumnKind::Ordered(levels) => {
            let lookup = lookup_of_levels(levels);
            spellings
                .iter()
                .map(|one| position(&lookup, one, None))
                .collect()
        }
        ColumnKind::Category | ColumnKind::Empty | ColumnKind::Unread => {
            let lookup = Lookup::of(&schema.labels);
            spellings
                .iter()
                .map(|one| position(&lookup, one, None))
                .collect()
        }
        ColumnKind::Amount { notation, words } => {
            let lookup = Lookup::of(&schema.labels);
            let tokens = tokens(header, raw, notation, &lookup)?;
            let rare = lookup.position(RARE_WORDS, None);
            // The first category is that of the cells that hold a number.
            let category = |(spelling, token): (&Spelling, &Token)| match token {
                Token::Missing => Ok(f64::NAN),
                _ if !token.is_word() => Ok(0.0),
                _ if words.is_some() => Ok(position(&lookup, spelling, rare)),
                _ => Err(raw.refuse(header, spelling, "a number")),
            };
            let categories = spellings.iter().zip(&tokens).map(category);
            let categories = categories.collect::<Result<Vec<_>, _>>()?;
            converted.words = words.is_some().then(|| raw.map_rows(|_| 0.0, &categories));
            tokens.iter().map(|token| token.value(notation)).collect()
        }
    };
    if !converted.unseen.is_empty() && converted.words.is_none() {
        let flags = Vec::from_iter(of_spelling.iter().map(|value| f64::from(value.is_nan())));
        let of_rows = raw.map_rows(|_| 0.0, &flags).into_iter();
        converted.is_unseen = of_rows.map(|flag| flag == 1.0).collect();
    }
    converted.values = raw.take_values(&of_spelling);
    converted.texts = raw.take_texts();
    match &schema.kind {
        ColumnKind::Binned(edges) => bins::rank(&mut converted.values, edges),
        // A day that is listed as missing is so in any spelling, and at any time.
        ColumnKind::Date(_) => {
            for day in schema
                .missing
                .iter()
                .filter_map(|code| date::read_iso(code))
            {
                let cells = converted
                    .values
                    .iter_mut()
                    .filter(|value| value.floor() == day);
                cells.for_each(|value| *value = f64::NAN);
            }
        }
        _ => {}
    }
    Ok(converted)
}

pub(super) fn lookup_of_levels(levels: &[Level]) -> Lookup<'_> {
    let levels = levels.iter().enumerate();
    Lookup::new(levels.flat_map(|(rank, level)| level.iter().map(move |l| (l.as_str(), rank))))
}

/// One file may write a flag as 0 and 1, and another as false and true.
fn as_number(header: &Header, raw: &RawColumn, spelling: &Spelling) -> Result<f64, InputError> {
    let (text, cell) = (&spelling.text, Cell::Text(&spelling.text));
    match number::parse(text, raw.decimal) {
        Some((value, _)) if value.abs() > LARGEST => Err(too_large(
            header,
            spelling.first_row,
            raw.index,
            text,
            value,
        )),
        Some((value, _)) => Ok(value + 0.0),
        None if cell.is_dot() => Ok(f64::NAN),
        None => {
            (cell.flag().map(f64::from)).ok_or_else(|| raw.refuse(header, spelling, "a number"))
        }
    }
}

/// `words` are those that have a category of their own.
fn tokens(
    header: &Header,
    raw: &RawColumn,
    notation: &Notation,
    words: &Lookup,
) -> Result<Vec<Token>, InputError> {
    let mut tokens = Vec::from_iter(raw.spellings.all.iter().map(|Spelling { text, .. }| {
        let anchor = read_anchor(text).filter(|_| words.position(text, None).is_none());
        anchor.unwrap_or_else(|| Token::of(text))
    }));
    demote_other_units(&mut tokens, &notation.unit);
    // Whether a bare 0.5 is a half or 0.5%, nothing says.
    let needs_unit = notation.unit == "%";
    let if_meant = "the model reads the column as it was written in training";
    notation::check(header, raw, &tokens, notation, needs_unit, if_meant).map(|()| tokens)
}

/// NaN for a mark that is missing among dates, even in typed text.
pub(super) fn days_of(spelling: &Spelling, format: Option<&str>, clock: Clock) -> Option<f64> {
    clock
        .read(&spelling.text, format)
        .or(is_missing_date(spelling).then_some(f64::NAN))
}

pub(super) fn is_missing_date(spelling: &Spelling) -> bool {
    let cell = Cell::Text(&spelling.text);
    cell.is_missing() || cell.is_dot() || spelling.text == "NaT"
}

pub(super) fn a_date(format: Option<&str>) -> String {
    match format {
        Some(format) => format!("a date of the form {}", quoted(format)),
        None => "a date such as 2024-02-29".to_owned(),
    }
}
