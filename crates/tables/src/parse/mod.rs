//! From the cells of a column to its values.

mod amounts;
pub(crate) mod bins;
mod column;
pub(crate) mod dates;
mod described;
mod doubts;
mod entry;
mod expect;
pub(crate) mod feature;
mod gaps;
mod labels;
mod learned;
pub(crate) mod levels;
mod marks;
mod notation;
mod order;
mod strays;
mod subgroups;
mod target;
mod texts;
mod words;

pub use column::ColumnReader;
pub(crate) use column::LARGEST;
pub use described::how_read;
pub use expect::Expect;
pub(crate) use labels::{Lookup, Spellings, replace};
pub(crate) use learned::Learned;
pub use levels::Level;
pub use marks::check_decimal_marks;
pub(crate) use marks::decimal_mark;
pub(crate) use strays::{Strays, is_unnamed};
pub(crate) use subgroups::SubgroupColumn;
pub(crate) use target::{Scale, TargetColumn, distinct, looks_real, proposed_order};
