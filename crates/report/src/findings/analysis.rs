//! Every significance test of one metric.

use std::cmp::Ordering;

use rankbench_tables::fault::counted;
use rayon::prelude::*;

use crate::scores::{DatasetMethod, Measure, Scores};
use crate::stats;
use crate::stats::{ALPHA, Estimate, Friedman, Nemenyi, Posterior, Wilcoxon, WinTieLoss};
use crate::text::p_value;

/// With more methods than this, each is compared with the first alone.
const MOST_FOR_ALL_PAIRS: usize = 50;

pub struct Analysis<'a> {
    pub scores: &'a Scores,
    pub measure: &'a Measure,
    /// The methods that have any score.
    pub methods: Vec<usize>,
    /// The samples of the tests across data sets: complete data sets, by source.
    pub families: Vec<Vec<usize>>,
    /// For each method of `scores`.
    pub mean_ranks: Vec<Option<f64>>,
    pub friedman: Option<Friedman>,
    pub nemenyi: Option<Nemenyi>,
    /// By the signed-rank tests.
    pub across: Vec<PairedTest>,
    /// For each data set, by the corrected t-test or the bootstrap.
    pub within: Vec<Vec<PairedTest>>,
    /// The one method that the others are tested against, unless all pairs are.
    pub reference: Option<usize>,
    /// Why each incomplete data set is left out.
    pub left_out: Vec<String>,
}

/// Method `a` against method `b`. A positive gain, effect or t favours `a`.
#[derive(Clone, Debug)]
pub struct PairedTest {
    pub a: usize,
    pub b: usize,
    pub statistic: Option<f64>,
    pub p: f64,
    /// By Holm's method, over the pairs of one measure on the same data. No verdict uses it.
    pub p_adjusted: f64,
    pub gain: Estimate,
    pub effect: Option<f64>,
    pub win_tie_loss: WinTieLoss,
    pub posterior: Posterior,
}

impl PairedTest {
    /// By the test within a data set, not yet adjusted.
    pub fn within(
        scores: &Scores,
        measure: &Measure,
        a: DatasetMethod,
        b: DatasetMethod,
    ) -> Option<Self> {
        let (test, gains) = scores.test(measure, a, b)?;
        Some(Self {
            a: a.1,
            b: b.1,
            statistic: test.statistic(),
            p: test.p(),
            p_adjusted: test.p(),
            gain: test.gain(),
            effect: test.effect(),
            win_tie_loss: WinTieLoss::of(&gains),
            posterior: test.posterior(measure.rope),
        })
    }

    /// The test of `a` against `b`, in whichever order it was made.
    pub fn find(comparisons: &[Self], a: usize, b: usize) -> Option<Self> {
        let found = (comparisons.iter()).find(|c| [(a, b), (b, a)].contains(&(c.a, c.b)))?;
        Some(if found.a == a {
            found.clone()
        } else {
            found.reversed()
        })
    }

    pub fn differs(&self) -> bool {
        self.p < ALPHA
    }

    /// `Greater` if `a` is clearly better, `Less` if it is clearly worse.
    pub fn side(&self) -> Ordering {
        // Among many ties the estimate is 0, whichever way the test points.
        let direction = self.effect.unwrap_or(self.gain.value);
        let side = direction.partial_cmp(&0.0).filter(|_| self.differs());
        side.unwrap_or(Ordering::Equal)
    }

    pub fn is_equivalent(&self) -> bool {
        self.posterior.equivalent >= 1.0 - ALPHA
    }

    fn reversed(&self) -> Self {
        Self {
            a: self.b,
            b: self.a,
            gain: self.gain.negated(),
            effect: self.effect.map(|effect| -effect),
            win_tie_loss: WinTieLoss {
                wins: self.win_tie_loss.losses,
                losses: self.win_tie_loss.wins,
                ..self.win_tie_loss
            },
            posterior: Posterior {
                a_better: self.posterior.b_better,
                b_better: self.posterior.a_better,
                ..self.posterior
            },
            // Only the files show it, and in the order of the test.
            statistic: None,
            ..*self
        }
    }
}

impl<'a> Analysis<'a> {
    pub fn new(scores: &'a Scores, measure: &'a Measure) -> Self {
        let methods: Vec<usize> = (0..scores.methods.len())
            .filter(|&m| measure.datasets().any(|d| measure.mean(d, m).is_some()))
            .collect();
        let (mut complete, mut left_out) = (Vec::new(), Vec::new());
        for d in measure.datasets().filter(|_| !methods.is_empty()) {
            match why_incomplete(scores, measure, d, &methods) {
                Some(reason) => left_out.push(reason),
                None => complete.push(d),
            }
        }
        let families = scores.sources(complete);
        let means: Vec<Vec<f64>> = (families.iter())
            .map(|family| {
                methods
                    .iter()
                    .filter_map(|&m| measure.family_mean(family, m))
                    .collect()
            })
            .collect();
        let ranks: Vec<Vec<f64>> = means.iter().map(|row| measure.ranks(row)).collect();
        let mut mean_ranks = vec![None; scores.methods.len()];
        for (column, &m) in methods.iter().enumerate().filter(|_| !ranks.is_empty()) {
            mean_ranks[m] =
                Some(ranks.iter().map(|row| row[column]).sum::<f64>() / ranks.len() as f64);
        }
        let reference = (scores.reference)
            .and_then(|reference| methods.iter().position(|&m| m == reference))
            .or((methods.len() > MOST_FOR_ALL_PAIRS).then_some(0));
        let all = 0..methods.len();
        let columns: Vec<(usize, usize)> = match reference {
            Some(a) => all.filter(|&b| b != a).map(|b| (a, b)).collect(),
            None => all
                .flat_map(|a| (a + 1..methods.len()).map(move |b| (a, b)))
                .collect(),
        };
        let pairs: Vec<(usize, usize)> = columns
            .iter()
            .map(|&(a, b)| (methods[a], methods[b]))
            .collect();
        let gains: Vec<Vec<f64>> = (columns.iter().filter(|_| families.len() > 1))
            .map(|&(a, b)| measure.gains(means.iter().map(|row| (row[a], row[b]))))
            .collect();
        Self {
            across: signed_rank_tests(&pairs, &gains, measure.rope),
            within: (0..scores.datasets.len())
                .into_par_iter()
                .map(|d| {
                    let test = |&(a, b): &(usize, usize)| {
                        PairedTest::within(scores, measure, (d, a), (d, b))
                    };
                    adjust(pairs.iter().filter_map(test))
                })
                .collect(),
            reference: reference.map(|column| methods[column]),
            friedman: Friedman::test(&ranks),
            nemenyi: Nemenyi::new(methods.len(), families.len()),
            scores,
            measure,
            methods,
            families,
            mean_ranks,
            left_out,
        }
    }

    /// The methods with scores, best mean rank first.
    pub fn by_rank(&self) -> Vec<usize> {
        let mut methods = self.methods.clone();
        let rank = |m: usize| self.mean_ranks[m].unwrap_or(0.0);
        methods.sort_by(|&a, &b| rank(a).total_cmp(&rank(b)));
        methods
    }

    /// The methods with scores on a data set, best first.
    pub fn by_mean(&self, dataset: usize) -> Vec<usize> {
        let signed_score =
            |&m: &usize| Some((m, self.measure.signed_score(self.measure.mean(dataset, m)?)));
        let mut signed_scores: Vec<(usize, f64)> =
            self.methods.iter().filter_map(signed_score).collect();
        signed_scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        signed_scores.into_iter().map(|(m, _)| m).collect()
    }

    /// The test across data sets of `a` against `b`.
    pub fn compared(&self, a: usize, b: usize) -> Option<PairedTest> {
        PairedTest::find(&self.across, a, b)
    }

    /// Whether the test within a data set finds `a` clearly better than `b`.
    pub fn beats(&self, dataset: usize, a: usize, b: usize) -> bool {
        PairedTest::find(&self.within[dataset], a, b).is_some_and(|c| c.side().is_gt())
    }

    /// Whether there are data sets enough for the Wilcoxon test to find anything.
    pub fn can_test_across(&self) -> bool {
        self.families.len() >= stats::fewest_pairs(1)
    }

    /// The outcome of the tests across data sets, and what limits them, in sentences.
    pub fn notes(&self) -> Vec<String> {
        let samples = self.families.len();
        let mut notes = Vec::new();
        // On less, its approximation fails. Of two methods, Wilcoxon's test asks the same.
        let suffices = self.can_test_across() && self.methods.len() > 2;
        if let Some(test) = self.friedman.as_ref().filter(|_| suffices) {
            notes.push(format!(
                "Do the methods differ at all across {samples} data sets? Friedman p = {}, Kendall's W = {:.2}.",
                p_value(test.p), test.concordance
            ));
        }
        if self.methods.len() > 1 {
            notes.extend(self.too_few());
            let info = |&d: &usize| &self.scores.datasets[d];
            let mut variants = (self.families.iter().filter(|family| family.len() > 1))
                .flatten()
                .map(info);
            if variants.clone().any(|variant| variant.variant_of.is_some()) {
                notes.push(
                    "The variants of one file are averaged, and count as one data set.".to_owned(),
                );
            } else if variants.next().is_some() {
                notes.push(
                    "The variants of a swept data set are averaged, and count as one data set."
                        .to_owned(),
                );
            }
            notes.extend(self.left_out.iter().cloned());
        }
        notes.extend(self.reference.map(|m| match self.scores.reference == self.reference {
            true => format!("Each method is tested against {} alone.", self.scores.methods[m]),
            false => format!("With over {MOST_FOR_ALL_PAIRS} methods, each is compared with the first alone."),
        }));
        let without = (0..self.scores.methods.len()).filter(|m| !self.methods.contains(m));
        notes.extend(without.map(|m| {
            format!(
                "{} has no {}, so it is not ranked.",
                self.scores.methods[m], self.measure.name
            )
        }));
        notes
    }

    fn too_few(&self) -> Option<String> {
        let start = format!("Too few data sets ({})", self.families.len());
        match self.families.len() {
            // A study of one table never meant to have one.
            0 | 1 => (self.scores.datasets.len() > 1)
                .then(|| format!("{start} for any test across data sets.")),
            _ => (!self.can_test_across()).then(|| {
                let needed = stats::fewest_pairs(1);
                format!("{start} for the Wilcoxon test to find anything: it needs {needed}.")
            }),
        }
    }
}

/// Why a data set is left out, if some method lacks a split that another has. Means over different
/// splits are not comparable, and the splits that fail are seldom typical.
fn why_incomplete(
    scores: &Scores,
    measure: &Measure,
    dataset: usize,
    methods: &[usize],
) -> Option<String> {
    let values = &measure.values[dataset];
    let splits = (0..values[methods[0]].len())
        .filter(|&s| methods.iter().any(|&m| values[m][s].is_some()))
        .count();
    let reason = if splits == 0 {
        "no method has a score".to_owned()
    } else {
        let mut lacking = methods
            .iter()
            .map(|&m| (m, splits - measure.defined(dataset, m).len()));
        let (method, missing) = lacking.find(|&(_, missing)| missing > 0)?;
        format!(
            "{} has no score on {missing} of {}",
            scores.methods[method],
            counted(splits, "split")
        )
    };
    Some(format!(
        "{} is left out of the mean ranks and the tests across data sets: {reason}.",
        scores.datasets[dataset].name
    ))
}

fn signed_rank_tests(pairs: &[(usize, usize)], gains: &[Vec<f64>], rope: f64) -> Vec<PairedTest> {
    let posteriors = stats::bayesian_signed_rank(gains, rope);
    adjust(
        pairs
            .iter()
            .zip(gains)
            .zip(posteriors)
            .filter_map(|((&(a, b), gains), posterior)| {
                let test = Wilcoxon::test(gains)?;
                Some(PairedTest {
                    a,
                    b,
                    statistic: Some(test.statistic),
                    p: test.p,
                    p_adjusted: test.p,
                    gain: test.gain,
                    effect: Some(test.effect),
                    win_tie_loss: WinTieLoss::of(gains),
                    posterior,
                })
            }),
    )
}

/// By Holm's method.
pub fn adjust(comparisons: impl Iterator<Item = PairedTest>) -> Vec<PairedTest> {
    let mut comparisons: Vec<PairedTest> = comparisons.collect();
    let adjusted = stats::holm(&comparisons.iter().map(|c| c.p).collect::<Vec<_>>());
    for (comparison, p) in comparisons.iter_mut().zip(adjusted) {
        comparison.p_adjusted = p;
    }
    comparisons
}
