//! Seeded generators whose truth is known.

mod ratings;
mod shop;
mod subspace;

pub use ratings::Ratings;
pub use shop::conflicting_shop;
#[cfg(test)]
pub use shop::shop;
pub use subspace::subspace;
