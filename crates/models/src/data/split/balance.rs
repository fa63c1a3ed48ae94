//! Exchanges groups between the parts of a split until each part has its share of every stratum.
//!
//! The imbalance is the sum, over parts, of the squared errors in their shares of each stratum and
//! of all rows. It is lowered by local search from a random assignment, since a greedy one, largest
//! group first, would give every repeat the same split.

use ndarray::Array2;

use super::units::{Composition, Units};
use crate::math::Random;

/// Enough for few groups to meet each other many times.
const TRIALS_FOR_EACH_GROUP: usize = 100;
/// Beyond these, one trial a group is enough: many groups start nearly balanced.
const MOST_SPARE_TRIALS: usize = 50_000;
/// A change must beat rounding by this share of the terms that it is the sum of.
const ROUNDING: f64 = 1e-9;

/// Improves `part_of`, the part of each unit, towards the parts' `shares`. No part is emptied.
/// Single rows are left alone, since they are stratified exactly.
pub fn balance(units: &Units, part_of: &mut [usize], shares: &[f64], random: &mut Random) {
    let Some(composition) = &units.composition else {
        return;
    };
    let mut parts = Balance::new(units, composition, part_of, shares);
    let groups = units.count();
    let spare = if units.are_groups {
        MOST_SPARE_TRIALS
    } else {
        0
    };
    for _ in 0..(TRIALS_FOR_EACH_GROUP * groups).min(spare + groups) {
        let (a, b) = (random.below(groups), random.below(groups));
        let (from, to) = (part_of[a], part_of[b]);
        if from == to {
            continue;
        }
        // Strata that lie in one group each would draw them all to the largest part, so a lone
        // move must not make the sizes worse.
        let moved = parts.shift(a, from, to);
        if moved.of_size <= 0.0 && moved.total() < 0.0 && parts.groups[from] > 0 {
            part_of[a] = to;
            continue;
        }
        let returned = parts.shift(b, to, from);
        if moved.total() + returned.total() < -ROUNDING * moved.total().abs() {
            part_of.swap(a, b);
        } else {
            parts.shift(b, from, to);
            parts.shift(a, to, from);
        }
    }
}

struct Balance<'a> {
    units: &'a Units,
    composition: &'a Composition,
    /// Parts by strata: the share held, less the share wanted.
    excess: Array2<f64>,
    /// The same for all rows.
    excess_size: Vec<f64>,
    groups: Vec<usize>,
}

/// What a move adds to the imbalance.
struct Change {
    of_strata: f64,
    of_size: f64,
}

impl Change {
    fn total(&self) -> f64 {
        self.of_strata + self.of_size
    }
}

impl<'a> Balance<'a> {
    fn new(
        units: &'a Units,
        composition: &'a Composition,
        part_of: &[usize],
        shares: &[f64],
    ) -> Self {
        let shape = (shares.len(), composition.strata);
        let mut parts = Self {
            units,
            composition,
            excess: Array2::from_shape_fn(shape, |(part, _)| -shares[part]),
            excess_size: shares.iter().map(|share| -share).collect(),
            groups: vec![0; shares.len()],
        };
        for (group, &part) in part_of.iter().enumerate() {
            for &(stratum, share) in composition.of(group) {
                parts.excess[[part, stratum]] += share;
            }
            parts.excess_size[part] += parts.share_of_rows(group);
            parts.groups[part] += 1;
        }
        parts
    }

    fn share_of_rows(&self, group: usize) -> f64 {
        self.units.sizes[group] as f64 / self.units.of_row.len() as f64
    }

    fn shift(&mut self, group: usize, from: usize, to: usize) -> Change {
        let growth = |source: f64, sink: f64, share: f64| 2.0 * share * (sink - source + share);
        let mut of_strata = 0.0;
        for &(stratum, share) in self.composition.of(group) {
            let (source, sink) = ([from, stratum], [to, stratum]);
            of_strata += growth(self.excess[source], self.excess[sink], share);
            self.excess[source] -= share;
            self.excess[sink] += share;
        }
        let share = self.share_of_rows(group);
        let of_size = growth(self.excess_size[from], self.excess_size[to], share);
        self.excess_size[from] -= share;
        self.excess_size[to] += share;
        self.groups[from] -= 1;
        self.groups[to] += 1;
        Change { of_strata, of_size }
    }
}
