//! A first look at a table, to propose how a spec should read it.

use std::collections::HashSet;
use std::path::Path;

use rankbench_models::data::{MAX_RANKS, TargetKind};

use super::identifiers::{Identifiers, names_a_counter, names_a_unit};
use super::source::{Origin, Source};
use crate::fault::limits::MAX_CATEGORIES;
use crate::fault::{InputError, fold};
use crate::formats;
use crate::formats::{Cell, Declared, Header, Reading};
use crate::parse::{
    ColumnReader, Expect, Spellings, are_booleans, distinct, holds_dates, is_id_like, is_unnamed,
    looks_real, proposed_order,
};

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
    /// Its numbers rise from row to row.
    rises: bool,
    first: f64,
}

impl Findings {
    fn see(&mut self, header: &Header, row: usize, cell: Cell<'_>) -> Result<f64, InputError> {
        let Some(reader) = &mut self.reader else {
            return Ok(f64::NAN);
        };
        if cell.is_dot() {
            return Ok(f64::NAN);
        }
        let before = reader.numbers;
        let value = reader.read(header, row, cell)?;
        if reader.numbers > before {
            self.has_fractions |= value.fract() != 0.0;
            self.rises &= before == 0 || value > self.last;
            if before == 0 {
                self.first = value;
            }
            self.last = value;
            if self.numbers.len() < MAX_CATEGORIES {
                self.numbers.insert(value.to_bits());
            }
        }
        if reader.categories() == MAX_CATEGORIES {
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
            (is_id_like(reader.spellings.all.len(), texts) && !holds_dates(reader))
                .then_some("looks like an identifier")
        } else if self.counts_rows(name, numbers) && texts == 0 {
            Some("counts the rows")
        } else {
            (never_repeats && is_named_id(name)).then_some("looks like an identifier")
        }
    }

    /// Rows may have been deleted since they were numbered.
    fn counts_rows(&self, name: &str, rows: usize) -> bool {
        let is_dense = self.last - self.first < 2.0 * rows as f64;
        self.rises
            && !self.has_fractions
            && rows >= 10
            && (is_dense || (names_a_counter(name) && name != "x"))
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

fn is_named_id(name: &str) -> bool {
    let folded = fold(name);
    names_a_unit(name)
        || matches!(
            folded.rsplit(|c: char| !c.is_alphanumeric()).next(),
            Some("index" | "key")
        )
}

/// Stray text among numbers is left for `load` to refuse.
pub fn propose(path: &Path, target: &str, reading: &Reading) -> Result<Proposal, InputError> {
    let table = formats::open(path, reading, &[target])?;
    let header = &table.header;
    let target = header.find(target, "for the target")?;
    let reader = |column| ColumnReader::new(header, column, Expect::Either, reading.decimal);
    let findings = |column| Findings {
        reader: reader(column).ok(),
        numbers: HashSet::new(),
        has_fractions: false,
        last: 0.0,
        rises: true,
        first: 0.0,
    };
    let mut columns: Vec<_> = (0..header.names.len()).map(findings).collect();
    let (mut values, mut labels) = (Vec::new(), Spellings::default());
    let mut identifiers = Identifiers::among(header, (0..columns.len()).filter(|&c| c != target));
    (table.rows)(header, &mut |row, cells| {
        if cells[target].is_missing() || cells[target].is_dot() {
            return Ok(());
        } else if labels.all.len() <= MAX_CATEGORIES {
            labels.number(&cells[target].label(), row);
        }
        identifiers.see(cells);
        for (column, findings) in columns.iter_mut().enumerate() {
            let value = findings.see(header, row, cells[column])?;
            values.extend((column == target).then_some(value));
        }
        Ok(())
    })?;

    let mut source = Source::new(Origin::File(path.to_owned()));
    (source.encoding, source.sheet) = (reading.encoding.clone(), reading.sheet.clone());
    (source.decimal, source.format, source.headerless) =
        (reading.decimal, reading.format, reading.headerless);
    let repeated = identifiers
        .repeated()
        .map(|(column, _)| column)
        .filter(|&c| names_a_unit(&header.names[c]));
    if let Some(name) = repeated.map(|column| header.names[column].clone()) {
        let is_query = ["qid", "query"]
            .iter()
            .any(|word| fold(&name).starts_with(word));
        *(if is_query {
            &mut source.query
        } else {
            &mut source.group
        }) = Some(name);
    }
    source
        .targets
        .push((header.names[target].clone(), TargetKind::Ordinal));
    let labels = labels.sorted(false).labels;
    match &columns[target].reader {
        _ if matches!(header.declared[target], Declared::Ordered(_)) => {}
        Some(reader) if reader.texts() == 0 => {
            source.bins = looks_real(&distinct(&values), values.len()).then_some(PROPOSED_BINS);
        }
        Some(reader) if reader.numbers > 0 && !columns[target].mixes_on_purpose() => {}
        _ if are_booleans(&labels) || !(2..=MAX_RANKS).contains(&labels.len()) => {}
        _ => {
            let order = proposed_order(&header.declared[target], labels);
            source
                .levels
                .push((None, order.into_iter().map(|label| vec![label]).collect()));
        }
    }
    let mut reasons_to_drop = Vec::new();
    for (column, (findings, name)) in columns.iter().zip(&header.names).enumerate() {
        if column == target || Some(column) == repeated || header.aside[column] || is_unnamed(name)
        {
            continue;
        } else if let Some(reason) = findings.reason_to_drop(name).filter(|_| !header.is_sparse) {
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
