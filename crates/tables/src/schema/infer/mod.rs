//! Every decision about what a column means.
//!
//! `roles` reads what the spec and the file declare. `feature`, `target` and `design` then settle
//! each column's kind from its cells. Last, `survey` looks at the columns together, for
//! identifiers, groups and weights that nobody declared.

mod amounts;
mod column;
mod dates;
mod design;
mod feature;
mod groups;
mod identifiers;
mod levels;
mod names;
pub mod ranks;
mod reference;
mod roles;
mod similarity;
mod survey;
mod target;
mod texts;
mod warnings;
mod weights;
mod words;

pub(crate) use column::infer_column;
pub use groups::Repeated;
pub(crate) use reference::category_orders;
pub(crate) use roles::{ColumnSpec, DeclaredKind, Roles, UsualTarget, is_unnamed};
pub use survey::Findings;
pub(crate) use survey::Survey;
pub(crate) use target::{check_values, distinct, looks_real, proposed_order};
