//! The distinct texts of a column, and their order.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::BuildHasher;

use rankbench_models::data::LEAST_ROWS;
use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::fault::fold;
use crate::parse::{Cell, date, number};

#[derive(Clone, Debug)]
pub struct Spelling {
    pub text: String,
    pub first_row: usize,
    pub count: usize,
}

/// A spelling's code is its position in the order of first appearance.
#[derive(Clone, Debug, Default)]
pub struct Spellings {
    pub all: Vec<Spelling>,
    /// The file's decimal mark, once it is known.
    pub decimal: Option<char>,
    /// By the text's hash, or the next free one, so that no text is held twice.
    codes: FxHashMap<u64, usize>,
}

/// Sorted labels, and how many cells each has.
pub struct Sorted {
    pub labels: Vec<String>,
    pub counts: Vec<usize>,
}

impl Spellings {
    /// Counts one more cell, and gives its code.
    pub fn insert(&mut self, text: &str, row: usize) -> usize {
        let mut key = self.codes.hasher().hash_one(text);
        let code = loop {
            let code = *self.codes.entry(key).or_insert(self.all.len());
            match self.all.get(code) {
                Some(known) if known.text == text => break code,
                Some(_) => key = key.wrapping_add(1),
                None => self.all.push(Spelling {
                    text: text.to_owned(),
                    first_row: row,
                    count: 0,
                }),
            }
        };
        self.all[code].count += 1;
        code
    }

    /// Each text at its code. None is left.
    pub fn take_texts(&mut self) -> Vec<String> {
        self.codes = FxHashMap::default();
        let all = std::mem::take(&mut self.all);
        all.into_iter().map(|spelling| spelling.text).collect()
    }

    /// Now 5.000 is 5 if the mark is a point, and 5,000 if it is a comma.
    pub fn set_decimal(&mut self, decimal: char) {
        self.decimal = Some(decimal);
        for Spelling { text, .. } in &mut self.all {
            let whole = text
                .strip_suffix("000")
                .and_then(|rest| rest.strip_suffix(decimal));
            if let Some(whole) = whole.filter(|whole| whole.parse::<i64>().is_ok()) {
                text.truncate(whole.len());
            }
        }
    }

    /// Whether some label would be another under the other decimal mark.
    pub fn depend_on_decimal(&self) -> bool {
        let is_doubtful = |text| {
            number::parse(text, Some('.')).map(|n| n.0)
                != number::parse(text, Some(',')).map(|n| n.0)
        };
        self.all.iter().any(|one| is_doubtful(&one.text))
    }

    /// Numbers first, by value, then the rest by the alphabet. Spellings that differ only in
    /// letter case take the commonest one, unless `keep_case`.
    pub fn sorted(&self, keep_case: bool) -> Sorted {
        self.sorted_by(|_| keep_case)
    }

    /// The folded texts of which two spellings or more are common, as AA and Aa are in a genotype.
    pub fn distinct_by_case(&self) -> HashSet<String> {
        let mut counts: HashMap<_, Vec<usize>> = HashMap::new();
        for spelling in self
            .all
            .iter()
            .filter(|spelling| Cell::Text(&spelling.text).flag().is_none())
        {
            counts
                .entry(fold(&spelling.text))
                .or_default()
                .push(spelling.count);
        }
        counts.retain(|_, counts| {
            let least = (counts.iter().sum::<usize>().div_ceil(10)).max(LEAST_ROWS);
            counts.iter().filter(|&&count| count >= least).count() > 1
        });
        counts.into_keys().collect()
    }

    /// As [`Self::sorted`], where `keeps_case` decides for each folded text.
    pub fn sorted_by(&self, keeps_case: impl Fn(&str) -> bool) -> Sorted {
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (number, spelling) in self.all.iter().enumerate() {
            let folded = fold(&spelling.text);
            let exact = keeps_case(&folded).then_some(&spelling.text);
            groups.entry((folded, exact)).or_default().push(number);
        }
        let mut groups: Vec<_> = groups
            .into_iter()
            .map(|((text, _), members)| {
                (
                    number::parse(&text, self.decimal).map_or(f64::INFINITY, |n| n.0),
                    members,
                )
            })
            .collect();
        groups.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut sorted = Sorted {
            labels: Vec::new(),
            counts: Vec::new(),
        };
        for (_, members) in &groups {
            let spellings = members.iter().map(|&number| &self.all[number]);
            sorted
                .counts
                .push(spellings.clone().map(|one| one.count).sum());
            let commonest = spellings.max_by_key(|spelling| (spelling.count, &spelling.text));
            sorted
                .labels
                .extend(commonest.map(|spelling| spelling.text.clone()));
        }
        sorted
    }

    /// Whether there are some, and all are true or false.
    pub fn are_flags(&self) -> bool {
        !self.all.is_empty()
            && self
                .all
                .iter()
                .all(|s| Cell::Text(&s.text).flag().is_some())
    }

    /// Each spelling that has the same `key` as an earlier one, with that one.
    pub fn duplicates(
        &self,
        key: fn(&str) -> String,
    ) -> impl Iterator<Item = (&Spelling, &Spelling)> {
        let mut seen = HashMap::new();
        self.all.iter().filter_map(move |later| {
            let earlier: &Spelling = seen.insert(key(&later.text), later)?;
            (earlier.text != later.text).then_some((later, earlier))
        })
    }
}

/// With each accent joined to its letter, since systems differ in that.
pub fn composed(text: Cow<'_, str>) -> Cow<'_, str> {
    match text.is_ascii() || is_nfc(&text) {
        true => text,
        false => text.nfc().collect(),
    }
}

/// Finds a label by its exact spelling, or else in another letter case, or else by its value as
/// a number, a flag or a date.
pub struct Lookup<'a> {
    exact: FxHashMap<&'a str, usize>,
    /// By the folded text, and by the value. `None` where two labels share one.
    loose: OnceCell<[HashMap<String, Option<usize>>; 2]>,
}

impl<'a> Lookup<'a> {
    pub fn new(labels: impl Iterator<Item = (&'a str, usize)>) -> Self {
        Self {
            exact: labels.collect(),
            loose: OnceCell::new(),
        }
    }

    pub fn of(labels: &'a [String]) -> Self {
        Self::new(labels.iter().map(String::as_str).zip(0..))
    }

    pub fn position(&self, text: &str, decimal: Option<char>) -> Option<usize> {
        let index = |key: &dyn Fn(&str) -> String| {
            let mut positions = HashMap::new();
            for (label, &position) in &self.exact {
                let known = positions.entry(key(label)).or_insert(Some(position));
                *known = known.filter(|&only| only == position);
            }
            positions
        };
        self.exact.get(text).copied().or_else(|| {
            let by_value = |label: &str| loose_key(label, Some('.'));
            let [folded, values] = self.loose.get_or_init(|| [index(&fold), index(&by_value)]);
            *(folded.get(&fold(text))).or_else(|| values.get(&loose_key(text, decimal)))?
        })
    }
}

fn loose_key(text: &str, decimal: Option<char>) -> String {
    if let Some(days) = date::read_iso(text) {
        return format!("\0{days}");
    }
    // A long code can round to its neighbour's value.
    let value = number::parse(text, decimal)
        .map(|n| n.0)
        .or_else(|| Cell::Text(text).flag().map(f64::from))
        .filter(|value| value.abs() < 1e15);
    value.map_or_else(|| fold(text), |value| (value + 0.0).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_and_case_takes_the_commonest_spelling() {
        let mut spellings = Spellings::default();
        for text in ["b", "10", "B", "2", "B", "-1", "a"] {
            spellings.insert(text, 0);
        }
        let sorted = spellings.sorted(false);
        assert_eq!(sorted.labels, ["-1", "2", "10", "a", "B"]);
        assert_eq!(sorted.counts, [1, 1, 1, 1, 3]);
        assert_eq!(
            spellings.sorted(true).labels,
            ["-1", "2", "10", "a", "B", "b"]
        );
    }
}
