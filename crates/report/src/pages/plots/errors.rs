//! Where the errors fall, pooled over the test rows of all splits: confusion and calibration.

use ndarray::{Array2, ArrayView1};
use rankbench_models::data::{Dataset, Target, TargetKind};
use rankbench_models::metrics::Prediction;

use super::fitting::shown_datasets;
use super::results::truncate_datasets;
use crate::draw::{Axis, Confusion, Confusions, LinePanel, Lines, Plot, Series};
use crate::findings::analysis::Analysis;
use crate::scores::Run;

/// More would shrink the numbers past reading, and swell every result folder.
const MOST_PANELS: usize = 9;
const MOST_LINES: usize = 5;
/// As many as there are colours beside the diagonal's.
const MOST_THRESHOLDS: usize = 6;
const BINS: usize = 10;
/// A bin with less of the weight than this shows only noise.
const LEAST_SHARE: f64 = 0.005;
/// Black.
const DIAGONAL: usize = 6;

/// A target with labels, on one data set.
struct LabelledTarget<'a> {
    title: String,
    dataset: usize,
    target: usize,
    column: &'a Target,
    /// Best first.
    methods: Vec<usize>,
}

/// A test row: its true label, its weight, and a method's prediction.
struct TestRow<'a> {
    truth: usize,
    weight: f64,
    predicted: usize,
    probabilities: Option<ArrayView1<'a, f64>>,
}

/// `leading` has the first metric of each target.
pub fn of_errors(run: Run, leading: &[&Analysis]) -> Vec<Plot> {
    let mut places = Vec::new();
    for dataset in shown_datasets(run, usize::MAX) {
        let planned = &run.plan.datasets[dataset];
        let targets = &planned.data.targets;
        for (target, column) in targets
            .iter()
            .enumerate()
            .filter(|(_, t)| !t.labels.is_empty())
        {
            let name = (targets.len() > 1).then_some(&*column.name);
            let analysis = leading
                .iter()
                .find(|analysis| analysis.measure.target() == name);
            let methods = analysis.map(|analysis| analysis.by_mean(dataset));
            places.push(LabelledTarget {
                title: name.map_or(planned.name.clone(), |name| {
                    format!("{}: {name}", planned.name)
                }),
                methods: (methods.filter(|methods| !methods.is_empty()))
                    .unwrap_or_else(|| (0..run.plan.methods.len()).collect()),
                dataset,
                target,
                column,
            });
        }
    }
    let fewer = truncate_datasets(&mut places, MOST_PANELS);
    [
        confusions(run, &places, &fewer),
        calibration(run, &places, &fewer),
        by_threshold(run, &places),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn test_rows<'a>(
    run: Run<'a>,
    place: &'a LabelledTarget,
    method: usize,
) -> impl Iterator<Item = TestRow<'a>> {
    let data = &run.plan.datasets[place.dataset].data;
    run.tests(place.dataset, method)
        .flat_map(move |(split, record)| {
            let prediction = &record.predictions[place.target];
            let known = split
                .test
                .iter()
                .enumerate()
                .filter(|&(_, &row)| !place.column.values[row].is_nan());
            known.map(move |(i, &row)| TestRow {
                truth: place.column.values[row] as usize,
                weight: data.weight(row),
                predicted: prediction.values[i] as usize,
                probabilities: prediction.probabilities.as_ref().map(|all| all.row(i)),
            })
        })
}

/// The weight of the rows, by true and predicted label.
fn count<'a>(labels: usize, test_rows: impl Iterator<Item = TestRow<'a>>) -> Array2<f64> {
    let mut counts = Array2::zeros((labels, labels));
    test_rows.for_each(|case| counts[(case.truth, case.predicted)] += case.weight);
    counts
}

fn confusions(run: Run, places: &[LabelledTarget], fewer: &str) -> Option<Plot> {
    let each = MOST_PANELS.checked_div(places.len())?;
    let mut panels = Vec::new();
    for place in places {
        for &m in place.methods.iter().take(each) {
            let method = run.plan.methods[m].name.clone();
            panels.push(Confusion {
                titles: if places.len() > 1 {
                    vec![place.title.clone(), method]
                } else {
                    vec![method]
                },
                labels: place.column.labels.clone(),
                counts: count(place.column.labels.len(), test_rows(run, place, m)),
            });
        }
    }
    panels.retain(|panel| panel.counts.sum() > 0.0);
    let which = match each {
        _ if each >= run.plan.methods.len() => String::new(),
        1 => " Each data set shows its best method.".to_owned(),
        _ => format!(" The best {each} methods are shown."),
    };
    let caption = format!(
        "Confusion matrices, pooled over the test rows of all splits. Each row is a true label, and shows in percent \
         what was predicted for it.{which}{fewer}"
    );
    (!panels.is_empty()).then(|| Plot::new("confusion", caption, Confusions(panels)))
}

/// The mean forecast and the observed frequency in each bin of forecasts. The events are the
/// thresholds of ranks, the later of two classes, or each of more. `only` picks that of one label.
fn reliability<'a>(
    kind: TargetKind,
    only: Option<usize>,
    test_rows: impl Iterator<Item = TestRow<'a>>,
) -> Vec<(f64, f64)> {
    let mut bins = [[0.0; 3]; BINS];
    for case in test_rows {
        let Some(probabilities) = case.probabilities else {
            continue;
        };
        let is_cumulative = kind == TargetKind::Ordinal || probabilities.len() == 2;
        let mut above = 0.0;
        for label in (usize::from(is_cumulative)..probabilities.len()).rev() {
            above += probabilities[label];
            if only.is_some_and(|only| only != label) {
                continue;
            }
            let (forecast, happened) = match is_cumulative {
                true => (above, case.truth >= label),
                false => (probabilities[label], case.truth == label),
            };
            let bin = &mut bins[((forecast * BINS as f64) as usize).min(BINS - 1)];
            for (sum, term) in bin.iter_mut().zip([1.0, forecast, f64::from(happened)]) {
                *sum += case.weight * term;
            }
        }
    }
    let total: f64 = bins.iter().map(|bin| bin[0]).sum();
    let filled = bins.into_iter().filter(|bin| bin[0] > LEAST_SHARE * total);
    filled
        .map(|[weight, forecast, happened]| (forecast / weight, happened / weight))
        .collect()
}

fn calibration(run: Run, places: &[LabelledTarget], fewer: &str) -> Option<Plot> {
    let mut legend = vec![String::new(); run.plan.methods.len()];
    let mut panels = Vec::new();
    for place in places {
        let mut series = vec![diagonal()];
        for &m in &place.methods {
            if series.len() > MOST_LINES {
                break;
            }
            let points = reliability(place.column.kind, None, test_rows(run, place, m));
            if !points.is_empty() && series.iter().all(|drawn| drawn.points != points) {
                legend[m].clone_from(&run.plan.methods[m].name);
                series.push(Series::new(m, points));
            }
        }
        panels.extend((series.len() > 1).then(|| LinePanel {
            title: place.title.clone(),
            series,
        }));
    }
    let caption = format!(
        "Calibration, pooled over the test rows of all splits: how often an event came true, by the probability that it was \
         given. On the dashed line the probabilities can be taken at their word. For ranks, an event is lying above a \
         threshold. Up to {MOST_LINES} of the best methods that give probabilities are drawn.{fewer}"
    );
    (!panels.is_empty()).then(|| Plot::new("calibration", caption, curves(legend, panels)))
}

/// Pooled, a threshold that is given too much hides one that is given too little.
fn by_threshold(run: Run, places: &[LabelledTarget]) -> Option<Plot> {
    let [place] = places else {
        return None;
    };
    let Target {
        name, labels, kind, ..
    } = place.column;
    let has_probabilities =
        |&&m: &&usize| test_rows(run, place, m).any(|case| case.probabilities.is_some());
    let &method = place.methods.iter().find(has_probabilities)?;
    let step = (labels.len() - 1).div_ceil(MOST_THRESHOLDS).max(1);
    let (mut legend, mut series) = (Vec::new(), vec![diagonal()]);
    for (style, label) in (1 + step / 2..labels.len()).step_by(step).enumerate() {
        legend.push(format!("{name} > {}", labels[label - 1]));
        series.push(Series::new(
            style,
            reliability(*kind, Some(label), test_rows(run, place, method)),
        ));
    }
    let which = if step > 1 {
        "some of the thresholds"
    } else {
        "each threshold"
    };
    let caption = format!(
        "Calibration of {}, with a line for {which}.",
        run.plan.methods[method].name
    );
    let panels = vec![LinePanel {
        title: String::new(),
        series,
    }];
    (*kind == TargetKind::Ordinal && labels.len() > 2)
        .then(|| Plot::new("calibration-thresholds", caption, curves(legend, panels)))
}

/// The calibration curve of one prediction of all rows.
pub fn reliability_of(data: &Dataset, target: usize, prediction: &Prediction) -> Option<Lines> {
    let (column, probabilities) = (&data.targets[target], prediction.probabilities.as_ref()?);
    let known = (0..data.rows()).filter(|&row| !column.values[row].is_nan());
    let rows = known.map(|row| TestRow {
        truth: column.values[row] as usize,
        weight: data.weight(row),
        predicted: prediction.values[row] as usize,
        probabilities: Some(probabilities.row(row)),
    });
    let series = vec![
        diagonal(),
        Series::new(0, reliability(column.kind, None, rows)),
    ];
    Some(curves(
        Vec::new(),
        vec![LinePanel {
            title: String::new(),
            series,
        }],
    ))
}

fn diagonal() -> Series {
    Series {
        dashed: true,
        ..Series::new(DIAGONAL, [(0.0, 0.0), (1.0, 1.0)])
    }
}

fn curves(legend: Vec<String>, panels: Vec<LinePanel>) -> Lines {
    Lines {
        x: Axis::linear("Predicted probability"),
        y: Axis::linear("Observed frequency"),
        legend,
        panels,
        reference: None,
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{array, aview1};

    use super::*;

    fn case(truth: usize, weight: f64, probabilities: &[f64]) -> TestRow<'_> {
        TestRow {
            truth,
            weight,
            predicted: 0,
            probabilities: Some(aview1(probabilities)),
        }
    }

    #[test]
    fn the_matrix_keeps_absent_ranks_and_sums_weights() {
        let test_rows = [case(0, 2.0, &[]), case(2, 0.5, &[]), case(0, 1.0, &[])];
        assert_eq!(
            count(3, test_rows.into_iter()),
            array![[3.0, 0.0, 0.0], [0.0; 3], [0.5, 0.0, 0.0]]
        );
    }

    #[test]
    fn ranks_are_calibrated_by_threshold_and_classes_one_by_one() {
        let test_rows = || {
            [
                case(0, 3.0, &[0.25, 0.5, 0.25]),
                case(2, 1.0, &[0.25, 0.5, 0.25]),
            ]
            .into_iter()
        };
        assert_eq!(
            reliability(TargetKind::Ordinal, None, test_rows()),
            [(0.25, 0.25), (0.75, 0.25)]
        );
        assert_eq!(
            reliability(TargetKind::Class, None, test_rows()),
            [(0.25, 0.5), (0.5, 0.0)]
        );
        assert_eq!(
            reliability(TargetKind::Ordinal, Some(1), test_rows()),
            [(0.75, 0.25)]
        );
    }
}
