//! Finds equal rows, so that each is stored once.

use super::tasks::{Fill, Label};

/// The first row of each set of equal rows, with the weight of the whole set.
pub fn distinct_rows(
    rows: &[usize],
    features: usize,
    fill: Fill,
    label: &dyn Fn(usize) -> Label,
) -> Vec<(usize, f64)> {
    const EMPTY: usize = usize::MAX;
    let (mut cells, mut earlier) = (vec![0.0; features + 1], vec![0.0; features + 1]);
    let read = |row: usize, cells: &mut [f64]| {
        fill(row, &mut cells[..features]);
        cells[features] = label(row).target;
    };
    // Open addressing on the rows' hashes: the rows themselves are not kept.
    let mut slots = vec![(0, EMPTY); (2 * rows.len()).next_power_of_two()];
    let mask = slots.len() - 1;
    let mut distinct: Vec<(usize, f64)> = Vec::with_capacity(rows.len());
    for &row in rows {
        read(row, &mut cells);
        let hash = hash(&cells);
        let mut at = hash as usize & mask;
        loop {
            let (known, index) = slots[at];
            if index == EMPTY {
                slots[at] = (hash, distinct.len());
                distinct.push((row, label(row).weight));
                break;
            }
            if known == hash {
                read(distinct[index].0, &mut earlier);
                if earlier
                    .iter()
                    .zip(&cells)
                    .all(|(a, b)| a.to_bits() == b.to_bits())
                {
                    distinct[index].1 += label(row).weight;
                    break;
                }
            }
            at = (at + 1) & mask;
        }
    }
    distinct
}

fn hash(cells: &[f64]) -> u64 {
    cells.iter().fold(0, |hash: u64, cell| {
        let product = u128::from(hash ^ cell.to_bits() ^ 1) * 0x9E37_79B9_7F4A_7C15;
        (product >> 64) as u64 ^ product as u64
    })
}
