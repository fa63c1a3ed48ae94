//! A file for each kind of predictor. `pipeline.rs` lists them.

pub mod constant;
pub mod cumulative;
pub mod factors;
pub mod linear;
pub mod network;
pub mod stack;
pub mod trees;
