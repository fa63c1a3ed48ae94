//! From the grids and ranges under `tune` to a fixed list of candidates.

use std::collections::BTreeSet;

use rankbench_models::contract::Settings;
use rankbench_models::selection::Halton;

use super::axes::{GridAxis, GridPoint, Learners, choices, combinations};
use super::keys;
use super::limits::MAX_CANDIDATES;
use super::range::SearchRange;

const DEFAULT_TRIALS: usize = 20;
/// After this many draws in a row that give nothing new, there is nothing left to find.
const MOST_REPEATS: usize = 1000;

/// What every method's search is given.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// `None` unless the spec states it.
    pub trials: Option<usize>,
    pub seed: u64,
}

/// The grids of one entry of `methods:`.
pub struct Space<'a> {
    pub learners: &'a Learners,
    pub grids: &'a [Vec<GridAxis<'a>>],
    pub budget: Budget,
}

impl<'a> Space<'a> {
    fn ranges(&self) -> impl Iterator<Item = &SearchRange> {
        let axes = self.grids.iter().flatten();
        axes.filter_map(|axis| axis.range.as_ref())
    }

    /// The ranges that have an effect on some of `candidates`.
    pub fn ranges_of(&self, candidates: &[Settings]) -> Vec<SearchRange> {
        let acts = |range: &&SearchRange| candidates.iter().any(|c| c.value(&range.key).is_some());
        self.ranges().filter(acts).cloned().collect()
    }

    fn points(&self) -> usize {
        let sizes = self.grids.iter().map(|grid| combinations(grid));
        sizes.fold(0, usize::saturating_add)
    }

    /// The most candidates that a method can have.
    pub fn size(&self) -> usize {
        let usual = self.ranges().next().map(|_| DEFAULT_TRIALS);
        self.points()
            .min(self.budget.trials.or(usual).unwrap_or(usize::MAX))
    }

    /// Distinct, for the method that has the `fixed` values.
    pub fn candidates(&self, fixed: &GridPoint<'a>) -> Vec<Settings> {
        let settings =
            |tuned: GridPoint<'a>| self.learners.settings(&[&fixed[..], &tuned].concat());
        let is_new = |seen: &mut BTreeSet<_>, one: &Settings| {
            seen.insert(postcard::to_stdvec(one).expect("settings are plain data"))
        };
        if self.points() <= MAX_CANDIDATES {
            let mut seen = BTreeSet::new();
            let all = self
                .grids
                .iter()
                .flat_map(|grid| choices(grid))
                .map(settings);
            let all = Vec::from_iter(all.filter(|one| is_new(&mut seen, one)));
            if all.len() <= self.size() {
                return all;
            }
        }
        let (mut drawn, mut seen, mut repeats) = (Vec::new(), BTreeSet::new(), 0);
        for one in self.draws().map(settings) {
            repeats += 1;
            if is_new(&mut seen, &one) {
                drawn.push(one);
                repeats = 0;
            }
            if drawn.len() == self.size() || repeats == MOST_REPEATS {
                break;
            }
        }
        if self.ranges_of(&drawn).is_empty() && self.budget.trials.is_none() {
            return self.without_ranges(fixed);
        }
        drawn
    }

    /// For a method on which no range has an effect: its whole grid, as if there were none.
    fn without_ranges(&self, fixed: &GridPoint<'a>) -> Vec<Settings> {
        let listed = |grid: &Vec<GridAxis<'a>>| {
            Vec::from_iter(grid.iter().filter(|axis| axis.range.is_none()).cloned())
        };
        let space = Space {
            grids: &Vec::from_iter(self.grids.iter().map(listed)),
            budget: Budget {
                trials: Some(MAX_CANDIDATES),
                ..self.budget
            },
            learners: self.learners,
        };
        space.candidates(fixed)
    }

    /// Without end. The grids take turns.
    fn draws(&self) -> impl Iterator<Item = GridPoint<'a>> {
        let varied = |grid: &'a Vec<GridAxis<'a>>| {
            let mut axes = Vec::from_iter(grid);
            // Neither the order of the keys nor a key with one value may change the draws.
            axes.sort_by_key(|axis| (axis.len() == 1, keys::place(axis.name), axis.param));
            axes
        };
        let grids = Vec::from_iter(self.grids.iter().map(varied));
        let dimensions = grids.iter().map(Vec::len).max().unwrap_or(0);
        let halton = Halton::new(dimensions, self.budget.seed);
        (0..).map(move |draw: usize| {
            let pick = |(dimension, &axis): (usize, &&'a GridAxis<'a>)| {
                let share = halton.coordinate(draw / grids.len(), dimension);
                (axis, (share * axis.len() as f64) as usize)
            };
            grids[draw % grids.len()]
                .iter()
                .enumerate()
                .map(pick)
                .collect()
        })
    }
}
