//! The learners that a spec can name. Each registers itself, in its own file.

use super::learner::{Context, Settings};

/// The learner of a method that names none.
pub const DEFAULT: &str = "mtl-feat";
/// What the default is usually compared with, for the examples in messages.
pub const DEFAULT_BASELINE: &str = "single-task";

/// Builds a learner's default settings.
pub struct Registration(pub fn(Context) -> Settings);

inventory::collect!(Registration);

/// Registers a learner by a function from a [`Context`] to its default parameters.
#[macro_export]
macro_rules! register {
    ($defaults:expr) => {
        inventory::submit!($crate::contract::Registration(|context| {
            let defaults: fn($crate::contract::Context) -> _ = $defaults;
            $crate::contract::Settings::new(defaults(context))
        }));
    };
}
pub use register;

/// The defaults of every learner, sorted by name.
pub fn all(context: Context) -> Vec<Settings> {
    let registered = inventory::iter::<Registration>.into_iter();
    let mut all: Vec<Settings> = registered.map(|learner| learner.0(context)).collect();
    all.sort_by_key(|settings| settings.name());
    all
}

pub fn find(name: &str, context: Context) -> Option<Settings> {
    all(context).into_iter().find(|one| one.name() == name)
}
