//! Calling other libraries' readers safely.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use polars::prelude::PolarsResult;

use crate::fault::InputError;

/// Runs polars code on one thread. The threads of polars' global pool do not exist in a forked
/// child, which would wait for them for ever.
pub fn without_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // polars then makes a pool of the calling thread, which must not be in one of ours.
    let alone = || {
        polars_async::executor::ALLOW_RAYON_THREADS.set(false);
        work()
    };
    std::thread::scope(|scope| scope.spawn(alone).join())
        .unwrap_or_else(|p| panic::resume_unwind(p))
}

/// Readers of binary formats panic on some damaged files. This makes a plain error of that.
pub fn guarded<T>(path: &Path, format: &str, read: impl FnOnce() -> T) -> Result<T, InputError> {
    panic::catch_unwind(AssertUnwindSafe(read)).map_err(|_| damaged(path, format, "it is damaged"))
}

pub fn with_polars<T: Send>(
    path: &Path,
    format: &str,
    read: impl FnOnce() -> PolarsResult<T> + Send,
) -> Result<T, InputError> {
    guarded(path, format, || without_pool(read))?.map_err(|error| damaged(path, format, error))
}

pub fn damaged(path: &Path, format: &str, cause: impl std::fmt::Display) -> InputError {
    InputError::new(path, format!("cannot read it as {format}: {cause}"))
        .remedy("copy or export the file again")
}
