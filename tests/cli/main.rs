//! Tests of the real binary, in one executable so that they link once.

mod support;
