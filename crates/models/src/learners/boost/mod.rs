//! The learners that are made of trees: `boost` and `forest`.

mod bags;
mod forest;
mod groups;
mod held_out;
mod keys;
mod learner;
pub(super) mod predictor;
mod problem;
mod size;
#[cfg(test)]
mod tests;
