//! Tests of the real binary, in one executable so that they link once.

mod claims;
mod compare;
mod diff;
mod report;
mod support;
