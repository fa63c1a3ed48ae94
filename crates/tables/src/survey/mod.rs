//! Which role each column plays, and what a table suggests about itself.

mod identifiers;
mod proposal;
mod roles;
mod source;

pub use identifiers::Identifiers;
pub use proposal::{Proposal, propose};
pub use roles::{Feature, Role, Roles, Told, UsualTarget};
pub use source::{Level, Origin, Source, Synthetic};
