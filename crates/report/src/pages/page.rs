//! A report as a list of sections, and the files that show it: tables, plots and `report.html`.

use minijinja::{Environment, Value, context};
use rankbench_tables::write::File;
use rayon::prelude::*;

use crate::draw;
use crate::draw::Figure;
use crate::draw::Plot;
use crate::draw::table::Table;
use crate::findings::verdicts::Finding;
use crate::pages::answer::Answer;
use crate::text::printable;

#[derive(Default)]
pub struct Page<'a> {
    pub title: String,
    /// How many data sets, methods and so on.
    pub size: String,
    pub description: Option<&'a str>,
    pub answers: Vec<Answer>,
    pub findings: &'a [Finding<'a>],
    pub warnings: &'a [String],
    pub sections: Vec<Section>,
}

pub struct Section {
    pub title: String,
    pub tables: Vec<Table>,
    pub plots: Vec<Plot>,
}

impl Page<'_> {
    pub fn files(mut self) -> Vec<File> {
        let (html, figures) = self.draw(true);
        let rankings = self.answers.iter().flat_map(|answer| &answer.table);
        let tables = rankings.chain(self.sections.iter().flat_map(|section| &section.tables));
        let mut files = vec![("report.html".to_owned(), html.into_bytes())];
        files.extend(tables.flat_map(|table| table.files(&self.title)));
        files.par_extend(figures.into_par_iter().flat_map_iter(Figure::files));
        files
    }

    /// Without files of its tables and plots.
    pub fn alone(mut self, name: &str) -> File {
        (name.to_owned(), self.draw(false).0.into_bytes())
    }

    fn draw(&mut self, has_files: bool) -> (String, Vec<Figure>) {
        self.sections
            .retain(|section| !section.tables.is_empty() || !section.plots.is_empty());
        let counts: Vec<usize> = self
            .sections
            .iter()
            .map(|section| section.plots.len())
            .collect();
        let figures = draw::figures(
            self.sections
                .iter_mut()
                .flat_map(|section| section.plots.drain(..))
                .collect(),
        );
        (self.html(&figures, &counts, has_files), figures)
    }

    /// `counts` says how many of `figures` each section has.
    fn html(&self, figures: &[Figure], counts: &[usize], has_files: bool) -> String {
        let mut figures = figures.iter().map(
            |f| context! { name => f.name, caption => f.caption, svg => f.svg, folded => f.folded },
        );
        let sections = self.sections.iter().zip(counts).map(|(section, &count)| {
            let figures: Vec<Value> = figures.by_ref().take(count).collect();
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
