//! A column of new rows, read as a model's training rows were.

use ndarray::ArrayViewMut1;
use rankbench_models::data::{Column, Conventions, FEW_LABELS, Kind};

use super::column::ColumnReader;
use super::entry::{Entry, Notation, demote_other_units};
use super::expect::Expect;
use super::labels::{Lookup, Spelling, replace};
use super::words::{self, RARE_WORDS};
use super::{bins, levels, notation};
use crate::fault::{InputError, listed, quoted};
use crate::formats::Header;

/// A warning counts no more values than this, so that their list does not grow with the rows.
const MOST_UNSEEN: usize = 1000;

enum Meaning<'a> {
    /// Numbers and dates, which the reader gives as they are.
    Plain,
    Ranks(&'a [f64]),
    Labels(Lookup),
    Texts,
    /// With the categories of the words among them, if there were any.
    Amounts(Notation, Option<Lookup>),
}

pub struct Learned<'a> {
    pub reader: ColumnReader,
    meaning: Meaning<'a>,
    /// `None` where new values are to be expected.
    unseen: Option<Vec<String>>,
}

impl<'a> Learned<'a> {
    /// `words` is the column that the words among its numbers went to.
    pub fn new(
        header: &Header,
        column: &Column,
        words: Option<&Column>,
        conventions: &'a Conventions,
        decimal: Option<char>,
    ) -> Result<Self, InputError> {
        let name = &column.name;
        let order = conventions.ordered.get(name);
        let labels = words.unwrap_or(column).labels();
        let lookup = labels.map(|labels| Lookup::new(labels.iter().map(String::as_str).zip(0..)));
        let (expect, meaning) = match (&column.kind, lookup) {
            _ if let Some(edges) = conventions.edges.get(name) => {
                (Expect::Numbers, Meaning::Ranks(edges))
            }
            _ if let Some(order) = order => {
                (Expect::Identifiers, Meaning::Labels(levels::lookup(order)))
            }
            (Kind::Text(_), _) => (Expect::Identifiers, Meaning::Texts),
            (_, words) if let Some((unit, mark)) = conventions.units.get(name).cloned() => (
                Expect::Anything,
                Meaning::Amounts(
                    Notation {
                        unit,
                        decimal: decimal.unwrap_or(mark),
                    },
                    words,
                ),
            ),
            (_, Some(lookup)) => (Expect::Identifiers, Meaning::Labels(lookup)),
            (Kind::Date, _) => (Expect::Dates, Meaning::Plain),
            _ => (Expect::Numbers, Meaning::Plain),
        };
        let position = header.find(name, "for the model")?;
        let mut reader = ColumnReader::new(header, position, expect, decimal)?;
        reader.format = conventions.dates.get(name).cloned();
        let known = order.into_iter().flatten().map(Vec::as_slice).chain(labels);
        reader.gaps.keep(known.flatten());
        if let Some(codes) = conventions.missing.get(name) {
            reader.gaps.add_codes(codes, &header.declared[position]);
        }
        let is_closed = order.is_some() || labels.is_some_and(|labels| labels.len() <= FEW_LABELS);
        Ok(Self {
            reader,
            meaning,
            unseen: is_closed.then(Vec::new),
        })
    }

    /// Turns what the reader gave for some rows into the cells of `column`, and hands each row's
    /// category of words to `keep`. The reader can then go on with further rows.
    pub fn encode(
        &mut self,
        header: &Header,
        mark: char,
        column: &mut Column,
        mut values: ArrayViewMut1<'_, f64>,
        keep: impl FnMut(f64),
    ) -> Result<(), InputError> {
        self.reader.settle(header, mark, &mut values);
        let reader = &self.reader;
        let mut position = |lookup: &Lookup, text: &String, otherwise: Option<usize>| {
            let found = lookup
                .position(text, reader.spellings.decimal)
                .or(otherwise);
            if let (None, Some(unseen)) = (found, &mut self.unseen)
                && unseen.len() < MOST_UNSEEN
                && !unseen.contains(text)
            {
                unseen.push(text.clone());
            }
            found.map_or(f64::NAN, |position| position as f64)
        };
        let spellings = reader.spellings.all.iter();
        match &self.meaning {
            Meaning::Plain | Meaning::Texts => {}
            Meaning::Ranks(edges) => bins::rank(values, edges),
            Meaning::Labels(lookup) => {
                let positions: Vec<_> =
                    spellings.map(|s| position(lookup, &s.text, None)).collect();
                replace(values, |spelling| positions[spelling]);
            }
            Meaning::Amounts(notation, lookup) => {
                let mut entries: Vec<_> = spellings.clone().map(|s| Entry::of(&s.text)).collect();
                demote_other_units(&mut entries, &notation.unit);
                // Whether a bare 0.5 is a half or 0.5%, nothing says.
                let needs_unit = notation.unit == "%";
                notation::check(
                    header,
                    reader,
                    &entries,
                    notation,
                    needs_unit,
                    "the model reads the column as it was written in training",
                )?;
                let place = |(spelling, entry): (&Spelling, &Entry)| match lookup {
                    _ if !entry.is_word() => Ok(f64::NAN),
                    Some(lookup) => Ok(position(
                        lookup,
                        &spelling.text,
                        lookup.position(RARE_WORDS, None),
                    )),
                    None => {
                        let cause = format!("{} is not a number", quoted(&spelling.text));
                        let error = header.at_cell(spelling.first_row, reader.column, cause);
                        Err(error.remedy("correct the cell, or write NA if the value is unknown"))
                    }
                };
                let positions = spellings
                    .zip(&entries)
                    .map(place)
                    .collect::<Result<Vec<_>, _>>()?;
                words::separate(reader, (&entries, notation), &positions, values, keep);
            }
        }
        let texts = self.reader.take_texts();
        if let Kind::Text(own) = &mut column.kind {
            *own = texts;
        }
        Ok(())
    }

    pub fn warning(&self, header: &Header) -> Option<InputError> {
        let unseen = self.unseen.as_ref().filter(|unseen| !unseen.is_empty())?;
        let at_least = if unseen.len() < MOST_UNSEEN {
            ""
        } else {
            " at least"
        };
        let cause = format!(
            "the model has not seen {}{at_least}, and treats such cells as missing",
            listed(unseen)
        );
        Some(header.at_column(self.reader.column, cause))
    }
}
