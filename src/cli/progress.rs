//! Shows a run's events: a bar on a terminal, and a line now and then in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal;
use crate::runner::Event;

const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub struct Progress {
    bar: ProgressBar,
    last_line: Mutex<Instant>,
}

impl Progress {
    pub fn new() -> Self {
        // There is no estimate of the time left: the largest jobs go first, so it would mislead.
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} jobs, {elapsed}");
        Self {
            bar: ProgressBar::new(0).with_style(style.expect("the template is valid")),
            last_line: Mutex::new(Instant::now()),
        }
    }

    pub fn show(&self, event: Event) {
        let bar = &self.bar;
        match event {
            Event::Started { jobs } => bar.update(|state| {
                state.set_len(jobs as u64);
                state.set_pos(0);
            }),
            Event::Advanced { jobs } => {
                bar.inc(jobs as u64);
                if bar.is_hidden()
                    && jobs > 0
                    && let Ok(mut last_line) = self.last_line.try_lock()
                    && last_line.elapsed() >= LOG_INTERVAL
                {
                    *last_line = Instant::now();
                    let (done, all) = (bar.position(), bar.length().unwrap_or(0));
                    terminal::note(format_args!("{done} of {all} jobs done"));
                }
            }
            Event::Note(note) => bar.suspend(|| terminal::note(note)),
            Event::Warning(warning) => bar.suspend(|| terminal::warn(warning)),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
