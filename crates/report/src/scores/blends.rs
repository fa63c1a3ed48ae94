//! The scores of each blend of the predicted targets, and the front that they make.

use rankbench_models::data::{Dataset, Split};
use rankbench_models::metrics::{Metric, Prediction};
use rankbench_models::model::Record;
use rankbench_study::plan::{Blends, FRONT};

use super::measure::Measure;
use super::run::Run;

/// A score for each target. All are from 0 to 1, and higher is better.
pub type BlendScores = Vec<f64>;

/// The point of each blend on one split. `None` if some target has no gain there.
pub fn points(
    blends: &Blends,
    metric: &Metric,
    data: &Dataset,
    targets: &[usize],
    split: &Split,
    record: &Record,
) -> Option<Vec<BlendScores>> {
    let point = |weights: &Vec<f64>| {
        let term = |i: usize| {
            targets
                .iter()
                .zip(weights)
                .map(move |(&t, w)| w * record.predictions[t].scores[i])
        };
        let blended = Prediction {
            scores: (0..split.test.len()).map(|i| term(i).sum()).collect(),
            ..Prediction::default()
        };
        (targets.iter())
            .map(|&target| metric.score(data, target, &split.test, &blended))
            .collect()
    };
    blends.weights.iter().map(point).collect()
}

pub fn is_on_front(point: &BlendScores, all: &[BlendScores]) -> bool {
    let dominates =
        |other: &BlendScores| other != point && other.iter().zip(point).all(|(a, b)| a >= b);
    !all.iter().any(dominates)
}

/// The volume of all that some point is at least as good as, slice by slice along the first axis.
fn hypervolume(mut points: Vec<&[f64]>) -> f64 {
    if points[0].is_empty() {
        return 1.0;
    }
    points.sort_by(|a, b| b[0].total_cmp(&a[0]));
    if points[0].len() == 1 {
        return points[0][0];
    }
    let slice = |i: usize| {
        let thickness = points[i][0] - points.get(i + 1).map_or(0.0, |next| next[0]);
        thickness * hypervolume(points[..=i].iter().map(|point| &point[1..]).collect())
    };
    (0..points.len()).map(slice).sum()
}

/// One figure for each split's front, so that tests and claims can compare fronts.
pub fn measure(run: Run) -> Option<Measure> {
    let (plan, blends) = (run.plan, run.plan.blends.as_ref()?);
    let mut values = run.tabulate(&|outcome, record| {
        let (dataset, targets) = (
            &plan.datasets[outcome.dataset],
            &blends.positions[outcome.dataset],
        );
        let split = &dataset.splits[outcome.split];
        let all = points(
            blends,
            blends.metrics[0],
            &dataset.data,
            targets.as_ref()?,
            split,
            record,
        )?;
        let front = all.iter().filter(|point| is_on_front(point, &all));
        Some(hypervolume(front.map(Vec::as_slice).collect()))
    });
    for (methods, _) in values
        .iter_mut()
        .zip(&blends.positions)
        .filter(|(_, at)| at.is_none())
    {
        methods.iter_mut().for_each(Vec::clear);
    }
    Some(Measure {
        name: FRONT.to_owned(),
        title: format!("Hypervolume of the {} front", blends.metrics[0].title),
        slug: FRONT.to_owned(),
        rope: plan.reporting.rope(FRONT),
        values,
        ..Measure::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hypervolume_is_that_of_the_union_of_boxes() {
        let volume = |points: &[&[f64]]| hypervolume(points.to_vec());
        assert_eq!(
            volume(&[&[1.0, 0.25], &[0.5, 1.0], &[0.25, 0.25]]),
            0.25 + 0.5 - 0.125
        );
        assert_eq!(
            volume(&[&[1.0, 0.5, 0.5], &[0.5, 1.0, 0.5]]),
            0.25 + 0.25 - 0.125
        );
    }

    #[test]
    fn equal_points_share_the_front_and_a_dominated_one_is_off_it() {
        let all = [
            vec![0.5, 0.5],
            vec![0.5, 0.5],
            vec![0.5, 0.4],
            vec![0.9, 0.1],
        ];
        assert_eq!(
            all.each_ref().map(|point| is_on_front(point, &all)),
            [true, true, false, true]
        );
    }
}
