//! From columns of any kind to numbers and small categories, before any learner sees them.
//!
//! The encoded table has each of the user's columns in its place, and then the derived ones. A
//! derived column is a formula of a row's cells, or a sum of weights over the row's terms: its
//! labels, words and bins. Weights that saw the target reach training rows only out of fold.

mod calendar;
mod cross_fit;
mod encoders;
mod fit;
mod formula;
mod interactions;
mod joint;
mod lexicon;
mod means;
mod options;
mod pairs;
mod plan;
mod ridge;
mod source;
mod summands;
mod target_encoding;
mod targets;
mod term_matrix;
#[cfg(test)]
mod tests;
mod topics;
mod unknown;
mod vocabulary;
mod words;

pub(crate) use calendar::Cycle;
pub use encoders::Encoders;
pub(crate) use encoders::{ColumnTransform, Derived, Lookup};
pub(crate) use formula::Formula;
pub(crate) use lexicon::Lexicon;
pub use options::{EncoderOptions, EncodingMode};
pub(crate) use pairs::{Pairs, day};
pub use plan::{EncodingCost, describe};
pub(crate) use source::{Side, Source};
pub(crate) use summands::Summand;
pub(crate) use vocabulary::Vocabulary;
pub(crate) use words::Unit;
