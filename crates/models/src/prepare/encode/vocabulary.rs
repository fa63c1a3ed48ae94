//! TF-IDF: a text as a sparse vector of unit length.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sprs::CsMatI;

use super::lexicon::Lexicon;
use super::words::{Unit, Words};
use crate::control::cancel::checkpoint;
use crate::data::LEAST_ROWS;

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
    /// `texts` are distinct, and each comes with the number of rows that have it.
    pub fn fit(unit: Unit, texts: &[(&str, usize)]) -> Self {
        let bytes: usize = texts.iter().map(|(text, _)| text.len()).sum();
        let sample = texts.iter().step_by(bytes.div_ceil(SAMPLED_BYTES).max(1));
        let sample: Vec<_> = sample
            .map(|&(text, rows)| (Words::of(text), rows))
            .collect();
        // Each term's rows, and the last text that had it.
        let mut counts: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
        for (at, (words, rows)) in sample.iter().enumerate() {
            words.terms(unit, |term| {
                let (count, last) = counts.entry(term).or_insert((*rows, at));
                if *last != at {
                    (*count, *last) = (*count + rows, at);
                }
            });
        }
        let common = counts.into_iter().map(|(term, (rows, _))| (term, rows));
        let mut common: Vec<_> = common.filter(|&(_, rows)| rows >= LEAST_ROWS).collect();
        common.sort_unstable_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
        common.truncate(MOST_TERMS);
        let all: usize = sample.iter().map(|(_, rows)| rows).sum();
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

    pub fn matrix(&self, texts: &[(&str, usize)]) -> Sparse {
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
