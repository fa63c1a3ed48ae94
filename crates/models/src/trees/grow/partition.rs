//! Sorts a node's rows into its two children.

use super::tree::{SplitRule, is_within};
use crate::trees::chunk::{CHUNK, has_idle_thread};

/// A node's rows, and as much room to sort them in.
pub struct NodeRows<'a> {
    pub rows: &'a mut [u32],
    pub spare: &'a mut [u32],
}

impl NodeRows<'_> {
    /// Keeps the rows of each side in order, so that they are read forwards.
    pub fn partition(self, column: &[u8], rule: SplitRule) -> [Self; 2] {
        let Self { rows, spare } = self;
        let lefts = match rule {
            SplitRule::Range(low, high) => {
                sort(rows, spare, &|row| is_within(column[row], low, high))
            }
            SplitRule::BinSet(set) => sort(rows, spare, &|row| set.contains(column[row])),
        };
        let (rows, spare) = (rows.split_at_mut(lefts), spare.split_at_mut(lefts));
        [
            NodeRows {
                rows: rows.0,
                spare: spare.0,
            },
            NodeRows {
                rows: rows.1,
                spare: spare.1,
            },
        ]
    }
}

/// Moves the rows that go left to the front, without a branch, and counts them.
fn sort(rows: &mut [u32], spare: &mut [u32], goes_left: &(impl Fn(usize) -> bool + Sync)) -> usize {
    if rows.len() > 8 * CHUNK && has_idle_thread() {
        let half = rows.len() / 2;
        let ((a, b), spare) = (rows.split_at_mut(half), spare.split_at_mut(half));
        let (first, second) = rayon::join(
            || sort(a, spare.0, goes_left),
            || sort(b, spare.1, goes_left),
        );
        rows[first..half + second].rotate_right(second);
        return first + second;
    }
    let mut lefts = 0;
    for at in 0..rows.len() {
        let row = rows[at];
        (rows[lefts], spare[at - lefts]) = (row, row);
        lefts += usize::from(goes_left(row as usize));
    }
    let rights = rows.len() - lefts;
    rows[lefts..].copy_from_slice(&spare[..rights]);
    lefts
}
