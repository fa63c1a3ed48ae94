//! TF-IDF: a text as a sparse vector of unit length.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sprs::CsMatI;

use super::lexicon::Lexicon;
use super::words::{Unit, Words};
use crate::control::cancel::checkpoint;
use crate::data::{MinSupport, Support};

/// The commonest terms are kept.
const MOST_TERMS: usize = 100_000;
/// Terms are counted in about this many bytes of a column, which bounds the memory for counting.
const SAMPLED_BYTES: usize = 12_000_000;
/// Texts that threads share at a time.
const BATCH: usize = 4096;

/// Texts by terms.
pub type Sparse = CsMatI<f32, u32, usize>;

#[derive(Clone, Debug, PartialEq)]
pub struct Vocabulary {
    pub(crate) unit: Unit,
    pub(crate) terms: Lexicon,
    /// Each term's inverse document frequency.
    pub(crate) idf: Vec<f32>,
}

impl Vocabulary {
    /// `texts` are distinct, and each comes with its support.
    pub fn fit(unit: Unit, texts: &[(&str, Support)], rule: &MinSupport) -> Self {
        let bytes: usize = texts.iter().map(|(text, _)| text.len()).sum();
        let sample = texts.iter().step_by(bytes.div_ceil(SAMPLED_BYTES).max(1));
        let sample = Vec::from_iter(sample.map(|(text, support)| (Words::of(text), support)));
        // Each term's support, and the last text that had it.
        let mut counts: FxHashMap<&str, (Support, usize)> = FxHashMap::default();
        for (at, (words, support)) in sample.iter().enumerate() {
            words.terms(unit, |term| {
                let (so_far, last) = counts.entry(term).or_insert((**support, at));
                if std::mem::replace(last, at) != at {
                    so_far.merge(support);
                }
            });
        }
        let common = counts.into_iter().filter(|(_, (all, _))| rule.allows(all));
        let mut common = Vec::from_iter(common.map(|(term, (all, _))| (term, all.rows)));
        common.sort_unstable_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
        common.truncate(MOST_TERMS);
        let all: usize = sample.iter().map(|(_, support)| support.rows).sum();
        let idf = |&(_, rows): &(&str, usize)| 1.0 + ((1 + all) as f32 / (1 + rows) as f32).ln();
        Self {
            unit,
            idf: common.iter().map(idf).collect(),
            terms: Lexicon::new(common.iter().map(|&(term, _)| term.to_owned()).collect()),
        }
    }

    /// The known terms of a text, ascending, each with its value.
    pub fn vector(&self, text: &str) -> Vec<(u32, f32)> {
        let mut found = Vec::new();
        Words::of(text).terms(self.unit, |term| found.extend(self.terms.position(term)));
        found.sort_unstable();
        let weigh = |same: &[u32]| {
            let frequency = 1.0 + (same.len() as f32).ln();
            (same[0], frequency * self.idf[same[0] as usize])
        };
        let mut vector: Vec<_> = found.chunk_by(|a, b| a == b).map(weigh).collect();
        let length = vector
            .iter()
            .map(|(_, value)| value * value)
            .sum::<f32>()
            .sqrt();
        vector.iter_mut().for_each(|(_, value)| *value /= length);
        vector
    }

    pub fn matrix(&self, texts: &[(&str, Support)]) -> Sparse {
        let (mut starts, mut terms, mut values) = (vec![0], Vec::new(), Vec::new());
        for batch in texts.chunks(BATCH) {
            checkpoint();
            let vectors: Vec<_> = batch
                .par_iter()
                .map(|(text, _)| self.vector(text))
                .collect();
            for vector in vectors {
                terms.extend(vector.iter().map(|&(term, _)| term));
                values.extend(vector.iter().map(|&(_, value)| value));
                starts.push(terms.len());
            }
        }
        Sparse::new((texts.len(), self.terms.count()), starts, terms, values)
    }

    pub fn validate(&self) -> bool {
        self.idf.len() == self.terms.count() && self.idf.iter().all(|&idf| idf >= 1.0)
    }
}
