//! Columns that name a row, or the person or thing that several rows are about.

use std::collections::HashSet;

use super::roles::Roles;
use crate::fault::{InputError, fold, yaml};
use crate::formats::{Cell, Header};
use crate::parse::drop_line;

/// What a study commonly has several rows of.
const UNITS: &str = "patient subject subj participant respondent person individual user customer \
                     client student pupil child household family session query speaker animal \
                     donor mrn pid uid qid";
const NUMBERINGS: &str = "no nr num number code name";
/// What R and pandas call the row numbers that they saved, and what people do.
const COUNTERS: &str = "x x.1 x.2 ...1 ...2 index level_0 row rownames no no. nr # obs sn s/n";

/// Fewer values than this are categories.
const FEWEST_NAMED: usize = 5;
const FEWEST_UNNAMED: usize = 20;

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|other| other == word)
}

/// Such as "id", "user_id", "Patient ID", "GameID" or "subject no", but not "acid".
pub fn names_a_unit(name: &str) -> bool {
    let folded = fold(name);
    let words = folded.split(|c: char| !c.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let stem = name.strip_suffix("ID").or_else(|| name.strip_suffix("Id"));
    stem.is_some_and(|stem| stem.ends_with(char::is_lowercase))
        || match words[..] {
            [.., "id" | "uuid"] | ["id", _] => true,
            [word] => {
                is_among(UNITS, word) || word.strip_suffix("id").is_some_and(|w| is_among(UNITS, w))
            }
            [unit, numbering] => is_among(UNITS, unit) && is_among(NUMBERINGS, numbering),
            _ => false,
        }
}

pub fn names_a_counter(name: &str) -> bool {
    is_among(COUNTERS, &fold(name))
}

/// Such as P017 or case-12.
fn is_numbered(text: &str) -> bool {
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let letters = stem.trim_end_matches(['-', '_', ' ']);
    stem.len() < text.len() && !letters.is_empty() && letters.chars().all(char::is_alphabetic)
}

struct Candidate {
    column: usize,
    is_named: bool,
    /// Its name is that of saved row numbers, and so far it has counted up by one.
    counts_rows: bool,
    last: Option<f64>,
    values: HashSet<String>,
    cells: usize,
}

impl Candidate {
    /// Whether it still may be an identifier.
    fn see(&mut self, cell: Cell<'_>) -> bool {
        if cell.is_missing() {
            return true;
        }
        let label = cell.label();
        let value = label.parse::<f64>().ok();
        let follows = |value| self.last.map_or(value <= 1.0, |last| value == last + 1.0);
        self.counts_rows &= value.is_some_and(follows);
        (self.last, self.cells) = (value, self.cells + 1);
        let fits = match value {
            Some(value) => self.is_named && value.fract() == 0.0,
            None => self.is_named || is_numbered(&label),
        };
        if fits && !self.values.contains(&*label) {
            self.values.insert(label.into_owned());
        }
        fits || self.counts_rows
    }

    /// At least a tenth of the rows share their value with an earlier one.
    fn repeats(&self) -> bool {
        let fewest = if self.is_named {
            FEWEST_NAMED
        } else {
            FEWEST_UNNAMED
        };
        self.values.len() >= fewest && 10 * self.values.len() <= 9 * self.cells
    }
}

/// Watches the columns that may be identifiers, until they prove otherwise.
pub struct Identifiers(Vec<Candidate>);

impl Identifiers {
    pub fn among(header: &Header, columns: impl Iterator<Item = usize>) -> Self {
        let candidate = |column: usize| Candidate {
            column,
            is_named: names_a_unit(&header.names[column]),
            // A plain x is more often a variable.
            counts_rows: names_a_counter(&header.names[column]) && header.names[column] != "x",
            last: None,
            values: HashSet::new(),
            cells: 0,
        };
        Self(columns.map(candidate).collect())
    }

    pub fn see(&mut self, cells: &[Cell<'_>]) {
        self.0.retain_mut(|one| one.see(cells[one.column]));
    }

    /// The column that most clearly sorts the rows into groups, with the number of them.
    pub fn repeated(&self) -> Option<(usize, usize)> {
        let repeated = self.0.iter().rev().filter(|one| one.repeats());
        let best = repeated.max_by_key(|one| one.is_named)?;
        Some((best.column, best.values.len()))
    }

    pub fn warnings(&self, header: &Header, roles: &Roles) -> Vec<InputError> {
        let is_feature = |column| roles.features.iter().any(|f| f.column == column);
        let counters = self
            .0
            .iter()
            .filter(|one| one.counts_rows && one.cells >= FEWEST_UNNAMED && is_feature(one.column));
        let counters = counters.map(|one| {
            let cause = "it only counts the rows, and is read as a feature";
            let error = header.at_column(one.column, cause);
            error.remedy(drop_line(header, one.column))
        });
        let repeated = self.repeated().filter(|_| !roles.has_groups());
        let repeated = repeated.map(|(column, values)| {
            let name = yaml(&header.names[column]);
            let key = if name == "qid" { "query" } else { "group" };
            let cause = format!(
                "it looks like a repeated identifier, with {values} values, and the splits part \
                 the rows of each, which flatters every score"
            );
            header.at_column(column, cause).remedy(format!(
                "add `{key}: {name}`; if its values are mere categories, add \
                 `categorical: [{name}]`"
            ))
        });
        counters.chain(repeated).collect()
    }
}
