//! Which role each column plays, and what a table suggests about itself.

mod identifiers;
mod proposal;
mod role;
mod roles;
mod source;

pub(crate) use identifiers::Identifiers;
pub use proposal::{Proposal, propose};
pub(crate) use role::Role;
pub(crate) use roles::{Roles, UsualTarget};
pub use source::{Origin, Source, Synthetic};

pub use crate::parse::Level;
