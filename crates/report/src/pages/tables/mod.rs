//! What goes into each table.

mod content;
mod methods;
mod published;

pub use content::{claims, decompositions, pairs, scores};
pub use methods::settings;
pub use published::{beside_published, ranks_among_published};
