//! Significance tests.
