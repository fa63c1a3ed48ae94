//! Seeded generators whose truth is known.

mod shop;

pub use shop::shop;
