//! From records to findings, tables, plots and pages.
//!
//! Each module imports only from those before it: `stats`, `text`, `folder`, `scores`,
//! `findings`, `draw`, `pages`, `diff`, `pack`.

pub mod diff;
mod draw;
mod findings;
pub mod folder;
pub mod pack;
mod pages;
mod scores;
mod stats;
mod text;

pub use pages::audit::{splits, test_predictions};
pub use pages::card::{ModelCard, PAGE as CARD_PAGE, evaluate};
pub use pages::compare::{CompareOptions, compare, find_reference};
pub use pages::explain::{Explanation, Summary, contrast, explain, importance, summary};
pub use pages::render::{Report, render};
pub use scores::table as score_table;
pub use text::exact;
