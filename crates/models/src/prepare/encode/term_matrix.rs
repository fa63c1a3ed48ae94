//! The sparse matrix of the training rows by the terms of one source.

use sprs::prod::{mul_acc_mat_vec_csc, mul_acc_mat_vec_csr};

use super::source::Source;
use super::vocabulary::{Sparse, Vocabulary};
use super::words::Unit;
use crate::data::{Frame, MinSupport, Support};
use crate::math::Lanes;

/// A sparse matrix in two steps, from a row to its value and from a value to its terms, so that a
/// text is held and multiplied once however many rows have it.
pub struct TermMatrix {
    pub source: Source,
    /// Each training row's value.
    pub of_row: Vec<Option<u32>>,
    /// Values by terms. Without it, each value is a term.
    terms: Option<Sparse>,
}

/// The distinct texts of some rows of a column.
pub struct Texts<'a> {
    pub column: usize,
    /// In the order of the column's labels, each with its support.
    pub all: Vec<(&'a str, Support)>,
    /// A position in `all`, unless the cell is missing.
    pub of_row: Vec<Option<u32>>,
}

impl<'a> Texts<'a> {
    /// `None` for a column of quantities.
    pub fn of(frame: &'a Frame, rows: &[usize], column: usize, rule: &MinSupport) -> Option<Self> {
        let labels = frame.columns[column].labels()?;
        let cells = rows.iter().map(|&row| frame.cells[(row, column)]);
        let mut of_row: Vec<_> = cells
            .map(|cell| (!cell.is_nan()).then_some(cell as u32))
            .collect();
        let values = of_row.iter().map(|label| label.map(|at| at as usize));
        let supports = rule.count(labels.len(), values);
        let (mut all, mut positions) = (Vec::new(), Vec::with_capacity(labels.len()));
        for (label, support) in labels.iter().zip(supports) {
            positions.push(all.len() as u32);
            all.extend((support.rows > 0).then_some((label.as_str(), support)));
        }
        of_row
            .iter_mut()
            .flatten()
            .for_each(|label| *label = positions[*label as usize]);
        Some(Self {
            column,
            all,
            of_row,
        })
    }

    /// The texts that a model may hold, each with its number of rows.
    pub fn allowed(&self, rule: &MinSupport) -> impl Iterator<Item = (&'a str, usize)> {
        let all = self.all.iter();
        all.filter(|(_, support)| rule.allows_label(support, self.all.len()))
            .map(|(text, support)| (*text, support.rows))
    }

    /// Whether some two rows differ.
    pub fn vary(&self) -> bool {
        self.of_row.iter().any(|text| *text != self.of_row[0])
    }
}

impl TermMatrix {
    /// The one-hot matrix of a source that gives a row at most one term.
    pub fn indicators(source: Source, frame: &Frame, rows: &[usize]) -> Self {
        let of_row = rows.iter().map(|&row| source.only_term(frame, row));
        let of_row = of_row.collect();
        Self::one_hot(source, of_row)
    }

    /// The same, from each row's term.
    pub fn one_hot(source: Source, of_row: Vec<Option<u32>>) -> Self {
        Self {
            of_row,
            source,
            terms: None,
        }
    }

    pub fn words(unit: Unit, texts: &Texts, rule: &MinSupport) -> Self {
        let vocabulary = Vocabulary::fit(unit, &texts.all, rule);
        Self {
            of_row: texts.of_row.clone(),
            terms: Some(vocabulary.matrix(&texts.all)),
            source: Source::Words {
                column: texts.column,
                vocabulary,
            },
        }
    }

    pub fn width(&self) -> usize {
        self.source.width()
    }

    /// Adds the matrix times `weights` to `scores`, which has an entry for each row.
    pub fn add_scores(&self, weights: &[Lanes], scores: &mut [Lanes]) {
        let by_text = self.terms.as_ref().map(|terms| {
            let mut by_text = vec![Lanes::ZERO; terms.rows()];
            mul_acc_mat_vec_csr(terms.view(), weights, &mut by_text[..]);
            by_text
        });
        let by_value = by_text.as_deref().unwrap_or(weights);
        for (score, value) in scores.iter_mut().zip(&self.of_row) {
            if let Some(value) = value {
                *score += by_value[*value as usize];
            }
        }
    }

    /// The transpose times `amounts`: a sum for each term.
    pub fn sums(&self, amounts: &[Lanes]) -> Vec<Lanes> {
        let by_value = self.by_value(amounts);
        let Some(terms) = &self.terms else {
            return by_value;
        };
        let mut sums = vec![Lanes::ZERO; terms.cols()];
        mul_acc_mat_vec_csc(terms.transpose_view(), &by_value[..], &mut sums[..]);
        sums
    }

    /// The same with each entry of the matrix squared.
    pub fn sums_of_squares(&self, amounts: &[Lanes]) -> Vec<Lanes> {
        let by_value = self.by_value(amounts);
        let Some(terms) = &self.terms else {
            return by_value;
        };
        let mut sums = vec![Lanes::ZERO; terms.cols()];
        for (text, amount) in terms.outer_iterator().zip(by_value) {
            (text.iter())
                .for_each(|(term, value)| sums[term] += Lanes::splat(value * value) * amount);
        }
        sums
    }

    fn by_value(&self, amounts: &[Lanes]) -> Vec<Lanes> {
        let mut sums = vec![Lanes::ZERO; self.terms.as_ref().map_or(self.width(), Sparse::rows)];
        for (&amount, value) in amounts.iter().zip(&self.of_row) {
            if let Some(value) = value {
                sums[*value as usize] += amount;
            }
        }
        sums
    }
}

/// A weight for each term of each of several blocks.
pub type Weights = Vec<Vec<Lanes>>;

/// From the terms of all blocks, end to end.
pub fn split_by_block(blocks: &[&TermMatrix], mut terms: &[Lanes]) -> Weights {
    let take = |block: &&TermMatrix| {
        terms
            .split_off(..block.width())
            .unwrap_or_default()
            .to_vec()
    };
    blocks.iter().map(take).collect()
}

/// The blocks side by side, times their weights.
pub fn scores(blocks: &[&TermMatrix], weights: &[Vec<Lanes>]) -> Vec<Lanes> {
    let mut scores = vec![Lanes::ZERO; blocks.first().map_or(0, |block| block.of_row.len())];
    (blocks.iter().zip(weights))
        .for_each(|(block, weights)| block.add_scores(weights, &mut scores));
    scores
}
