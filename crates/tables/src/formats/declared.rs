//! What a file's format says about a column.

use std::collections::HashSet;

use crate::fault::fold;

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
    /// Numbers with names, sorted by number. It is `complete` if every cell has a name.
    Coded {
        labels: Vec<(f64, String)>,
        complete: bool,
    },
    /// The name of a type, such as a list, whose cells are handed over empty.
    Unreadable(String),
}

impl Declared {
    /// For a column of `values`, some of which have `labels`. A label that several codes share is
    /// told apart by the code.
    pub(crate) fn coded(values: &[f64], labels: impl Iterator<Item = (f64, String)>) -> Self {
        let trimmed = labels.map(|(code, label)| (code + 0.0, label.trim().to_owned()));
        let mut labels = Vec::from_iter(trimmed.filter(|(_, label)| !label.is_empty()));
        labels.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut seen = HashSet::new();
        for (code, label) in &mut labels {
            if !seen.insert(label.clone()) {
                *label = format!("{label} ({code})");
            }
        }
        let has_label = |value: &f64| {
            let found = labels.binary_search_by(|(code, _)| code.total_cmp(&(value + 0.0)));
            value.is_nan() || found.is_ok()
        };
        match labels.is_empty() {
            true => Self::Nothing,
            false => Self::Coded {
                complete: values.iter().all(has_label),
                labels,
            },
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text | Self::Ordered(_))
    }

    /// Whether its cells are labels, even where they look like numbers.
    pub fn holds_labels(&self) -> bool {
        self.is_text()
            || matches!(
                self,
                Self::Categorical(_) | Self::Coded { complete: true, .. }
            )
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

    pub fn code_of(&self, label: &str) -> Option<f64> {
        let Self::Coded { labels, .. } = self else {
            return None;
        };
        let exact = labels.iter().find(|(_, other)| other == label);
        let found = exact.or_else(|| labels.iter().find(|(_, other)| fold(other) == fold(label)));
        found.map(|&(code, _)| code)
    }
}
