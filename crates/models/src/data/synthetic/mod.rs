//! Seeded generators whose truth is known.

mod shop;
mod subspace;

pub use shop::conflicting_shop;
#[cfg(test)]
pub use shop::shop;
pub use subspace::subspace;
