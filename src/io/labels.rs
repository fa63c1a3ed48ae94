//! The distinct texts of a column, and their order.

use std::collections::{BTreeMap, HashMap};

use super::number;
use super::words::fold;

#[derive(Clone, Debug)]
pub struct Spelling {
    pub text: String,
    pub first_row: usize,
    pub count: usize,
}

/// Numbers each spelling in the order of first appearance.
#[derive(Debug, Default)]
pub struct Spellings {
    pub all: Vec<Spelling>,
    numbers: HashMap<String, usize>,
}

/// Sorted labels, and where each spelling's number went.
pub struct Sorted {
    pub labels: Vec<String>,
    pub positions: Vec<usize>,
}

impl Spellings {
    pub fn number(&mut self, text: &str, row: usize) -> usize {
        let number = self.numbers.get(text).copied().unwrap_or_else(|| {
            self.numbers.insert(text.to_owned(), self.all.len());
            self.all.push(Spelling {
                text: text.to_owned(),
                first_row: row,
                count: 0,
            });
            self.all.len() - 1
        });
        self.all[number].count += 1;
        number
    }

    /// Numbers first, by value, then the rest by the alphabet. Spellings that differ only in
    /// letter case take the commonest one, unless `keep_case`.
    pub fn sorted(&self, keep_case: bool) -> Sorted {
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (number, spelling) in self.all.iter().enumerate() {
            let key = (fold(&spelling.text), keep_case.then_some(&spelling.text));
            groups.entry(key).or_default().push(number);
        }
        let mut groups: Vec<_> = groups
            .into_iter()
            .map(|((text, _), members)| (number::value(&text).unwrap_or(f64::INFINITY), members))
            .collect();
        groups.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut sorted = Sorted {
            labels: Vec::new(),
            positions: vec![0; self.all.len()],
        };
        for (position, (_, members)) in groups.iter().enumerate() {
            members
                .iter()
                .for_each(|&number| sorted.positions[number] = position);
            let spellings = members.iter().map(|&number| &self.all[number]);
            let commonest = spellings.max_by_key(|spelling| (spelling.count, &spelling.text));
            sorted
                .labels
                .extend(commonest.map(|spelling| spelling.text.clone()));
        }
        sorted
    }

    /// A spelling, and an earlier one with the same `key`.
    pub fn twins(&self, key: fn(&str) -> String) -> Option<(&Spelling, &Spelling)> {
        let mut seen = HashMap::new();
        let mut spellings = self.all.iter();
        spellings.find_map(|spelling| Some((spelling, seen.insert(key(&spelling.text), spelling)?)))
    }
}

impl Sorted {
    /// Turns a spelling's number into its label's position, and leaves NaN.
    pub fn renumber(&self, value: &mut f64) {
        if !value.is_nan() {
            *value = self.positions[*value as usize] as f64;
        }
    }
}

/// Finds a label by its exact spelling, or else in another letter case, or else by its value.
pub struct Lookup {
    exact: HashMap<String, usize>,
    loose: HashMap<String, Option<usize>>,
}

impl Lookup {
    pub fn new<'a>(labels: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let mut lookup = Self {
            exact: HashMap::new(),
            loose: HashMap::new(),
        };
        for (label, position) in labels {
            lookup.exact.insert(label.to_owned(), position);
            let loose = lookup
                .loose
                .entry(loose_key(label))
                .or_insert(Some(position));
            *loose = loose.filter(|&only| only == position);
        }
        lookup
    }

    pub fn position(&self, text: &str) -> Option<usize> {
        self.exact
            .get(text)
            .copied()
            .or_else(|| *self.loose.get(&loose_key(text))?)
    }
}

fn loose_key(text: &str) -> String {
    // A long code can round to its neighbour's value.
    let value = number::value(text).filter(|value| value.abs() < 1e15);
    value.map_or_else(|| fold(text), |value| (value + 0.0).to_string())
}

/// Words of common rating scales, from the lowest step to the highest.
const STEPS: [&str; 7] = [
    "none never absent",
    "terrible awful unacceptable",
    "low small short bad poor mild rarely disagree dissatisfied negative weak cold easy slow no fail bronze",
    "medium mid middle moderate average fair ok acceptable neutral normal sometimes warm maybe silver",
    "high large big long good severe often agree satisfied positive strong hot hard fast yes pass gold",
    "great",
    "excellent always critical extreme outstanding platinum",
];

/// A guess at the order of text labels, if each holds a different step of a common scale.
pub fn likely_order(labels: &[String]) -> Option<Vec<String>> {
    let height = |label: &String| {
        let label = fold(label);
        let words: Vec<_> = label.split(|c: char| !c.is_alphanumeric()).collect();
        let has = |choices: &str| choices.split(' ').any(|choice| words.contains(&choice));
        let from_middle = STEPS.into_iter().position(has)? as i32 - 3;
        let stress = if has("very strongly extremely") {
            from_middle.signum()
        } else {
            0
        };
        (!has("not neither")).then_some(2 * from_middle + stress)
    };
    let by_height = labels
        .iter()
        .map(|label| Some((height(label)?, label.clone())));
    let by_height: BTreeMap<_, _> = by_height.collect::<Option<_>>()?;
    (by_height.len() == labels.len()).then(|| by_height.into_values().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_and_case_takes_the_commonest_spelling() {
        let mut spellings = Spellings::default();
        for text in ["b", "10", "B", "2", "B", "-1", "a"] {
            spellings.number(text, 0);
        }
        let sorted = spellings.sorted(false);
        assert_eq!(sorted.labels, ["-1", "2", "10", "a", "B"]);
        assert_eq!(sorted.positions, [4, 2, 4, 1, 0, 3]);
        assert_eq!(
            spellings.sorted(true).labels,
            ["-1", "2", "10", "a", "B", "b"]
        );
    }

    #[test]
    fn only_known_scales_are_put_in_order() {
        let order = |labels: &str| {
            let labels: Vec<_> = labels.split(',').map(String::from).collect();
            likely_order(&labels).map(|order| order.join(","))
        };
        assert_eq!(
            order("High risk,low risk,very high risk,mid risk").as_deref(),
            Some("low risk,mid risk,High risk,very high risk")
        );
        assert_eq!(
            order("agree,disagree,strongly disagree").as_deref(),
            Some("strongly disagree,disagree,agree")
        );
        assert_eq!(order("low,red"), None);
        assert_eq!(order("not good,great"), None);
    }
}
