//! Which columns have moved, and how.

use rankbench_models::data::Kind;
use rankbench_models::drift::{ColumnBins, ColumnDrift};
use rankbench_models::model::Model;
use rankbench_tables::parse::date;
use rankbench_tables::write::File;

use super::percent;
use crate::draw::table::{Cell, NONE, Table, WORSE};
use crate::folder::csv_file::{self, CsvValue, CsvWriter};
use crate::pages::page::Section;
use crate::text::{listed, short};

const MOST_ROWS: usize = 30;
/// So many of the columns that have moved are described, and shown bin by bin.
const MOST_DESCRIBED: usize = 3;

fn moved<'a>(drift: &'a [ColumnDrift<'a>]) -> &'a [ColumnDrift<'a>] {
    &drift[..drift.partition_point(|one| one.has_moved)]
}

pub fn headline(model: &Model, drift: &[ColumnDrift]) -> String {
    match moved(drift) {
        [] if model.training.is_none() => "Drift cannot be measured.".to_owned(),
        [] => "No column has clearly moved.".to_owned(),
        [only] => format!("The column {} has moved.", only.name),
        all => format!(
            "The columns {} have moved.",
            listed(all.iter().map(|one| &one.name))
        ),
    }
}

pub fn sentences(model: &Model, drift: &[ColumnDrift]) -> Vec<String> {
    let describe = |one: &ColumnDrift| {
        let reliance = match one.profile.and_then(|profile| profile.reliance) {
            None => String::new(),
            Some(_) if !one.is_relied_on => " The model hardly relies on it.".to_owned(),
            Some(share) => format!(
                " It accounts for {} of what moves the model's score.",
                percent(share)
            ),
        };
        format!("In {}, {}.{reliance}", one.name, one.change())
    };
    let mut sentences = Vec::from_iter(moved(drift).iter().take(MOST_DESCRIBED).map(describe));
    sentences.extend(model.training.is_none().then(|| {
        "The model is too old to hold the distributions of its training columns, so only unseen and missing cells are counted. \
         Fit it again to measure drift."
            .to_owned()
    }));
    sentences
}

pub fn section(model: &Model, drift: &[ColumnDrift]) -> Section {
    let fewer = match drift.len() > MOST_ROWS {
        true => format!(
            " Of {} columns, the {MOST_ROWS} that have moved most are shown.",
            drift.len()
        ),
        false => String::new(),
    };
    let caption = format!("How far each column is from the training rows.{fewer}");
    let header = [
        "Column",
        "Stability index",
        "Reliance",
        "Unseen",
        "Missing",
        "Outside",
    ];
    let mut table = Table::new(String::new(), caption, header, 1);
    let or_none = |text: Option<String>| Cell::new(text.as_deref().unwrap_or(NONE));
    for one in drift.iter().take(MOST_ROWS) {
        table.rows.push(vec![
            Cell::new(&one.name),
            Cell {
                mark: if one.has_moved { WORSE } else { "" },
                ..or_none(one.psi.map(|psi| format!("{psi:.2}")))
            },
            or_none(
                one.profile
                    .and_then(|profile| profile.reliance)
                    .map(percent),
            ),
            Cell::new(percent(one.unseen)),
            Cell::new(percent(one.missing)),
            or_none(one.outside.map(percent)),
        ]);
    }
    table.notes.push(format!(
        "{WORSE} It has moved: its population stability index is at least 0.1, and more than chance explains in so many rows and columns. \
         Reliance is the column's share of what moves the model's score. The last three are shares of these rows: labels or words that \
         the model does not know, empty cells, and numbers beyond the range of the training rows."
    ));
    let inputs = model.inputs();
    let detailed = moved(drift).iter().take(MOST_DESCRIBED);
    let detailed = detailed.filter_map(|one| by_bin(model, one, &inputs[one.at].kind));
    Section {
        title: "Drift".to_owned(),
        tables: [table].into_iter().chain(detailed).collect(),
        plots: Vec::new(),
    }
}

fn by_bin(model: &Model, column: &ColumnDrift, kind: &Kind) -> Option<Table> {
    let profile = column.profile?;
    let levels = model.conventions.ordered.get(&column.name);
    let spell = |value: f64| match kind {
        Kind::Date => date::spell(date::midnight(value.floor() as i32)).unwrap_or_default(),
        // An ordered label stands for its position.
        _ if let Some(level) = levels.and_then(|all| all.get(value as usize).or(all.last())) => {
            level.join(" or ")
        }
        _ if (1e-3..1e15).contains(&value.abs()) => ((value * 1e6).round() / 1e6).to_string(),
        _ => short(value),
    };
    let mut names = match &profile.bins {
        ColumnBins::Numbers { low, edges, high } => {
            let inner = edges
                .iter()
                .chain([high])
                .map(|&edge| format!("Up to {}", spell(edge)));
            let ends = [
                format!("Below {}", spell(*low)),
                format!("Above {}", spell(*high)),
            ];
            let [below, above] = ends;
            Vec::from_iter([below].into_iter().chain(inner).chain([above]))
        }
        ColumnBins::Labels(common) => [common.texts(), &["Other known labels".to_owned()]].concat(),
        ColumnBins::Words => vec!["Known words".to_owned()],
        ColumnBins::Filled => vec!["Filled".to_owned()],
    };
    names.extend(["Unseen", "Missing"].map(str::to_owned));
    let caption = format!("The share of the rows in each bin of {}.", column.name);
    let mut table = Table::new(
        String::new(),
        caption,
        [&*column.name, "In training", "These rows"],
        1,
    );
    for ((name, &count), &share) in names.into_iter().zip(&profile.counts).zip(&column.shares) {
        let cells = [name, percent(count as f64 / profile.rows()), percent(share)];
        table
            .rows
            .extend((count > 0 || share > 0.0).then(|| cells.map(Cell::new).into()));
    }
    Some(table)
}

pub fn file(drift: &[ColumnDrift]) -> File {
    let mut writer = CsvWriter::new(&csv_file::DRIFT);
    for one in drift {
        let figures = [one.psi, Some(one.unseen), Some(one.missing), one.outside];
        writer.row(&[CsvValue::Text(&one.name)], &figures.map(CsvValue::Number));
    }
    writer.finish()
}
