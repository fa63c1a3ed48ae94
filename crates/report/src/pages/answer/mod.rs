//! The first screen: which method to use, by how much it leads, how sure that is, and what a
//! simpler one costs.

mod ranking;
mod sentences;
#[cfg(test)]
mod tests;

use serde::Serialize;

use crate::draw::table::Table;
use crate::findings::ablation::Ablation;
use crate::findings::analysis::Analysis;
use crate::findings::field::{Effort, Field};
use crate::text::{printable, wrap};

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
            table: ranking::table(&field),
        })
    }

    pub fn terminal(&self) -> String {
        let body = wrap(&self.sentences.join(" "), 116);
        let lines = body.iter().map(|line| format!("  {line}\n"));
        format!("\n{}\n{}", self.headline, lines.collect::<String>())
    }
}
