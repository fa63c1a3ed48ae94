//! All writing. A reader sees the old content or the new, and no file is replaced unless rankbench
//! wrote it or `--out` names it.

mod file;
mod folder;
mod formula;
mod spool;
mod staged;

pub use file::{
    File, copy_to_output, is_standard_output, is_stream, spare_inputs, would_replace,
    write_atomically, write_output,
};
pub use folder::{Folder, Record, is_inside};
pub use formula::{shield, unshield};
pub use spool::Spool;
