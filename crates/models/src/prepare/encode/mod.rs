//! From columns of any kind to numbers and small categories, before any learner sees them.
//!
//! The encoded table has each of the user's columns in its place, and then the derived ones. A
//! derived column is a formula of a row's cells, or a sum of weights over the row's terms: its
//! labels, words and bins. Weights that saw the target reach training rows only out of fold.

mod block;
mod calendar;
mod contrasts;
mod crossing;
mod encoders;
mod fit;
mod formula;
mod joint;
mod lanes;
mod lessons;
mod lexicon;
mod means;
mod plan;
mod ridge;
mod source;
mod topics;
mod vocabulary;
mod wants;
mod words;

pub(crate) use calendar::Cycle;
pub use encoders::Encoders;
pub(crate) use encoders::{Derived, Lookup, Own};
pub(crate) use formula::Formula;
pub(crate) use lexicon::Lexicon;
pub use plan::{Extent, describe};
pub(crate) use source::Source;
pub(crate) use vocabulary::Vocabulary;
pub use wants::{Form, Wants};
pub(crate) use words::Unit;
