//! Imputing, scaling and kernel features.
