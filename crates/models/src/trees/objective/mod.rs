//! Losses: their derivatives for each row, and the step that a leaf takes.

mod derivatives;
mod gradients;
mod head;
mod isotonic;
mod lanes;
mod leaves;
mod outcome;
mod score;

pub use gradients::{Channel, Pair, halves};
pub use head::Head;
pub use isotonic::put_in_order;
pub use leaves::newton_step;
pub use outcome::{Objective, Outcome};
