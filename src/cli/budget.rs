//! The protocol that `init` writes, with as many splits and rows as it can afford, and its length.

use rankbench_study::plan::Plan;
use rankbench_study::runner::Workload;

/// Splits are given up to stay within the first, and rows only to stay within the second.
const SECONDS: (f64, f64) = (60.0, 600.0);
/// The spec is the same on every machine.
const CORES: usize = 2;
const MOST_SPLITS: usize = 20;
const FEWEST_SPLITS: usize = 5;
/// A study on fewer rows would say little about the table, however long these take.
const FEWEST_ROWS: usize = 1000;

#[derive(Clone, Copy)]
pub struct InitProtocol {
    pub splits: usize,
    /// A cap on the training rows.
    pub rows: Option<usize>,
}

impl InitProtocol {
    pub const SMALLEST: Self = Self {
        splits: 1,
        rows: None,
    };
    pub const USUAL: Self = Self {
        splits: FEWEST_SPLITS,
        rows: None,
    };

    /// `plan` has the methods and the data.
    pub fn affordable(plan: &Plan) -> Self {
        let seconds = |rows| of_one_split(plan, rows) / CORES as f64;
        let splits = ((SECONDS.0 / seconds(None)) as usize).clamp(FEWEST_SPLITS, MOST_SPLITS);
        let rows = most_rows(plan, |rows| splits as f64 * seconds(rows) <= SECONDS.1);
        Self { splits, rows }
    }

    /// The lines under `protocol:`.
    pub fn lines(self) -> String {
        let Self { splits, rows } = self;
        let fewer = match splits < MOST_SPLITS {
            true => format!(
                "# Few splits, to save time. Raise them to {MOST_SPLITS} for a final study.\n  "
            ),
            false => String::new(),
        };
        let size = match rows {
            Some(rows) => format!("train_size: {rows}  # caps the training rows, to save time"),
            None => "# train_size: [50, 100, 200]  # a list gives a learning curve".to_owned(),
        };
        format!(
            "{fewer}split: {{holdout: 0.3, repeats: {splits}}}  # or {{folds: 10}}, or {{time: COLUMN}}\n  {size}"
        )
    }

    /// How long the run takes with this machine's threads, by the learners' own costs.
    pub fn seconds(self, plan: &Plan) -> f64 {
        let threads = rayon::current_num_threads().min(2 * self.splits) as f64;
        self.splits as f64 * of_one_split(plan, self.rows) / threads
    }
}

/// Seconds on one core.
fn of_one_split(plan: &Plan, cap: Option<usize>) -> f64 {
    let costs = plan.datasets.iter().flat_map(|dataset| {
        let rows = dataset.most_training_rows().min(cap.unwrap_or(usize::MAX));
        (plan.methods.iter()).map(move |method| method.cost(&dataset.data, rows, plan.tune_folds))
    });
    let cost = costs.sum();
    Workload { jobs: 1, cost }.seconds(1)
}

/// No cap if all rows are affordable, and else the largest round number that is.
fn most_rows(plan: &Plan, is_affordable: impl Fn(Option<usize>) -> bool) -> Option<usize> {
    let all = plan.datasets.iter().map(|d| d.most_training_rows()).max()?;
    let round = |power| [7, 5, 3, 2, 1].map(|digit| digit * FEWEST_ROWS * 10usize.pow(power));
    let mut caps = (0..6).rev().flat_map(round).filter(|&cap| cap < all);
    (all > FEWEST_ROWS && !is_affordable(None)).then(|| {
        caps.find(|&cap| is_affordable(Some(cap)))
            .unwrap_or(FEWEST_ROWS)
    })
}
