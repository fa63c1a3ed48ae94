//! Ctrl-C ends a run at once, since the cache is whole at every moment, with one exception: a step
//! that must not be left half done finishes first.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rankbench_study::outside;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::terminal;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

static STEP: Mutex<()> = Mutex::new(());

/// From now on, an interrupt prints `advice` before it ends the process.
pub fn watch(advice: &'static str) -> std::io::Result<()> {
    let received = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
    }
    std::thread::Builder::new().spawn(move || {
        while received.load(Ordering::Relaxed) == 0 {
            std::thread::sleep(POLL_INTERVAL);
        }
        deferred(|| {
            terminal::note(format_args!("\ninterrupted: {advice}"));
            // Dying of the signal, rather than exiting, also stops a shell loop around us.
            let signal = received.load(Ordering::Relaxed) as i32;
            outside::end_all(|| signal_hook::low_level::emulate_default_handler(signal))
        })
    })?;
    Ok(())
}

/// Runs `step` to its end even if an interrupt arrives meanwhile.
pub fn deferred<T>(step: impl FnOnce() -> T) -> T {
    let _guard = STEP.lock().unwrap_or_else(PoisonError::into_inner);
    step()
}
