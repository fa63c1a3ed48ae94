//! The model's scores on the new rows, against its out-of-fold scores in training.

use rankbench_models::data::Dataset;
use rankbench_models::metrics;
use rankbench_models::model::{Model, TargetSummary};
use rankbench_study::plan::TargetMetric;
use rankbench_tables::fault::counted;
use rankbench_tables::write::File;

use super::percent;
use crate::draw::table::{Cell, NONE, Table};
use crate::findings::subgroups::{SubgroupAnalysis, SubgroupScore};
use crate::folder::csv_file::{self, CsvValue, CsvWriter};
use crate::pages::page::Section;
use crate::stats::{ALPHA, SamplingError};
use crate::text::{listed, on_scale, range, short, with_interval};

pub struct TargetScores<'a> {
    analysis: &'a SubgroupAnalysis<'a>,
    /// " for clicks", where there are several targets.
    place: String,
    /// Those that are defined, each with the figure from training. The first is tested.
    scores: Vec<(&'a TargetMetric, SubgroupScore, Option<f64>)>,
    change: Option<Change>,
    /// Why there is no test, if there is none.
    untested: &'static str,
}

/// How much worse the first metric is than in training.
struct Change {
    rise: f64,
    margin: f64,
    is_clear: bool,
}

pub fn measured(data: &Dataset, target: usize) -> Vec<TargetMetric> {
    let named = |metric: &'static metrics::Metric| TargetMetric {
        name: match &data.targets[..] {
            [_] => metric.name.to_owned(),
            targets => format!("{}:{}", metric.name, targets[target].name),
        },
        metric,
        targets: vec![Some(target)],
    };
    metrics::of_saved_model(data, target)
        .into_iter()
        .map(named)
        .collect()
}

impl<'a> TargetScores<'a> {
    /// It is one of so many `tests`.
    pub fn new(model: &Model, analysis: &'a SubgroupAnalysis<'a>, tests: usize) -> Self {
        let summary = model
            .training
            .as_ref()
            .map(|one| &one.targets[analysis.target()]);
        let all = analysis.measured.iter().zip(&analysis.whole.scores[0]);
        let scores = Vec::from_iter(all.filter_map(|(&measured, &score)| {
            let expected = summary.and_then(|one| one.scores.get(measured.metric.name));
            Some((measured, score?, expected.copied()))
        }));
        let lacks_weights =
            model.training.iter().any(|one| one.is_weighted) && analysis.data().weights.is_none();
        let change =
            |&(measured, score, expected): &(&TargetMetric, SubgroupScore, Option<f64>)| {
                let TargetSummary { scored_rows, .. } = summary?;
                // The figure from training is an estimate too, taken to have the same spread for a row.
                let own = score.error?;
                let variance =
                    own.variance * (1.0 + analysis.whole.rows as f64 / *scored_rows as f64);
                let error = SamplingError { variance, ..own };
                let loss = |value| measured.metric.as_loss(value);
                let rise = loss(score.estimate.value) - loss(expected?);
                let is_clear = error.p(rise) * (tests as f64) < ALPHA;
                Some(Change {
                    rise,
                    margin: error.margin_of_error(),
                    is_clear,
                })
            };
        Self {
            analysis,
            place: match model.targets.len() {
                1 => String::new(),
                _ => format!(" for {}", analysis.name),
            },
            change: scores.first().filter(|_| !lacks_weights).and_then(change),
            untested: match summary {
                None => "The model is too old to hold its scores from training.",
                Some(one) if one.scored_rows == 0 => {
                    "The model holds no score from training, which would have taken a second fit. \
                     Fit it with coverage@0.9 among the spec's metrics."
                }
                _ if lacks_weights => {
                    "The scores from training are weighted, and these rows have no weights."
                }
                _ => "These rows cannot tell whether that is as in training.",
            },
            scores,
        }
    }

    fn is_worse(&self) -> bool {
        (self.change.iter()).any(|change| change.is_clear && change.rise > 0.0)
    }

    pub fn sentence(&self) -> String {
        let Some(&(measured, score, expected)) = self.scores.first() else {
            return format!("No metric{} is defined on these rows.", self.place);
        };
        let found = format!(
            "{}{} is {} on {}",
            measured.metric.title,
            self.place,
            with_interval(score.estimate),
            counted(self.analysis.whole.rows, "row")
        );
        let Some((change, expected)) = self.change.as_ref().zip(expected) else {
            return format!("{found}. {}", self.untested);
        };
        let amount = |difference: f64| match measured.metric.lower_is_better && expected > 0.0 {
            true => percent(difference / expected),
            false => short(difference),
        };
        let verdict = match (change.is_clear, change.rise > 0.0) {
            (true, true) => format!(
                "That is worse by {}, which chance does not explain.",
                amount(change.rise)
            ),
            (true, false) => format!(
                "That is better by {}. Check that these rows were not among its training rows.",
                amount(-change.rise)
            ),
            _ => format!(
                "Chance explains the difference, though these rows cannot rule out that it is worse by up to {}.",
                amount((change.rise + change.margin).max(0.0))
            ),
        };
        format!(
            "{found}, against {} out of fold in training. {verdict}",
            short(expected)
        )
    }
}

pub fn headline(targets: &[TargetScores]) -> String {
    let worse = Vec::from_iter(targets.iter().filter(|one| one.is_worse()));
    let changes: Option<Vec<_>> = targets.iter().map(|one| one.change.as_ref()).collect();
    match (&worse[..], changes) {
        _ if targets.is_empty() => {
            "These rows have no target, so the model is not scored.".to_owned()
        }
        ([first, ..], _) if first.place.is_empty() => {
            "The model does worse than in training.".to_owned()
        }
        ([_, ..], _) => {
            let names = listed(worse.iter().map(|one| one.analysis.name));
            format!("The model does worse than in training for {names}.")
        }
        ([], None) => "The model's scores cannot be held against those of its training.".to_owned(),
        ([], Some(all)) if all.iter().all(|change| change.is_clear) => {
            "The model does better than in training.".to_owned()
        }
        _ => "The model does as well as in training, as far as these rows can tell.".to_owned(),
    }
}

pub fn section(targets: &[TargetScores]) -> Section {
    let table = |target: &TargetScores| {
        let caption = format!(
            "Scores{} on these rows, and out of fold in training.",
            target.place
        );
        let header = [
            "Metric",
            "Better is",
            "These rows",
            "95% interval",
            "In training",
        ];
        let mut table = Table::new(String::new(), caption, header, 2);
        for &(TargetMetric { metric, .. }, SubgroupScore { estimate, .. }, expected) in
            &target.scores
        {
            let scale = estimate.value.abs();
            let better = match metric.coverage() {
                _ if metric.lower_is_better => "lower".to_owned(),
                Some(share) => format!("at least {share}"),
                None => "higher".to_owned(),
            };
            let expected = expected.map_or(NONE.to_owned(), |value| on_scale(value, scale));
            let (value, interval) = (on_scale(estimate.value, scale), range(estimate, scale));
            table.rows.push(
                [metric.title.to_owned(), better, value, interval, expected]
                    .map(Cell::new)
                    .into(),
            );
        }
        table
    };
    Section {
        title: "Scores".to_owned(),
        tables: targets.iter().map(table).collect(),
        plots: Vec::new(),
    }
}

pub fn file(targets: &[TargetScores]) -> Option<File> {
    let mut writer = CsvWriter::new(&csv_file::METRICS);
    for (measured, score, expected) in targets.iter().flat_map(|target| &target.scores) {
        let [value, low, high] = CsvValue::of_estimate(Some(score.estimate));
        writer.row(
            &[CsvValue::Text(&measured.name)],
            &[value, low, high, CsvValue::Number(*expected)],
        );
    }
    writer.finish_unless_empty()
}
