//! What `explain` writes and prints. Each part gives one of these, and they add up to one page.

use rankbench_models::model::Model;
use rankbench_tables::fault::counted;
use rankbench_tables::write::File;

use crate::pages::answer::Answer;
use crate::pages::page::{Page, Section};
use crate::text::{listed, printable};

#[derive(Default)]
pub struct Explanation {
    /// In plain words, the most important first. The very first is the page's headline.
    pub findings: Vec<String>,
    /// Their tables and plots get files of their own too.
    pub(crate) sections: Vec<Section>,
    /// CSV files.
    pub csv_files: Vec<File>,
    pub terminal: String,
    pub warnings: Vec<String>,
}

impl Explanation {
    pub fn and(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.sections.extend(other.sections);
        self.csv_files.extend(other.csv_files);
        if !self.terminal.is_empty() && !other.terminal.is_empty() {
            self.terminal.push('\n');
        }
        self.terminal += &other.terminal;
        self.warnings.extend(other.warnings);
        self
    }

    fn answer(&self) -> Answer {
        let mut findings = self.findings.iter().map(|finding| printable(finding));
        Answer {
            subject: String::new(),
            headline: findings.next().unwrap_or_default(),
            sentences: findings.collect(),
            table: None,
        }
    }

    /// The findings come last, where a terminal leaves them in sight.
    pub fn text(&self) -> String {
        format!("{}{}", self.terminal, self.answer().terminal())
    }

    /// `explanation.html`, and all that it shows.
    pub fn files(self, model: &Model) -> Vec<File> {
        let targets = listed(model.targets.iter().map(|target| &target.name));
        let page = Page {
            title: format!("What {} says of {targets}", model.method),
            size: format!(
                "{}, {}",
                model.dataset,
                counted(model.columns.len(), "column")
            ),
            answers: vec![self.answer()],
            warnings: &self.warnings,
            sections: self.sections,
            ..Page::default()
        };
        let mut files = page.files_as("explanation.html");
        files.extend(self.csv_files);
        files
    }
}
