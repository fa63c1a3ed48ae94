//! Lets a test see every split that is made of its data, however deep within a learner.

use std::sync::Mutex;

use crate::data::dataset::{Dataset, Split};

/// Tests run in parallel, so only data whose first target has this name is watched.
pub const WATCHED: &str = "watched";

static SEEN: Mutex<Vec<Split>> = Mutex::new(Vec::new());

/// `row` turns the split's numbers into rows of `data`.
pub(super) fn record(data: &Dataset, split: &Split, row: impl Fn(usize) -> usize) {
    if data.targets[0].name == WATCHED {
        let rows = |side: &[usize]| side.iter().map(|&at| row(at)).collect();
        SEEN.lock().unwrap().push(Split {
            train: rows(&split.train),
            test: rows(&split.test),
        });
    }
}

/// The splits since the last call.
pub fn take() -> Vec<Split> {
    std::mem::take(&mut SEEN.lock().unwrap())
}
