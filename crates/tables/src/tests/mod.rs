//! Tests of `load` and `read_new_rows` from files to data sets.

mod bundled;
mod declarations;
mod exports;
mod faults;
mod formats;
mod kinds;
mod properties;
mod sources;
mod spellings;
mod survey;
mod targets;
mod times;

use std::path::{Path, PathBuf};

use rankbench_models::data::{Dataset, TargetKind};

use crate::dataset::{Loaded, load};
use crate::fault::InputError;
use crate::schema::{Origin, Source};

const CLEAN: &str = "\
size,weight,colour,grade
1.5,1200,red,1
-2.25,,dark blue,3
0.125,30,red,2
4,7,,3
";

/// A file that lasts as long as this does, and a source with the target `grade`.
struct Case {
    folder: tempfile::TempDir,
    source: Source,
}

impl Case {
    fn csv(content: impl AsRef<[u8]>) -> Self {
        Self::named("table.csv", content)
    }

    fn named(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        let mut source = Source::new(Origin::File(path));
        source.targets = vec![("grade".into(), TargetKind::Ordinal)];
        Self { folder, source }
    }

    fn fixture(name: &str) -> Self {
        Self::named(name, std::fs::read(fixture(name)).unwrap())
    }

    fn with(mut self, change: impl FnOnce(&mut Source)) -> Self {
        change(&mut self.source);
        self
    }

    /// Ranks are separated by commas, and merged labels by plus signs.
    fn levels(self, levels: &str) -> Self {
        self.with(|source| source.levels = vec![(None, ranks(levels))])
    }

    fn load(&self) -> Result<Loaded, InputError> {
        load(&self.source)
    }

    #[track_caller]
    fn data(&self) -> Dataset {
        self.load().unwrap_or_else(|error| panic!("{error}")).data
    }

    #[track_caller]
    fn is_clean(&self) {
        assert_eq!(content(&self.data()), content(&Case::csv(CLEAN).data()));
    }

    #[track_caller]
    fn fails(&self, parts: &[&str]) {
        let error = self.load().expect_err("an error");
        assert!(
            error.file.starts_with(self.folder.path()) && error.remedy.is_some(),
            "{error}"
        );
        mentions(&error.to_string(), parts);
    }

    #[track_caller]
    fn warns(&self, parts: &[&str]) -> Dataset {
        let Loaded { data, warnings, .. } = self.load().unwrap();
        assert_eq!(warnings.len(), 1, "{warnings:?}");
        mentions(&warnings[0], parts);
        data
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/fixtures/tables")
        .join(name)
}

fn ranks(levels: &str) -> Vec<Vec<String>> {
    levels
        .split(',')
        .map(|rank| rank.split('+').map(String::from).collect())
        .collect()
}

/// Everything in a data set, as text so that NaN equals NaN, and whatever the case of its names.
fn content(data: &Dataset) -> String {
    let cells: Vec<_> = data.frame.cells.iter().collect();
    format!("{:?} {cells:?} {:?}", data.frame.columns, data.targets).to_lowercase()
}

#[track_caller]
fn mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in: {text}");
    }
}
