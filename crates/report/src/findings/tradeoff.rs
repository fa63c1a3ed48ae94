//! What each blend of the predicted targets gains on one of them and loses on another.

use rankbench_models::metrics::Metric;
use rankbench_study::plan::Blends;
use rayon::prelude::*;

use crate::scores::Run;
use crate::scores::blends::{BlendScores, is_on_front, points};
use crate::stats;

/// One method's blends on one data set, by one metric, over the splits.
pub struct Curve {
    pub dataset: usize,
    pub method: usize,
    pub metric: &'static Metric,
    pub means: Vec<BlendScores>,
    pub deviations: Vec<Vec<Option<f64>>>,
}

impl Curve {
    fn new(
        run: Run,
        blends: &Blends,
        dataset: usize,
        method: usize,
        metric: &'static Metric,
    ) -> Option<Self> {
        let (data, targets) = (
            &run.plan.datasets[dataset].data,
            blends.positions[dataset].as_ref()?,
        );
        let splits: Vec<Vec<BlendScores>> = (run.tests(dataset, method))
            .filter_map(|(split, record)| points(blends, metric, data, targets, split, record))
            .collect();
        let summarise = |statistic: fn(&[f64]) -> Option<f64>, blend: usize| {
            let values = |t: usize| splits.iter().map(|all| all[blend][t]).collect::<Vec<_>>();
            (0..targets.len())
                .map(|t| statistic(&values(t)))
                .collect::<Vec<_>>()
        };
        let all = 0..blends.weights.len();
        Some(Self {
            dataset,
            method,
            metric,
            means: (all
                .clone()
                .map(|b| summarise(stats::mean, b).into_iter().collect()))
            .collect::<Option<_>>()?,
            deviations: all.map(|blend| summarise(stats::sd, blend)).collect(),
        })
    }

    /// The front between two targets, from left to right.
    pub fn front(&self, x: usize, y: usize) -> Vec<(f64, f64)> {
        let pairs: Vec<BlendScores> = self
            .means
            .iter()
            .map(|point| vec![point[x], point[y]])
            .collect();
        let front = pairs.iter().filter(|pair| is_on_front(pair, &pairs));
        let mut front: Vec<_> = front.map(|pair| (pair[0], pair[1])).collect();
        front.sort_by(|a, b| a.0.total_cmp(&b.0));
        front
    }
}

pub fn curves(run: Run, blends: &Blends) -> Vec<Curve> {
    let plan = run.plan;
    let places =
        (0..plan.datasets.len()).flat_map(|d| (0..plan.methods.len()).map(move |m| (d, m)));
    let places: Vec<_> = places
        .flat_map(|(d, m)| blends.metrics.iter().map(move |&metric| (d, m, metric)))
        .collect();
    (places.into_par_iter())
        .filter_map(|(dataset, method, metric)| Curve::new(run, blends, dataset, method, metric))
        .collect()
}
