//! The table and the plots of how the leading columns move a model's predictions.

use rankbench_models::data::{Column, Dataset, Kind};
use rankbench_models::explain::{self, Dependence, DependencePoint};
use rankbench_models::model::Model;
use rankbench_tables::parse::date::spell as spell_date;
use rankbench_tables::write::File;

use super::page::Section;
use crate::draw::{BarPanel, Bars, Plot};
use crate::folder::csv_file::{CsvLayout, CsvValue, CsvWriter};
use crate::text::{exact, file_stem, short};

const LAYOUT: CsvLayout = CsvLayout {
    file: "dependence.csv",
    keys: 4,
    columns: &["target", "column", "value", "label", "mean"],
};
const SHOWN: usize = 6;
const MICROSECONDS_A_DAY: f64 = 86_400e6;

/// `leading` has the table's own columns, from the most important down. Each target gets a plot.
pub fn dependence(model: &Model, data: &Dataset, leading: &[&[usize]]) -> (Section, File) {
    let all = explain::dependence(model, data, &leading[..leading.len().min(SHOWN)]);
    let (mut writer, mut plots) = (CsvWriter::new(&LAYOUT), Vec::new());
    for (at, target) in model.targets.iter().enumerate() {
        let segments = match model.has_probabilities(at) {
            true => target.labels.clone(),
            false => Vec::new(),
        };
        for Dependence { column, points } in &all {
            for point in points {
                let value = shown(model, column, point, exact);
                let start = [&target.name, &column.name, &value].map(|text| CsvValue::Text(text));
                for (segment, &mean) in point.means[at].iter().enumerate() {
                    let label = segments.get(segment).map_or("", String::as_str);
                    writer.row(&start, &[CsvValue::Text(label), CsvValue::of(mean)]);
                }
            }
        }
        let panel = |Dependence { column, points }: &Dependence| BarPanel {
            title: column.name.clone(),
            rows: (points.iter())
                .map(|point| (shown(model, column, point, short), point.means[at].to_vec()))
                .collect(),
        };
        let what = match segments.is_empty() {
            true => format!("Mean score of {}", target.name),
            false => format!("Mean probability of each {} in percent", target.name),
        };
        let label = format!("{what}, if every row had this value and kept its others");
        let name = match model.targets.len() {
            1 => "dependence".to_owned(),
            _ => format!("dependence-{}-{}", at + 1, file_stem(&target.name)),
        };
        let chart = Bars {
            label: label.clone(),
            segments,
            is_ordered: model.pipeline.targets[at].is_ordered(),
            panels: all.iter().map(panel).collect(),
        };
        plots.push(Plot::new(name, label, chart));
    }
    let section = Section::of_plots("How the leading columns move it", plots);
    (section, writer.finish())
}

/// A cell as its table had it.
fn shown(
    model: &Model,
    column: &Column,
    point: &DependencePoint,
    number: fn(f64) -> String,
) -> String {
    let cell = point.cell;
    let order = model.conventions.ordered.get(&column.name);
    let level = order.and_then(|order| order.get(cell as usize)?.first());
    match (column.labels(), level) {
        _ if let Some(word) = &point.word => word.clone(),
        _ if cell.is_nan() => "(missing)".to_owned(),
        (Some(labels), _) => labels[cell as usize].clone(),
        (_, Some(level)) => level.clone(),
        _ if column.kind == Kind::Date => {
            spell_date((cell * MICROSECONDS_A_DAY).round() as i64).unwrap_or_else(|| number(cell))
        }
        _ => number(cell),
    }
}
