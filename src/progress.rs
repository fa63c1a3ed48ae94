//! How far a run or a fit has come, in words, for the command and for Python.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rankbench_models::control::Progress;
use rankbench_study::runner::{RunEvent, Workload};

/// A log gets its first line after this long, and the next ones after ever longer, up to a limit.
const INTERVALS: [Duration; 2] = [Duration::from_secs(10), Duration::from_secs(30)];
/// The start of a fit says too little about its end.
const LEAST_DONE: f64 = 0.05;

pub struct ProgressTracker {
    start: Instant,
    next_line: Instant,
    tracked: Tracked,
}

enum Tracked {
    Fit(Arc<Progress<'static>>),
    Run {
        all: Workload,
        done: Workload,
        end: EndTime,
    },
}

/// When a run will end.
#[derive(Clone, Copy)]
enum EndTime {
    /// Nobody times the jobs, as on Slurm.
    ByCost,
    Unknown,
    At(Instant),
}

impl ProgressTracker {
    pub fn of_fit(progress: Arc<Progress<'static>>) -> Self {
        Self::new(Tracked::Fit(progress))
    }

    pub fn of_run() -> Self {
        Self::new(Tracked::Run {
            all: Workload::default(),
            done: Workload::default(),
            end: EndTime::ByCost,
        })
    }

    fn new(tracked: Tracked) -> Self {
        let start = Instant::now();
        Self {
            start,
            next_line: start + INTERVALS[0],
            tracked,
        }
    }

    pub fn see(&mut self, event: &RunEvent, now: Instant) {
        let Tracked::Run { all, done, end } = &mut self.tracked else {
            return;
        };
        match *event {
            RunEvent::Started(work) => (*all, *done) = (work, Workload::default()),
            RunEvent::Advanced(more) => {
                (done.jobs, done.cost) = (done.jobs + more.jobs, done.cost + more.cost)
            }
            RunEvent::Left(seconds) => {
                let left = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                *end = left.map_or(EndTime::Unknown, |left| EndTime::At(now + left));
            }
            RunEvent::Note(_) | RunEvent::Warning(_) => {}
        }
    }

    /// The share that is done, and a line that says so. An estimate that has run out is not repeated.
    pub fn state(&self, now: Instant) -> (f64, String) {
        let spent = (now - self.start).as_secs_f64();
        let by_share = |share: f64| {
            (LEAST_DONE..1.0)
                .contains(&share)
                .then(|| spent * (1.0 / share - 1.0))
        };
        let (share, what, left) = match &self.tracked {
            Tracked::Fit(progress) => {
                let limits = by_share(progress.done())
                    .into_iter()
                    .chain(progress.seconds_left());
                let left = limits.reduce(f64::min).filter(|&left| left > 0.0);
                let share = left.map_or(progress.done(), |left| spent / (spent + left));
                (
                    share,
                    format!("{:.0}% of the fit", (100.0 * share).min(99.0)),
                    left,
                )
            }
            Tracked::Run { all, done, end } => {
                let left = match *end {
                    // Not by count, since the largest jobs go first.
                    EndTime::ByCost => by_share(done.cost / all.cost),
                    EndTime::Unknown => None,
                    EndTime::At(end) => end
                        .checked_duration_since(now)
                        .map(|left| left.as_secs_f64()),
                };
                let share = done.jobs as f64 / all.jobs.max(1) as f64;
                (share, format!("{} of {} jobs", done.jobs, all.jobs), left)
            }
        };
        let left = left.map(|left| format!(", {} left", roughly(left)));
        (
            share,
            format!("{what} done after {spent:.0} s{}", left.unwrap_or_default()),
        )
    }

    /// For a log, now and then.
    pub fn due_line(&mut self, now: Instant) -> Option<String> {
        (now >= self.next_line).then(|| {
            self.next_line = now + (now - self.start).min(INTERVALS[1]);
            self.state(now).1
        })
    }
}

/// A fit that starts now. It keeps a little of its `time_limit`, in seconds, for what follows it.
pub fn start(time_limit: Option<f64>) -> Arc<Progress<'static>> {
    const FOR_FITTING: f64 = 0.95;
    let limit = time_limit.and_then(|limit| Duration::try_from_secs_f64(FOR_FITTING * limit).ok());
    Arc::new(Progress::new(
        limit.and_then(|limit| Instant::now().checked_add(limit)),
    ))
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

    fn after(tracker: &ProgressTracker, seconds: u64) -> Instant {
        tracker.start + Duration::from_secs(seconds)
    }

    #[test]
    fn a_log_gets_its_lines_while_no_job_ends() {
        let mut tracker = ProgressTracker::of_run();
        let [early, first, soon, second] = [9, 10, 11, 60].map(|seconds| after(&tracker, seconds));
        tracker.see(&RunEvent::Started(Workload { jobs: 3, cost: 4.0 }), early);
        assert_eq!(tracker.due_line(early), None);
        assert_eq!(
            tracker.due_line(first).unwrap(),
            "0 of 3 jobs done after 10 s"
        );
        assert_eq!(tracker.due_line(soon), None);
        tracker.see(&RunEvent::Advanced(Workload { jobs: 1, cost: 3.0 }), soon);
        assert_eq!(
            tracker.due_line(second).unwrap(),
            "1 of 3 jobs done after 60 s, about 20 s left"
        );
        tracker.see(&RunEvent::Left(Some(4.0)), soon);
        assert_eq!(tracker.state(second).1, "1 of 3 jobs done after 60 s");
    }

    #[test]
    fn a_fit_is_timed_by_its_stage() {
        let progress = start(None);
        let tracker = ProgressTracker::of_fit(Arc::clone(&progress));
        progress.set_done(0.25);
        let line = tracker.state(after(&tracker, 20)).1;
        assert_eq!(line, "25% of the fit done after 20 s, about 60 s left");
    }
}
