//! Texts that are found by their spelling.

use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexicon {
    texts: Vec<String>,
    positions: FxHashMap<String, u32>,
    /// The numerals with leading zeros, by the rest of their digits. `None` where two share those.
    padded: FxHashMap<String, Option<u32>>,
}

impl Lexicon {
    pub fn new(texts: Vec<String>) -> Self {
        let mut positions: FxHashMap<_, _> = texts.iter().cloned().zip(0..).collect();
        let mut padded = FxHashMap::default();
        for (text, position) in texts.iter().zip(0..) {
            if let Some(digits) = unpadded(text).filter(|digits| digits != text) {
                let entry = padded.entry(digits.to_owned());
                entry
                    .and_modify(|only| *only = None)
                    .or_insert(Some(position));
            }
            positions.entry(normalised(text)).or_insert(position);
        }
        Self {
            texts,
            positions,
            padded,
        }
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

    /// Another file may write a label in other letter case, 12 as 12.0, or 012 as 12.
    pub fn position_of_label(&self, label: &str) -> Option<u32> {
        /// Longer cells are prose, and not worth a copy.
        const LONGEST: usize = 200;
        self.position(label).or_else(|| {
            let label = (label.len() <= LONGEST).then(|| normalised(label))?;
            self.position(&label).or_else(|| {
                let digits = unpadded(&label)?;
                self.position(digits).or_else(|| *self.padded.get(digits)?)
            })
        })
    }
}

/// A numeral without its leading zeros.
fn unpadded(label: &str) -> Option<&str> {
    let is_numeral = !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_digit());
    let zeros = label.len() - label.trim_start_matches('0').len();
    is_numeral.then(|| &label[zeros.min(label.len() - 1)..])
}

fn normalised(label: &str) -> String {
    match label.strip_suffix(".0") {
        Some(whole) if whole.parse::<i64>().is_ok() => whole.to_owned(),
        _ => label.to_lowercase(),
    }
}
