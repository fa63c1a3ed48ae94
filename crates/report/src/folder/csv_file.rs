//! The CSV files of a result folder, `evaluate` and `explain`: their columns, and how a cell is written.

use std::borrow::Cow;

use rankbench_tables::write::{File, shield};

use crate::stats::Estimate;
use crate::text::exact;

const IN_MEMORY: &str = "writing to memory cannot fail";

pub struct CsvLayout {
    pub file: &'static str,
    pub columns: &'static [&'static str],
    /// How many of the first columns identify a row.
    pub keys: usize,
}

#[rustfmt::skip]
mod layouts {
    use super::CsvLayout;

    pub const CLAIMS: CsvLayout = CsvLayout { file: "claims.csv", keys: 1, columns: &["claim", "verdict", "condition", "metric", "datasets", "estimate", "low", "high", "p", "probability", "plot", "evidence"] };
    pub const SUMMARY: CsvLayout = CsvLayout { file: "summary.csv", keys: 3, columns: &["dataset", "method", "metric", "mean", "sd", "n"] };
    pub const SCORES: CsvLayout = CsvLayout { file: "scores.csv", keys: 4, columns: &["dataset", "method", "split", "metric", "value"] };
    pub const FITS: CsvLayout = CsvLayout { file: "fits.csv", keys: 3, columns: &["dataset", "method", "split", "gamma", "objective", "gap", "iterations", "status"] };
    pub const CHOICES: CsvLayout = CsvLayout { file: "choices.csv", keys: 4, columns: &["dataset", "method", "split", "setting", "value"] };
    pub const TRIALS: CsvLayout = CsvLayout { file: "trials.csv", keys: 5, columns: &["dataset", "method", "split", "trial", "setting", "value", "score"] };
    pub const SEEDS: CsvLayout = CsvLayout { file: "seeds.csv", keys: 5, columns: &["dataset", "method", "split", "seed", "metric", "value"] };
    pub const WEIGHTS: CsvLayout = CsvLayout { file: "weights.csv", keys: 4, columns: &["dataset", "method", "split", "target", "sigma", "weight"] };
    pub const MEMBERS: CsvLayout = CsvLayout { file: "members.csv", keys: 5, columns: &["dataset", "method", "split", "target", "member", "weight"] };
    pub const RANKS: CsvLayout = CsvLayout { file: "ranks.csv", keys: 2, columns: &["metric", "method", "mean_rank", "datasets", "critical_difference"] };
    pub const TESTS: CsvLayout = CsvLayout { file: "tests.csv", keys: 5, columns: &["metric", "dataset", "test", "a", "b", "statistic", "p", "p_adjusted"] };
    pub const EFFECTS: CsvLayout = CsvLayout { file: "effects.csv", keys: 4, columns: &["metric", "dataset", "a", "b", "gain", "low", "high", "effect_size", "wins", "ties", "losses"] };
    pub const BAYES: CsvLayout = CsvLayout { file: "bayes.csv", keys: 4, columns: &["metric", "dataset", "a", "b", "rope", "a_better", "equivalent", "b_better"] };
    pub const ABLATION: CsvLayout = CsvLayout { file: "ablation.csv", keys: 3, columns: &["metric", "dataset", "method", "against", "gain", "low", "high", "p", "p_adjusted", "equivalent"] };
    pub const TRADEOFF: CsvLayout = CsvLayout { file: "tradeoff.csv", keys: 4, columns: &["dataset", "method", "blend", "metric", "mean", "sd", "pareto"] };
    pub const SUBGROUPS: CsvLayout = CsvLayout { file: "subgroups.csv", keys: 5, columns: &["dataset", "method", "column", "value", "metric", "rows", "mean", "low", "high"] };
    pub const SCHEMA: CsvLayout = CsvLayout { file: "schema.csv", keys: 3, columns: &["dataset", "column", "role", "kind", "source", "note"] };
    pub const TIMINGS: CsvLayout = CsvLayout { file: "timings.csv", keys: 3, columns: &["dataset", "method", "split", "seconds", "tune_seconds", "fit_seconds", "predict_seconds"] };

    pub const METRICS: CsvLayout = CsvLayout { file: "metrics.csv", keys: 1, columns: &["metric", "value", "low", "high", "expected"] };
    pub const DRIFT: CsvLayout = CsvLayout { file: "drift.csv", keys: 1, columns: &["column", "psi", "unseen", "missing", "outside"] };

    pub const IMPORTANCE: CsvLayout = CsvLayout { file: "importance.csv", keys: 1, columns: &["column", "importance"] };
    pub const NEIGHBOURS: CsvLayout = CsvLayout { file: "neighbours.csv", keys: 3, columns: &["column", "value", "neighbour", "similarity"] };
    pub const COEFFICIENTS: CsvLayout = CsvLayout { file: "coefficients.csv", keys: 1, columns: &["term", "estimate", "se", "z", "p", "low", "high"] };
    pub const ASSUMPTION: CsvLayout = CsvLayout { file: "assumption.csv", keys: 1, columns: &["term", "chi2", "df", "p"] };
    pub const TERMS: CsvLayout = CsvLayout { file: "terms.csv", keys: 1, columns: &["term", "chi2", "df", "p"] };
    pub const MARGINS: CsvLayout = CsvLayout { file: "margins.csv", keys: 3, columns: &["column", "value", "label", "probability", "low", "high"] };
    pub const CONTRASTS: CsvLayout = CsvLayout { file: "contrasts.csv", keys: 3, columns: &["column", "contrast", "at", "estimate", "se", "z", "p", "low", "high"] };
    pub const CURVES: CsvLayout = CsvLayout { file: "curves.csv", keys: 3, columns: &["column", "at", "value", "estimate", "low", "high"] };
    pub const MODEL: CsvLayout = CsvLayout { file: "model.csv", keys: 1, columns: &["name", "value"] };
    pub const ODDS_RATIOS: CsvLayout = CsvLayout { file: "odds-ratios.csv", keys: 1, columns: &["term", "odds_ratio", "low", "high"] };

    /// What `diff` compares, in the order in which a reader wants to hear of changes.
    pub const REPRODUCIBLE: [&CsvLayout; 17] = [&SCHEMA, &CLAIMS, &SUMMARY, &RANKS, &TESTS, &EFFECTS, &BAYES, &ABLATION, &TRADEOFF, &SUBGROUPS, &SCORES, &FITS, &CHOICES, &TRIALS, &SEEDS, &WEIGHTS, &MEMBERS];
}
pub use layouts::*;

#[derive(Clone, Copy)]
pub enum CsvValue<'a> {
    Text(&'a str),
    /// `None`, or a value that is not finite, is an empty cell.
    Number(Option<f64>),
}

impl CsvValue<'_> {
    pub fn of(value: f64) -> Self {
        Self::Number(Some(value))
    }

    /// The value and the two ends of its interval.
    pub fn of_estimate(estimate: Option<Estimate>) -> [Self; 3] {
        let (low, high) = estimate.and_then(|one| one.interval).unzip();
        [estimate.map(|one| one.value), low, high].map(Self::Number)
    }

    pub fn count(value: usize) -> Self {
        Self::of(value as f64)
    }
}

/// Empty for `None`, and for a value that is not finite.
pub fn number_cell(value: Option<f64>) -> Cow<'static, str> {
    let finite = value.filter(|value| value.is_finite());
    finite.map(exact).unwrap_or_default().into()
}

fn write_row<'a>(writer: &mut csv::Writer<Vec<u8>>, cells: impl IntoIterator<Item = Cow<'a, str>>) {
    (cells
        .into_iter()
        .try_for_each(|cell| writer.write_field(&*cell)))
    .and_then(|()| writer.write_record(None::<&str>))
    .expect("the rows are equally long");
}

/// For a file whose columns depend on the data. The caller shields the text.
pub fn csv_bytes<'a>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cow<'a, str>>>,
) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().for_each(|row| write_row(&mut writer, row));
    writer.into_inner().expect(IN_MEMORY)
}

pub struct CsvWriter {
    file: &'static str,
    writer: csv::Writer<Vec<u8>>,
    rows: usize,
}

impl CsvWriter {
    pub fn new(layout: &CsvLayout) -> Self {
        Self::of_fits(layout, false)
    }

    /// For a file of single fits. With several seeds, the column `seed` follows `split`.
    pub fn of_fits(layout: &CsvLayout, has_seeds: bool) -> Self {
        let with_seed = |&name| [Some(name), (has_seeds && name == "split").then_some("seed")];
        let columns = layout.columns.iter().flat_map(with_seed).flatten();
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(columns).expect(IN_MEMORY);
        Self {
            file: layout.file,
            writer,
            rows: 0,
        }
    }

    /// A row in two parts, since many rows start alike.
    pub fn row(&mut self, start: &[CsvValue], rest: &[CsvValue]) {
        let cells = start.iter().chain(rest).map(|field| match *field {
            CsvValue::Text(text) => shield(text),
            CsvValue::Number(value) => number_cell(value),
        });
        write_row(&mut self.writer, cells);
        self.rows += 1;
    }

    pub fn finish(self) -> File {
        (
            self.file.to_owned(),
            self.writer.into_inner().expect(IN_MEMORY),
        )
    }

    pub fn finish_unless_empty(self) -> Option<File> {
        (self.rows > 0).then(|| self.finish())
    }
}
