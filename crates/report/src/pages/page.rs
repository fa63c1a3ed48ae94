//! A report as a list of sections, and the files that show it: tables, plots and `report.html`.

use minijinja::{Environment, Value, context};
use rankbench_study::spec::TableWidth;
use rankbench_tables::write::File;
use rayon::prelude::*;

use crate::draw::Plot;
use crate::draw::table::Table;
use crate::findings::verdicts::Finding;
use crate::pages::answer::Answer;
use crate::pages::tables;
use crate::text::printable;

#[derive(Default)]
pub struct Page<'a> {
    pub title: String,
    /// How many data sets, methods and so on.
    pub size: String,
    pub description: Option<&'a str>,
    pub answers: Vec<Answer>,
    /// One beside each of the first answers. Later answers are folded.
    pub answer_plots: Vec<Plot>,
    pub findings: &'a [Finding<'a>],
    pub warnings: &'a [String],
    pub sections: Vec<Section>,
    pub table_width: TableWidth,
}

pub struct Section {
    pub title: String,
    pub tables: Vec<Table>,
    pub plots: Vec<Plot>,
}

impl Section {
    pub fn of_plots(title: &str, plots: Vec<Plot>) -> Self {
        Self {
            title: title.to_owned(),
            tables: Vec::new(),
            plots,
        }
    }
}

impl Page<'_> {
    pub fn files(&self) -> Vec<File> {
        self.files_as("report.html")
    }

    /// With another name for the page itself.
    pub fn files_as(&self, name: &str) -> Vec<File> {
        let rankings = self.answers.iter().flat_map(|answer| &answer.table);
        let claims = tables::claims(self.findings);
        let tables = self.sections.iter().flat_map(|section| &section.tables);
        let tables = rankings.chain(tables).chain(&claims);
        let mut files = vec![(name.to_owned(), self.html(true).into_bytes())];
        files.extend(tables.flat_map(|table| table.files(&self.title, self.table_width)));
        let plots = self.sections.iter().flat_map(|section| &section.plots);
        let plots = Vec::from_iter(plots.chain(&self.answer_plots));
        let each_a_job = plots.into_par_iter().with_max_len(1);
        files.par_extend(each_a_job.flat_map_iter(Plot::files));
        files
    }

    /// Without files of its tables and plots.
    pub fn alone(&self, name: &str) -> File {
        (name.to_owned(), self.html(false).into_bytes())
    }

    fn html(&self, has_files: bool) -> String {
        let figure = |plot: &Plot| {
            context! { name => plot.name, caption => plot.caption, svg => plot.svg(), is_wide => plot.is_wide }
        };
        let filled = |section: &&Section| !section.tables.is_empty() || !section.plots.is_empty();
        let sections = self.sections.iter().filter(filled).map(|section| {
            let figures: Vec<Value> = section
                .plots
                .iter()
                .filter(|plot| !plot.is_file_only)
                .map(figure)
                .collect();
            context! { title => printable(&section.title), tables => section.tables, figures }
        });
        let claims = self.findings.iter().map(|finding| {
            context! {
                sentence => printable(&finding.claim.sentence),
                verdict => finding.evidence.verdict.name(),
                evidence => printable(&finding.evidence.text),
                plot => finding.plot_name(),
            }
        });
        let content = context! {
            title => printable(&self.title),
            has_files,
            answers => self.answers,
            answer_plots => Vec::from_iter(self.answer_plots.iter().map(figure)),
            size => self.size,
            description => self.description.map(printable),
            warnings => self.warnings.iter().map(|warning| printable(warning)).collect::<Vec<_>>(),
            claims => claims.collect::<Vec<_>>(),
            sections => sections.collect::<Vec<_>>(),
        };
        // The name's ending turns escaping on.
        let page =
            Environment::new().render_named_str("report.html", include_str!("page.html"), content);
        page.expect("the template is built in") + "\n"
    }
}
