//! The stored types that are not predictors, a file for each kind.

pub mod columns;
pub mod decision;
pub mod encoders;
pub mod ensemble;
pub mod inputs;
pub mod network;
pub mod ordinal;
pub mod targets;
pub mod training;
pub mod tree;
