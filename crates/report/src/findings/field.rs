//! Which method to use, and how each other stands beside it.
//!
//! Two methods are told apart by the test that a claim about them gets, so the two never disagree.

use std::cmp::Ordering;

use super::analysis::{Analysis, Comparison};
use crate::stats;
use crate::stats::Estimate;

/// What a method asks of its user and of the machine. Neither is a measured time, so that the
/// answer is the same in every run.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Lower is simpler.
    pub complexity: usize,
    /// Relative to the other methods.
    pub work: f64,
}

/// What the standings rest on.
pub enum Basis {
    /// The test within the only independent data set.
    One(usize),
    /// The tests within each of these, which are too few for a test across them.
    Each(Vec<usize>),
    Across,
}

pub struct Field<'a> {
    pub analysis: &'a Analysis<'a>,
    pub efforts: &'a [Effort],
    pub basis: Basis,
    /// The methods with scores, best first.
    pub order: Vec<usize>,
    /// The method to use.
    pub choice: usize,
    /// What the others are held against: the reference if there is one, and else the choice.
    pub anchor: usize,
    /// The others, in `order`.
    pub rivals: Vec<Rival>,
}

/// A method, held against another.
pub struct Rival {
    pub method: usize,
    /// Of the other over it.
    pub lead: Estimate,
    /// The one test that decides, unless each data set has its own.
    pub test: Option<Comparison>,
    /// The tests that decide, of the other over it.
    pub tests: Vec<Option<Comparison>>,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Better,
    Worse,
    /// Neither of those, and within the rope.
    Equivalent,
    /// The tests show none of the three.
    Unclear,
    Untested,
}

impl Rival {
    /// How many of its tests find it clearly worse, and how many clearly better.
    pub fn clear(&self) -> [usize; 2] {
        let sides = self.tests.iter().flatten().map(Comparison::side);
        [Ordering::Greater, Ordering::Less].map(|side| sides.clone().filter(|&s| s == side).count())
    }

    /// Whether the difference is shown to be too small to matter, be it real or not.
    pub fn is_close(&self) -> bool {
        (self.tests.iter()).all(|test| test.as_ref().is_some_and(Comparison::is_equivalent))
    }
}

impl<'a> Field<'a> {
    pub fn new(analysis: &'a Analysis<'a>, efforts: &'a [Effort]) -> Option<Self> {
        let of_family = |variants: &Vec<usize>| fullest(analysis, variants.iter().copied());
        let basis = match &analysis.families[..] {
            [] => Basis::One(fullest(analysis, analysis.measure.datasets())?),
            [variants] => Basis::One(of_family(variants)?),
            _ if analysis.can_test_across() => Basis::Across,
            few => Basis::Each(few.iter().filter_map(of_family).collect()),
        };
        let order = match basis {
            Basis::One(d) => analysis.by_mean(d),
            _ => analysis.by_rank(),
        };
        let first = *order.first()?;
        let mut field = Self {
            analysis,
            efforts,
            basis,
            order,
            choice: first,
            anchor: first,
            rivals: Vec::new(),
        };
        let reference = analysis.reference.filter(|m| field.order.contains(m));
        field.anchor = reference.unwrap_or_else(|| field.simplest_of_the_best());
        field.rivals = field.against(field.anchor).collect();
        let better = field.with(Standing::Better).find(|_| reference.is_some());
        field.choice = better.map_or(field.anchor, |rival| rival.method);
        Some(field)
    }

    pub fn name(&self, method: usize) -> &'a str {
        &self.analysis.scores.methods[method]
    }

    /// The data set that it rests on, unless there are several independent ones.
    pub fn only(&self) -> Option<usize> {
        match self.basis {
            Basis::One(d) => Some(d),
            _ => None,
        }
    }

    pub fn has_reference(&self) -> bool {
        self.analysis.reference == Some(self.anchor)
    }

    /// The mean on the only data set, or else the mean rank.
    pub fn figure(&self, method: usize) -> f64 {
        let mean = (self.only()).and_then(|d| self.analysis.measure.mean(d, method));
        mean.or(self.analysis.mean_ranks[method])
            .expect("the field's methods have scores")
    }

    pub fn with(&self, standing: Standing) -> impl Iterator<Item = &Rival> {
        (self.rivals.iter()).filter(move |rival| rival.standing == standing)
    }

    pub fn is_simpler(&self, method: usize, other: usize) -> bool {
        self.complexity(method) < self.complexity(other)
    }

    pub fn complexity(&self, method: usize) -> Option<usize> {
        self.efforts.get(method).map(|effort| effort.complexity)
    }

    /// The name of the test behind the standings.
    pub fn test_name(&self) -> &'static str {
        match &self.basis {
            Basis::One(d) => self.analysis.measure.test_name([*d]),
            Basis::Each(all) => self.analysis.measure.test_name(all.iter().copied()),
            Basis::Across => "Wilcoxon signed-rank test",
        }
    }

    /// Of the methods that no other clearly beats: the first, or the simplest that is as good.
    fn simplest_of_the_best(&self) -> usize {
        let is_unbeaten = |&m: &usize| self.against(m).all(|r| r.standing != Standing::Better);
        let best = (self.order.iter().copied().find(is_unbeaten)).unwrap_or(self.order[0]);
        let peers = (self
            .against(best)
            .filter(|r| r.standing == Standing::Equivalent))
        .map(|rival| rival.method);
        let simpler = peers.filter(|m| self.is_simpler(*m, best) && is_unbeaten(m));
        simpler.min_by_key(|&m| self.complexity(m)).unwrap_or(best)
    }

    fn against(&self, anchor: usize) -> impl Iterator<Item = Rival> {
        let others = self.order.iter().filter(move |&&m| m != anchor);
        others.map(move |&method| self.rival(anchor, method))
    }

    /// How `method` stands beside `other`.
    pub fn rival(&self, other: usize, method: usize) -> Rival {
        let within = |&d: &usize| Comparison::find(&self.analysis.within[d], other, method);
        let across = self.analysis.compared(other, method);
        let (tests, overall) = match &self.basis {
            Basis::One(d) => (vec![within(d)], within(d)),
            Basis::Each(all) => (all.iter().map(within).collect(), across),
            Basis::Across => (vec![across.clone()], across),
        };
        let mut rival = Rival {
            method,
            lead: (overall.as_ref()).map_or_else(|| self.untested_lead(other, method), |c| c.gain),
            test: overall.filter(|_| tests.len() == 1),
            tests,
            standing: Standing::Untested,
        };
        rival.standing = match rival.clear().map(|count| count == rival.tests.len()) {
            _ if rival.tests.iter().all(Option::is_none) => Standing::Untested,
            [true, _] => Standing::Worse,
            [_, true] => Standing::Better,
            _ if rival.is_close() => Standing::Equivalent,
            _ => Standing::Unclear,
        };
        rival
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
        let subject = &analysis.scores.datasets[d];
        (
            !analysis.by_mean(d).is_empty(),
            subject.source() == subject.family,
            &subject.sweep,
        )
    })
}
