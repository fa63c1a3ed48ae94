//! Columns that name a row, or the person or thing that several rows are about.

use std::collections::HashSet;

use rankbench_models::data::{Column, Kind};

use super::names::Naming;
use crate::formats::{Cell, Header};

/// Fewer rows than this may count up, or all differ, by chance.
const FEWEST_ROWS: usize = 10;
/// Past this, neighbouring whole numbers are one `f64`.
const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// How often a column's values recur.
#[derive(Clone, Copy)]
pub struct Tally {
    pub cells: usize,
    pub values: usize,
}

impl Tally {
    fn of(values: &[f64]) -> Self {
        let distinct: HashSet<u64> = values.iter().map(|value| value.to_bits()).collect();
        Self {
            cells: values.len(),
            values: distinct.len(),
        }
    }

    fn is_mostly_unique(self) -> bool {
        self.cells >= FEWEST_ROWS && 10 * self.values > 9 * self.cells
    }

    /// Whether it sorts the rows into groups. A few slips do not, and a few values are categories.
    pub fn repeats(self, naming: Naming) -> bool {
        let fewest = match naming {
            Naming::Identifier => 5,
            Naming::Unit => 15,
            _ => 20,
        };
        self.values >= fewest && self.cells - self.values >= (self.cells / 50).max(3)
    }
}

/// What a feature's name and cells say of it.
pub struct Identity {
    pub naming: Naming,
    /// Why it is no feature, if it is none.
    pub names_rows: Option<&'static str>,
    /// Unless its values cannot be those of an identifier.
    pub tally: Option<Tally>,
    /// Its labels are such as P017 or case-12.
    pub is_numbered: bool,
}

pub const COUNTS_ROWS: &str = "counts the rows";

impl Identity {
    /// `cells` are in the order of the rows.
    pub fn of(column: &Column, cells: impl Iterator<Item = f64> + Clone) -> Self {
        let (naming, cells) = (
            Naming::of(&column.name),
            cells.filter(|cell| !cell.is_nan()),
        );
        let numbering = column.labels().and_then(numbering);
        let is_named = matches!(naming, Naming::Identifier | Naming::Unit);
        let counts_rows = match (&column.kind, &numbering) {
            _ if naming == Naming::Clock => false,
            (Kind::Number, _) => {
                counts_up(cells.clone(), naming)
                    || counts_up(cells.clone().map(|cell| -cell), naming)
            }
            (_, Some(numbers)) => counts_up(cells.clone().map(|at| numbers[at as usize]), naming),
            _ => false,
        };
        let may_identify = match &column.kind {
            Kind::Number => {
                (is_named || naming == Naming::Counter)
                    && cells.clone().all(|cell| cell.fract() == 0.0)
            }
            Kind::Category(_) => true,
            Kind::Text(texts) => naming == Naming::Identifier || are_names(texts),
            Kind::Date => false,
        };
        let values = Vec::from_iter(cells.take_while(|_| may_identify));
        let (least, most) = values
            .iter()
            .fold((f64::MAX, f64::MIN), |(a, b), &v| (a.min(v), b.max(v)));
        let mut tally = Tally::of(&values);
        if most >= EXACT && 2 * tally.values > tally.cells {
            tally.values = tally.cells;
        }
        // Row numbers may have been shuffled since, but an index of prices is no row number.
        let were_counted = naming == Naming::Counter && most - least < 2.0 * tally.cells as f64;
        let is_unique = tally.is_mostly_unique() && (is_named || were_counted);
        Self {
            naming,
            names_rows: (is_unique.then_some("is an identifier"))
                .or(counts_rows.then_some(COUNTS_ROWS)),
            tally: (may_identify && (is_named || column.kind != Kind::Number)).then_some(tally),
            is_numbered: numbering.is_some(),
        }
    }
}

/// Rows may have been deleted since they were numbered.
fn counts_up(mut values: impl Iterator<Item = f64>, naming: Naming) -> bool {
    let Some(first) = values.next().filter(|first| first.fract() == 0.0) else {
        return false;
    };
    let next = |(last, rows): (f64, usize), value: f64| {
        (value > last && value.fract() == 0.0).then_some((value, rows + 1))
    };
    values
        .try_fold((first, 1), next)
        .is_some_and(|(last, rows)| match naming {
            Naming::Counter => rows >= FEWEST_ROWS,
            _ => rows >= 2 * FEWEST_ROWS && last - first < 1.5 * rows as f64,
        })
}

/// The number in each label, if all are letters and then a number.
fn numbering(labels: &[String]) -> Option<Vec<f64>> {
    let number = |label: &String| {
        let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
        let letters = stem.trim_end_matches(['-', '_', ' ', '#']);
        let has_letters = !letters.is_empty() && letters.chars().all(char::is_alphabetic);
        label[stem.len()..].parse().ok().filter(|_| has_letters)
    };
    labels.iter().map(number).collect()
}

/// As against sentences.
fn are_names(texts: &[String]) -> bool {
    const MOST_WORDS: usize = 4;
    let words = |text: &String| text.split_whitespace().take(10 * MOST_WORDS).count();
    texts.iter().map(words).sum::<usize>() <= MOST_WORDS * texts.len()
}

/// Tallies the identifiers that are not read, whose rows a split would part all the same.
pub struct Unread(Vec<(usize, HashSet<String>, usize)>);

impl Unread {
    pub fn among(header: &Header, columns: impl Iterator<Item = usize>) -> Self {
        let is_named = |&column: &usize| {
            matches!(
                Naming::of(&header.names[column]),
                Naming::Identifier | Naming::Unit
            )
        };
        Self(
            columns
                .filter(is_named)
                .map(|column| (column, HashSet::new(), 0))
                .collect(),
        )
    }

    pub fn see(&mut self, cells: &[Cell<'_>]) {
        for (column, values, count) in &mut self.0 {
            if !cells[*column].is_missing() {
                values.insert(cells[*column].label().into_owned());
                *count += 1;
            }
        }
    }

    pub fn tallies(&self) -> impl Iterator<Item = (usize, Tally)> {
        self.0.iter().map(|(column, values, cells)| {
            let (cells, values) = (*cells, values.len());
            (*column, Tally { cells, values })
        })
    }
}
