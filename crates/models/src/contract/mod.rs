//! What every learner and predictor must do, and the registry of learners.

mod batches;
mod domain;
mod error;
mod external;
mod keys;
mod learner;
mod monotone;
mod out_of_fold;
mod pipeline;
mod predictor;
mod registry;
pub mod regression;
pub mod requirements;
mod settings;
mod size;
mod training;
mod value;
mod walk;

pub use batches::BATCH_ROWS;
pub use domain::{AUTO, Domain, Range, SIZES};
pub use error::{FitError, Unsupported};
pub use external::{ExternalCode, Params};
pub use learner::{Complexity, Context, Key, Learner, Member, Settings, Value};
pub use monotone::Monotone;
pub use out_of_fold::OutOfFold;
pub use pipeline::Pipeline;
pub use predictor::{ModelShape, Predictor, RowBatch, SharedPredictor};
pub use registry::{DEFAULT, DEFAULT_BASELINE, Registration, all, find, register};
pub use regression::ModelView;
pub use settings::Setting;
pub use size::Size;
pub use training::{Fit, MemberWeight, Notes, RankedRows, Training};
pub use walk::{Change, Walk, WalkBatch};
