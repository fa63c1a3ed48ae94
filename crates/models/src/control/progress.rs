//! The progress of a fit, and its deadline.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::stopwatch::Stopwatch;

/// Progress nests. Each part stands for a share of its parent, and counts as done once it is
/// dropped, so the whole advances even if a learner reports nothing.
pub struct Progress<'a> {
    whole: Option<&'a Progress<'a>>,
    share: f64,
    done: Mutex<f64>,
    deadline: Option<Instant>,
    /// That of the job, if it is timed.
    pub stopwatch: Option<&'a Stopwatch>,
}

impl Progress<'static> {
    /// A whole fit. Without a deadline, no result depends on the clock.
    pub const fn new(deadline: Option<Instant>) -> Self {
        Self {
            whole: None,
            share: 1.0,
            done: Mutex::new(0.0),
            deadline,
            stopwatch: None,
        }
    }
}

impl Progress<'_> {
    /// This share of the work, with the same deadline.
    pub fn part(&self, share: f64) -> Progress<'_> {
        Progress {
            whole: Some(self),
            share,
            done: Mutex::new(0.0),
            deadline: self.deadline,
            stopwatch: self.stopwatch,
        }
    }

    /// Step `at` of `count` equal steps that run in turn, and share the time that is left equally.
    pub fn step(&self, at: usize, count: usize) -> Progress<'_> {
        let part = self.part(1.0 / count as f64);
        part.with_time_share(1.0 / (count - at) as f64)
    }

    /// The same, with only this fraction of the time that is left.
    pub fn with_time_share(mut self, fraction: f64) -> Self {
        let left = self
            .seconds_left()
            .map(|left| left * fraction.clamp(0.0, 1.0));
        self.deadline = left.map(|left| Instant::now() + Duration::from_secs_f64(left));
        self
    }

    pub fn seconds_left(&self) -> Option<f64> {
        let left = self.deadline?.saturating_duration_since(Instant::now());
        Some(left.as_secs_f64())
    }

    pub fn is_past_deadline(&self) -> bool {
        self.seconds_left() == Some(0.0)
    }

    /// From 0 to 1.
    pub fn done(&self) -> f64 {
        *self.done.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records that this fraction is done. It never decreases.
    pub fn set_done(&self, fraction: f64) {
        self.advance(|done| fraction.max(done));
    }

    fn advance(&self, next: impl FnOnce(f64) -> f64) {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        let step = next(*done).min(1.0) - *done;
        *done += step;
        drop(done);
        if let Some(whole) = self.whole {
            whole.add(step * self.share);
        }
    }

    fn add(&self, step: f64) {
        self.advance(|done| done + step);
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.set_done(1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_add_up_whether_or_not_they_report() {
        let whole = Progress::new(None);
        drop(whole.part(0.25));
        let half = whole.part(0.5);
        let quarter = half.part(0.5);
        quarter.set_done(0.5);
        quarter.set_done(0.25);
        assert_eq!(whole.done(), 0.375);
        drop(quarter);
        drop(half);
        assert_eq!(whole.done(), 0.75);
    }

    #[test]
    fn a_part_never_has_more_time_than_the_whole() {
        let whole = Progress::new(Some(Instant::now() + Duration::from_secs(1000)));
        assert!(whole.part(0.5).with_time_share(0.1).seconds_left().unwrap() <= 100.0);
        assert!(whole.part(0.5).with_time_share(0.0).is_past_deadline());
        assert!(
            !Progress::new(None)
                .part(0.5)
                .with_time_share(0.0)
                .is_past_deadline()
        );
    }
}
