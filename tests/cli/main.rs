//! Tests of the real binary, in one executable so that they link once.

mod cache;
mod claims;
mod compare;
mod decisions;
mod diff;
mod explain;
mod init;
mod library;
mod models;
mod numbers;
mod objectives;
mod outside;
mod protocols;
mod queries;
mod reading;
mod regression;
mod report;
mod run;
mod slurm;
mod slurm_faults;
mod subgroups;
mod support;
mod task_groups;
mod writing;
