//! What `verify` found, and its words.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rankbench_tables::fault::counted;

use crate::text::{printable, wrap};

#[derive(Default)]
pub struct Verification {
    /// By the file's name within the study, what is the matter with it.
    pub differences: BTreeMap<String, String>,
    /// The files that were computed again, and agree.
    pub recomputed: BTreeSet<String>,
    /// Those that only have the hash that the study states, or only repeat such a file.
    pub by_hash: BTreeSet<String>,
    pub notes: Vec<String>,
    /// What `diff` says of the new fits, if there were any.
    pub refit: Option<String>,
}

impl Verification {
    /// The first thing found is the one that is told.
    pub(super) fn differs(&mut self, file: &str, how: impl Into<String>) {
        self.recomputed.remove(file);
        self.by_hash.remove(file);
        self.differences
            .entry(file.to_owned())
            .or_insert_with(|| how.into());
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agree = counted(self.recomputed.len(), "file");
        match self.differences.len() {
            0 => writeln!(
                f,
                "The study verifies: {agree} computed again, with no difference."
            )?,
            count => writeln!(f, "The study differs in {}:", counted(count, "file"))?,
        }
        for (file, how) in &self.differences {
            writeln!(f, "  {}", printable(&format!("{file}: {how}")))?;
        }
        let names = Vec::from_iter(self.by_hash.iter().map(String::as_str)).join(", ");
        let by_hash = format!("Checked by hash alone: {names}.");
        for paragraph in self
            .notes
            .iter()
            .chain(self.differences.is_empty().then_some(&by_hash))
        {
            writeln!(f, "\n{}", wrap(&printable(paragraph), 100).join("\n"))?;
        }
        self.refit
            .iter()
            .try_for_each(|changes| write!(f, "\nFitted again. {changes}"))
    }
}
