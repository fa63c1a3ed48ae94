//! The rows that must stay on one side of a split: those of a group, and copies.

use crate::data::dataset::Dataset;

/// For each of `rows`, the position of the first row in its connected component. `None` without
/// groups or copies.
pub fn linked_rows(data: &Dataset, rows: &[usize]) -> Option<Vec<usize>> {
    let groups = data.split_groups().map(|groups| &groups.of_row[..]);
    let ties: Vec<&[usize]> = groups.into_iter().chain(data.copies.as_deref()).collect();
    let joined = (!ties.is_empty()).then(|| join(&ties, rows))?;
    // A row that nearly every group has, such as a blank form, would leave nothing to split.
    let mut sizes = vec![0; rows.len()];
    joined.iter().for_each(|&first| sizes[first] += 1);
    let is_degenerate = ties.len() > 1 && sizes.iter().any(|&size| 2 * size > rows.len());
    Some(if is_degenerate {
        join(&ties[..1], rows)
    } else {
        joined
    })
}

/// Connected components by union-find. Each of `ties` labels every row, and rows with equal labels
/// are linked.
pub fn join(ties: &[&[usize]], rows: &[usize]) -> Vec<usize> {
    let mut parents = Vec::from_iter(0..rows.len());
    for labels in ties {
        let mut firsts = vec![None; labels.iter().max().map_or(0, |most| most + 1)];
        for (at, &row) in rows.iter().enumerate() {
            let first = *firsts[labels[row]].get_or_insert(at);
            let (a, b) = (root(&mut parents, first), root(&mut parents, at));
            parents[a.max(b)] = a.min(b);
        }
    }
    (0..rows.len()).map(|at| root(&mut parents, at)).collect()
}

fn root(parents: &mut [usize], mut at: usize) -> usize {
    while parents[at] != at {
        parents[at] = parents[parents[at]];
        at = parents[at];
    }
    at
}
