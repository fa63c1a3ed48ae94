//! A process that cannot outlive its owner, and neither can those that it starts.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use shared_child::SharedChild;

use super::process_group::ProcessGroup;
use super::scratch::Scratch;

/// Each sizes the pool of a numerical library. Our own threads already fill the machine.
const THREAD_VARIABLES: [&str; 10] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "LOKY_MAX_CPU_COUNT",
    "POLARS_MAX_THREADS",
    "RAYON_NUM_THREADS",
];
/// How much of its standard error a message shows.
const TAIL_BYTES: u64 = 2000;
const TAIL_LINES: usize = 12;

static RUNNING: Mutex<Vec<Weak<Process>>> = Mutex::new(Vec::new());

pub struct Process {
    child: SharedChild,
    group: Mutex<Option<ProcessGroup>>,
    /// A nameless file, which unlike a pipe never blocks its writer.
    errors: File,
    /// Its scratch folder, which an interrupt must remove as well.
    folder: Option<Scratch>,
}

pub struct TimedOut;

impl Process {
    pub fn start(command: &mut Command, folder: Option<Scratch>) -> io::Result<Arc<Self>> {
        let errors = tempfile::tempfile()?;
        command.stderr(errors.try_clone()?);
        command.envs(THREAD_VARIABLES.map(|name| (name, "1")));
        command.env("PYTHONHASHSEED", "0");
        let mut running = lock(&RUNNING);
        let group = Mutex::new(Some(ProcessGroup::new(command)?));
        let process = Arc::new(Self {
            child: SharedChild::spawn(command)?,
            group,
            errors,
            folder,
        });
        running.retain(|other| other.strong_count() > 0);
        running.push(Arc::downgrade(&process));
        Ok(process)
    }

    pub fn take_pipes(&self) -> Option<(ChildStdin, ChildStdout)> {
        self.child.take_stdin().zip(self.child.take_stdout())
    }

    pub fn is_running(&self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    pub fn wait(&self) -> io::Result<ExitStatus> {
        self.child.wait()
    }

    /// Runs `work`, which waits on this process, and ends the process if `limit` comes first.
    pub fn within<T>(
        &self,
        limit: Option<Duration>,
        work: impl FnOnce() -> T,
    ) -> Result<T, TimedOut> {
        let Some(limit) = limit else {
            return Ok(work());
        };
        std::thread::scope(|scope| {
            let (working, finished) = mpsc::channel::<()>();
            let timer = scope.spawn(move || {
                let timed_out = finished.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
                timed_out.then(|| self.end())
            });
            let result = work();
            drop(working);
            match timer.join() {
                Ok(None) => Ok(result),
                _ => Err(TimedOut),
            }
        })
    }

    /// Kills what is left of it and of its descendants, and waits for that.
    pub fn end(&self) {
        drop(lock(&self.group).take());
        // Both fail only if there is nothing left to end.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    pub fn forget_errors(&self) -> io::Result<()> {
        self.errors.set_len(0)?;
        (&self.errors).rewind()
    }

    /// The last lines of its error output, without what would act on a terminal.
    pub fn last_errors(&self) -> String {
        let mut bytes = Vec::new();
        let mut file = &self.errors;
        let read = file.seek(SeekFrom::End(0)).and_then(|length| {
            file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)))?;
            file.take(TAIL_BYTES).read_to_end(&mut bytes)
        });
        let mut text = match read {
            Ok(_) => String::from_utf8_lossy(&bytes).into_owned(),
            Err(error) => format!("(cannot be read: {error})"),
        };
        if let Some(folder) = &self.folder {
            // Its name is random, and equal failures must read the same.
            text = text.replace(&folder.path().join("").display().to_string(), "");
        }
        let lines = text.split(['\n', '\r']).map(str::trim_end);
        let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
        let last = lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n");
        last.replace(|c: char| c.is_control() && c != '\n', " ")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// Ends every process that is running, which fails the fits that wait on them, and starts no other
/// until `then` has returned.
pub fn end_all<T>(then: impl FnOnce() -> T) -> T {
    let running = lock(&RUNNING);
    for process in running.iter().filter_map(Weak::upgrade) {
        process.end();
        if let Some(folder) = &process.folder {
            let _ = std::fs::remove_dir_all(folder.path());
        }
    }
    then()
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
