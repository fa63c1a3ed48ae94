//! Reproducible experiments in ranking with ordered classes and multitask learning.
//!
//! Experiments are run by the `rankbench` command. This library offers its models in two forms.
//!
//! `Model` is what `rankbench fit` and `rankbench predict` use. It fits any learner on a polars
//! `DataFrame` with text, categories and dates, and reads and writes model files. It needs the
//! default features.
//!
//! The [linfa](https://docs.rs/linfa/0.8) estimators learn from numbers, on ndarray 0.16. [`Auto`]
//! is the most accurate, and [`Boost`] nearly as good in less time. [`Ranker`] splits the ranks
//! into binary tasks, learns those jointly, and lets them vote. Its defaults are BDMT:
//!
//! ```
//! use linfa::prelude::*;
//! use ndarray::array;
//! use rankbench::Ranker;
//!
//! let hours = array![[1.], [2.], [3.], [11.], [12.], [13.], [21.], [22.], [23.]];
//! let grades = array![6, 6, 6, 8, 8, 8, 10, 10, 10];
//! let model = Ranker::params().fit(&Dataset::new(hours, grades))?;
//!
//! assert_eq!(model.predict(&array![[0.], [12.], [30.]]), array![6, 8, 10]);
//! assert!(model.gap() <= 1e-5);
//! # Ok::<(), rankbench::Error>(())
//! ```

#![deny(missing_docs)]

mod error;
mod estimators;
#[cfg(feature = "cli")]
mod model;

// The command and the Python module share these. They are no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod experiment;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod output;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod progress;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod study;

pub use error::Error;
pub use estimators::{Auto, AutoParams, Boost, BoostParams, Ranker, RankerParams, Sharing};
#[cfg(feature = "cli")]
pub use model::{FitOptions, Model, PredictOptions, Predictions};
pub use rankbench_models::convex::Loss;
pub use rankbench_models::ordinal::{Decomposition, Voting};
/// The version of polars that [`Model`] takes and gives.
#[cfg(feature = "cli")]
pub use rankbench_tables::polars;
