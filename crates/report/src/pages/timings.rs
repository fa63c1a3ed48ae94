//! The files named `timings`. Times differ between runs, so no other file has them.

use rankbench_study::runner::Seconds;
use rankbench_tables::write::File;

use crate::draw::table::{Cell, NONE, Table};
use crate::findings::analysis::Analysis;
use crate::folder::csv_file::CsvValue::{Number, Text};
use crate::folder::csv_file::{self, CsvValue, CsvWriter};
use crate::pages::page::{Page, Section};
use crate::pages::plots;
use crate::scores::Run;
use crate::stats;
use crate::text::short;

const STEM: &str = "timings";

type Part = fn(Seconds) -> f64;

const WALL: Part = |seconds| seconds.wall;
const PROCESSOR: Part = |seconds| seconds.tune + seconds.fit + seconds.predict;
const STEPS: [Part; 3] = [|s| s.tune, |s| s.fit, |s| s.predict];

/// `leading` has the first metric of each target.
pub fn files(run: Run, leading: &[&Analysis]) -> Vec<File> {
    let section = |title: &str, kind: &str, part: Part, table: Table| {
        let plot = |one: &&Analysis| plots::against_time(one, kind, &|d, m| mean(run, d, m, part));
        Section {
            title: title.to_owned(),
            plots: leading.iter().filter_map(plot).collect(),
            tables: vec![table],
        }
    };
    let processor = section(
        "Processor time",
        "processor",
        PROCESSOR,
        processor_table(run),
    );
    let for_papers = (processor.tables[0]
        .files(&run.plan.name, run.plan.reporting.tables.width)
        .into_iter())
    .chain(processor.plots.iter().take(1).flat_map(|plot| plot.files()));
    let mut files = Vec::from_iter(for_papers.map(|(name, bytes)| {
        let extension = name.rsplit('.').next().unwrap_or_default();
        (format!("{STEM}.{extension}"), bytes)
    }));
    let wall = section("Wall-clock time", "wall-clock", WALL, wall_table(run));
    let page = Page {
        title: format!("{}: timings", run.plan.name),
        size: "This page differs from run to run. The results are in report.html.".to_owned(),
        sections: vec![processor, wall],
        ..Page::default()
    };
    files.extend([page.alone(&format!("{STEM}.html")), rows(run)]);
    files
}

fn rows(run: Run) -> File {
    let mut writer = CsvWriter::new(&csv_file::TIMINGS);
    for outcome in run.outcomes {
        let job = [
            Text(&run.plan.datasets[outcome.dataset].name),
            Text(&run.plan.methods[outcome.method].name),
            CsvValue::count(outcome.split),
        ];
        let parts = [WALL].into_iter().chain(STEPS);
        let cells = parts.map(|part| Number(outcome.seconds.map(part)));
        writer.row(&job, &Vec::from_iter(cells));
    }
    writer.finish()
}

/// Of the splits that did not fail.
fn times(run: Run, dataset: usize, method: usize, part: Part) -> Vec<f64> {
    let outcomes = run.outcomes_of(dataset, method).iter();
    let finished = outcomes.filter(|outcome| outcome.result.is_ok());
    finished.filter_map(|one| one.seconds.map(part)).collect()
}

fn mean(run: Run, dataset: usize, method: usize, part: Part) -> Option<f64> {
    stats::mean(&times(run, dataset, method, part)).filter(|mean| mean.is_finite())
}

/// Each data set counts the same. A mean over fewer of them would not compare with the others.
fn mean_cell(run: Run, method: usize, part: Part) -> Cell {
    let means = (0..run.plan.datasets.len()).map(|d| mean(run, d, method, part));
    let mean = means
        .collect::<Option<Vec<_>>>()
        .and_then(|all| stats::mean(&all));
    Cell::new(mean.map_or(NONE.to_owned(), short))
}

fn processor_table(run: Run) -> Table {
    let caption =
        "Seconds of processor time for one split, averaged over the data sets.".to_owned();
    let header = ["Method", "Tuning", "Fitting", "Predicting", "Total"];
    let mut table = Table::new(STEM.to_owned(), caption, header, 1);
    for (m, method) in run.plan.methods.iter().enumerate() {
        let cells = STEPS
            .into_iter()
            .chain([PROCESSOR])
            .map(|part| mean_cell(run, m, part));
        table
            .rows
            .push([Cell::new(&method.name)].into_iter().chain(cells).collect());
    }
    if run.plan.seeds > 1 {
        table
            .notes
            .push("Fitting and predicting are summed over the seeds.".to_owned());
    }
    if table.rows.iter().flatten().any(|cell| cell.text == NONE) {
        table
            .notes
            .push("A dash is a time that is not known, such as that of a command.".to_owned());
    }
    table
}

fn wall_table(run: Run) -> Table {
    let caption = "The seconds that each method took to tune, fit and predict.".to_owned();
    let mut table = Table::new(
        String::new(),
        caption,
        ["Method", "For a split", "In all"],
        1,
    );
    for (m, method) in run.plan.methods.iter().enumerate() {
        let all = (0..run.plan.datasets.len()).flat_map(|d| times(run, d, m, WALL));
        let total = Cell::new(short(all.sum()));
        table.rows.push(vec![
            Cell::new(&method.name),
            mean_cell(run, m, WALL),
            total,
        ]);
    }
    table.notes.push(
        "These are wall-clock times, of jobs that may have run side by side. A cached fit keeps the time that it took. \
         Methods that share their fits share the time equally.".to_owned(),
    );
    table
}
