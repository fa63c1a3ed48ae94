//! Each split and each leaf against a search that tries everything, on the raw cells and in `f64`.

use ndarray::{Array2, Axis};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::control::Progress;
use crate::math::Random;
use crate::trees::{Boosting, CutStrategy, Outcome, Problem, Table, TreeTarget};

// As the manual states them.
const L2_PENALTY: f64 = 1.0;
const MIN_SAMPLES_SPLIT: usize = 12;
/// Gains are found in `f32`, from rounded gradients.
const TOLERANCE: f64 = 1e-3;

/// Each row's gradient and Hessian.
type Derivatives = Vec<[f64; 2]>;

struct Case {
    x: Array2<f64>,
    is_category: Vec<bool>,
    objectives: Vec<TreeTarget>,
    weights: Vec<f64>,
}

impl Case {
    /// Columns with this many values each. The odd ones have missing cells, and so have targets.
    fn new(seed: u64, columns: &[(bool, usize)], outcomes: &[Outcome], weight: f64) -> Self {
        let random = &mut Random::new(seed);
        let rows = 60 + random.below(140);
        let x = Array2::from_shape_fn((rows, columns.len()), |(_, at)| {
            match at % 2 == 1 && random.below(5) == 0 {
                true => f64::NAN,
                false => random.below(columns[at].1) as f64,
            }
        });
        let weights = (0..rows).map(|_| weight * (0.2 + 1.6 * random.uniform()));
        let weights = weights.collect();
        let objective = |&outcome: &Outcome| {
            let (column, phase) = (random.below(columns.len()), 6.0 * random.uniform());
            let value = |&cell: &f64| {
                let cell = if cell.is_nan() { -1.0 } else { cell };
                let merit = 0.25 * (1.0 + (2.0 * cell + phase).sin()) + 0.5 * random.uniform();
                match outcome {
                    _ if random.below(12) == 0 => f64::NAN,
                    Outcome::Ranks(n) | Outcome::Classes(n) => (merit * n as f64).floor(),
                    Outcome::Real => 4.0 * merit - 2.0,
                }
            };
            TreeTarget {
                outcome,
                values: x.column(column).iter().map(value).collect(),
                weight: Some(0.5 + random.uniform()),
            }
        };
        Self {
            objectives: outcomes.iter().map(objective).collect(),
            is_category: columns.iter().map(|column| column.0).collect(),
            weights,
            x,
        }
    }

    /// The outputs of each row after so many trees of this depth.
    fn predict(&self, rounds: usize, depth: usize) -> Array2<f64> {
        let problem = Problem {
            table: Table {
                x: self.x.view(),
                is_category: &self.is_category,
                monotone: &[],
            },
            objectives: &self.objectives,
            rows: &Vec::from_iter(0..self.x.nrows()),
            train_len: self.x.nrows(),
            weights: &self.weights,
            progress: &Progress::new(None),
        };
        let boosting = Boosting {
            rounds,
            depth,
            learning_rate: 1.0,
            row_share: 1.0,
            cuts: CutStrategy::Best,
            smoothing: 0.0,
            ..Boosting::default()
        };
        let (ensemble, _) = boosting.fit(problem, &mut Random::new(1));
        ensemble.predict(self.x.view())
    }

    /// For each objective and each of its outputs, at the predictions `means`.
    fn derivatives(&self, means: &Array2<f64>) -> Vec<Vec<Derivatives>> {
        let mut columns = means.columns().into_iter();
        let mut of_output = |objective: &TreeTarget, output: f64| -> Derivatives {
            let rows = objective.values.iter().zip(&self.weights);
            let of_row = |((&y, &w), &p): ((&f64, &f64), &f64)| match objective.outcome {
                _ if y.is_nan() => [0.0; 2],
                Outcome::Real => [w * (p - y), w],
                Outcome::Ranks(_) => [w * (p - f64::from(y > output)), w * p * (1.0 - p)],
                Outcome::Classes(_) => [w * (p - f64::from(y == output)), w * p * (1.0 - p)],
            };
            rows.zip(columns.next().unwrap()).map(of_row).collect()
        };
        let of_objective = |objective: &TreeTarget| {
            let outputs = 0..objective.outcome.outputs();
            outputs.map(|at| of_output(objective, at as f64)).collect()
        };
        self.objectives.iter().map(of_objective).collect()
    }

    /// What splits are chosen on, each with the factor on its gain. Thresholds are summed.
    fn channels(&self, derivatives: &[Vec<Derivatives>]) -> Vec<(f64, Derivatives)> {
        let mut channels = Vec::new();
        for (objective, outputs) in self.objectives.iter().zip(derivatives) {
            let weight = objective.weight.unwrap();
            match objective.outcome {
                Outcome::Real => channels.push((2.0 * weight, outputs[0].clone())),
                Outcome::Classes(_) => channels.extend(outputs.iter().map(|d| (weight, d.clone()))),
                Outcome::Ranks(_) => {
                    let summed = |row: usize| sum(outputs.iter().map(|output| output[row]));
                    let rows = (0..self.x.nrows()).map(summed).collect();
                    channels.push((weight / outputs.len() as f64, rows));
                }
            }
        }
        channels
    }

    /// The left side of every division of `rows` that one column allows, with the number of
    /// categories beyond two that it was picked among.
    fn divisions(&self, rows: &[usize]) -> Vec<(Vec<usize>, usize)> {
        let mut all = Vec::new();
        for (cells, &is_category) in self.x.axis_iter(Axis(1)).zip(&self.is_category) {
            let mut values = Vec::from_iter(rows.iter().map(|&row| cells[row]));
            values.sort_by(f64::total_cmp);
            values.dedup_by(|a, b| a.total_cmp(b).is_eq());
            let mut add = |goes_left: &dyn Fn(f64) -> bool, choices| {
                let left = rows.iter().copied().filter(|&row| goes_left(cells[row]));
                all.push((left.collect(), choices));
            };
            if is_category {
                let place = |cell: f64| values.binary_search_by(|v| v.total_cmp(&cell)).unwrap();
                for set in 1..1usize << (values.len() - 1) {
                    add(&|cell| set >> place(cell) & 1 == 1, values.len() - 2);
                }
            } else {
                for &cut in &values {
                    add(&|cell| cell <= cut, 0);
                    add(&|cell| cell <= cut || cell.is_nan(), 0);
                }
            }
        }
        all
    }

    /// Trees of growing depth share their upper levels, so each shows the splits of one more.
    fn check_splits(&self, depth: usize) {
        let channels = self.channels(&self.derivatives(&self.predict(0, 1)));
        let gain = |rows: &[usize]| -> f64 {
            let of_channel = |(gain_weight, derivatives): &(f64, Derivatives)| {
                let [g, h] = sum(rows.iter().map(|&row| derivatives[row]));
                gain_weight * g * g / (h + L2_PENALTY)
            };
            channels.iter().map(of_channel).sum()
        };
        let (gain_weight, first) = &channels[0];
        let [squares, hessian] = sum(first.iter().map(|&[g, h]| [g * g, h]));
        let handicap = std::f64::consts::FRAC_2_PI * gain_weight * squares / hessian;
        let mut nodes = vec![Vec::from_iter(0..self.x.nrows())];
        for depth in 1..=depth {
            let outputs = self.predict(1, depth);
            for rows in std::mem::take(&mut nodes) {
                let (ours, other): (Vec<usize>, Vec<usize>) =
                    (rows.iter()).partition(|&&row| outputs.row(row) == outputs.row(rows[0]));
                let (mut best, mut found) = (gain(&rows), f64::NEG_INFINITY);
                if other.is_empty() {
                    found = best;
                }
                for (left, choices) in self.divisions(&rows) {
                    let right = Vec::from_iter(rows.iter().copied().filter(|r| !left.contains(r)));
                    let net = gain(&left) + gain(&right) - handicap * choices as f64;
                    if rows.len() >= MIN_SAMPLES_SPLIT {
                        best = best.max(net);
                    }
                    if left == ours || right == ours {
                        found = found.max(net);
                    }
                }
                let is_best = (found - best).abs() <= TOLERANCE * best + 1e-6;
                assert!(is_best, "{found} for {best} at depth {depth}");
                nodes.extend([ours, other].into_iter().filter(|rows| !rows.is_empty()));
            }
        }
    }

    /// Of a lone objective whose outputs are free of each other, in its second round.
    fn check_leaves(&self) {
        let outcome = self.objectives[0].outcome;
        let link = |p: f64| match outcome {
            Outcome::Real => p,
            _ => (p / (1.0 - p)).ln(),
        };
        let before = self.predict(1, 2);
        let steps = self.predict(2, 2).mapv(link) - before.mapv(link);
        let l2 = L2_PENALTY / outcome.outputs() as f64;
        for own in steps.rows() {
            let is_alike = |&row: &usize| (&steps.row(row) - &own).iter().all(|d| d.abs() < 1e-6);
            let leaf = Vec::from_iter((0..steps.nrows()).filter(is_alike));
            for (step, derivatives) in own.iter().zip(&self.derivatives(&before)[0]) {
                let [g, h] = sum(leaf.iter().map(|&row| derivatives[row]));
                assert!((step + g / (h + l2)).abs() < 1e-3, "{step} {g} {h}");
            }
        }
    }
}

fn sum(pairs: impl Iterator<Item = [f64; 2]>) -> [f64; 2] {
    pairs.fold([0.0; 2], |[a, b], [c, d]| [a + c, b + d])
}

fn one_channel() -> impl Strategy<Value = Outcome> {
    prop_oneof![Just(Outcome::Real), (2..12usize).prop_map(Outcome::Ranks)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::with_cases(48)
    })]

    #[test]
    fn every_split_of_numbers_is_the_best_for_all_outputs_together(
        seed: u64,
        values in prop::collection::vec(2..21usize, 1..20),
        outcomes in prop::collection::vec(
            prop_oneof![one_channel(), (3..5usize).prop_map(Outcome::Classes)],
            1..4,
        ),
    ) {
        let columns = Vec::from_iter(values.iter().map(|&values| (false, values)));
        Case::new(seed, &columns, &outcomes, 1.0).check_splits(3);
    }

    /// Fisher's order holds the best division once the ridge, which shrinks small categories on
    /// purpose, is nothing beside the weights.
    #[test]
    fn every_split_of_categories_is_the_best_of_all_divisions(
        seed: u64,
        columns in prop::collection::vec((prop::bool::weighted(0.7), 2..8usize), 1..4),
        outcome in one_channel(),
    ) {
        let mut case = Case::new(seed, &columns, &[outcome], 1e4);
        // A category whose rows all lack the target is not counted in the handicap.
        let values = case.objectives[0].values.iter_mut();
        values.filter(|value| value.is_nan()).for_each(|value| *value = 0.0);
        case.check_splits(2);
    }

    #[test]
    fn every_leaf_takes_the_newton_step_of_each_output(seed: u64, outcome in one_channel()) {
        Case::new(seed, &[(false, 20), (false, 5), (true, 4)], &[outcome], 1.0).check_leaves();
    }
}
