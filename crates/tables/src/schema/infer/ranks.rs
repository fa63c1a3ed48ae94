//! What to make of a target's labels where `levels` is not given, for files and for Python alike.

use rankbench_models::data::MAX_RANKS;

use crate::column::{Spelling, Spellings};
use crate::fault::{listed, yaml, yaml_list};
use crate::formats::Header;
use crate::parse::codes::{is_non_answer, outliers};
use crate::parse::scales::known_order;

/// Why the labels cannot be ranked as they are.
#[derive(Debug, PartialEq)]
pub enum Unranked {
    /// These stand for no answer.
    NoAnswer(Vec<String>),
    /// These numbers lie far outside the others.
    Outlying(Vec<String>),
    NoOrder,
}

/// The text `labels` from the lowest.
pub fn order_texts(labels: &[String]) -> Result<Vec<String>, Unranked> {
    refuse_non_answers(labels)?;
    (labels.len() <= MAX_RANKS)
        .then(|| known_order(labels))
        .flatten()
        .ok_or(Unranked::NoOrder)
}

/// Beside a single answer, as in "given, refused", the other label is the second outcome.
pub fn refuse_non_answers(labels: &[String]) -> Result<(), Unranked> {
    let found = Vec::from_iter(labels.iter().filter(|label| is_non_answer(label)).cloned());
    match found.is_empty() || labels.len() < found.len() + 2 {
        true => Ok(()),
        false => Err(Unranked::NoAnswer(found)),
    }
}

/// The first label, if it alone stands once and is all that keeps the others from an order: a
/// survey's question, say, under the column's name.
pub(crate) fn further_header(spellings: &Spellings) -> Option<&Spelling> {
    const USUAL: usize = 5;
    let lone = spellings
        .all
        .iter()
        .take(2)
        .take_while(|one| one.count == 1)
        .count();
    let (first, others) = (spellings.all.first()?, &spellings.all[lone..]);
    let texts = |all: &[Spelling]| Vec::from_iter(all.iter().map(|one| one.text.clone()));
    let are_usual = others.len() >= 2 && others.iter().all(|one| one.count >= USUAL);
    let is_wordy = first.text.contains(' ') || first.text.contains("esponse");
    let stands_out =
        || (are_usual && is_wordy) || (others.len() >= 3 && known_order(&texts(others)).is_some());
    let is_few = spellings.all.len() <= MAX_RANKS;
    (lone > 0
        && is_few
        && !is_non_answer(&first.text)
        && stands_out()
        && known_order(&texts(&spellings.all)).is_none())
    .then_some(first)
}

/// Whether the labels are LETOR's grades of relevance, where -1 marks a document that nobody judged.
pub(crate) fn has_gains(header: &Header) -> bool {
    header.is_sparse && header.position("qid").is_some()
}

/// `ranks` ascend.
pub fn refuse_outliers(ranks: &[f64], has_gains: bool) -> Result<(), Unranked> {
    match &outliers(ranks, has_gains)[..] {
        [] => Ok(()),
        codes => Err(Unranked::Outlying(
            codes.iter().map(f64::to_string).collect(),
        )),
    }
}

impl Unranked {
    /// Those that are probably missing cells.
    pub fn codes(&self) -> &[String] {
        match self {
            Self::NoAnswer(codes) | Self::Outlying(codes) => codes,
            Self::NoOrder => &[],
        }
    }

    /// `labels` are all of the target's.
    pub fn cause(&self, labels: &[String]) -> String {
        let codes = listed(self.codes());
        match self {
            Self::NoAnswer(_) => format!("{codes} would be a rank, but stands for no answer"),
            Self::Outlying(_) => format!(
                "{codes} would be a rank, but looks like a code for no answer among the labels {}",
                listed(labels)
            ),
            Self::NoOrder => format!(
                "the labels {} are on no known scale, so their order is unknown",
                listed(labels)
            ),
        }
    }

    /// The lines to add to a spec.
    pub fn remedy(&self, column: &str, labels: &[String]) -> String {
        let levels = format!("`levels: {}`", yaml_list(labels));
        match self {
            Self::NoOrder if labels.len() > MAX_RANKS => format!(
                "check that this column is the target: it may have {MAX_RANKS} ranks at most"
            ),
            Self::NoOrder => {
                format!("add this line, after putting them in order from the lowest: {levels}")
            }
            _ => format!(
                "add {} to leave such rows out; if it is a true rank, add {levels}, in order from \
                 the lowest",
                self.missing_line(column)
            ),
        }
    }

    pub(crate) fn missing_line(&self, column: &str) -> String {
        format!(
            "`missing: {{{}: {}}}`",
            yaml(column),
            yaml_list(self.codes())
        )
    }
}
