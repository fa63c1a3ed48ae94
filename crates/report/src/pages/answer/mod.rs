//! The first screen: which method to use, by how much it leads, how sure that is, and what a
//! simpler one costs.

mod alternatives;
mod headline;
mod picture;
mod ranking;
mod reasons;
#[cfg(test)]
mod tests;

use serde::Serialize;

use crate::draw::Plot;
use crate::draw::table::Table;
use crate::findings::ablation::Ablation;
use crate::findings::analysis::Analysis;
use crate::findings::field::{Effort, Field};
use crate::findings::verdicts::Finding;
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

/// A field for each of the `leading` measures. `efforts` has one for each method, or none for a
/// table of scores.
pub fn fields<'a>(leading: &[&'a Analysis<'a>], efforts: &'a [Effort]) -> Vec<Field<'a>> {
    let mut fields = Vec::from_iter(leading.iter().filter_map(|one| Field::new(one, efforts)));
    // A measure of all targets together answers first.
    fields.sort_by_key(|field| field.analysis.measure.target().is_some());
    fields
}

/// The comparison that the first answer rests on.
pub fn picture(fields: &[Field]) -> Option<Plot> {
    picture::plot(fields.first()?)
}

impl Answer {
    pub fn new(field: &Field, findings: &[Finding]) -> Self {
        let (headline, foil) = headline::of(field);
        let mut sentences = reasons::of(field, foil);
        sentences.extend(alternatives::of(field, foil));
        sentences.extend(reasons::other_questions(field, findings));
        sentences.extend(Ablation::new(field.analysis).and_then(|one| one.tell(field.choice)));
        Self {
            subject: printable(&field.analysis.measure.title),
            headline: printable(&headline),
            sentences: sentences.iter().map(|text| printable(text)).collect(),
            table: ranking::table(field),
        }
    }

    pub fn terminal(&self) -> String {
        let body = wrap(&self.sentences.join(" "), 116);
        let lines = body.iter().map(|line| format!("  {line}\n"));
        format!("\n{}\n{}", self.headline, lines.collect::<String>())
    }
}
