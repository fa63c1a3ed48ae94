//! Readers of binary formats panic on some damaged files, in any of their threads.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use crate::fault::InputError;

/// Makes a plain error of such a panic.
pub fn guarded<T>(path: &Path, format: &str, read: impl FnOnce() -> T) -> Result<T, InputError> {
    static READS: AtomicUsize = AtomicUsize::new(0);
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if READS.load(SeqCst) == 0 {
                report(info);
            }
        }));
    });
    READS.fetch_add(1, SeqCst);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    READS.fetch_sub(1, SeqCst);
    outcome.map_err(|_| damaged(path, format, "it is damaged"))
}

pub fn damaged(path: &Path, format: &str, cause: impl std::fmt::Display) -> InputError {
    InputError::new(path, format!("cannot read it as {format}: {cause}"))
        .remedy("copy or export the file again")
}
