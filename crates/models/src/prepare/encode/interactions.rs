//! Chooses pairs of a categorical column with another, where a label's effect depends on that
//! other: a business in a year, or a user on a day.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::cross_fit::{ALL_ROWS, CrossFit};
use super::formula::Formula;
use super::means::prior_rows;
use super::pairs::Pairs;
use super::plan::ColumnPlan;
use super::source::{Side, Source};
use super::targets::EncodingTarget;
use super::term_matrix::{TermMatrix, scores};
use crate::data::{Frame, MinSupport};
use crate::math::Lanes;

/// Trees find an interaction of fewer terms by themselves. They could also tell each term's folds
/// apart, and so read the target back from its cross-fitted effects.
const LEAST_TERMS: usize = 100;
/// The most pairs that are screened, times the rows.
const SCREENED_CELLS: usize = 100_000_000;
/// The most numbers and dates that are offered at a second resolution.
const MOST_RESOLUTIONS: usize = 16;
/// Of the pairs that pass the screen by this many standard errors, the best few are fitted.
const SCREEN_Z_SCORE: f64 = 2.0;
const MOST_FITTED: usize = 8;
/// A pair is kept if its effects pass this many standard errors out of fold, which chance does not
/// among a few hundred pairs.
const LEAST_Z_SCORE: f64 = 4.0;
const MOST_KEPT: usize = 4;

pub struct PairSearch<'a> {
    frame: &'a Frame,
    rule: &'a MinSupport,
    /// Each date's day and each number's quartile, which the regression's own bins lack.
    resolutions: Vec<Candidate>,
}

pub struct ChosenPair {
    pub name: String,
    pub block: TermMatrix,
    /// In the joint regression.
    pub penalty: f32,
}

/// One side of the candidate pairs, with each training row's term.
struct Candidate {
    side: Side,
    of_row: Vec<Option<u32>>,
    /// How many different terms the rows have.
    terms: usize,
    /// The least and the greatest of them, as [`signed`] gives them.
    ends: [i64; 2],
}

/// Days lie far from 0, and those before 1970 wrap round.
fn signed(term: u32) -> i64 {
    i64::from(term as i32)
}

impl Candidate {
    fn new(side: Side, of_row: Vec<Option<u32>>) -> Self {
        let terms = FxHashSet::from_iter(of_row.iter().flatten().map(|&term| signed(term)));
        Self {
            side,
            of_row,
            terms: terms.len(),
            ends: [terms.iter().min(), terms.iter().max()].map(|end| *end.unwrap_or(&0)),
        }
    }

    fn of(block: &TermMatrix) -> Self {
        Self::new(
            Side::Term(Box::new(block.source.clone())),
            block.of_row.clone(),
        )
    }
}

impl<'a> PairSearch<'a> {
    /// `None` if no column has many categories.
    pub fn new(
        frame: &'a Frame,
        rows: &[usize],
        plans: &[(usize, &ColumnPlan)],
        rule: &'a MinSupport,
    ) -> Option<Self> {
        let has_labels = |one: &(usize, &ColumnPlan)| match one.1 {
            ColumnPlan::Few(texts) | ColumnPlan::Many(texts, _) => {
                texts.allowed(rule).count().pow(2) >= LEAST_TERMS
            }
            _ => false,
        };
        plans.iter().any(has_labels).then_some(())?;
        let side = |&(column, plan): &(usize, &ColumnPlan)| match plan {
            ColumnPlan::Date(_) => Some(Side::Day(column)),
            ColumnPlan::Number => {
                let quartiles = Source::bins(Formula::Cell(column), frame, rows, 4);
                Some(Side::Term(Box::new(quartiles)))
            }
            _ => None,
        };
        let candidate = |side: Side| {
            let of_row = rows.iter().map(|&row| side.term(frame, row)).collect();
            Candidate::new(side, of_row)
        };
        let sides = plans.iter().filter_map(side).take(MOST_RESOLUTIONS);
        Some(Self {
            frame,
            rule,
            resolutions: sides.map(candidate).collect(),
        })
    }

    /// Greedily, the pairs that explain most of what the joint regression of `labels` and `plain`
    /// leaves. `fitted` are that regression's scores in each lane.
    pub fn choose<'b>(
        mut self,
        labels: impl Iterator<Item = &'b TermMatrix>,
        plain: impl Iterator<Item = &'b TermMatrix>,
        target: &EncodingTarget,
        mut fitted: Vec<Lanes>,
        cross_fit: &CrossFit,
    ) -> Vec<ChosenPair> {
        let (categories, plain): (Vec<_>, Vec<_>) = plain.partition(|block| {
            matches!(block.source, Source::Labels { .. }) && block.width().pow(2) >= LEAST_TERMS
        });
        let mut candidates = Vec::from_iter(labels.chain(categories).map(Candidate::of));
        let many = candidates.len();
        candidates.append(&mut self.resolutions);
        candidates.extend(plain.into_iter().map(Candidate::of));
        let (weights, mut gradients) = target.centred(&cross_fit.fold_weights);
        for ((gradient, &weight), &score) in gradients.iter_mut().zip(&weights).zip(&fitted) {
            *gradient = *gradient - weight * score;
        }
        let mut chosen = Vec::new();
        let ranked = screen(&candidates, many, &gradients).into_iter();
        for [first, second] in ranked.map(|pair| pair.map(|at| &candidates[at])) {
            if chosen.len() == MOST_KEPT || cross_fit.is_past_deadline() {
                break;
            }
            let block = self.block(first, second);
            if block.width() < LEAST_TERMS {
                continue;
            }
            let residual = target.residual(&cross_fit.out_of_fold(&fitted));
            let penalty = prior_rows(&block, &residual, cross_fit);
            let sums = block.sums(&gradients).into_iter().zip(block.sums(&weights));
            let effects = sums.map(|(sum, size)| sum.over(size + Lanes::splat(penalty)));
            let effects = scores(&[&block], &[effects.collect()]);
            let z_score = cross_fit.z_score(&cross_fit.out_of_fold(&effects), &residual.values);
            if z_score < LEAST_Z_SCORE {
                continue;
            }
            for (at, effect) in effects.into_iter().enumerate() {
                gradients[at] = gradients[at] - weights[at] * effect;
                fitted[at] += effect;
            }
            let [first, second] = (block.source.columns()).map(|at| &self.frame.columns[at].name);
            // Two columns may pair at several resolutions.
            let name = format!("{first} with {second} (pair {})", chosen.len() + 1);
            chosen.push(ChosenPair {
                name,
                block,
                penalty,
            });
        }
        chosen
    }

    fn block(&self, first: &Candidate, second: &Candidate) -> TermMatrix {
        let keys = first.of_row.iter().zip(&second.of_row);
        let keys = Vec::from_iter(keys.map(|(first, second)| Some([(*first)?, (*second)?])));
        let (known, _) = Pairs::fit(&keys, self.rule);
        let of_row = keys.iter().map(|key| known.position((*key)?)).collect();
        let source = Source::Pair {
            first: first.side.clone(),
            second: second.side.clone(),
            known,
        };
        TermMatrix::one_hot(source, of_row)
    }
}

/// The pairs whose rows have alike residuals, the most alike first. Each has one of the first `many`
/// candidates.
fn screen(candidates: &[Candidate], many: usize, gradients: &[Lanes]) -> Vec<[usize; 2]> {
    let residuals = Vec::from_iter(gradients.iter().map(|all| f64::from(all.0[ALL_ROWS])));
    let column = |at: usize| candidates[at].side.column();
    let mut pairs = Vec::new();
    for second in 1..candidates.len() {
        let may_pair = |&first: &usize| {
            column(first) != column(second)
                && candidates[first].terms * candidates[second].terms >= LEAST_TERMS
        };
        let firsts = (0..many.min(second)).filter(may_pair);
        pairs.extend(firsts.map(|first| [first, second]));
    }
    pairs.truncate((SCREENED_CELLS / residuals.len()).max(many));
    let by_label = |first: &Candidate| {
        let rows = first.of_row.iter().zip(0u32..);
        let mut rows = Vec::from_iter(rows.filter_map(|(label, row)| Some([(*label)?, row])));
        rows.sort_unstable();
        rows
    };
    let sorted: Vec<_> = candidates[..many].par_iter().map(by_label).collect();
    let scored = |pair @ [first, second]: [usize; 2]| {
        let z_score = interaction_z_score(&sorted[first], &candidates[second], &residuals);
        (z_score, pair)
    };
    let mut ranked: Vec<_> = pairs.into_par_iter().map(scored).collect();
    ranked.retain(|one| one.0 > SCREEN_Z_SCORE);
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.iter().take(MOST_FITTED).map(|one| one.1).collect()
}

/// The score test of a variance component for the pairs, which takes one pass over the rows.
/// `by_label` holds each label with a row, in order.
fn interaction_z_score(by_label: &[[u32; 2]], second: &Candidate, residuals: &[f64]) -> f64 {
    let [least, most] = second.ends;
    let (mut sums, mut used) = (vec![[0.0; 4]; (most - least) as usize + 1], Vec::new());
    let (mut products, mut variance) = (0.0, 0.0);
    for of_label in by_label.chunk_by(|a, b| a[0] == b[0]) {
        let (rows, size) = (of_label.iter().map(|one| one[1] as usize), of_label.len());
        let mean = rows.clone().map(|row| residuals[row]).sum::<f64>() / size as f64;
        let mut squares = 0.0;
        for row in rows {
            let residual = residuals[row] - mean;
            squares += residual * residual;
            if let Some(other) = second.of_row[row] {
                let at = (signed(other) - least) as usize;
                let [count, sum, square, fourth] = &mut sums[at];
                used.extend((*count == 0.0).then_some(at));
                (*count, *sum) = (*count + 1.0, *sum + residual);
                (*square, *fourth) = (*square + residual.powi(2), *fourth + residual.powi(4));
            }
        }
        // Centring gives each two of a label's rows this negative covariance.
        let chance = squares / (size * (size - 1)).max(1) as f64;
        for at in used.drain(..) {
            let [count, sum, square, fourth] = std::mem::take(&mut sums[at]);
            // So that a few large pairs do not decide.
            let weight = (count + 10.0).recip();
            products += weight * (sum * sum - square + count * (count - 1.0) * chance);
            variance += weight * weight * 2.0 * (square * square - fourth);
        }
    }
    products / variance.max(f64::MIN_POSITIVE).sqrt()
}
