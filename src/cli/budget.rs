//! The protocol that `init` writes: as many splits and rows as about a minute allows.

use rankbench_study::plan::Plan;
use rankbench_study::runner::Work;

use crate::progress::roughly;

const SECONDS: f64 = 60.0;
const CORES: usize = 2;
const MOST_SPLITS: usize = 20;
pub const FEWEST_SPLITS: usize = 5;
/// A study on fewer rows would say little about the table, however long these take.
const FEWEST_ROWS: usize = 1000;

/// The lines under `protocol:`.
pub fn protocol(splits: usize, train_size: Option<usize>) -> String {
    let size = match train_size {
        Some(rows) => format!("train_size: {rows}"),
        None => "# train_size: [50, 100, 200]  # a list gives a learning curve".to_owned(),
    };
    format!(
        "split: {{holdout: 0.3, repeats: {splits}}}  # or {{folds: 10}}, or {{time: COLUMN}}\n  {size}"
    )
}

pub fn affordable_protocol(plan: &Plan) -> String {
    let seconds = |splits: usize, most_rows: usize| {
        let pairs = (plan.datasets.iter()).flat_map(|d| plan.methods.iter().map(move |m| (d, m)));
        let costs = pairs.map(|(dataset, method)| {
            method.cost(
                &dataset.data,
                dataset.most_training_rows().min(most_rows),
                plan.tune_folds,
            )
        });
        Work {
            jobs: splits,
            cost: splits as f64 * costs.sum::<f64>(),
        }
        .seconds(CORES)
    };
    let whole = seconds(MOST_SPLITS, usize::MAX);
    let splits =
        ((MOST_SPLITS as f64 * SECONDS / whole) as usize).clamp(FEWEST_SPLITS, MOST_SPLITS);
    if splits == MOST_SPLITS {
        return protocol(splits, None);
    }
    let rows = plan
        .datasets
        .iter()
        .map(|d| d.most_training_rows())
        .max()
        .unwrap_or(0);
    let round_sizes = (0..6)
        .rev()
        .flat_map(|power| [7, 5, 3, 2, 1].map(|digit| digit * FEWEST_ROWS * 10usize.pow(power)));
    let cap = (seconds(splits, rows) > SECONDS && rows > FEWEST_ROWS).then(|| {
        let mut smaller = round_sizes.filter(|&size| size < rows);
        smaller
            .find(|&size| seconds(splits, size) <= SECONDS)
            .unwrap_or(FEWEST_ROWS)
    });
    let cut = match cap {
        Some(cap) => {
            format!("{splits}, and `train_size` caps the training rows at {cap} of {rows}")
        }
        None => splits.to_string(),
    };
    format!(
        "# {MOST_SPLITS} splits of all rows would take {} on two cores. To finish in about a minute,\n  # there are {cut}. Raise that for a final study.\n  {}",
        roughly(whole),
        protocol(splits, cap)
    )
}
