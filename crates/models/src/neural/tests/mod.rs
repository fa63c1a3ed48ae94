//! Tests of the network as a whole.

mod encoding;
mod gradients;
mod training;
