//! The CSV files of a result folder and of `explain`: their columns, and how a cell is written.

use rankbench_tables::write::shield;

use crate::text::exact;

pub struct Layout {
    pub file: &'static str,
    pub columns: &'static [&'static str],
    /// How many of the first columns identify a row.
    pub keys: usize,
}

#[rustfmt::skip]
mod layouts {
    use super::Layout;

    pub const CLAIMS: Layout = Layout { file: "claims.csv", keys: 1, columns: &["claim", "verdict", "condition", "metric", "datasets", "estimate", "low", "high", "p", "probability", "plot", "evidence"] };
    pub const SUMMARY: Layout = Layout { file: "summary.csv", keys: 3, columns: &["dataset", "method", "metric", "mean", "sd", "n"] };
    pub const SCORES: Layout = Layout { file: "scores.csv", keys: 4, columns: &["dataset", "method", "split", "metric", "value"] };
    pub const FITS: Layout = Layout { file: "fits.csv", keys: 3, columns: &["dataset", "method", "split", "gamma", "objective", "gap", "iterations", "status"] };
    pub const CHOICES: Layout = Layout { file: "choices.csv", keys: 4, columns: &["dataset", "method", "split", "setting", "value"] };
    pub const WEIGHTS: Layout = Layout { file: "weights.csv", keys: 4, columns: &["dataset", "method", "split", "target", "sigma", "weight"] };
    pub const MEMBERS: Layout = Layout { file: "members.csv", keys: 5, columns: &["dataset", "method", "split", "target", "member", "weight"] };
    pub const RANKS: Layout = Layout { file: "ranks.csv", keys: 2, columns: &["metric", "method", "mean_rank", "datasets", "critical_difference"] };
    pub const TESTS: Layout = Layout { file: "tests.csv", keys: 5, columns: &["metric", "dataset", "test", "a", "b", "statistic", "p", "p_adjusted"] };
    pub const EFFECTS: Layout = Layout { file: "effects.csv", keys: 4, columns: &["metric", "dataset", "a", "b", "gain", "low", "high", "effect_size", "wins", "ties", "losses"] };
    pub const BAYES: Layout = Layout { file: "bayes.csv", keys: 4, columns: &["metric", "dataset", "a", "b", "rope", "a_better", "equivalent", "b_better"] };
    pub const ABLATION: Layout = Layout { file: "ablation.csv", keys: 3, columns: &["metric", "dataset", "method", "against", "gain", "low", "high", "p", "p_adjusted", "equivalent"] };
    pub const TRADEOFF: Layout = Layout { file: "tradeoff.csv", keys: 4, columns: &["dataset", "method", "blend", "metric", "mean", "sd", "pareto"] };
    pub const SUBGROUPS: Layout = Layout { file: "subgroups.csv", keys: 5, columns: &["dataset", "method", "column", "value", "metric", "rows", "mean", "low", "high"] };
    pub const TIMINGS: Layout = Layout { file: "timings.csv", keys: 3, columns: &["dataset", "method", "split", "seconds"] };

    pub const IMPORTANCE: Layout = Layout { file: "importance.csv", keys: 1, columns: &["column", "importance"] };
    pub const COEFFICIENTS: Layout = Layout { file: "coefficients.csv", keys: 1, columns: &["term", "estimate", "se", "z", "p", "low", "high"] };
    pub const ASSUMPTION: Layout = Layout { file: "assumption.csv", keys: 1, columns: &["term", "chi2", "df", "p"] };
    pub const MODEL: Layout = Layout { file: "model.csv", keys: 1, columns: &["name", "value"] };
    pub const ODDS_RATIOS: Layout = Layout { file: "odds-ratios.csv", keys: 1, columns: &["term", "odds_ratio", "low", "high"] };

    /// What `diff` compares, in the order in which a reader wants to hear of changes.
    pub const REPRODUCIBLE: [&Layout; 14] = [&CLAIMS, &SUMMARY, &RANKS, &TESTS, &EFFECTS, &BAYES, &ABLATION, &TRADEOFF, &SUBGROUPS, &SCORES, &FITS, &CHOICES, &WEIGHTS, &MEMBERS];
}
pub use layouts::*;

#[derive(Clone, Copy)]
pub enum Field<'a> {
    Text(&'a str),
    /// `None`, or a value that is not finite, is an empty cell.
    Number(Option<f64>),
}

impl Field<'_> {
    pub fn of(value: f64) -> Self {
        Self::Number(Some(value))
    }

    pub fn count(value: usize) -> Self {
        Self::of(value as f64)
    }
}

pub struct Sheet {
    file: &'static str,
    writer: csv::Writer<Vec<u8>>,
    rows: usize,
}

impl Sheet {
    pub fn new(layout: &Layout) -> Self {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer
            .write_record(layout.columns)
            .expect("memory takes any write");
        Self {
            file: layout.file,
            writer,
            rows: 0,
        }
    }

    /// A row in two parts, since many rows start alike.
    pub fn row(&mut self, start: &[Field], rest: &[Field]) {
        let cells = start.iter().chain(rest).map(|field| match *field {
            Field::Text(text) => shield(text).into_owned(),
            Field::Number(value) => value
                .filter(|v| v.is_finite())
                .map(exact)
                .unwrap_or_default(),
        });
        self.writer
            .write_record(cells)
            .expect("a row has its layout's columns");
        self.rows += 1;
    }

    pub fn finish(self) -> (String, Vec<u8>) {
        (
            self.file.to_owned(),
            self.writer.into_inner().expect("memory takes any write"),
        )
    }

    pub fn finish_unless_empty(self) -> Option<(String, Vec<u8>)> {
        (self.rows > 0).then(|| self.finish())
    }
}
