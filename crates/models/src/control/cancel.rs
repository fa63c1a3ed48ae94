//! Stops a computation from outside, for a host such as Python that outlives Ctrl-C.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static FLAG: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// From now on, this thread stops at its next [`checkpoint`] once `flag` is set.
pub fn watch(flag: Arc<AtomicBool>) {
    FLAG.with(|own| drop(own.set(flag)));
}

/// Long loops call this. It unwinds without a panic message, so that no solver needs an error type
/// for it.
pub fn checkpoint() {
    if FLAG.with(|own| own.get().is_some_and(|flag| flag.load(Ordering::Relaxed))) {
        std::panic::resume_unwind(Box::new("cancelled"));
    }
}
