//! Tests of the network as a whole.

mod code;
mod gradients;
mod training;
