//! The units that a split assigns: each set of linked rows, or else each row.

use super::strata::{strata, stratifying_users};
use crate::data::dataset::Dataset;
use crate::math::Random;

pub struct Units {
    /// The unit of each of the splitter's rows.
    pub of_row: Vec<usize>,
    /// The rows in each unit.
    pub sizes: Vec<usize>,
    /// Of each unit, the stratum of which it holds the largest share.
    pub strata: Vec<usize>,
    /// Whether the units are large enough to leave a random assignment uneven.
    pub are_groups: bool,
    /// Whether the strata are users, which are many and small.
    pub are_within_users: bool,
    /// For groups, the strata that each consists of.
    pub composition: Option<Composition>,
}

/// For each group, the strata that occur in it and the share of each stratum that it holds.
pub struct Composition {
    shares: Vec<(usize, f64)>,
    starts: Vec<usize>,
    /// One more than the last stratum.
    pub strata: usize,
}

impl Composition {
    fn new(units: &[usize], strata: &[usize]) -> Self {
        let totals = totals(strata.iter().map(|&stratum| (stratum, 1)));
        let mut cells: Vec<_> = units.iter().copied().zip(strata.iter().copied()).collect();
        cells.sort_unstable();
        let (mut shares, mut starts) = (Vec::new(), vec![0]);
        for group in cells.chunk_by(|a, b| a.0 == b.0) {
            shares.extend(group.chunk_by(|a, b| a.1 == b.1).map(|same| {
                let stratum = same[0].1;
                (stratum, same.len() as f64 / totals[stratum] as f64)
            }));
            starts.push(shares.len());
        }
        Self {
            shares,
            starts,
            strata: totals.len(),
        }
    }

    pub fn of(&self, group: usize) -> &[(usize, f64)] {
        &self.shares[self.starts[group]..self.starts[group + 1]]
    }
}

impl Units {
    /// `firsts` are as [`linked_rows`](super::linked_rows::linked_rows) gives them.
    pub fn new(data: &Dataset, rows: &[usize], firsts: Option<&[usize]>) -> Self {
        let (strata, are_within_users) = (strata(data, rows), stratifying_users(data).is_some());
        let Some(firsts) = firsts else {
            return Self {
                of_row: (0..rows.len()).collect(),
                sizes: vec![1; rows.len()],
                strata,
                are_groups: false,
                are_within_users,
                composition: None,
            };
        };
        // Numbered as they appear, so that the groups' names play no part.
        let (mut numbers, mut count) = (vec![None; rows.len()], 0);
        let number = |&first: &usize| {
            *numbers[first].get_or_insert_with(|| {
                count += 1;
                count - 1
            })
        };
        let of_row: Vec<usize> = firsts.iter().map(number).collect();
        let sizes = totals(of_row.iter().map(|&unit| (unit, 1)));
        // Copies have one user, so there is nothing to balance.
        if are_within_users && data.queries.is_none() {
            let mut of_unit = vec![0; count];
            (of_row.iter().zip(strata)).for_each(|(&unit, user)| of_unit[unit] = user);
            return Self {
                of_row,
                sizes,
                strata: of_unit,
                are_groups: false,
                are_within_users,
                composition: None,
            };
        }
        let composition = Composition::new(&of_row, &strata);
        let dominant = |group| {
            let largest = composition
                .of(group)
                .iter()
                .max_by(|a, b| a.1.total_cmp(&b.1));
            largest.expect("a group has a row").0
        };
        Self {
            sizes,
            are_within_users,
            strata: (0..count).map(dominant).collect(),
            of_row,
            are_groups: data.split_groups().is_some() || 2 * count < rows.len(),
            composition: Some(composition),
        }
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// Stratum after stratum, each in a random order.
    pub fn by_stratum(&self, random: &mut Random) -> Vec<usize> {
        let mut members = vec![Vec::new(); self.strata.iter().max().map_or(0, |last| last + 1)];
        (self.shuffled(random).into_iter()).for_each(|unit| members[self.strata[unit]].push(unit));
        members.concat()
    }

    /// A random order whose every prefix is stratified: one unit from each stratum, then in
    /// proportion to the strata's rows (by Sainte-Laguë's divisors).
    pub fn interleaved(&self, random: &mut Random) -> Vec<usize> {
        let totals = totals(self.strata.iter().copied().zip(self.sizes.iter().copied()));
        let mut drawn = vec![0usize; totals.len()];
        let with_turn = |unit: usize| {
            let (stratum, size) = (self.strata[unit], self.sizes[unit]);
            let turn = match drawn[stratum] {
                0 => 0.0,
                earlier => (earlier as f64 + 0.5 * size as f64) / totals[stratum] as f64,
            };
            drawn[stratum] += size;
            (turn, unit)
        };
        let mut queue: Vec<_> = self.shuffled(random).into_iter().map(with_turn).collect();
        // No turn is negative, so the bits are in order, and they compare faster.
        queue.sort_by_key(|(turn, _)| turn.to_bits());
        queue.into_iter().map(|(_, unit)| unit).collect()
    }

    fn shuffled(&self, random: &mut Random) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.count()).collect();
        random.shuffle(&mut order);
        order
    }
}

/// The sum of the amounts at each index.
fn totals(amounts: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut totals = Vec::new();
    for (index, amount) in amounts {
        totals.resize(totals.len().max(index + 1), 0);
        totals[index] += amount;
    }
    totals
}
