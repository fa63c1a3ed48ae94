//! A model's learned features, as tables and heat maps.

use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate};
use rankbench_models::explain::by_column;
use rankbench_models::learners::LearnedFeatures;
use rankbench_models::model::Model;
use rankbench_tables::fault::counted;
use rankbench_tables::write::{File, shield};

use super::explanation::Explanation;
use crate::draw::{HeatMap, Plot};
use crate::folder::csv_file::csv_bytes;
use crate::pages::page::Section;
use crate::text::{exact, listed, printable};

/// What fits a page; the tables hold everything.
const PLOTTED_FEATURES: usize = 12;
const PLOTTED_ROWS: usize = 45;
/// A smaller eigenvalue prints as zero, and is mostly what the solver's tolerance left.
const VISIBLE: f64 = 5e-4;
/// In the terminal.
const LISTED_FEATURES: usize = 5;
const LISTED_COLUMNS: usize = 4;

pub fn learned_features(model: &Model) -> Option<Explanation> {
    let linear = model.linear()?;
    let weights = linear.task_weights();
    let mut learned = LearnedFeatures::of(weights).filter(|learned| !learned.shares.is_empty())?;
    let features: Vec<String> = (1..=learned.shares.len())
        .map(|i| format!("f{i}"))
        .collect();
    let tasks = model.task_names(linear);
    let by_columns = by_column(model, weights).zip(by_column(model, learned.directions.view()));
    let columns = by_columns.map(|(weights, (_, directions))| {
        learned.directions = directions;
        weights
    });

    let mut spectrum = Array1::from(learned.shares.clone()).insert_axis(Axis(1));
    let mut cumulative = spectrum.clone();
    cumulative.accumulate_axis_inplace(Axis(0), |&before, share| *share += before);
    spectrum = concatenate![Axis(1), spectrum, cumulative];
    let headers = ["eigenvalue".to_owned(), "cumulative".to_owned()];
    let mut csv_files = vec![
        table("spectrum", "feature", &features, &headers, spectrum.view()),
        table("tasks", "task", &tasks, &features, learned.loadings.t()),
    ];
    let heat_map = |name: &str, title: &str, rows: &[String], values: ArrayView2<f64>| {
        Plot::new(
            name,
            title,
            leading_part(title, rows, values, &learned.shares),
        )
    };
    let title = "How each task uses the learned features (A)";
    let mut plots = vec![heat_map("tasks", title, &tasks, learned.loadings.t())];

    let mut warnings = Vec::new();
    if let Some((columns, weights)) = &columns {
        let directions = learned.directions.view();
        csv_files.push(table("features", "column", columns, &features, directions));
        csv_files.push(table("weights", "column", columns, &tasks, weights.view()));
        let title = "What each learned feature is made of (U)";
        plots.push(heat_map("features", title, columns, directions));
    } else {
        warnings.push(
            "an rbf kernel's features are not sums of columns, so only the spectrum and the \
             tasks are written; fit with `kernel: linear` to see the columns"
                .to_owned(),
        );
    }
    Some(Explanation {
        findings: (columns
            .iter()
            .flat_map(|(columns, _)| findings(&learned, columns)))
        .collect(),
        sections: vec![Section::of_plots("Learned features", plots)],
        csv_files,
        terminal: summary(
            model,
            &learned,
            columns.as_ref().map(|(names, _)| &names[..]),
        ),
        warnings,
    })
}

fn findings(learned: &LearnedFeatures, columns: &[String]) -> [String; 2] {
    let first = learned.directions.column(0);
    let leading = largest(&first.abs(), LISTED_COLUMNS);
    // Beside the largest, a weight under a fifth is not worth a mention.
    let counts = |&&at: &&usize| 5.0 * first[at].abs() >= first[leading[0]].abs();
    let names = listed(leading.iter().filter(counts).map(|&at| &columns[at]));
    let features = counted(visible(&learned.shares), "weighted sum");
    [
        format!("The model's weights rest most on {names}."),
        format!(
            "It reads the columns through {features} of them, its learned features. The first \
             holds {:.0}% of the weight.",
            100.0 * learned.shares[0]
        ),
    ]
}

fn table(
    stem: &str,
    corner: &str,
    rows: &[String],
    columns: &[String],
    values: ArrayView2<f64>,
) -> File {
    let header = [corner]
        .into_iter()
        .chain(columns.iter().map(String::as_str));
    let body = rows.iter().zip(values.rows()).map(|(name, row)| {
        let numbers = row.into_iter().map(|&value| exact(value).into());
        Vec::from_iter([shield(name)].into_iter().chain(numbers))
    });
    let all = [header.map(shield).collect()].into_iter().chain(body);
    (format!("{stem}.csv"), csv_bytes(all))
}

fn visible(shares: &[f64]) -> usize {
    shares.partition_point(|&share| share >= VISIBLE).max(1)
}

/// The positions of the `most` largest sizes, largest first.
fn largest(sizes: &Array1<f64>, most: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    order.truncate(most);
    order
}

/// The strongest features, and the rows that matter most to them, in their own order.
fn leading_part(title: &str, rows: &[String], values: ArrayView2<f64>, shares: &[f64]) -> HeatMap {
    let shown = &shares[..visible(shares).min(PLOTTED_FEATURES)];
    let values: Array2<f64> = values.split_at(Axis(1), shown.len()).0.to_owned();
    let sizes = (values.pow2() * ndarray::aview1(shown)).sum_axis(Axis(1));
    let mut kept = largest(&sizes, PLOTTED_ROWS);
    kept.sort_unstable();
    HeatMap {
        title: match kept.len() < rows.len() {
            true => format!("{title}: the {} largest of {} rows", kept.len(), rows.len()),
            false => title.to_owned(),
        },
        rows: kept.iter().map(|&row| rows[row].clone()).collect(),
        shares: shown.to_vec(),
        values: values.select(Axis(0), &kept),
    }
}

fn summary(model: &Model, learned: &LearnedFeatures, columns: Option<&[String]>) -> String {
    let mut lines = vec![format!(
        "{} on {}: {} for {}",
        model.method,
        model.dataset,
        counted(visible(&learned.shares), "learned feature"),
        counted(learned.loadings.ncols(), "task"),
    )];
    let features = learned.shares.iter().zip(learned.directions.columns());
    for (i, (share, direction)) in features
        .take(visible(&learned.shares).min(LISTED_FEATURES))
        .enumerate()
    {
        let mut line = format!("  f{}  {:5.1}%", i + 1, 100.0 * share);
        if let Some(columns) = columns {
            for column in largest(&direction.abs(), LISTED_COLUMNS) {
                line += &format!("  {:+.2} {}", direction[column], columns[column]);
            }
        }
        lines.push(line);
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}
