//! Ranks along a curve that winds through a known subspace.
//!
//! Each row has a hidden position t, uniform on [0, 1], and its rank is t cut into equal parts.
//! Along direction j of the subspace the row lies at sqrt(2) cos(j pi t), plus noise; in every
//! other direction it is standard normal. So each pair of ranks needs a separator of its own, all
//! of them lie in the subspace, and no single projection orders the ranks best. The covariance of
//! the features is the identity: neither their variances nor PCA give the subspace away.

use std::f64::consts::{PI, SQRT_2};

use ndarray::{Array1, Array2, s};

use crate::data::dataset::{Dataset, Target, TargetKind};
use crate::data::frame::{Column, Frame};
use crate::math::{Purpose, Random, Seed};

/// `noise` is relative to the curve's own spread. `dimensions` may not exceed `features`.
pub fn subspace(
    rows: usize,
    features: usize,
    dimensions: usize,
    ranks: usize,
    noise: f64,
    seed: u64,
) -> Dataset {
    let mut random = Seed {
        value: seed,
        split: 0,
    }
    .stream(Purpose::Synthetic);
    let directions = orthonormal_rows(dimensions, features, &mut random);
    let spread = noise.hypot(1.0);
    let mut x = Array2::zeros((rows, features));
    let mut values = Vec::with_capacity(rows);
    for (index, mut row) in x.rows_mut().into_iter().enumerate() {
        let rank = index % ranks;
        values.push(rank as f64);
        let position = (rank as f64 + random.uniform()) / ranks as f64;
        row.map_inplace(|cell| *cell = random.normal());
        for (j, direction) in directions.rows().into_iter().enumerate() {
            let curve = SQRT_2 * ((j + 1) as f64 * PI * position).cos();
            let drawn = row.dot(&direction);
            row.scaled_add(curve / spread + noise / spread * drawn - drawn, &direction);
        }
    }
    let column = |number| Column::number(format!("x{number}"));
    Dataset {
        true_subspace: Some(directions.t().as_standard_layout().into_owned()),
        ..Dataset::new(
            Frame {
                columns: (1..=features).map(column).collect(),
                cells: x,
            },
            vec![Target {
                name: "rank".into(),
                kind: TargetKind::Ordinal,
                labels: (1..=ranks).map(|rank| rank.to_string()).collect(),
                values,
            }],
        )
    }
}

/// A uniformly random subspace, by Gram-Schmidt.
fn orthonormal_rows(count: usize, length: usize, random: &mut Random) -> Array2<f64> {
    let mut rows = Array2::zeros((count, length));
    for done in 0..count {
        let mut next = Array1::from_shape_simple_fn(length, || random.normal());
        for earlier in rows.slice(s![..done, ..]).rows() {
            next.scaled_add(-next.dot(&earlier), &earlier);
        }
        rows.row_mut(done).assign(&(&next / next.dot(&next).sqrt()));
    }
    rows
}

#[cfg(test)]
mod tests {
    use ndarray::Axis;

    use super::*;

    fn largest(matrix: Array2<f64>) -> f64 {
        matrix.iter().fold(0.0, |most, cell| cell.abs().max(most))
    }

    #[test]
    fn the_basis_is_orthonormal_and_the_covariance_hides_it() {
        let data = subspace(20_000, 6, 3, 5, 0.3, 1);
        let basis = data.true_subspace.unwrap();
        assert!(largest(basis.t().dot(&basis) - Array2::<f64>::eye(3)) < 1e-12);
        let covariance = data.frame.cells.t().dot(&data.frame.cells) / 20_000.0;
        assert!(largest(covariance - Array2::<f64>::eye(6)) < 0.04);
    }

    #[test]
    fn rank_means_follow_the_curve_and_stay_in_the_subspace() {
        let data = subspace(30_000, 5, 2, 3, 0.0, 2);
        for rank in 0..3 {
            let rows: Vec<_> = (0..30_000)
                .filter(|&i| data.targets[0].values[i] == rank as f64)
                .collect();
            let mean = data
                .frame
                .cells
                .select(Axis(0), &rows)
                .mean_axis(Axis(0))
                .unwrap();
            // The mean of sqrt(2) cos(wt) over the rank's third of [0, 1].
            let expected = Array1::from(vec![PI, 2.0 * PI]).mapv(|w| {
                let primitive = |third: usize| SQRT_2 * (w * third as f64 / 3.0).sin() / w;
                3.0 * (primitive(rank + 1) - primitive(rank))
            });
            let error = mean - data.true_subspace.as_ref().unwrap().dot(&expected);
            assert!(error.dot(&error).sqrt() < 0.05, "rank {rank}: {error}");
        }
    }

    #[test]
    fn the_seed_decides_the_data() {
        let x = |seed| subspace(20, 4, 2, 3, 0.1, seed).frame.cells;
        assert_eq!(x(1), x(1));
        assert_ne!(x(1), x(2));
    }
}
