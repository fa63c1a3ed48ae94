//! Results go to standard output; progress, warnings and errors to standard error.
//!
//! `println!` panics once the reader has gone (`rankbench datasets | head -1`), so commands write
//! through these functions.

use std::fmt::Display;
use std::io::{ErrorKind, Read, Write};

use anyhow::Context;

/// Writes a result as it is, adding no line end.
pub fn print(output: impl AsRef<[u8]>) -> anyhow::Result<()> {
    print_from(output.as_ref())
}

/// The same for a result that memory need not hold.
pub fn print_from(mut output: impl Read) -> anyhow::Result<()> {
    let mut stdout = std::io::stdout().lock();
    let written = std::io::copy(&mut output, &mut stdout);
    match written.and_then(|_| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(line: impl Display) {
    let _ = writeln!(std::io::stderr().lock(), "{line}");
}

pub fn warn(warning: impl Display) {
    note(format_args!("warning: {warning}"));
}
