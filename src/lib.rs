//! Reproducible experiments in ranking with ordered classes and multitask learning.
//!
//! Experiments are run by the `rankbench` command. This library offers its models as
//! [linfa](https://docs.rs/linfa/0.8) estimators, on ndarray 0.16. [`Auto`] is the most accurate,
//! and [`Boost`] nearly as good in less time. [`Ranker`] splits the ranks into
//! binary tasks, learns those jointly, and lets them vote. Its defaults are BDMT:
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

mod api;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod experiment;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod progress;

pub use api::{Auto, AutoParams, Boost, BoostParams, Error, Ranker, RankerParams, Sharing};
pub use rankbench_models::convex::Loss;
pub use rankbench_models::ordinal::{Decomposition, Voting};
