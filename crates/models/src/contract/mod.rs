//! What every learner and predictor must do, and the registry of learners.

mod blocks;
mod code;
mod domain;
mod error;
mod keys;
mod learner;
mod monotone;
mod out_of_fold;
mod pipeline;
mod predictor;
mod registry;
pub mod regression;
mod settings;
mod size;
pub mod suits;
mod training;
mod value;

pub use blocks::BLOCK;
pub use code::{Code, Params};
pub use domain::{AUTO, Domain, Range, SIZES};
pub use error::{FitError, Unsuited};
pub use learner::{Complexity, Context, Key, Learner, Member, Settings, Value};
pub use monotone::Monotone;
pub use out_of_fold::OutOfFold;
pub use pipeline::Pipeline;
pub use predictor::{Block, Fitted, Predictor, Shape};
pub use registry::{DEFAULT, RIVAL, Registration, all, find, register};
pub use regression::Subject;
pub use settings::Setting;
pub use size::Size;
pub use training::{Fit, MemberWeight, Notes, RankedRows, Training};
