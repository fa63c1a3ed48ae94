//! From the cells of a column to its values.

pub(crate) mod bins;
mod column;
mod doubts;
mod expect;
pub(crate) mod feature;
mod gaps;
mod labels;
pub(crate) mod levels;
mod marks;
mod order;
mod strays;
mod subgroups;
mod target;

pub(crate) use bins::rank;
pub use column::ColumnReader;
pub(crate) use column::{LARGEST, drop_line};
pub(crate) use doubts::is_id_like;
pub use expect::Expect;
pub(crate) use feature::holds_dates;
pub(crate) use labels::{Lookup, Spellings, replace};
pub use levels::Level;
pub use marks::check_decimal_marks;
pub(crate) use marks::decimal_mark;
pub(crate) use strays::{Strays, is_unnamed};
pub(crate) use subgroups::SubgroupColumn;
pub(crate) use target::{Scale, TargetColumn, are_booleans, distinct, looks_real, proposed_order};
