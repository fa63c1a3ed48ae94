//! Reproducible experiments in ranking with ordered classes and multitask learning.

// A module imports only from those listed before it.

mod random;

mod optim;

mod data;

mod stats;

mod ordinal;

mod features;

mod neural;

mod metrics;

mod learners;

mod selection;

// Nothing above touches files, YAML, polars or the terminal.

mod io;

mod experiment;

mod runner;

mod report;

#[doc(hidden)]
pub mod cli;
