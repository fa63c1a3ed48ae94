//! A long-lived Python process, and our end of the protocol that serve.py describes.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use ndarray::{Array2, ArrayView2};
use serde::Deserialize;
use serde_json::{Value, json};

use super::error::OutsideError;
use super::process::Process;

macro_rules! modules {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("rankbench_worker/", $name, ".py")))),+]
    };
}

/// Each imports only those before it.
const MODULES: [(&str, &str); 7] = modules!(
    "message",
    "provenance",
    "frames",
    "fit",
    "joint",
    "predict",
    "serve"
);
/// The current folder leaves the path, or a stray random.py there would break every import.
const BOOTSTRAP: &str = "\
import sys
sys.path[:] = filter(None, sys.path)
import json
for name, text in json.loads(sys.stdin.buffer.readline()):
    module = sys.modules['rankbench_worker.' + name] = type(sys)('rankbench_worker.' + name)
    module.__package__ = 'rankbench_worker'
    exec(compile(text, '<rankbench>', 'exec'), vars(module))
module.main()";
/// What the interpreter or a wrapper prints while it starts comes before this line.
const HANDSHAKE: &[u8] = b"rankbench worker\n";
/// How long a worker that has closed its pipes may take to end, and so to say how it ended.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Worker {
    process: Arc<Process>,
    pipes: Pipes,
    alive: bool,
}

struct Pipes {
    requests: BufWriter<ChildStdin>,
    replies: BufReader<ChildStdout>,
    has_started: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    error: Option<String>,
    remedy: Option<String>,
    pub warning: Option<String>,
    /// Of processor time, for fitting and for predicting.
    pub seconds: Option<[f64; 2]>,
    pub versions: BTreeMap<String, String>,
    pub files: BTreeMap<String, PathBuf>,
    /// The arrays follow in this order.
    shapes: serde_json::Map<String, Value>,
    #[serde(skip)]
    pub arrays: BTreeMap<String, Array2<f64>>,
}

impl Worker {
    pub fn start(interpreter: &Path) -> io::Result<Self> {
        let mut command = Command::new(interpreter);
        command.args(["-u", "-c", BOOTSTRAP]);
        command.env("PYTHONIOENCODING", "utf-8");
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let process = Process::start(&mut command, None)?;
        let (requests, replies) = process.take_pipes().expect("both were piped");
        let pipes = Pipes {
            requests: BufWriter::with_capacity(1 << 16, requests),
            replies: BufReader::new(replies),
            has_started: false,
        };
        Ok(Self {
            process,
            pipes,
            alive: true,
        })
    }

    /// It lives through an exception, but not through a crash or a timeout.
    pub fn is_alive(&self) -> bool {
        self.alive && self.process.is_running()
    }

    pub fn discard(&mut self) {
        self.alive = false;
    }

    /// `on_timeout` is the error to give when `limit` has passed.
    pub fn request(
        &mut self,
        request: Value,
        arrays: &[(&str, ArrayView2<f64>)],
        limit: Option<Duration>,
        on_timeout: fn(Duration) -> OutsideError,
    ) -> Result<Reply, OutsideError> {
        let exchange = || {
            if self.pipes.has_started {
                self.process.forget_errors()?;
            }
            self.pipes.send(request, arrays)?;
            self.pipes.receive()
        };
        let outcome = self.process.within(limit, exchange);
        self.alive = matches!(outcome, Ok(Ok(_)));
        let error = match outcome {
            Ok(Ok(mut reply)) => match (reply.error.take(), reply.remedy.take()) {
                (None, _) => return Ok(reply),
                (Some(cause), None) => OutsideError::new(cause),
                (Some(cause), Some(remedy)) => OutsideError::new(cause).remedy(remedy),
            },
            Ok(Err(error)) => self.crash(&error),
            Err(_) => on_timeout(limit.unwrap_or_default()),
        };
        Err(self.with_stderr(error))
    }

    /// Adds what it printed during the last request.
    pub fn with_stderr(&self, error: OutsideError) -> OutsideError {
        error.with_output_of(&self.process)
    }

    fn crash(&self, error: &io::Error) -> OutsideError {
        let status = (self.process).within(Some(EXIT_TIMEOUT), || self.process.wait());
        let how = match status {
            Ok(Ok(status)) => format!("ended ({status})"),
            _ => format!("stopped answering ({error})"),
        };
        match self.pipes.has_started {
            true => OutsideError::new(format!("Python {how}")),
            false => OutsideError::new(format!("the interpreter {how} before it ran anything"))
                .remedy("name Python 3.10 or later in RANKBENCH_PYTHON"),
        }
    }
}

impl Pipes {
    fn send(&mut self, mut request: Value, arrays: &[(&str, ArrayView2<f64>)]) -> io::Result<()> {
        if !self.has_started {
            writeln!(self.requests, "{}", json!(MODULES))?;
            self.requests.flush()?;
            while !self.line()?.ends_with(HANDSHAKE) {}
            self.has_started = true;
        }
        let shapes = arrays.iter().map(|(name, all)| (*name, json!(all.shape())));
        request["shapes"] = shapes.collect();
        writeln!(self.requests, "{request}")?;
        for value in arrays.iter().flat_map(|(_, array)| array) {
            self.requests.write_all(&value.to_le_bytes())?;
        }
        self.requests.flush()
    }

    fn receive(&mut self) -> io::Result<Reply> {
        let mut reply: Reply = serde_json::from_slice(&self.line()?)?;
        for (name, shape) in std::mem::take(&mut reply.shapes) {
            let (rows, columns): (usize, usize) = serde_json::from_value(shape)?;
            let mut bytes = vec![0; rows * columns * size_of::<f64>()];
            self.replies.read_exact(&mut bytes)?;
            let values = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes);
            let array = Array2::from_shape_vec((rows, columns), values.collect());
            let array = array.expect("as many were read as the shape holds");
            reply.arrays.insert(name, array);
        }
        Ok(reply)
    }

    fn line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        match self.replies.read_until(b'\n', &mut line)? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            _ => Ok(line),
        }
    }
}
