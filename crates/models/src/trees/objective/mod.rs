//! Losses: their derivatives for each row, and the step that a leaf takes.

mod derivatives;
mod gradients;
mod head;
mod isotonic;
mod leaves;
mod outcome;
mod score;

pub use gradients::{Channel, GradPair, unpack};
pub use head::TargetState;
pub use isotonic::enforce_monotone;
pub use leaves::newton_step;
pub use outcome::{Outcome, TreeTarget};
