//! `timings.html`: error against time. Times differ between runs, so no other page has them.

use rankbench_tables::write::File;

use crate::draw::table::{Cell, NONE, Table};
use crate::findings::analysis::Analysis;
use crate::pages::page::{Page, Section};
use crate::pages::plots;
use crate::scores::Run;
use crate::stats;
use crate::text::short;

/// `leading` has the first metric of each target.
pub fn page(run: Run, leading: &[&Analysis]) -> File {
    let plan = run.plan;
    let mut seconds = vec![vec![Vec::new(); plan.methods.len()]; plan.datasets.len()];
    for outcome in run.outcomes.iter().filter(|outcome| outcome.result.is_ok()) {
        seconds[outcome.dataset][outcome.method].extend(outcome.seconds);
    }
    let mean = |d: usize, m: usize| stats::mean(&seconds[d][m]);
    let total = |m: usize| seconds.iter().flat_map(|methods| &methods[m]).sum::<f64>();

    let caption = "The seconds that each method took to tune, fit and predict.".to_owned();
    let mut table = Table::new(
        String::new(),
        caption,
        ["Method", "For a split", "In all"],
        1,
    );
    for (m, method) in plan.methods.iter().enumerate() {
        let means: Vec<f64> = (0..plan.datasets.len())
            .filter_map(|d| mean(d, m))
            .collect();
        let mean = stats::mean(&means).map_or(NONE.to_owned(), short);
        table.rows.push(
            [&method.name, &mean, &short(total(m))]
                .map(Cell::new)
                .into(),
        );
    }
    table.notes.push(
        "These are wall-clock times, of jobs that may have run side by side. A cached fit keeps the time that it took. \
         Methods that share their fits share the time equally.".to_owned(),
    );
    let section = Section {
        title: "Error against time".to_owned(),
        plots: leading
            .iter()
            .filter_map(|analysis| plots::against_time(analysis, &mean))
            .collect(),
        tables: vec![table],
    };
    let page = Page {
        title: format!("{}: timings", plan.name),
        size: "This page differs from run to run. The results are in report.html.".to_owned(),
        sections: vec![section],
        ..Page::default()
    };
    page.alone("timings.html")
}
