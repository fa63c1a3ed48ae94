//! A first look at a table, to propose how a spec should read it.

use std::collections::HashSet;
use std::path::Path;

use super::column::{ColumnReader, Expect};
use super::doubts::is_id_like;
use super::labels::{Spellings, likely_order};
use super::limits::MAX_CATEGORIES;
use super::roles::is_unnamed;
use super::table::{self, Cell, Header, Reading};
use super::target::{are_booleans, distinct, looks_real};
use super::words::fold;
use super::{InputError, Origin, Source};
use crate::data::{MAX_RANKS, TargetKind};

const PROPOSED_BINS: usize = 5;

pub struct Proposal {
    /// Its `levels`, if any, are in an order that nobody has confirmed.
    pub source: Source,
    /// Why each column in `source.drop` is there.
    pub reasons_to_drop: Vec<&'static str>,
}

/// What one column held.
struct Findings {
    /// `None` once the column has proved unusable.
    reader: Option<ColumnReader>,
    /// Distinct numbers, up to the limit on categories.
    numbers: HashSet<u64>,
    has_fractions: bool,
    last: f64,
    counts_rows: bool,
}

impl Findings {
    fn see(&mut self, header: &Header, row: usize, cell: Cell<'_>) -> Result<f64, InputError> {
        let Some(reader) = &mut self.reader else {
            return Ok(f64::NAN);
        };
        let before = reader.numbers;
        let value = reader.read(header, row, cell)?;
        if reader.numbers > before {
            self.has_fractions |= value.fract() != 0.0;
            self.counts_rows &= before == 0 || value == self.last + 1.0;
            self.last = value;
            if self.numbers.len() < MAX_CATEGORIES {
                self.numbers.insert(value.to_bits());
            }
        }
        if reader.spellings.all.len() == MAX_CATEGORIES {
            self.reader = None;
        }
        Ok(value)
    }

    fn reason_to_drop(&self, name: &str) -> Option<&'static str> {
        let Some(reader) = &self.reader else {
            return Some("too many different values, or neither numbers nor text");
        };
        let (numbers, texts) = (reader.numbers, reader.texts());
        let never_repeats =
            !self.has_fractions && self.numbers.len() == numbers.min(MAX_CATEGORIES);
        if numbers + texts == 0 {
            Some("has no values")
        } else if texts > numbers {
            is_id_like(reader.spellings.all.len(), texts).then_some("looks like an identifier")
        } else if self.counts_rows && texts == 0 && numbers >= 10 {
            Some("counts the rows")
        } else {
            (never_repeats && is_named_id(name)).then_some("looks like an identifier")
        }
    }

    /// Few values, and text too common to be a slip: such as 2, 3, 4 and "5more".
    fn mixes_on_purpose(&self) -> bool {
        self.reader.as_ref().is_some_and(|reader| {
            let spellings = &reader.spellings.all;
            reader.numbers > 0
                && !self.has_fractions
                && 10 * reader.texts() >= reader.numbers
                && spellings.iter().all(|spelling| spelling.count >= 3)
                && self.numbers.len() + spellings.len() <= 20
        })
    }
}

/// Such as "id", "user_id", "Patient ID" or "GameID", but not "acid".
fn is_named_id(name: &str) -> bool {
    let folded = fold(name);
    let last_word = folded.rsplit(|c: char| !c.is_alphanumeric()).next();
    let stem = name.strip_suffix("ID").or_else(|| name.strip_suffix("Id"));
    matches!(last_word, Some("id" | "index" | "key"))
        || stem.is_some_and(|stem| stem.ends_with(char::is_lowercase))
}

/// Stray text among numbers is left for `load` to refuse.
pub fn propose(path: &Path, target: &str, reading: &Reading) -> Result<Proposal, InputError> {
    let table = table::open(path, reading, &[target])?;
    let header = &table.header;
    let target = header.find(target, "for the target")?;
    let reader = |column| ColumnReader::new(header, column, Expect::Either, reading.decimal);
    let findings = |column| Findings {
        reader: reader(column).ok(),
        numbers: HashSet::new(),
        has_fractions: false,
        last: 0.0,
        counts_rows: true,
    };
    let mut columns: Vec<_> = (0..header.names.len()).map(findings).collect();
    let (mut values, mut labels) = (Vec::new(), Spellings::default());
    (table.rows)(header, &mut |row, cells| {
        if cells[target].is_missing() {
            return Ok(());
        } else if labels.all.len() <= MAX_CATEGORIES {
            labels.number(&cells[target].label(), row);
        }
        for (column, findings) in columns.iter_mut().enumerate() {
            let value = findings.see(header, row, cells[column])?;
            values.extend((column == target).then_some(value));
        }
        Ok(())
    })?;

    let mut source = Source::new(Origin::File(path.to_owned()));
    (source.encoding, source.sheet) = (reading.encoding.clone(), reading.sheet.clone());
    source.decimal = reading.decimal;
    source
        .targets
        .push((header.names[target].clone(), TargetKind::Ordinal));
    let labels = labels.sorted(false).labels;
    match &columns[target].reader {
        Some(reader) if reader.texts() == 0 => {
            source.bins = looks_real(&distinct(&values), values.len()).then_some(PROPOSED_BINS);
        }
        Some(reader) if reader.numbers > 0 && !columns[target].mixes_on_purpose() => {}
        _ if are_booleans(&labels) || !(2..=MAX_RANKS).contains(&labels.len()) => {}
        _ => {
            let order = likely_order(&labels).unwrap_or(labels);
            source
                .levels
                .push((None, order.into_iter().map(|label| vec![label]).collect()));
        }
    }
    let mut reasons_to_drop = Vec::new();
    for (column, (findings, name)) in columns.iter().zip(&header.names).enumerate() {
        if column == target || is_unnamed(name) {
            continue;
        } else if let Some(reason) = findings.reason_to_drop(name) {
            source.drop.push(name.clone());
            reasons_to_drop.push(reason);
        } else if findings.mixes_on_purpose() {
            source.categorical.push(name.clone());
        }
    }
    Ok(Proposal {
        source,
        reasons_to_drop,
    })
}
