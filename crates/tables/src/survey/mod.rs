//! Which role each column plays, and what a table suggests about itself.

mod findings;
mod groups;
mod identifiers;
mod likeness;
mod names;
mod proposal;
mod role;
mod roles;
mod source;
mod weights;

pub use findings::Findings;
pub(crate) use findings::Survey;
pub use groups::Repeated;
pub(crate) use identifiers::Unread;
pub use proposal::Proposal;
pub(crate) use role::Role;
pub(crate) use roles::{Roles, UsualTarget};
pub use source::{Origin, Source, Synthetic};

pub use crate::parse::Level;
pub use crate::parse::levels::ranks;
