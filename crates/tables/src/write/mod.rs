//! All writing. A reader sees the old content or the new, and no file is replaced unless rankbench
//! wrote it or `--out` names it.

mod file;
mod folder;
mod formula;
mod staged;

pub use file::{
    File, is_standard_output, spare_inputs, would_replace, write_atomically, write_output,
};
pub use folder::{Folder, Record, is_inside};
pub use formula::{shield, unshield};
