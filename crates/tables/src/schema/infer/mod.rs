//! Every decision about what a column means.
//!
//! `roles` reads what the spec and the file declare. `feature`, `target` and `design` then settle
//! each column's kind from its cells. Last, `survey` looks at the columns together, for
//! identifiers, groups, weights and codes that nobody declared. What they cannot settle is a
//! [`Question`].

mod amounts;
mod association;
mod column;
mod crossing;
mod dates;
mod design;
mod feature;
mod groups;
mod identifiers;
mod levels;
mod names;
mod placeholders;
mod question;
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
pub(crate) use dates::format as date_format;
pub(crate) use design::MOST_SUBGROUPS;
pub(crate) use names::may_name_ids;
pub(crate) use question::Remarks;
pub use question::{Question, SpecLine};
pub(crate) use reference::category_orders;
pub(crate) use roles::{ColumnSpec, DeclaredKind, Roles, UsualTarget, is_unnamed};
pub(crate) use survey::Survey;
pub use target::looks_real;
pub(crate) use target::{check_values, distinct, proposed_order};
