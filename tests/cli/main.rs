//! Tests of the real binary, in one executable so that they link once.

mod claims;
mod compare;
mod diff;
mod objectives;
mod report;
mod support;
mod task_groups;
