//! What a file's format says about a column.

use std::collections::HashSet;

use crate::fault::fold;
use crate::parse::codes::is_non_answer;
use crate::parse::number;

#[derive(Clone, Debug, PartialEq)]
pub enum Declared {
    Nothing,
    /// Numbers of single precision, whose 0.1 is not that of double precision.
    Single,
    /// Lengths of time, as numbers of days.
    Duration,
    /// Dates or timestamps.
    Date,
    /// With its values, if the file lists them. Their order is no ranking.
    Categorical(Vec<String>),
    /// In a format with types and nulls of its own, so that text is never a number or a gap.
    Text,
    /// Such text, with its values from the lowest.
    Ordered(Vec<String>),
    /// Numbers with names, sorted by number.
    Coded {
        labels: Vec<(f64, String)>,
        measure: Measure,
    },
    /// Texts with names, as SPSS's strings may have, sorted by text.
    CodedText {
        labels: Vec<(String, String)>,
        measure: Measure,
    },
    /// The name of a type, such as a list, whose cells are handed over empty.
    Unreadable(String),
}

/// What codes stand for, in SPSS's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Scale,
    /// Every code in use has a label, and each of those is an answer.
    Ordinal,
    Nominal,
}

/// Without blank labels. One that several codes share is told apart by the code.
fn distinct_labels<C: std::fmt::Display>(mut labels: Vec<(C, String)>) -> Vec<(C, String)> {
    let mut seen = HashSet::new();
    labels.retain_mut(|(code, label)| {
        *label = label.trim().to_owned();
        if !label.is_empty() && !seen.insert(label.clone()) {
            *label = format!("{label} ({code})");
        }
        !label.is_empty()
    });
    labels
}

impl Declared {
    /// For a column of `values`, some of which have `labels`. The file may have `stated` a measure.
    pub(crate) fn coded(
        values: &[f64],
        labels: impl Iterator<Item = (f64, String)>,
        stated: Option<Measure>,
    ) -> Self {
        let mut labels = Vec::from_iter(labels.map(|(code, label)| (code + 0.0, label)));
        labels.sort_by(|a, b| a.0.total_cmp(&b.0));
        let labels = distinct_labels(labels);
        if labels.is_empty() {
            return match stated {
                Some(Measure::Nominal) => Self::Categorical(Vec::new()),
                _ => Self::Nothing,
            };
        }
        let known = values.iter().filter(|value| !value.is_nan());
        let codes: HashSet<_> = known.map(|value| (value + 0.0).to_bits()).collect();
        let used = labels
            .iter()
            .filter(|(code, _)| codes.contains(&code.to_bits()));
        let (others, answers): (Vec<_>, Vec<_>) = used.partition(|(_, label)| is_non_answer(label));
        let words = (answers.iter()).filter(|(code, label)| number::value(label) != Some(*code));
        let measure = match stated {
            // As numbers, the codes keep their order, and "Refused" is missing.
            Some(Measure::Ordinal) if answers.len() < codes.len() => Measure::Scale,
            Some(measure) => measure,
            // A scale has words at some points only, and categories may lack a rare one's.
            None if 3 * words.count() >= 2 * (codes.len() - others.len()) => Measure::Nominal,
            None => Measure::Scale,
        };
        Self::Coded { labels, measure }
    }

    /// The same for texts.
    pub(crate) fn coded_text<'a>(
        mut values: impl Iterator<Item = &'a str>,
        mut labels: Vec<(String, String)>,
        stated: Option<Measure>,
    ) -> Self {
        labels.sort();
        let labels = distinct_labels(labels);
        let is_answer = |code: &str| {
            let found = labels.binary_search_by(|(other, _)| other.as_str().cmp(code));
            code.is_empty() || found.is_ok_and(|at| !is_non_answer(&labels[at].1))
        };
        let measure = match stated {
            _ if labels.is_empty() => return Self::Text,
            Some(Measure::Ordinal) if values.all(is_answer) => Measure::Ordinal,
            _ => Measure::Nominal,
        };
        Self::CodedText { labels, measure }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text | Self::Ordered(_) | Self::CodedText { .. })
    }

    /// Whether its cells are labels, even where they look like numbers.
    pub fn holds_labels(&self) -> bool {
        match self {
            Self::Coded { measure, .. } => *measure != Measure::Scale,
            Self::Categorical(_) => true,
            _ => self.is_text(),
        }
    }

    /// Its values from the lowest, if the file declares an order.
    pub fn order(&self) -> Option<Vec<String>> {
        match self {
            Self::Ordered(labels) => Some(labels.clone()),
            Self::Coded {
                labels,
                measure: Measure::Ordinal,
            } => Some(self.answers(labels)),
            Self::CodedText {
                labels,
                measure: Measure::Ordinal,
            } => Some(self.answers(labels)),
            _ => None,
        }
    }

    /// The same, unless it holds numbers, which order themselves.
    pub fn order_of_texts(&self) -> Option<Vec<String>> {
        self.order().filter(|_| self.is_text())
    }

    /// Codes that are numerals go by their value. A label that is also a code goes by its own code.
    fn answers<C: ToString>(&self, labels: &[(C, String)]) -> Vec<String> {
        let answers = labels.iter().filter(|(_, label)| !is_non_answer(label));
        let mut answers = Vec::from_iter(answers.map(|(code, label)| (code.to_string(), label)));
        let value = |code: &str| number::value(code).unwrap_or(f64::INFINITY);
        answers.sort_by(|a, b| value(&a.0).total_cmp(&value(&b.0)));
        let level = |(code, label): (String, &String)| match self.label_of_text(label) {
            Some(_) => code,
            None => label.clone(),
        };
        answers.into_iter().map(level).collect()
    }

    /// Whether values that differ only in letter case are different values.
    pub fn tells_case(&self) -> bool {
        match self {
            Self::Categorical(values) => {
                let folded: HashSet<_> = values.iter().map(|value| fold(value)).collect();
                folded.len() < values.len()
            }
            Self::Coded { .. } => true,
            _ => self.is_text(),
        }
    }

    /// Takes those of `other`'s labels that are new, and whose codes are free.
    pub fn adopt_labels(&mut self, other: &Self) {
        if let (
            Self::Coded { labels, .. },
            Self::Coded {
                labels: offered, ..
            },
        ) = (self, other)
        {
            let codes: HashSet<_> = labels.iter().map(|(code, _)| code.to_bits()).collect();
            let names: HashSet<_> = labels.iter().map(|(_, name)| fold(name)).collect();
            let is_new = |(code, name): &&(f64, String)| {
                !codes.contains(&code.to_bits()) && !names.contains(&fold(name))
            };
            labels.extend(offered.iter().filter(is_new).cloned());
            labels.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
    }

    pub fn label_of(&self, code: f64) -> Option<&str> {
        let Self::Coded { labels, .. } = self else {
            return None;
        };
        let found = labels.binary_search_by(|(other, _)| other.total_cmp(&(code + 0.0)));
        Some(&labels[found.ok()?].1)
    }

    /// Of a code as it is spelled.
    pub fn label_of_text(&self, code: &str) -> Option<&str> {
        let Self::CodedText { labels, .. } = self else {
            return self.label_of(code.parse().ok()?);
        };
        let found = labels.binary_search_by(|(other, _)| other.as_str().cmp(code));
        Some(&labels[found.ok()?].1)
    }

    pub fn text_code_of(&self, label: &str) -> Option<&str> {
        let Self::CodedText { labels, .. } = self else {
            return None;
        };
        let found = labels.iter().find(|(_, other)| fold(other) == fold(label));
        found.map(|(code, _)| code.as_str())
    }

    pub fn code_of(&self, label: &str) -> Option<f64> {
        let Self::Coded { labels, .. } = self else {
            return None;
        };
        let exact = labels.iter().find(|(_, other)| other == label);
        let found = exact.or_else(|| labels.iter().find(|(_, other)| fold(other) == fold(label)));
        found.map(|&(code, _)| code)
    }
}
