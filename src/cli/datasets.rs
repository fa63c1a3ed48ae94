//! `rankbench datasets`

use std::fmt::Write;
use std::process::ExitCode;

use rankbench_tables::dataset;
use rankbench_tables::schema::{Origin, Source};

use super::terminal;

const EXAMPLES: &str = "\
Examples:
  rankbench datasets

In a spec, a bundled data set is its name, or a map that changes it:
  datasets: [era, {bundled: abalone, bins: 5}]";

/// List the bundled data sets
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    let mut table = String::new();
    let mut line = |[name, rows, features, ranks, target, about]: [&str; 6]| {
        writeln!(
            table,
            "{name:13} {rows:>5} {features:>8} {ranks:>5}  {target:13}  {about}"
        )
    };
    line([
        "name",
        "rows",
        "features",
        "ranks",
        "target",
        "what is ranked (collected by)",
    ])?;
    for set in dataset::BUNDLED {
        let data = dataset::load(&Source::new(Origin::Bundled(set.name.to_owned())))?.data;
        let target = &data.targets[0];
        let counts = [data.rows(), data.frame.columns.len(), target.labels.len()];
        let [rows, features, ranks] = counts.map(|count| count.to_string());
        line([set.name, &rows, &features, &ranks, &target.name, set.about])?;
    }
    terminal::print(table)?;
    Ok(ExitCode::SUCCESS)
}
