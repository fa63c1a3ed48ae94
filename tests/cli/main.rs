//! Tests of the real binary, in one executable so that they link once.

mod cache;
mod claims;
mod compare;
mod diff;
mod init;
mod models;
mod objectives;
mod report;
mod run;
mod slurm;
mod support;
mod task_groups;
mod writing;
