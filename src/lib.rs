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

// The layers below `io` hold much that only the command reads.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// A module imports only from those listed before it.

#[cfg(test)]
mod testing;

mod random;

mod cancel;

mod optim;

mod data;

mod stats;

mod ordinal;

mod features;

mod neural;

mod trees;

mod metrics;

mod learners;

mod selection;

mod api;

// Nothing above touches files, YAML, polars or the terminal.

#[cfg(feature = "cli")]
mod io;

#[cfg(feature = "cli")]
mod outside;

#[cfg(feature = "cli")]
mod experiment;

#[cfg(feature = "cli")]
mod runner;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod embed;

pub use api::{Auto, AutoParams, Boost, BoostParams, Error, Ranker, RankerParams, Sharing};
pub use optim::Loss;
pub use ordinal::{Decomposition, Voting};
