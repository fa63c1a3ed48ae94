//! The methods in order, which one to use, and how each other compares with it.
//!
//! A pair of methods gets the same test as a claim about them, so the two never disagree.

use std::cmp::Ordering;

use super::analysis::{Analysis, PairedTest};
use crate::stats;
use crate::stats::Estimate;

/// A method's complexity and estimated computation. Neither is a measured time, so that the
/// answer is the same in every run.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct MethodCost {
    /// Lower is simpler.
    pub complexity: usize,
    /// Relative to the other methods. Nothing is known of that of an outside method.
    pub work: Option<f64>,
}

/// The tests that the verdicts are based on.
pub enum TestBasis {
    /// The test within the only independent data set.
    One(usize),
    /// The tests within each of these, which are too few for a test across them.
    Each(Vec<usize>),
    Across,
}

pub struct Leaderboard<'a> {
    pub analysis: &'a Analysis<'a>,
    pub costs: &'a [MethodCost],
    pub basis: TestBasis,
    /// The methods with scores, best first.
    pub order: Vec<usize>,
    /// The method to use.
    pub choice: usize,
    /// What the others are compared with: the reference if there is one, and else the choice.
    pub baseline: usize,
    /// The others, in `order`.
    pub comparisons: Vec<Comparison>,
}

/// A method compared with a baseline method.
pub struct Comparison {
    pub method: usize,
    /// The baseline's gain over it.
    pub lead: Estimate,
    /// The one test that decides, unless each data set has its own.
    pub test: Option<PairedTest>,
    /// The tests that decide, of the baseline against it.
    pub tests: Vec<Option<PairedTest>>,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    Worse,
    /// Neither of those, and within the rope.
    Equivalent,
    /// The tests show none of the three.
    Unclear,
    Untested,
}

impl Comparison {
    /// How many of its tests find it significantly worse, and how many better.
    pub fn significant_counts(&self) -> [usize; 2] {
        let sides = self.tests.iter().flatten().map(PairedTest::side);
        [Ordering::Greater, Ordering::Less].map(|side| sides.clone().filter(|&s| s == side).count())
    }

    /// Whether the difference is shown to be too small to matter, be it real or not.
    pub fn is_close(&self) -> bool {
        (self.tests.iter()).all(|test| test.as_ref().is_some_and(PairedTest::is_equivalent))
    }
}

impl<'a> Leaderboard<'a> {
    pub fn new(analysis: &'a Analysis<'a>, costs: &'a [MethodCost]) -> Option<Self> {
        let of_family = |variants: &Vec<usize>| fullest(analysis, variants.iter().copied());
        let basis = match &analysis.families[..] {
            [] => TestBasis::One(fullest(analysis, analysis.measure.datasets())?),
            [variants] => TestBasis::One(of_family(variants)?),
            _ if analysis.can_test_across() => TestBasis::Across,
            few => TestBasis::Each(few.iter().filter_map(of_family).collect()),
        };
        let order = match basis {
            TestBasis::One(d) => analysis.by_mean(d),
            _ => analysis.by_rank(),
        };
        let first = *order.first()?;
        let mut board = Self {
            analysis,
            costs,
            basis,
            order,
            choice: first,
            baseline: first,
            comparisons: Vec::new(),
        };
        let reference = analysis.reference.filter(|m| board.order.contains(m));
        board.baseline = reference.unwrap_or_else(|| board.simplest_of_the_best());
        board.comparisons = board.against(board.baseline).collect();
        let better = board.with(Verdict::Better).find(|_| reference.is_some());
        board.choice = better.map_or(board.baseline, |comparison| comparison.method);
        Some(board)
    }

    pub fn name(&self, method: usize) -> &'a str {
        &self.analysis.scores.methods[method]
    }

    /// The only independent data set, if there are not several.
    pub fn only(&self) -> Option<usize> {
        match self.basis {
            TestBasis::One(d) => Some(d),
            _ => None,
        }
    }

    pub fn has_reference(&self) -> bool {
        self.analysis.reference == Some(self.baseline)
    }

    /// The mean on the only data set, or else the mean rank.
    pub fn score(&self, method: usize) -> f64 {
        let mean = (self.only()).and_then(|d| self.analysis.measure.mean(d, method));
        mean.or(self.analysis.mean_ranks[method])
            .expect("the ranked methods have scores")
    }

    pub fn with(&self, verdict: Verdict) -> impl Iterator<Item = &Comparison> {
        (self.comparisons.iter()).filter(move |comparison| comparison.verdict == verdict)
    }

    pub fn is_simpler(&self, method: usize, other: usize) -> bool {
        self.complexity(method) < self.complexity(other)
    }

    pub fn complexity(&self, method: usize) -> Option<usize> {
        self.costs
            .get(method)
            .map(|method_cost| method_cost.complexity)
    }

    /// The name of the test behind the verdicts.
    pub fn test_name(&self) -> &'static str {
        match &self.basis {
            TestBasis::One(d) => self.analysis.measure.test_name([*d]),
            TestBasis::Each(all) => self.analysis.measure.test_name(all.iter().copied()),
            TestBasis::Across => "Wilcoxon signed-rank test",
        }
    }

    /// Of the methods that no other clearly beats: the first, or the simplest that is as good.
    fn simplest_of_the_best(&self) -> usize {
        let is_unbeaten = |&m: &usize| self.against(m).all(|r| r.verdict != Verdict::Better);
        let best = (self.order.iter().copied().find(is_unbeaten)).unwrap_or(self.order[0]);
        let peers = (self
            .against(best)
            .filter(|r| r.verdict == Verdict::Equivalent))
        .map(|comparison| comparison.method);
        let simpler = peers.filter(|m| self.is_simpler(*m, best) && is_unbeaten(m));
        simpler.min_by_key(|&m| self.complexity(m)).unwrap_or(best)
    }

    fn against(&self, baseline: usize) -> impl Iterator<Item = Comparison> {
        let others = self.order.iter().filter(move |&&m| m != baseline);
        others.map(move |&method| self.comparison(baseline, method))
    }

    /// `method` with `other` as its baseline.
    pub fn comparison(&self, other: usize, method: usize) -> Comparison {
        let within = |&d: &usize| PairedTest::find(&self.analysis.within[d], other, method);
        let across = self.analysis.compared(other, method);
        let (tests, overall) = match &self.basis {
            TestBasis::One(d) => (vec![within(d)], within(d)),
            TestBasis::Each(all) => (all.iter().map(within).collect(), across),
            TestBasis::Across => (vec![across.clone()], across),
        };
        let mut comparison = Comparison {
            method,
            lead: (overall.as_ref()).map_or_else(|| self.untested_lead(other, method), |c| c.gain),
            test: overall.filter(|_| tests.len() == 1),
            tests,
            verdict: Verdict::Untested,
        };
        comparison.verdict = match comparison
            .significant_counts()
            .map(|count| count == comparison.tests.len())
        {
            _ if comparison.tests.iter().all(Option::is_none) => Verdict::Untested,
            [true, _] => Verdict::Worse,
            [_, true] => Verdict::Better,
            _ if comparison.is_close() => Verdict::Equivalent,
            _ => Verdict::Unclear,
        };
        comparison
    }

    fn untested_lead(&self, of: usize, over: usize) -> Estimate {
        let measure = self.analysis.measure;
        let only = self.only().map(|d| vec![vec![d]]);
        let samples = only.as_ref().unwrap_or(&self.analysis.families).iter();
        let means = samples.filter_map(|variants| {
            (measure.family_mean(variants, of)).zip(measure.family_mean(variants, over))
        });
        Estimate::point(stats::mean(&measure.gains(means)).unwrap_or(0.0))
    }
}

/// Of the variants of one file: the one with the most columns, at the largest value of its sweep.
fn fullest(analysis: &Analysis, variants: impl Iterator<Item = usize>) -> Option<usize> {
    variants.max_by_key(|&d| {
        let info = &analysis.scores.datasets[d];
        (
            !analysis.by_mean(d).is_empty(),
            info.source() == info.family,
            &info.sweep,
        )
    })
}
