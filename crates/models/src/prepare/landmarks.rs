//! A kernel's landmarks: centres of k-means clusters, so that none is a training row.

use std::collections::HashSet;

use ndarray::{Array1, Array2, ArrayView2, Axis};

use crate::math::linalg::product;

/// Each landmark is the mean of at least this many rows, and no row is in two.
pub const CLUSTER_ROWS: usize = 5;
/// The rows that are clustered, for each landmark that is wanted.
pub const SAMPLED_ROWS: usize = 8;
const LLOYD_STEPS: usize = 3;

/// Up to `wanted` distinct centres of `rows`, which come in a random order.
pub fn landmarks(rows: ArrayView2<f64>, wanted: usize) -> Array2<f64> {
    let Some(mean) = rows
        .mean_axis(Axis(0))
        .filter(|_| rows.nrows() >= CLUSTER_ROWS)
    else {
        return Array2::zeros((1, rows.ncols()));
    };
    // Distances are taken from products, which would lose their digits far from the origin.
    let rows = &rows - &mean;
    let mut centres = distinct(rows.view(), wanted.min(rows.nrows() / CLUSTER_ROWS));
    for step in 0..=LLOYD_STEPS {
        let distances = distances(centres.view(), rows.view());
        let nearest = |row: usize| {
            (0..centres.nrows())
                .min_by(|&a, &b| distances[(a, row)].total_cmp(&distances[(b, row)]))
        };
        let mut clusters: Vec<usize> = (0..rows.nrows()).filter_map(nearest).collect();
        if step == LLOYD_STEPS {
            fill_up(&mut clusters, distances.view());
        }
        let mut sums = Array2::<f64>::zeros(centres.dim());
        let mut sizes = vec![0.0; centres.nrows()];
        for (row, &cluster) in rows.rows().into_iter().zip(&clusters) {
            sums.row_mut(cluster).scaled_add(1.0, &row);
            sizes[cluster] += 1.0;
        }
        for (cluster, &size) in sizes.iter().enumerate().filter(|(_, size)| **size > 0.0) {
            centres
                .row_mut(cluster)
                .assign(&(&sums.row(cluster) / size));
        }
    }
    distinct((centres + mean).view(), wanted)
}

/// The first `most` rows that differ from all before them.
fn distinct(rows: ArrayView2<f64>, most: usize) -> Array2<f64> {
    let mut seen = HashSet::new();
    // Adding zero gives -0 the bits of 0.
    let is_new = |&at: &usize| {
        seen.insert(Vec::from_iter(
            rows.row(at).iter().map(|cell| (cell + 0.0).to_bits()),
        ))
    };
    let kept: Vec<usize> = (0..rows.nrows()).filter(is_new).take(most).collect();
    rows.select(Axis(0), &kept)
        .as_standard_layout()
        .into_owned()
}

/// Centres by rows, squared.
fn distances(centres: ArrayView2<f64>, rows: ArrayView2<f64>) -> Array2<f64> {
    let lengths = |all: ArrayView2<f64>| -> Array1<f64> {
        all.rows().into_iter().map(|row| row.dot(&row)).collect()
    };
    product(centres, rows.t()) * -2.0 + lengths(rows) + lengths(centres).insert_axis(Axis(1))
}

/// Each centre claims its nearest unclaimed rows. The smallest clusters choose first, since they
/// lie where rows are few.
fn fill_up(clusters: &mut [usize], distances: ArrayView2<f64>) {
    let mut sizes = vec![0; distances.nrows()];
    clusters.iter().for_each(|&cluster| sizes[cluster] += 1);
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&cluster| sizes[cluster]);
    let mut free: Vec<usize> = (0..clusters.len()).collect();
    for cluster in order {
        let (distances, left) = (distances.row(cluster), free.len() - CLUSTER_ROWS);
        free.select_nth_unstable_by(left, |&a, &b| {
            distances[b].total_cmp(&distances[a]).then(b.cmp(&a))
        });
        free.drain(left..).for_each(|row| clusters[row] = cluster);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn each_is_the_mean_of_five_or_more_rows_of_its_own() {
        // A row is a corner of a simplex, a little apart from the others, so a mean shows its rows.
        let random = &mut Random::new(1);
        let sizes: Vec<f64> = (0..63).map(|_| 1.0 + random.uniform()).collect();
        let rows = Array2::from_diag(&Array1::from(sizes));
        for (wanted, count) in [(4, 4), (100, 12)] {
            let members = landmarks(rows.view(), wanted).mapv(|cell| usize::from(cell > 1e-9));
            assert_eq!(members.nrows(), count);
            assert!(
                members
                    .sum_axis(Axis(1))
                    .iter()
                    .all(|&rows| rows >= CLUSTER_ROWS)
            );
            assert!(
                members
                    .sum_axis(Axis(0))
                    .iter()
                    .all(|&clusters| clusters == 1)
            );
        }
    }
}
