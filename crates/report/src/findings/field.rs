//! The best method, and how far each other is behind it.

use super::analysis::{Analysis, Comparison};
use crate::stats;
use crate::stats::{ALPHA, Estimate};

/// What a method asks of its user and of the machine. Neither is a measured time, so that the
/// answer is the same in every run.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Lower is simpler.
    pub complexity: usize,
    /// Relative to the other methods.
    pub work: f64,
}

pub struct Field<'a> {
    pub analysis: &'a Analysis<'a>,
    pub efforts: &'a [Effort],
    /// The data set that it rests on, unless there are several independent ones.
    pub only: Option<usize>,
    pub best: usize,
    /// From the runner-up down.
    pub rivals: Vec<Rival>,
}

pub struct Rival {
    pub method: usize,
    /// Of the best method over it.
    pub lead: Estimate,
    pub test: Option<Comparison>,
    /// On how many data sets, each tested by itself, it is clearly worse and clearly better.
    pub clear: [usize; 2],
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Worse,
    /// Not worse, and within the rope.
    Equivalent,
    /// The test shows neither.
    Unclear,
    Untested,
}

impl<'a> Field<'a> {
    pub fn new(analysis: &'a Analysis<'a>, efforts: &'a [Effort]) -> Option<Self> {
        let only = match &analysis.families[..] {
            [] => Some(fullest(analysis, analysis.measure.datasets())?),
            [variants] => Some(fullest(analysis, variants.iter().copied())?),
            _ => None,
        };
        let order = only.map_or_else(|| analysis.by_rank(), |d| analysis.by_mean(d));
        let (&best, others) = order.split_first()?;
        let mut field = Self {
            analysis,
            efforts,
            only,
            best,
            rivals: Vec::new(),
        };
        field.rivals = others.iter().map(|&m| field.rival(m)).collect();
        Some(field)
    }

    pub fn name(&self, method: usize) -> &'a str {
        &self.analysis.scores.methods[method]
    }

    /// The mean on the only data set, or else the mean rank.
    pub fn figure(&self, method: usize) -> f64 {
        let mean = self
            .only
            .and_then(|d| self.analysis.measure.mean(d, method));
        mean.or(self.analysis.mean_ranks[method])
            .expect("the field's methods have scores")
    }

    /// Whether too few data sets leave the standings to the tests within each.
    pub fn is_by_dataset(&self) -> bool {
        self.only.is_none() && !self.analysis.can_test_across()
    }

    /// The simplest of these rivals, if it is simpler than the best method. Of equals, the better.
    pub fn simplest(&self, among: impl Fn(&Rival) -> bool) -> Option<&Rival> {
        let complexity = |m: usize| self.efforts.get(m).map(|effort| effort.complexity);
        let simpler = self
            .rivals
            .iter()
            .filter(|r| among(r) && complexity(r.method) < complexity(self.best));
        simpler.min_by_key(|rival| complexity(rival.method))
    }

    fn rival(&self, method: usize) -> Rival {
        let analysis = self.analysis;
        let within = |d: usize| Comparison::find(&analysis.within[d], self.best, method);
        let test = match self.only {
            Some(d) => within(d),
            None => Comparison::find(&analysis.across, self.best, method),
        };
        let variants = analysis
            .families
            .iter()
            .map(|variants| variants.iter().copied());
        let each: Vec<Comparison> = variants
            .filter_map(|all| within(fullest(analysis, all)?))
            .collect();
        let clear = [1.0, -1.0].map(|side| {
            each.iter()
                .filter(|c| c.differs() && side * c.gain.value > 0.0)
                .count()
        });
        let is_equivalent = |c: &Comparison| c.posterior.equivalent >= 1.0 - ALPHA;
        let standing = match &test {
            None => Standing::Untested,
            Some(_) if self.is_by_dataset() => match clear {
                _ if each.is_empty() => Standing::Untested,
                [(1..), 0] => Standing::Worse,
                [0, 0] if each.iter().all(is_equivalent) => Standing::Equivalent,
                _ => Standing::Unclear,
            },
            Some(c) if c.differs() && c.gain.value > 0.0 => Standing::Worse,
            Some(c) if is_equivalent(c) => Standing::Equivalent,
            Some(_) => Standing::Unclear,
        };
        let lead = test
            .as_ref()
            .map_or_else(|| self.untested_lead(method), |c| c.gain);
        Rival {
            method,
            lead,
            test,
            clear,
            standing,
        }
    }

    fn untested_lead(&self, method: usize) -> Estimate {
        let measure = self.analysis.measure;
        let only = Vec::from_iter(self.only.map(|d| vec![d]));
        let samples = if only.is_empty() {
            &self.analysis.families
        } else {
            &only
        };
        let means = |variants: &Vec<usize>| {
            measure
                .family_mean(variants, self.best)
                .zip(measure.family_mean(variants, method))
        };
        Estimate::point(
            stats::mean(&measure.gains(samples.iter().filter_map(means))).unwrap_or(0.0),
        )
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
