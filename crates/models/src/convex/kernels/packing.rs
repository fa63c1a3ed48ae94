//! Sorts rows into groups of chunks. Equal rows of a group are stored once, with their weights added.

use rayon::iter::{MaxLen, MinLen};
use rayon::prelude::*;

use super::chunk::{CHUNK_ROWS, Chunk};

/// Below this many cells, a job is quicker on one thread.
pub const CELLS_FOR_THREADS: usize = 1 << 18;

/// What a row has besides its features.
#[derive(Clone, Copy)]
pub struct RowLabel {
    pub group: usize,
    pub weight: f64,
    pub target: f64,
}

/// Rows that are prepared on demand, so that the chunks are their only copy.
pub struct RowSource<'a> {
    pub count: usize,
    pub features: usize,
    /// Writes the features of a row.
    pub fill: &'a (dyn Fn(usize, &mut [f64]) + Sync),
    pub label: &'a (dyn Fn(usize) -> RowLabel + Sync),
}

impl RowSource<'_> {
    /// The chunks of each group. Few rows are prepared only once, since their copy costs little.
    pub fn pack(&self, groups: usize) -> Vec<Vec<Chunk>> {
        if !self.is_small() {
            return self.pack_on_demand(groups);
        }
        let span = |row: usize| row * self.features..(row + 1) * self.features;
        let mut cells = vec![0.0; self.count * self.features];
        (0..self.count).for_each(|row| (self.fill)(row, &mut cells[span(row)]));
        let fill = &|row, out: &mut [f64]| out.copy_from_slice(&cells[span(row)]);
        RowSource { fill, ..*self }.pack_on_demand(groups)
    }

    /// A group's rows are scattered through the data, and fetching them a group at a time would
    /// miss the cache on each. So both readings, for the hashes and for the chunks, follow the data.
    fn pack_on_demand(&self, groups: usize) -> Vec<Vec<Chunk>> {
        let hashes = || -> Vec<u64> {
            self.in_runs(0..self.count, 16 * CHUNK_ROWS)
                .map_init(
                    || self.workspace(),
                    |cells, row| hash(self.read(row, cells)),
                )
                .collect()
        };
        let members = || {
            let mut members = vec![Vec::new(); groups];
            (0..self.count).for_each(|row| members[(self.label)(row).group].push(row));
            members
        };
        let (members, hashes) = match self.is_small() {
            true => (members(), hashes()),
            false => rayon::join(members, hashes),
        };
        let distinct: Vec<Vec<(usize, f64)>> = self
            .in_runs(members, 1)
            .map(|rows| self.distinct(&rows, &hashes))
            .collect();

        let mut pieces: Vec<_> = (distinct.iter())
            .flat_map(|rows| rows.chunks(CHUNK_ROWS))
            .collect();
        pieces.sort_unstable_by_key(|rows| rows[0].0);
        let chunks: Vec<Chunk> = self
            .in_runs(&pieces, 16)
            .map(|rows| self.chunk(rows))
            .collect();
        let mut packed = vec![Vec::new(); groups];
        for (rows, chunk) in pieces.iter().zip(chunks) {
            packed[(self.label)(rows[0].0).group].push(chunk);
        }
        packed
    }

    fn is_small(&self) -> bool {
        self.count * self.features < CELLS_FOR_THREADS
    }

    /// Hands threads at most `run` items at a time, so that none is left with a long tail.
    fn in_runs<Items>(&self, items: Items, run: usize) -> MaxLen<MinLen<Items::Iter>>
    where
        Items: IntoParallelIterator<Iter: IndexedParallelIterator>,
    {
        let min = if self.is_small() {
            usize::MAX
        } else {
            run.div_ceil(4)
        };
        items.into_par_iter().with_min_len(min).with_max_len(run)
    }

    /// The first row of each set of equal rows, with the weight of the whole set. Unrepeated
    /// rows come first, since a run of equal weights makes the logistic loss cheaper.
    fn distinct(&self, rows: &[usize], hashes: &[u64]) -> Vec<(usize, f64)> {
        const EMPTY: usize = usize::MAX;
        let (mut cells, mut earlier) = (self.workspace(), self.workspace());
        let mut equal = |a: usize, b: usize| {
            hashes[a] == hashes[b] && self.read(a, &mut cells) == self.read(b, &mut earlier)
        };
        // Open addressing: a slot holds a position in `distinct`.
        let mut slots = vec![EMPTY; (4 * rows.len()).next_power_of_two()];
        let mask = slots.len() - 1;
        let mut distinct: Vec<(usize, f64)> = Vec::with_capacity(rows.len());
        for &row in rows {
            let mut at = hashes[row] as usize & mask;
            while slots[at] != EMPTY && !equal(row, distinct[slots[at]].0) {
                at = (at + 1) & mask;
            }
            if slots[at] == EMPTY {
                slots[at] = distinct.len();
                distinct.push((row, 0.0));
            }
            distinct[slots[at]].1 += (self.label)(row).weight;
        }
        let is_merged = |&mut (row, weight): &mut _| weight != (self.label)(row).weight;
        let merged = Vec::from_iter(distinct.extract_if(.., is_merged));
        distinct.extend(merged);
        distinct
    }

    fn chunk(&self, rows: &[(usize, f64)]) -> Chunk {
        Chunk::new(self.features, rows.len(), |at, cells| {
            let (row, weight) = rows[at];
            (self.fill)(row, cells);
            [weight, (self.label)(row).target]
        })
    }

    fn workspace(&self) -> Vec<f64> {
        vec![0.0; self.features + 1]
    }

    /// The bits of a row's features and target.
    fn read<'a>(&self, row: usize, cells: &'a mut [f64]) -> &'a [u64] {
        (self.fill)(row, &mut cells[..self.features]);
        cells[self.features] = (self.label)(row).target;
        pulp::bytemuck::cast_slice(cells)
    }
}

/// A sum, so that the cells' multiplications do not wait for each other.
fn hash(cells: &[u64]) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let (mut sum, mut key) = (0u64, ODD);
    for cell in cells {
        let product = u128::from(cell ^ key) * u128::from(key.rotate_left(32) | 1);
        sum = sum.wrapping_add((product >> 64) as u64 ^ product as u64);
        key = key.wrapping_add(ODD);
    }
    sum
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::math::Random;
    use crate::math::simd::flat;

    #[test]
    fn each_distinct_row_is_stored_once_with_the_weight_of_all_its_copies() {
        let mut random = Random::new(5);
        for (count, values) in [(0, 1), (50, 2), (3000, 30), (CELLS_FOR_THREADS, 200)] {
            // A group, a target and two features.
            let table: Vec<[usize; 4]> = (0..count)
                .map(|_| [3, 2, values, values].map(|bound| random.below(bound)))
                .collect();
            let mut expected = BTreeMap::new();
            table
                .iter()
                .for_each(|&row| *expected.entry(row).or_insert(0.0) += 0.5);
            let rows = RowSource {
                count,
                features: 2,
                fill: &|row, out| out.copy_from_slice(&[2, 3].map(|at| table[row][at] as f64)),
                label: &|row| RowLabel {
                    group: table[row][0],
                    weight: 0.5,
                    target: table[row][1] as f64,
                },
            };

            let mut found = Vec::new();
            for (group, chunks) in rows.pack(3).iter().enumerate() {
                for chunk in chunks {
                    let columns = [chunk.targets(), chunk.column(0), chunk.column(1)];
                    for row in 0..chunk.rows() {
                        let [target, a, b] = columns.map(|column| flat(column)[row] as usize);
                        found.push(([group, target, a, b], flat(chunk.weights())[row]));
                    }
                }
            }
            found.sort_by_key(|(row, _)| *row);
            assert_eq!(found, Vec::from_iter(expected));
        }
    }
}
