//! What every learner and predictor must do, and the registry of learners.

mod blocks;
mod code;
mod error;
mod keys;
mod learner;
mod pipeline;
mod predictor;
mod registry;
mod settings;
pub mod suits;
mod training;
mod value;

pub use code::{Code, Params};
pub use error::{FitError, Unsuited};
pub use keys::{Domain, Key, Range, SIZES};
pub use learner::{Complexity, Context, Learner, Size};
pub use pipeline::Pipeline;
pub use predictor::{Block, Predictor, Shape};
pub use registry::{DEFAULT, RIVAL, Registration, all, find, register};
pub use settings::{Member, Setting, Settings};
pub use training::{Fit, MemberWeight, Notes, RankedRows, Training};
pub use value::Value;
