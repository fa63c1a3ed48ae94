//! Tests of the network as a whole.

mod gradients;
mod training;
