//! The first screen: which method to use, by how much it leads, how sure that is, and what a
//! simpler one costs.

mod field;
mod sentences;
#[cfg(test)]
mod tests;

use field::Field;
use serde::Serialize;

use crate::ablation::Ablation;
use crate::analysis::Analysis;
use crate::tables::Table;
use crate::text::{printable, wrap};

/// What a method asks of its user and of the machine. Neither is a measured time, so that the
/// answer is the same in every run.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Lower is simpler.
    pub complexity: usize,
    /// Relative to the other methods.
    pub work: f64,
}

#[derive(Serialize)]
pub struct Answer {
    /// The measure that it goes by.
    pub subject: String,
    pub headline: String,
    pub sentences: Vec<String>,
    /// The methods, best first.
    pub table: Option<Table>,
}

impl Answer {
    /// `efforts` has one for each method, or none for a table of scores.
    pub fn new(analysis: &Analysis, efforts: &[Effort]) -> Option<Self> {
        let field = Field::new(analysis, efforts)?;
        let mut sentences = sentences::body(&field);
        sentences.extend(Ablation::new(analysis).and_then(|ablation| ablation.tell(field.best)));
        Some(Self {
            subject: printable(&analysis.measure.title),
            headline: printable(&sentences::headline(&field)),
            sentences: sentences.iter().map(|text| printable(text)).collect(),
            table: field.table(),
        })
    }

    pub fn terminal(&self) -> String {
        let body = wrap(&self.sentences.join(" "), 116);
        let lines = body.iter().map(|line| format!("  {line}\n"));
        format!("\n{}\n{}", self.headline, lines.collect::<String>())
    }
}
