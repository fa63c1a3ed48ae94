//! The variants of a file as a table, a plot, a sentence and `ablation.csv`.

use rankbench_tables::write::File;

use crate::draw::table::{Cell, Table};
use crate::draw::{Intervals, Plot};
use crate::findings::ablation::Ablation;
use crate::findings::analysis::{Analysis, PairedTest};
use crate::folder::csv_file;
use crate::folder::csv_file::CsvValue::Text;
use crate::folder::csv_file::{CsvValue, CsvWriter};
use crate::text::{on_scale, p_value, range};

/// More series than this cannot be told apart in a row of the plot.
const MOST_PLOTTED: usize = 6;

impl<'a> Ablation<'a> {
    fn name(&self, dataset: usize) -> &'a str {
        &self.analysis.scores.datasets[dataset].name
    }

    fn test_name(&self) -> &'static str {
        (self.analysis.measure).test_name(self.changes.iter().map(|(_, change)| change.a))
    }

    pub fn table(&self) -> Table {
        let (scores, measure) = (self.analysis.scores, self.analysis.measure);
        let mut table = Table::new(
            format!("ablation-{}", measure.slug),
            format!(
                "{}: each variant of a file against the one with the most columns, on the same splits.",
                measure.title
            ),
            ["Variant", "Against", "Method", "Gain", "95% interval", "p"],
            3,
        );
        let scale = (self.changes.iter()).fold(0.0, |most, (_, c)| c.gain.value.abs().max(most));
        for (m, c) in &self.changes {
            let figures = [
                on_scale(c.gain.value, scale),
                range(c.gain, scale),
                p_value(c.p),
            ];
            let names = [self.name(c.a), self.name(c.b), &scores.methods[*m]];
            table.rows.push(
                names
                    .map(Cell::new)
                    .into_iter()
                    .chain(figures.map(Cell::new))
                    .collect(),
            );
        }
        table.notes.push(format!(
            "A negative gain means that the variant is worse. p is from the {}, for that variant alone.",
            self.test_name()
        ));
        table
    }

    pub fn plot(&self) -> Plot {
        let (scores, measure) = (self.analysis.scores, self.analysis.measure);
        let mut methods = self.analysis.by_rank();
        methods.truncate(MOST_PLOTTED);
        methods.sort_unstable();
        let row = |changes: &[(usize, PairedTest)]| {
            let gain = |m: &usize| Some(changes.iter().find(|(other, _)| other == m)?.1.gain);
            (
                self.name(changes[0].1.a).to_owned(),
                methods.iter().map(gain).collect(),
            )
        };
        let chart = Intervals {
            legend: methods.iter().map(|&m| scores.methods[m].clone()).collect(),
            rows: self
                .changes
                .chunk_by(|x, y| x.1.a == y.1.a)
                .map(row)
                .collect(),
            reference: Some(0.0),
            ..Intervals::single(
                &format!("Gain in {} over the fullest variant", measure.title),
                [],
            )
        };
        let caption = format!(
            "What each variant gains or loses in {}, with its 95% interval by the {}.",
            measure.title,
            self.test_name()
        );
        Plot::new(format!("ablation-{}", measure.slug), caption, chart)
    }

    /// For the first screen: which variants are clearly worse or better for a method.
    pub fn sentence(&self, method: usize) -> Option<String> {
        let own = || (self.changes.iter().filter(|(m, _)| *m == method)).map(|(_, change)| change);
        let names = |test: &dyn Fn(&PairedTest) -> bool| {
            Vec::from_iter(own().filter(|c| test(c)).map(|c| self.name(c.a)))
        };
        let parts = [
            ("clearly worse on", names(&|c| c.side().is_lt())),
            ("clearly better on", names(&|c| c.side().is_gt())),
            ("not clearly different on", names(&|c| !c.differs())),
        ];
        let parts = parts.into_iter().filter(|(_, names)| !names.is_empty());
        let parts: Vec<String> = parts
            .map(|(words, names)| format!("{words} {}", crate::text::listed(names)))
            .collect();
        own().next().map(|_| {
            let name = &self.analysis.scores.methods[method];
            format!(
                "Against the variant with the most columns, {name} is {}.",
                parts.join("; ")
            )
        })
    }
}

pub fn file(analyses: &[Analysis]) -> Option<File> {
    let mut writer = CsvWriter::new(&csv_file::ABLATION);
    for ablation in analyses.iter().filter_map(Ablation::new) {
        let Analysis {
            scores, measure, ..
        } = ablation.analysis;
        for (m, c) in &ablation.changes {
            let (variant, full) = (ablation.name(c.a), ablation.name(c.b));
            let keys = [&measure.name, variant, &scores.methods[*m], full];
            let tests = [c.p, c.p_adjusted, c.posterior.equivalent].map(CsvValue::of);
            let figures = [CsvValue::of_estimate(Some(c.gain)), tests];
            writer.row(&keys.map(Text), figures.as_flattened());
        }
    }
    writer.finish_unless_empty()
}
