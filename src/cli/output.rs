//! Care for the files that a command reads.

use std::fs::canonicalize;
use std::path::{Path, PathBuf};

use crate::io::InputError;

/// Refuses an output that would replace one of `inputs`, by whatever path.
pub fn spare_inputs(output: &Path, inputs: &[PathBuf]) -> Result<(), InputError> {
    let is_input = |output| {
        inputs
            .iter()
            .flat_map(canonicalize)
            .any(|input| input == output)
    };
    match canonicalize(output).is_ok_and(is_input) {
        true => Err(
            InputError::new(output, "the output would replace this input")
                .remedy("choose another place with --out"),
        ),
        false => Ok(()),
    }
}
