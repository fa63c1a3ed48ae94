//! Running under Python: its GIL, its Ctrl-C and its exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rankbench::Error;
use rankbench::progress::ProgressTracker;
use rankbench_models::control::cancel;
use rankbench_study::outside;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub fn value_error(error: impl Into<Error>) -> PyErr {
    PyValueError::new_err(error.into().to_string())
}

/// Other Python threads run meanwhile, and Ctrl-C stops the work.
pub fn detached<T: Send>(
    python: Python,
    threads: usize,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    let poll = || Python::attach(|python| python.check_signals());
    raised(python.detach(|| supervised(threads, work, poll))?)
}

/// The same, with a line of progress on Python's standard error now and then.
pub fn tracked<T: Send>(
    python: Python,
    threads: usize,
    tracker: &Mutex<ProgressTracker>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    let poll = || {
        let line = tracker
            .lock()
            .ok()
            .and_then(|mut tracker| tracker.due_line(Instant::now()));
        Python::attach(|python| {
            // A program without a console has no such stream, and its fit must go on.
            let write = |line| {
                python
                    .import("sys")?
                    .getattr("stderr")?
                    .call_method1("write", (line,))
            };
            drop(line.map(|line| write(format!("rankbench: {line}\n"))));
            python.check_signals()
        })
    };
    raised(python.detach(|| supervised(threads, work, poll))?)
}

/// The same on the calling thread, for work that starts no other and is too short to interrupt.
pub fn on_this_thread<T: Send>(
    python: Python,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    raised(python.detach(|| catch_unwind(AssertUnwindSafe(work)).ok()))
}

/// `None` is a panic.
fn raised<T>(outcome: Option<Result<T, Error>>) -> PyResult<T> {
    let outcome =
        outcome.ok_or_else(|| PyRuntimeError::new_err("internal error; please report it"));
    outcome?.map_err(value_error)
}

/// Does `work` on threads of its own (0 is one for each CPU), so that a fork of the host inherits
/// none. Meanwhile it calls `poll`, and stops at its first error. The inner `None` is a panic.
fn supervised<T: Send, E>(
    threads: usize,
    work: impl FnOnce() -> T + Send,
    poll: impl Fn() -> Result<(), E>,
) -> Result<Option<T>, E> {
    let flag = Arc::new(AtomicBool::new(false));
    let shared = Arc::clone(&flag);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    let Ok(pool) = pool
        .start_handler(move |_| cancel::watch(Arc::clone(&shared)))
        .build()
    else {
        return Ok(None);
    };
    let (sender, receiver) = mpsc::channel();
    pool.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(catch_unwind(AssertUnwindSafe(work)).ok())));
        let mut interruption = None;
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Err(mpsc::RecvTimeoutError::Timeout) if interruption.is_some() => {
                    outside::end_all(|| ())
                }
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    interruption = poll().err();
                    flag.store(interruption.is_some(), Ordering::Relaxed);
                }
                outcome => return interruption.map_or(Ok(outcome.ok().flatten()), Err),
            }
        }
    })
}
