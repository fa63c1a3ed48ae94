//! Each column's part in a row's score: its Shapley value, where a column that is left out takes
//! its cell from a background row. Only predictions are needed, so it serves every learner.

use ndarray::{Array2, Axis};
use rayon::prelude::*;

use super::game::{Game, MOST_ENUMERATED};
use super::sample::{Shares, distinct_rows, intern, select, thinned};
use crate::control::cancel;
use crate::data::{Conventions, Frame, Kind};
use crate::math::{Purpose, Seed};

/// The most background rows, and about how many permutations a row of a wide table gets.
const COMPARISONS: usize = 100;
/// Mixed rows are predicted this many cells at a time, so that a wide table needs little memory.
const CELLS_AT_ONCE: usize = 1 << 18;

/// Gives some scores, such as one for each target, of each row of a frame.
pub type Scorer<'a> = dyn Fn(&Frame) -> Vec<Vec<f64>> + Sync + 'a;

/// The contributions to one score. With `base`, those of a row add up to its score.
pub struct Contributions {
    /// The mean score of the background rows.
    pub base: f64,
    /// Rows by the frame's columns. Of those that were read from one source, the first has its part.
    pub parts: Array2<f64>,
}

impl Contributions {
    /// Rows by the table's own columns, as [`Conventions::by_source`] gives them.
    pub fn of_sets(&self, sources: &[Vec<usize>]) -> Array2<f64> {
        let firsts = Vec::from_iter(sources.iter().map(|source| source[0]));
        self.parts.select(Axis(1), &firsts)
    }
}

/// The rows that others are compared with.
pub struct Background {
    frame: Frame,
    /// For each of the table's own columns, those of the frame that were read from it.
    sources: Vec<Vec<usize>>,
    /// One of those rows, and an order of the sources. Each row has equally many.
    comparisons: Vec<(usize, Vec<usize>)>,
    /// For each score, its mean over the whole table.
    bases: Vec<f64>,
    /// For each score, the weights of the rows, by which they have that mean.
    shares: Vec<Vec<f64>>,
}

impl Background {
    /// The rows of a table at even quantiles of the first score. `None` if no row has weight.
    pub fn of(
        table: &Frame,
        weights: Option<&[f64]>,
        conventions: &Conventions,
        scorer: &Scorer,
    ) -> Option<Self> {
        let random = &mut Seed::default().stream(Purpose::Contributions);
        let scores = scorer(table);
        let all = distinct_rows(table, weights, &scores[0]);
        let sample = thinned(&all, COMPARISONS);
        let bases = Vec::from_iter(scores.iter().map(|scores| mean(&all, scores)));
        let matched = Vec::from_iter(
            scores
                .iter()
                .map(|scores| with_mean_of(&all, &sample, scores)),
        );
        let mut rows = Vec::new();
        for &(row, _) in matched.iter().flatten() {
            rows.extend((!rows.contains(&row)).then_some(row));
        }
        let share = |sample: &Shares, row: usize| {
            sample
                .iter()
                .filter(|one| one.0 == row)
                .map(|one| one.1)
                .sum()
        };
        let shares = (matched
            .iter()
            .map(|sample| rows.iter().map(|&row| share(sample, row)).collect()))
        .collect();
        let frame = select(table, &rows);
        let sources = conventions.by_source(&frame.columns);
        let (rows, width) = (frame.rows(), sources.len());
        let most = COMPARISONS.checked_div(rows)?.max(1);
        let repeats = if width <= MOST_ENUMERATED { 1 } else { most };
        let comparison = |at: usize| {
            let mut order = Vec::from_iter(0..width);
            random.shuffle(&mut order);
            (at % rows, order)
        };
        let comparisons = (0..rows * repeats).map(comparison).collect();
        Some(Self {
            frame,
            sources,
            comparisons,
            bases,
            shares,
        })
    }

    pub fn bases(&self) -> &[f64] {
        &self.bases
    }

    /// For each of the scorer's scores. `rows` has the background's columns, and what a row gets
    /// does not depend on the other rows.
    pub fn contributions(&self, rows: &Frame, scorer: &Scorer) -> Vec<Contributions> {
        let blank = |&base: &f64| Contributions {
            base,
            parts: Array2::zeros(rows.cells.dim()),
        };
        let mut all: Vec<_> = self.bases.iter().map(blank).collect();
        let count = all.len();
        let of_row = |mixed: &mut Frame, row: usize| {
            cancel::checkpoint();
            let own = self.recode(rows, row, mixed);
            self.parts(&own, mixed, scorer, count)
        };
        let each = (0..rows.rows()).into_par_iter();
        let each: Vec<_> = each.map_init(|| self.frame.clone(), of_row).collect();
        for (row, parts) in each.iter().enumerate() {
            for (score, parts) in all.iter_mut().zip(parts.rows()) {
                for (source, &part) in self.sources.iter().zip(parts) {
                    score.parts[(row, source[0])] = part;
                }
            }
        }
        all
    }

    /// A row's cells as `mixed` codes them, which is left with the background's texts and the row's.
    fn recode(&self, rows: &Frame, row: usize, mixed: &mut Frame) -> Vec<f64> {
        let mut cells = rows.cells.row(row).to_vec();
        for (at, cell) in cells.iter_mut().enumerate().filter(|(_, c)| !c.is_nan()) {
            let kinds = (&rows.columns[at].kind, &mut mixed.columns[at].kind);
            if let (Kind::Text(own), Kind::Text(texts)) = kinds {
                texts.truncate(self.frame.columns[at].labels().map_or(0, <[_]>::len));
                *cell = intern(texts, &own[*cell as usize]);
            }
        }
        cells
    }

    /// `count` scores by sources.
    fn parts(&self, own: &[f64], mixed: &mut Frame, scorer: &Scorer, count: usize) -> Array2<f64> {
        let (width, cells, sources) = (own.len(), &self.frame.cells, &self.sources);
        let game = |(other, order): &(usize, Vec<usize>)| {
            let differs = |&at: &usize| own[at].to_bits() != cells[(*other, at)].to_bits();
            Game {
                players: (order
                    .iter()
                    .copied()
                    .filter(|&at| sources[at].iter().any(differs)))
                .collect(),
                is_exact: sources.len() <= MOST_ENUMERATED,
            }
        };
        let games: Vec<Game> = self.comparisons.iter().map(game).collect();
        let coalitions = |(at, game): (usize, &Game)| (0..game.coalitions()).map(move |c| (at, c));
        let coalitions: Vec<_> = games.iter().enumerate().flat_map(coalitions).collect();

        let mut scores = vec![Vec::new(); count];
        for some in coalitions.chunks(CELLS_AT_ONCE.div_ceil(width.max(1))) {
            mixed.cells = Array2::zeros((some.len(), width));
            for (mut row, &(at, coalition)) in mixed.cells.rows_mut().into_iter().zip(some) {
                row.assign(&cells.row(self.comparisons[at].0));
                let columns = games[at].members(coalition).flat_map(|at| &sources[at]);
                columns.for_each(|&column| row[column] = own[column]);
            }
            (scores.iter_mut().zip(scorer(mixed))).for_each(|(all, some)| all.extend(some));
        }

        let mut parts = Array2::zeros((count, sources.len()));
        for ((parts, scores), shares) in parts.rows_mut().into_iter().zip(&scores).zip(&self.shares)
        {
            let (parts, mut rest) = (parts.into_slice().expect("it is row-major"), &scores[..]);
            for (game, (other, _)) in games.iter().zip(&self.comparisons) {
                let scores = rest.split_off(..game.coalitions());
                game.share_out(scores.expect("each was scored"), shares[*other], parts);
            }
        }
        parts / (games.len() / cells.nrows()) as f64
    }
}

fn mean(rows: &Shares, scores: &[f64]) -> f64 {
    rows.iter().map(|&(row, share)| share * scores[row]).sum()
}

/// Gives the row of the highest or the lowest score the small share that brings the sample's mean
/// to that of `all`.
fn with_mean_of(all: &Shares, sample: &Shares, scores: &[f64]) -> Shares {
    let drawn = mean(sample, scores);
    let gap = mean(all, scores) - drawn;
    let beyond = |row: &usize| (scores[*row] - drawn) * gap.signum();
    let farthest = (all.iter().map(|one| one.0)).max_by(|a, b| beyond(a).total_cmp(&beyond(b)));
    let Some(row) = farthest.filter(|row| gap != 0.0 && beyond(row) > 0.0) else {
        return sample.clone();
    };
    let share = (gap.abs() / beyond(&row)).min(1.0);
    let others = sample.iter().map(|&(row, own)| (row, own * (1.0 - share)));
    others.chain([(row, share)]).collect()
}
