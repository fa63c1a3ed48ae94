//! The command line: a file a command.

mod budget;
mod check;
mod compare;
mod completions;
mod datasets;
mod diff;
mod evaluate;
mod explain;
mod fetch;
mod fit;
mod init;
mod init_entry;
mod interrupt;
mod pack;
mod piped;
mod predict;
mod progress;
mod reading;
mod run;
mod shard;
mod splits;
mod terminal;
mod threads;
mod verify;

use std::ffi::OsString;
use std::panic;
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use clap::{Parser, Subcommand};

/// A difference was found, or a job failed.
const FAILURE: u8 = 1;
const BAD_INPUT: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  rankbench init grades.csv --target grade   Write a spec for your own data
  rankbench check grades.yaml                See how it is read and what it will run
  rankbench run grades.yaml                  Run it, and write results/grades
  rankbench pack grades.yaml -o study.zip    Write one file that a reviewer can verify
  rankbench diff results/old results/grades  See which numbers moved

Exit status: 0 success; 1 a difference was found or a job failed; 2 bad input.";

/// Reproducible experiments in ranking with ordered classes and multitask learning
#[derive(Parser)]
#[command(name = "rankbench", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Diff(diff::Args),
    Compare(compare::Args),
    Datasets(datasets::Args),
    Run(run::Args),
    Check(check::Args),
    Splits(splits::Args),
    Pack(pack::Args),
    Verify(verify::Args),
    Fit(fit::Args),
    Predict(predict::Args),
    Evaluate(evaluate::Args),
    Explain(explain::Args),
    Completions(completions::Args),
    #[command(hide = true)]
    Shard(shard::Args),
}

/// Runs the command named by the process's arguments.
pub fn main() -> ExitCode {
    // A library may panic on a damaged file, of which its reader makes a plain error. So a panic
    // is shown only if nothing catches it.
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    let last = || LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
    panic::set_hook(Box::new(move |info| *last() = info.to_string()));
    panic::catch_unwind(|| with_arguments(std::env::args_os().collect())).unwrap_or_else(|_| {
        terminal::note(format_args!("error: rankbench has a bug, and {}", last()));
        ExitCode::from(101)
    })
}

/// The first argument is the program's name.
pub fn with_arguments(arguments: Vec<OsString>) -> ExitCode {
    let command = Cli::parse_from(arguments).command;
    let has_no_spec = matches!(
        command,
        Command::Init(_) | Command::Predict(_) | Command::Evaluate(_) | Command::Explain(_)
    );
    let result = match command {
        Command::Init(args) => init::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Datasets(args) => datasets::run(args),
        Command::Run(args) => run::run(args),
        Command::Check(args) => check::run(args),
        Command::Shard(args) => shard::run(args),
        Command::Splits(args) => splits::run(args),
        Command::Pack(args) => pack::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Fit(args) => fit::run(args),
        Command::Predict(args) => predict::run(args),
        Command::Evaluate(args) => evaluate::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Completions(args) => completions::run(args),
    };
    result.unwrap_or_else(|error| {
        let mut message = format!("error: {error:#}");
        // The readers' remedies name a spec's keys.
        for key in ["encoding", "sheet", "decimal"]
            .into_iter()
            .filter(|_| has_no_spec)
        {
            message = message.replace(&format!("`{key}: "), &format!("`--{key} "));
        }
        terminal::note(message);
        ExitCode::from(BAD_INPUT)
    })
}
