//! From the cells of a column to its values.

pub mod bins;
mod column;
mod doubts;
pub mod feature;
mod gaps;
mod labels;
pub mod levels;
mod marks;
mod order;
mod strays;
mod target;

pub use bins::rank;
pub use column::{ColumnReader, Expect, drop_line};
pub use doubts::is_id_like;
pub use feature::holds_dates;
pub use gaps::is_dot;
pub use labels::{Lookup, Spellings, replace};
pub use marks::{check_decimal_marks, decimal_mark};
pub use strays::{Strays, is_unnamed};
pub use target::{Scale, TargetColumn, are_booleans, distinct, looks_real, proposed_order};
