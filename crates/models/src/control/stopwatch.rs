//! The processor time of one job among several that share the threads.
//!
//! Any thread may help with any job, so no thread's own clock tells. The time that the process
//! spends is divided equally among the jobs that are running. That is exact for a job that runs alone.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

static LEDGER: Mutex<Ledger> = Mutex::new(Ledger::new());

/// Of all threads. NaN where the system does not say.
fn process_seconds() -> f64 {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        unsafe extern "C" {
            /// In microseconds, as POSIX has it.
            safe fn clock() -> std::ffi::c_long;
        }
        clock() as f64 / 1e6
    }
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    f64::NAN
}

/// NaN is a time that is not known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lap {
    pub seconds: f64,
    /// The part of it that an outside method spent predicting.
    pub predicting: f64,
}

impl Lap {
    pub const UNKNOWN: Self = Self {
        seconds: f64::NAN,
        predicting: f64::NAN,
    };
}

#[derive(Default)]
struct Account {
    lap: Lap,
    /// How many other processes it is waiting for.
    waits: usize,
}

struct Ledger {
    /// The process's time when it was last divided.
    settled: f64,
    accounts: BTreeMap<u64, Account>,
}

impl Ledger {
    const fn new() -> Self {
        Self {
            settled: 0.0,
            accounts: BTreeMap::new(),
        }
    }

    fn settle(&mut self, now: f64) {
        let spent = now - std::mem::replace(&mut self.settled, now);
        let running = Vec::from_iter(self.accounts.values_mut().filter(|one| one.waits == 0));
        let share = spent / running.len() as f64;
        running.into_iter().for_each(|one| one.lap.seconds += share);
    }

    fn settled() -> MutexGuard<'static, Self> {
        let mut ledger = LEDGER.lock().unwrap_or_else(PoisonError::into_inner);
        ledger.settle(process_seconds());
        ledger
    }
}

/// It runs until it is dropped.
pub struct Stopwatch(u64);

impl Stopwatch {
    pub fn start() -> Self {
        let accounts = &mut Ledger::settled().accounts;
        let number = accounts.keys().last().map_or(0, |last| last + 1);
        accounts.insert(number, Account::default());
        Self(number)
    }

    /// The time since the last lap.
    pub fn lap(&self) -> Lap {
        self.with_account(|account| std::mem::take(&mut account.lap))
    }

    /// Stands still during `wait`, and then adds the time that the other process reports.
    pub fn outside<T>(&self, wait: impl FnOnce() -> (T, Lap)) -> T {
        self.with_account(|account| account.waits += 1);
        let (result, theirs) = wait();
        self.with_account(|account| {
            account.waits -= 1;
            account.lap.seconds += theirs.seconds;
            account.lap.predicting += theirs.predicting;
        });
        result
    }

    fn with_account<T>(&self, change: impl FnOnce(&mut Account) -> T) -> T {
        change(Ledger::settled().accounts.entry(self.0).or_default())
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        Ledger::settled().accounts.remove(&self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_is_divided_among_the_jobs_that_are_not_waiting() {
        let mut ledger = Ledger::new();
        ledger.settle(1.0);
        ledger.accounts.insert(0, Account::default());
        ledger.settle(2.0);
        ledger.accounts.insert(1, Account::default());
        ledger.settle(6.0);
        ledger.accounts.entry(0).or_default().waits = 1;
        ledger.settle(14.0);
        let seconds = ledger.accounts.values().map(|one| one.lap.seconds);
        assert_eq!(Vec::from_iter(seconds), [3.0, 10.0]);
    }
}
