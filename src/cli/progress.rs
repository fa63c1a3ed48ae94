//! Shows a run's events: a bar on a terminal, and a line now and then in a log.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rankbench_study::runner::{Event, Work};

use super::terminal;

const TICK: Duration = Duration::from_millis(500);
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// A thread of its own does the showing, so that the clock goes on during a long job.
pub struct Progress(Option<(Sender<Event>, JoinHandle<()>)>);

impl Progress {
    pub fn new() -> Self {
        let (sender, events) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || {
            let mut display = Display::new(Instant::now());
            loop {
                match events.recv_timeout(TICK) {
                    Ok(event) => display.show(event),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break display.bar.finish_and_clear(),
                }
                if let Some(line) = display
                    .tick(Instant::now())
                    .filter(|_| display.bar.is_hidden())
                {
                    terminal::note(line);
                }
            }
        });
        Self(thread.ok().map(|thread| (sender, thread)))
    }

    pub fn show(&self, event: Event) {
        if let Some((sender, _)) = &self.0 {
            let _ = sender.send(event);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

struct Display {
    bar: ProgressBar,
    start: Instant,
    last_line: Instant,
    all: Work,
    done: Work,
}

impl Display {
    fn new(now: Instant) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {msg}");
        Self {
            bar: ProgressBar::new(0).with_style(style.expect("the template is valid")),
            start: now,
            last_line: now,
            all: Work::default(),
            done: Work::default(),
        }
    }

    fn show(&mut self, event: Event) {
        match event {
            Event::Started(all) => {
                (self.all, self.done) = (all, Work::default());
                self.bar.set_length(all.jobs as u64);
            }
            Event::Advanced(more) => {
                self.done.jobs += more.jobs;
                self.done.cost += more.cost;
            }
            Event::Note(note) => self.bar.suspend(|| terminal::note(note)),
            Event::Warning(warning) => self.bar.suspend(|| terminal::warn(warning)),
        }
    }

    /// Redraws the bar, and gives a line for a log if one is due.
    fn tick(&mut self, now: Instant) -> Option<String> {
        let (Self { all, done, .. }, spent) = (&*self, (now - self.start).as_secs_f64());
        let mut line = format!("{} of {} jobs done after {spent:.0} s", done.jobs, all.jobs);
        // By cost, not by count, since the largest jobs go first.
        if done.cost > 0.0 && done.jobs < all.jobs {
            line += &format!(", {} left", roughly(spent * (all.cost / done.cost - 1.0)));
        }
        self.bar.set_position(done.jobs as u64);
        self.bar.set_message(line.clone());
        let is_due = now - self.last_line >= LOG_INTERVAL;
        if is_due {
            self.last_line = now;
        }
        is_due.then_some(line)
    }
}

/// A length of time, no more exact than an estimate is.
pub fn roughly(seconds: f64) -> String {
    match seconds {
        ..5.0 => "under 5 s".to_owned(),
        ..90.0 => format!("about {:.0} s", 5.0 * (seconds / 5.0).round()),
        ..5400.0 => format!("about {:.0} min", seconds / 60.0),
        _ => format!("about {:.0} h", seconds / 3600.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gets_its_lines_while_no_job_ends() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let mut display = Display::new(start);
        display.show(Event::Started(Work { jobs: 3, cost: 4.0 }));
        assert_eq!(display.tick(at(29)), None);
        assert_eq!(display.tick(at(30)).unwrap(), "0 of 3 jobs done after 30 s");
        assert_eq!(display.tick(at(31)), None);
        display.show(Event::Advanced(Work { jobs: 1, cost: 3.0 }));
        assert_eq!(
            display.tick(at(60)).unwrap(),
            "1 of 3 jobs done after 60 s, about 20 s left"
        );
    }
}
