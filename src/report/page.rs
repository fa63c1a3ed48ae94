//! A report as a list of sections, and the files that show it: tables, plots and `report.html`.

use minijinja::{Environment, Value, context};

use super::File;
use super::plots::{self, Figure, Plot};
use super::tables::Table;
use super::text::printable;
use super::verdicts::Finding;

pub struct Page<'a> {
    pub title: &'a str,
    /// How many data sets, methods and so on.
    pub size: String,
    pub description: Option<&'a str>,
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
        self.sections
            .retain(|section| !section.tables.is_empty() || !section.plots.is_empty());
        let counts: Vec<usize> = self
            .sections
            .iter()
            .map(|section| section.plots.len())
            .collect();
        let figures = plots::draw(
            self.sections
                .iter_mut()
                .flat_map(|section| section.plots.drain(..))
                .collect(),
        );
        let mut files = vec![(
            "report.html".to_owned(),
            self.html(&figures, &counts).into_bytes(),
        )];
        files.extend(
            self.sections
                .iter()
                .flat_map(|section| &section.tables)
                .flat_map(|table| table.files(self.title)),
        );
        files.extend(figures.into_iter().flat_map(Figure::files));
        files
    }

    /// `counts` says how many of `figures` each section has.
    fn html(&self, figures: &[Figure], counts: &[usize]) -> String {
        let mut figures = figures
            .iter()
            .map(|f| context! { name => f.name, caption => f.caption, svg => f.svg });
        let sections = self.sections.iter().zip(counts).map(|(section, &count)| {
            let figures: Vec<Value> = figures.by_ref().take(count).collect();
            context! { title => printable(&section.title), tables => section.tables, figures }
        });
        let claims = self.findings.iter().map(|finding| {
            context! {
                sentence => printable(&finding.claim.sentence),
                verdict => finding.evidence.verdict.name(),
                evidence => printable(&finding.evidence.text),
                plot => finding.plot_file().map(|_| finding.plot_name()),
            }
        });
        let content = context! {
            title => printable(self.title),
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
