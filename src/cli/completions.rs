//! `rankbench completions`

use std::process::ExitCode;

use clap::CommandFactory;

use super::{Cli, terminal};

const EXAMPLES: &str = "\
Examples:
  rankbench completions bash > ~/.local/share/bash-completion/completions/rankbench
  rankbench completions zsh > ~/.zfunc/_rankbench
  rankbench completions fish > ~/.config/fish/completions/rankbench.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "rankbench", &mut script);
    terminal::print(script)?;
    Ok(ExitCode::SUCCESS)
}
