//! The members that `auto` may have, by the table's size and kind.

use crate::contract::{self, Context, Settings};
use crate::data::{Dataset, Target, TargetKind};
use crate::trees::Boosting;

/// From this many rows on, one fold of ten says enough about the members.
pub const LARGE: usize = 50_000;
/// From this many rows on, a network gains more from width than from an ensemble.
pub const MEDIUM: usize = 5_000;

pub const SEPARATE_TREES: &str = "separate-trees";

/// A name, and its choices from the best to the cheapest. Each choice is a grid of candidates.
pub type Choices = (&'static str, Vec<Vec<Settings>>);

/// Members that differ in kind, the most useful first: trees win on sharp or mixed columns, networks
/// and kernels on smooth ones, linear models on few rows, and factors where a column `crosses`
/// another.
pub fn members(data: &Dataset, rows: usize, crosses: bool) -> Vec<Choices> {
    let linear = match (data.targets[0].kind, data.targets[0].labels.len()) {
        (TargetKind::Real, _) => learner("ridge"),
        (TargetKind::Class, 3..) => learner("multinomial"),
        _ => learner("pom"),
    };
    let kernel = linear
        .with("kernel", "rbf")
        .with("landmarks", 150)
        .with("width", 0.3);
    // Steps grow with the rows, so that the rounds do not, and time stays in proportion.
    let step = 0.15 * (rows as f64 / (2 * LARGE) as f64).powf(Boosting::GROWTH);
    let boost = match rows {
        ..LARGE => learner("boost"),
        _ => learner("boost")
            .with("learning_rate", step.clamp(0.15, 0.4))
            .with("depth", 10),
    };
    let path = |base: &Settings, gammas: &[f64]| {
        let candidate = |&gamma: &f64| base.with("tol", 1e-3).with("gamma", gamma);
        vec![gammas.iter().map(candidate).collect()]
    };
    let mut members = vec![
        ("boost", vec![vec![boost]]),
        (
            "network",
            Vec::from_iter(networks(rows).map(|one| vec![one])),
        ),
        (
            "smooth-network",
            Vec::from_iter(smooth_network(rows).map(|one| vec![one])),
        ),
        ("linear", path(&linear, &[100.0, 10.0, 1.0, 0.01])),
    ];
    if crosses {
        members.insert(1, ("factors", vec![vec![learner("factors")]]));
    }
    // Shared trees miss a column that raises one threshold's odds and lowers another's.
    let has_thresholds = |one: &Target| one.kind == TargetKind::Ordinal && one.labels.len() > 2;
    if (MEDIUM..LARGE).contains(&rows) && data.targets.iter().any(has_thresholds) {
        let separate = learner("boost").with("trees", "separate");
        members.push((SEPARATE_TREES, vec![vec![separate]]));
    }
    // On many rows they take long, and deep boosted trees and the network do their jobs.
    if rows < LARGE {
        members.push(("forest", vec![vec![learner("forest").with("rounds", 40)]]));
        members.push(("kernel", path(&kernel, &[0.1, 0.01, 0.001])));
    }
    members
}

fn networks(rows: usize) -> [Settings; 4] {
    let (hidden, ensemble, weight_decay, patience) = match rows {
        ..MEDIUM => (vec![32; 3], 3, 0.1, 10),
        MEDIUM..LARGE => (vec![64; 3], 1, 0.02, 6),
        _ => (vec![48, 32], 1, 0.02, 2),
    };
    let best = learner("network")
        .with("hidden", hidden)
        .with("ensemble", ensemble)
        .with("weight_decay", weight_decay)
        .with("patience", patience)
        .with("batch_size", (rows / 100).clamp(32, 256));
    let narrow = best.with("ensemble", 1).with("hidden", vec![32, 32]);
    let unbinned = narrow.with("pieces", 0);
    let brief = unbinned.with("epochs", 6);
    [best, narrow, unbinned, brief]
}

/// On few rows, piecewise-linear embeddings fit noise before the network has found the
/// interactions.
fn smooth_network(rows: usize) -> Option<Settings> {
    let [best, ..] = networks(rows);
    (rows < MEDIUM).then(|| best.with("pieces", 0))
}

fn learner(name: &str) -> Settings {
    contract::find(name, Context::default()).expect("it is registered")
}
