//! What each blend of the predicted targets gains on one of them and loses on another.

use rankbench_models::metrics::Metric;
use rankbench_study::plan::Blends;
use rayon::prelude::*;

use crate::scores::Run;
use crate::scores::blends::{BlendScores, is_on_front, points};
use crate::stats::{self, Estimate, PairedT};
use crate::text::exact;

/// One method's blends on one data set, by one metric, over the splits.
pub struct Curve {
    pub dataset: usize,
    pub method: usize,
    pub metric: &'static Metric,
    pub means: Vec<BlendScores>,
    pub deviations: Vec<Vec<Option<f64>>>,
    /// By split, each blend's scores.
    splits: Vec<Vec<BlendScores>>,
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
            splits,
        })
    }

    pub fn blends_on_front(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.means.len()).filter(|&blend| is_on_front(&self.means[blend], &self.means))
    }

    /// The blend to use, if a per cent of each target's score is worth the same. Unlike a sum or
    /// the front's knee, this depends neither on the scores' scales nor on the extremes tried.
    pub fn compromise(&self) -> usize {
        self.best_by(geometric_mean)
    }

    pub fn best_for(&self, target: usize) -> usize {
        self.best_by(|means| means[target])
    }

    /// The first of the best on the front.
    fn best_by(&self, merit: impl Fn(&[f64]) -> f64) -> usize {
        let order =
            |&a: &usize, &b: &usize| merit(&self.means[a]).total_cmp(&merit(&self.means[b]));
        (self.blends_on_front().rev().max_by(order)).expect("some blend is on the front")
    }

    /// Of one blend over another on a target, paired by split.
    pub fn gain(&self, of: usize, over: usize, target: usize, test_ratio: Option<f64>) -> Estimate {
        let gain = |blends: &Vec<BlendScores>| blends[of][target] - blends[over][target];
        let gains = Vec::from_iter(self.splits.iter().map(gain));
        let test = test_ratio.and_then(|ratio| PairedT::corrected(&gains, ratio));
        test.map_or(Estimate::point(gain(&self.means)), PairedT::gain)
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

/// As `predict --score` takes it.
pub fn blend_name(blends: &Blends, blend: usize) -> String {
    let pairs = blends.targets.iter().zip(&blends.weights[blend]);
    Vec::from_iter(pairs.map(|(name, &weight)| format!("{name}={}", exact(weight)))).join(",")
}

pub fn geometric_mean(scores: &[f64]) -> f64 {
    (scores.iter().product::<f64>()).powf(1.0 / scores.len() as f64)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_compromise_has_the_best_product_and_each_best_is_on_the_front() {
        let means = [[0.8, 0.1], [0.8, 0.3], [0.5, 0.6], [0.2, 1.0]].map(Vec::from);
        let curve = Curve {
            dataset: 0,
            method: 0,
            metric: rankbench_models::metrics::find("map").unwrap(),
            means: means.to_vec(),
            deviations: Vec::new(),
            splits: vec![means.to_vec()],
        };
        let found = [curve.compromise(), curve.best_for(0), curve.best_for(1)];
        assert_eq!(found, [2, 1, 3]);
        let gain = curve.gain(3, 2, 1, Some(0.25));
        assert_eq!((gain.value, gain.interval), (0.4, None));
    }
}
