//! Shows progress: a bar on a terminal, and a line now and then in a log.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use indicatif::ProgressStyle;
use rankbench_study::runner::RunEvent;

use super::terminal;
use crate::progress::ProgressTracker;

const TICK: Duration = Duration::from_millis(500);
const STEPS: u64 = 1000;

/// A thread of its own does the showing, so that the clock goes on during a long job.
pub struct ProgressBar(Option<(Sender<RunEvent>, JoinHandle<()>)>);

impl ProgressBar {
    pub fn new(mut tracker: ProgressTracker) -> Self {
        let (sender, events) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || {
            let style = ProgressStyle::with_template("{wide_bar} {msg}");
            let bar = indicatif::ProgressBar::new(STEPS)
                .with_style(style.expect("the template is valid"));
            loop {
                match events.recv_timeout(TICK) {
                    Ok(RunEvent::Note(note)) => bar.suspend(|| terminal::note(note)),
                    Ok(RunEvent::Warning(warning)) => bar.suspend(|| terminal::warn(warning)),
                    Ok(event) => tracker.see(&event, Instant::now()),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break bar.finish_and_clear(),
                }
                if bar.is_hidden() {
                    tracker
                        .due_line(Instant::now())
                        .into_iter()
                        .for_each(terminal::note);
                } else {
                    let (share, line) = tracker.state(Instant::now());
                    bar.set_position((share * STEPS as f64) as u64);
                    bar.set_message(line);
                }
            }
        });
        Self(thread.ok().map(|thread| (sender, thread)))
    }

    pub fn show(&self, event: RunEvent) {
        if let Some((sender, _)) = &self.0 {
            let _ = sender.send(event);
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
