//! The adjusted probabilities, in a table and in plots.

use rankbench_models::contract::regression::{Estimate, Margin, Regression};

use super::effect::probability;
use super::joint_tests;
use crate::draw::table::{Cell, NONE, Table};
use crate::draw::{Axis, Intervals, LinePanel, Lines, Plot, Series};

/// The page has this many, and `margins.csv` the rest.
const MOST_ROWS: usize = 40;
const MOST_PANELS: usize = 8;
const MOST_MARKS: usize = 80;

/// The margins of each column, from the clearest association on.
fn by_column(regression: &Regression) -> Vec<&[Margin]> {
    let p = |margins: &[Margin]| {
        let mut tests = regression.joint_tests.iter();
        let own = tests.find(|joint| joint.name == margins[0].column);
        own.and_then(|joint| joint_tests::p(regression, joint))
            .unwrap_or(1.0)
    };
    let columns = regression.margins.chunk_by(|a, b| a.column == b.column);
    let mut columns = Vec::from_iter(columns.map(|margins| (p(margins), margins)));
    columns.sort_by(|a, b| a.0.total_cmp(&b.0));
    columns.into_iter().map(|column| column.1).collect()
}

fn caption(regression: &Regression, target: &str, is_whole: bool) -> String {
    let mut estimates = regression.margins.iter().flat_map(|one| &one.probabilities);
    let has_intervals = estimates.any(|one| one.error.is_some());
    format!(
        "The mean probability of each {target} if every training row had that value{}.{}{}",
        if has_intervals {
            ", with its 95% interval"
        } else {
            ""
        },
        if regression.random.is_some() {
            " It averages over the groups."
        } else {
            ""
        },
        if is_whole {
            ""
        } else {
            " margins.csv has the rest."
        },
    )
}

fn name(margin: &Margin) -> String {
    format!("{}={}", margin.column, margin.value)
}

pub fn table(regression: &Regression, target: &str) -> Option<Table> {
    let cell =
        |&estimate: &Estimate| match probability(estimate).map(|one| (one.value, one.interval)) {
            Some((value, Some((low, high)))) => {
                Cell::new(format!("{value:.2} ({low:.2} to {high:.2})"))
            }
            Some((value, None)) => Cell::new(format!("{value:.2}")),
            None => Cell::new(NONE),
        };
    let row = |margin: &Margin| {
        let cells = margin.probabilities.iter().map(cell);
        Vec::from_iter([Cell::new(name(margin))].into_iter().chain(cells))
    };
    let caption = caption(regression, target, regression.margins.len() <= MOST_ROWS);
    let header = ["Value"]
        .into_iter()
        .chain(regression.ranks.iter().map(String::as_str));
    (!regression.margins.is_empty()).then(|| Table {
        rows: (by_column(regression)
            .into_iter()
            .flatten()
            .take(MOST_ROWS)
            .map(row))
        .collect(),
        ..Table::new("margins".to_owned(), caption, header, 1)
    })
}

/// One of the numbers, and one of the categories.
pub fn plots(regression: &Regression, target: &str) -> Vec<Plot> {
    let is_number = |margins: &&[Margin]| margins.iter().all(|margin| margin.number.is_some());
    let (numbers, categories): (Vec<_>, Vec<_>) =
        by_column(regression).into_iter().partition(is_number);
    let axis = || Axis::linear(format!("Probability of {target}"));
    let panel = |margins: &&[Margin]| {
        let series = |rank: usize| {
            let mut series = Series::new(rank, []);
            for margin in *margins {
                if let Some((x, shown)) = margin.number.zip(probability(margin.probabilities[rank]))
                {
                    series.points.push((x, shown.value));
                    (series.bars).extend(shown.interval.map(|(low, high)| [x, low, high]));
                }
            }
            series
        };
        LinePanel {
            title: margins[0].column.clone(),
            series: (0..regression.ranks.len()).map(series).collect(),
        }
    };
    let mut plots = Vec::from_iter((!numbers.is_empty()).then(|| {
        let chart = Lines {
            x: Axis::linear("Value"),
            y: axis(),
            legend: regression.ranks.clone(),
            panels: numbers.iter().take(MOST_PANELS).map(panel).collect(),
            reference: Some(0.0),
        };
        Plot::new(
            "margins",
            caption(regression, target, numbers.len() <= MOST_PANELS),
            chart,
        )
    }));
    let (values, most) = (
        Vec::from_iter(categories.into_iter().flatten()),
        MOST_MARKS / regression.ranks.len().max(1),
    );
    let row = |margin: &&Margin| {
        (
            name(margin),
            margin
                .probabilities
                .iter()
                .map(|&one| probability(one))
                .collect(),
        )
    };
    if !values.is_empty() && most > 1 {
        let chart = Intervals {
            axis: axis(),
            legend: regression.ranks.clone(),
            rows: values.iter().take(most).map(row).collect(),
            reference: Some(0.0),
            ..Intervals::default()
        };
        let name = if plots.is_empty() {
            "margins"
        } else {
            "margins-of-categories"
        };
        plots.push(Plot::new(
            name,
            caption(regression, target, values.len() <= most),
            chart,
        ));
    }
    plots
}
