//! Whether the model's probabilities and ranges hold, rank by rank.

use rankbench_models::data::Dataset;
use rankbench_models::metrics::Prediction;
use rankbench_models::model::Model;

use super::percent;
use crate::draw::Plot;
use crate::draw::table::{Cell, NONE, Table, WORSE};
use crate::findings::subgroups::SubgroupAnalysis;
use crate::pages::plots;

const COVERAGE: f64 = 0.9;

pub fn calibration_table(analysis: &SubgroupAnalysis) -> Option<Table> {
    let events = Some(analysis.events()).filter(|events| !events.is_empty())?;
    let of_all_rows = analysis.calibration(0, &events)?.pop()?;
    let caption =
        "The mean probability of each event, and the share of these rows in which it came true.";
    let mut table = Table::new(
        String::new(),
        caption.to_owned(),
        ["Event", "Predicted", "Observed"],
        1,
    );
    for (event, found) in events.iter().zip(&of_all_rows) {
        let [predicted, observed] = [found.predicted, found.observed]
            .map(|share| Cell::new(format!("{:.1}%", 100.0 * share)));
        let mark = if found.is_miscalibrated { WORSE } else { "" };
        table.rows.push(vec![
            Cell::new(&event.name),
            predicted,
            Cell { mark, ..observed },
        ]);
    }
    table.notes.push(match of_all_rows.iter().any(|one| one.is_miscalibrated) {
        true => format!("{WORSE} Further apart than chance explains (p < 0.05, allowing for the number of tests)."),
        false => "No pair is further apart than chance explains.".to_owned(),
    });
    Some(table)
}

pub fn calibration_plot(data: &Dataset, target: usize, prediction: &Prediction) -> Option<Plot> {
    let chart = plots::reliability_of(data, target, prediction)?;
    let caption = format!(
        "How often an event of {} came true, by the probability that it was given. On the dashed line the probabilities can be \
         taken at their word.",
        data.targets[target].name
    );
    Some(Plot::new(
        format!("calibration-{}", target + 1),
        caption,
        chart,
    ))
}

/// For the rows of each true rank: how often `predict`'s two kinds of range hold it, and how wide
/// they are.
pub fn coverage(
    model: &Model,
    data: &Dataset,
    target: usize,
    prediction: &Prediction,
) -> Option<Table> {
    let (column, calibration) = (
        &data.targets[target],
        model.calibrations.get(target)?.as_ref()?,
    );
    let overall = vec![calibration.limit(COVERAGE)?; column.labels.len()];
    column.labels.first()?;
    let by_rank = calibration.limits_by_rank(COVERAGE);
    let caption = format!(
        "How often the {} range holds the true rank of {}, and how many ranks it spans.",
        percent(COVERAGE),
        column.name
    );
    let header = [
        "True rank",
        "Rows",
        "Covered",
        "Width",
        "Covered with --each-rank",
        "Width",
    ];
    let mut table = Table::new(String::new(), caption, header, 1);
    let row = |name: &str, rows: &[usize]| {
        let mut cells = vec![Cell::new(name), Cell::new(rows.len().to_string())];
        let total: f64 = rows.iter().map(|&row| data.weight(row)).sum();
        for limits in [&overall, &by_rank] {
            if limits.is_empty() || rows.is_empty() {
                cells.extend([NONE; 2].map(Cell::new));
                continue;
            }
            let (mut covered, mut width) = (0.0, 0.0);
            for &row in rows {
                let [low, high] = prediction.range_by_rank(row, |rank| limits[rank]);
                covered += data.weight(row) * f64::from((low..=high).contains(&column.values[row]));
                width += data.weight(row) * (high - low + 1.0);
            }
            cells
                .extend([percent(covered / total), format!("{:.2}", width / total)].map(Cell::new));
        }
        cells
    };
    let mut of_ranks = vec![Vec::new(); column.labels.len()];
    for row in
        (0..data.rows()).filter(|&row| !column.values[row].is_nan() && data.weight(row) > 0.0)
    {
        of_ranks[column.values[row] as usize].push(row);
    }
    table.rows = (column.labels.iter().zip(&of_ranks))
        .map(|(label, rows)| row(label, rows))
        .collect();
    table.footer.push(row("All rows", &of_ranks.concat()));
    table.notes.push(format!(
        "predict --coverage {COVERAGE} is meant to cover that share of rows like the training rows, and may fall short for one rank. {}",
        match by_rank.is_empty() {
            true => "This model is too old for --each-rank.",
            false => "With --each-rank it aims at that share of every rank, with wider ranges.",
        }
    ));
    Some(table)
}
