//! Every gradient against central differences, and the total against its definition.

use ndarray::{Array2, array};
use proptest::prelude::*;

use crate::math::Random;
use crate::neural::encoding::{BoundedRows, PiecewiseLinear};
use crate::neural::head::{Head, LossSum, Objective};
use crate::neural::network::Network;
use crate::neural::scale::TargetScale;
use crate::neural::settings::{NetworkSettings, Weighting};
use crate::neural::total::{Iterate, TotalLoss};

const ROWS: usize = 44;
const STEP: f32 = 0.004;
const FEATURES: usize = 3;
const LABEL_WEIGHTS: [f64; 4] = [0.5, 2.0, 1.0, 3.0];

/// Random rows, with about a fifth of each target's cells missing.
struct Sample {
    x: Array2<f64>,
    real: Vec<f64>,
    constant: Vec<f64>,
    two: Vec<f64>,
    four: Vec<f64>,
}

impl Sample {
    fn new(random: &mut Random) -> Self {
        let mut column = |value: &dyn Fn(usize, f64) -> f64| -> Vec<f64> {
            let cells = (0..ROWS).map(|row| match row >= 4 && random.below(5) == 0 {
                true => f64::NAN,
                false => value(row, random.normal()),
            });
            cells.collect()
        };
        Self {
            real: column(&|_, noise| 40.0 + 3.0 * noise),
            constant: column(&|_, _| 7.0),
            two: column(&|row, _| (row % 2) as f64),
            four: column(&|row, _| (row % 4) as f64),
            x: Array2::from_shape_fn((ROWS, FEATURES), |_| random.normal()),
        }
    }

    fn bins(&self, pieces: usize) -> (PiecewiseLinear, BoundedRows) {
        let fill = |row: usize, out: &mut [f64]| self.x.row(row).assign_to(out);
        let code = PiecewiseLinear::fit(&fill, ROWS, FEATURES, pieces);
        let values = code.values(&fill, ROWS);
        (code, values)
    }

    /// One objective of each kind.
    fn objectives(&self, balanced: bool) -> Vec<Objective<'_>> {
        let logistic = |code| Head::Logistic { code };
        let thresholds = array![[-1, -1, -1], [1, -1, -1], [1, 1, -1], [1, 1, 1]];
        let heads = [
            ("real", Head::Real(TargetScale::of(&self.real)), &self.real),
            (
                "constant",
                Head::Real(TargetScale::of(&self.constant)),
                &self.constant,
            ),
            ("two", logistic(array![[-1], [1]]), &self.two),
            ("four", Head::Softmax { classes: 4 }, &self.four),
            ("ranks", logistic(thresholds), &self.four),
            ("task", logistic(array![[-1], [0], [1], [0]]), &self.four),
        ];
        let objectives = heads.into_iter().map(|(name, head, values)| Objective {
            name: name.into(),
            head,
            values,
            weights: balanced.then(|| {
                values
                    .iter()
                    .map(|&v| LABEL_WEIGHTS[v as usize % 4])
                    .collect()
            }),
        });
        objectives.collect()
    }
}

/// A network away from its start, where no slope vanishes.
fn random_network(
    code: PiecewiseLinear,
    objectives: &[Objective],
    hidden: &[usize],
    members: usize,
    random: &mut Random,
) -> Network {
    let prior: Vec<f64> = objectives.iter().flat_map(Objective::prior).collect();
    let mut network = Network::new(code, hidden, members, &prior, random);
    network
        .parameters
        .fill_with(|| 0.5 * random.normal() as f32);
    network
}

fn coordinate(point: &mut Iterate, index: usize) -> Option<&mut f32> {
    point
        .parameters
        .iter_mut()
        .chain(&mut point.log_variances)
        .nth(index)
}

fn weightings() -> impl Strategy<Value = Weighting> {
    let fixed = Weighting::Fixed(vec![("real".into(), 0.3), ("task".into(), 4.0)]);
    prop::sample::select(vec![Weighting::Uncertainty, Weighting::Equal, fixed])
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn every_slope_matches_central_differences(
        seed: u64,
        hidden in prop::collection::vec(1usize..7, 0..4),
        members in 1usize..4,
        pieces in 0usize..4,
        weighting in weightings(),
        scale_targets: bool,
        balanced: bool,
        batch_rows in 1..=ROWS,
    ) {
        let mut random = Random::new(seed);
        let sample = Sample::new(&mut random);
        let objectives = sample.objectives(balanced);
        let (code, values) = sample.bins(pieces);
        let network = random_network(code, &objectives, &hidden, members, &mut random);
        let settings = NetworkSettings { weighting, scale_targets, ..Default::default() };
        let mut rows: Vec<usize> = (0..ROWS).collect();
        let mut loss = TotalLoss::new(&network, &values, &objectives, &rows, &settings);
        prop_assert_eq!(loss.active.len(), 5);
        random.shuffle(&mut rows);
        let batch = &rows[..batch_rows];

        let log_variances = loss.active.iter().map(|part| part.weighting.bound(random.normal()) as f32);
        let point = Iterate { parameters: network.parameters, log_variances: log_variances.collect() };
        let (mut gradient, mut sums) = (point.clone(), [LossSum::default(); 5]);
        loss.evaluate(&point, batch, &mut sums, &mut gradient);

        let free = point.parameters.len() + loss.active.iter().filter(|p| p.weighting.learned).count();
        for index in 0..free {
            let [ahead, behind] = [STEP, -STEP].map(|step| {
                let mut moved = point.clone();
                *coordinate(&mut moved, index).unwrap() += step;
                loss.evaluate(&moved, batch, &mut sums, &mut point.clone())
            });
            let unit = if index < point.parameters.len() { loss.unit } else { 1.0 };
            let expected = (ahead - behind) / f64::from(2.0 * STEP);
            let found = unit * f64::from(*coordinate(&mut gradient, index).unwrap());
            // The differences carry the rounding of the total.
            prop_assert!(
                (found - expected).abs() <= 0.005 * expected.abs() + 1e-4 * (10.0 + ahead.abs()),
                "coordinate {index} of {free}: {found}, but differences give {expected}"
            );
        }
    }
}

/// Each raw loss from its textbook formula, on the outputs of `Network::predict`.
fn raw_losses(sample: &Sample, outputs: &Array2<f64>) -> [f64; 5] {
    let mean = |values: &[f64], cells: &dyn Fn(usize, f64) -> Vec<f64>| {
        let present = values
            .iter()
            .enumerate()
            .filter(|(_, value)| !value.is_nan());
        let cells: Vec<f64> = present
            .flat_map(|(row, &value)| cells(row, value))
            .collect();
        cells.iter().sum::<f64>() / cells.len() as f64
    };
    let logistic = |f: f64, positive| (1.0 + if positive { -f } else { f }.exp()).ln();
    let centre = mean(&sample.real, &|_, y| vec![y]);
    let spread = mean(&sample.real, &|_, y| vec![(y - centre).powi(2)]).sqrt();
    [
        mean(&sample.real, &|row, y| {
            vec![(centre + spread * outputs[[row, 0]] - y).powi(2)]
        }),
        mean(&sample.two, &|row, y| {
            vec![logistic(outputs[[row, 2]], y == 1.0)]
        }),
        mean(&sample.four, &|row, y| {
            let total: f64 = (3..7).map(|column| outputs[[row, column]].exp()).sum();
            vec![-(outputs[[row, 3 + y as usize]].exp() / total).ln()]
        }),
        mean(&sample.four, &|row, y| {
            (0..3)
                .map(|t| logistic(outputs[[row, 7 + t]], y > t as f64))
                .collect()
        }),
        mean(&sample.four, &|row, y| match y as usize {
            0 | 2 => vec![logistic(outputs[[row, 10]], y == 2.0)],
            _ => vec![],
        }),
    ]
}

#[test]
fn the_total_follows_its_definition_in_the_targets_own_units() {
    let mut random = Random::new(3);
    let sample = Sample::new(&mut random);
    let objectives = sample.objectives(false);
    let (code, values) = sample.bins(3);
    let network = random_network(code, &objectives, &[5, 4], 1, &mut random);
    let [real, classes @ ..] = raw_losses(&sample, &network.predict(sample.x.view()));
    let rows: Vec<usize> = (0..ROWS).collect();
    let total = |weighting, s: f64| {
        let settings = NetworkSettings {
            weighting,
            scale_targets: false,
            ..Default::default()
        };
        let point = Iterate {
            parameters: network.parameters.clone(),
            log_variances: vec![s as f32; 5],
        };
        TotalLoss::new(&network, &values, &objectives, &rows, &settings).evaluate(
            &point,
            &rows,
            &mut [LossSum::default(); 5],
            &mut point.clone(),
        )
    };
    let close = |found: f64, expected: f64| {
        assert!(
            (found - expected).abs() < 1e-5 * expected.abs(),
            "{found} against {expected}"
        );
    };

    let class_sum: f64 = classes.iter().sum();
    close(total(Weighting::Equal, 0.0), real + class_sum);
    let fixed = Weighting::Fixed(vec![("real".into(), 0.1)]);
    close(total(fixed, 0.0), 0.1 * real + class_sum);

    let class_sigma: f64 = 0.7;
    let real_sigma = class_sigma * objectives[0].head.unit();
    let expected = real / (2.0 * real_sigma.powi(2))
        + real_sigma.ln()
        + class_sum / class_sigma.powi(2)
        + 4.0 * class_sigma.ln();
    close(
        total(Weighting::Uncertainty, 2.0 * class_sigma.ln()),
        expected,
    );
}
