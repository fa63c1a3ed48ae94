//! Texts that are found by their spelling.

use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexicon {
    texts: Vec<String>,
    positions: FxHashMap<String, u32>,
}

impl Lexicon {
    pub fn new(texts: Vec<String>) -> Self {
        let mut positions: FxHashMap<_, _> = texts.iter().cloned().zip(0..).collect();
        for (text, position) in texts.iter().zip(0..) {
            positions.entry(normalised(text)).or_insert(position);
        }
        Self { texts, positions }
    }

    pub fn texts(&self) -> &[String] {
        &self.texts
    }

    pub fn count(&self) -> usize {
        self.texts.len()
    }

    #[inline]
    pub fn position(&self, text: &str) -> Option<u32> {
        self.positions.get(text).copied()
    }

    /// Another file may write a label in other letter case, or 12 as 12.0.
    pub fn position_of_label(&self, label: &str) -> Option<u32> {
        /// Longer cells are prose, and not worth a copy.
        const LONGEST: usize = 200;
        let loosely = || (label.len() <= LONGEST).then(|| self.position(&normalised(label)))?;
        self.position(label).or_else(loosely)
    }
}

fn normalised(label: &str) -> String {
    match label.strip_suffix(".0") {
        Some(whole) if whole.parse::<i64>().is_ok() => whole.to_owned(),
        _ => label.to_lowercase(),
    }
}
