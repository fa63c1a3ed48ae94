//! The downloads that a spec needs, with a progress bar for each.

use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use rankbench_study::fetch::{self, Pending};
use rankbench_study::spec::read_text;
use rankbench_tables::fault::InputError;

use super::terminal;

fn pending(spec: &Path) -> Result<Vec<Pending>, InputError> {
    fetch::pending(spec, &read_text(spec)?, &[])
}

pub fn data_of(spec: &Path) -> Result<(), InputError> {
    for one in pending(spec)? {
        terminal::note(format_args!("fetching {}", one.download.url));
        let style = ProgressStyle::with_template("{wide_bar} {bytes}, {bytes_per_sec}");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        let fetched = one.fetch(&|bytes, announced| {
            announced.into_iter().for_each(|all| bar.set_length(all));
            bar.set_position(bytes);
        });
        bar.finish_and_clear();
        fetched?;
    }
    Ok(())
}

/// Prints what [`data_of`] would fetch, and tells whether there is any.
pub fn preview(spec: &Path) -> anyhow::Result<bool> {
    let all = pending(spec)?;
    for Pending { download, .. } in &all {
        let path = download.path();
        terminal::print(format!(
            "would fetch {} to {}\n",
            download.url,
            path.display()
        ))?;
    }
    if let Some(open) = all.iter().find(|one| one.download.sha256.is_none()) {
        let error = open.error(format!("{} has no `sha256`", open.download.url));
        Err(error.remedy("add it; `rankbench run` fetches the file and prints the line"))?;
    }
    Ok(!all.is_empty())
}
