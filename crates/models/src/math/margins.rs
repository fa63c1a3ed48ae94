//! A linear model's outputs on new rows.

use ndarray::{Array2, ArrayView1, ArrayView2, s};

use super::kernels::combine;
use super::simd::{LANES, Quad, flat, flat_mut, vectorized};
use crate::math::Lanes;

/// Rows that share one pass over the weights; their sums stay in registers.
const TILE_ROWS: usize = TILE_QUADS * LANES;
const TILE_QUADS: usize = 8;

/// `x weights + intercepts`, as outputs by rows.
///
/// A library's matrix product rounds differently at the edges of its tiles. This one adds each
/// row's terms in the order of the features, so a row's result is the same in any batch.
pub fn margins(
    x: ArrayView2<f64>,
    weights: ArrayView2<f64>,
    intercepts: ArrayView1<f64>,
) -> Array2<f64> {
    let (rows, features) = x.dim();
    let mut coefficients = Array2::zeros((intercepts.len(), features + 1));
    coefficients
        .slice_mut(s![.., ..features])
        .assign(&weights.t());
    coefficients.column_mut(features).assign(&intercepts);
    let coefficients = coefficients.as_slice().expect("it was made row-major");
    let x = x.as_standard_layout();
    let cells = x.as_slice().expect("the layout is standard");

    // Every copy is of a whole tile, which needs no call. What the last tile spills into the next
    // output is overwritten, since that tile comes first.
    let mut margins = vec![0.0; intercepts.len() * rows + TILE_ROWS];
    let mut tile = vec![[Lanes([1.0; LANES]); TILE_QUADS]; features + 1];
    vectorized!(isa => for start in (0..rows).step_by(TILE_ROWS).rev() {
        let count = TILE_ROWS.min(rows - start);
        for at in 0..count {
            for (column, &cell) in tile.iter_mut().zip(&cells[(start + at) * features..][..features]) {
                flat_mut(column)[at] = cell;
            }
        }
        for (output, factors) in coefficients.chunks(features + 1).enumerate() {
            let mut sums = [Quad::ZERO; TILE_QUADS];
            combine(isa, &mut sums, factors, tile.as_flattened());
            margins[output * rows + start..][..TILE_ROWS].copy_from_slice(flat(&sums));
        }
    });
    margins.truncate(intercepts.len() * rows);
    Array2::from_shape_vec((intercepts.len(), rows), margins).expect("a cell for each")
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn match_a_plain_product_at_every_edge_of_a_tile() {
        let (weights, intercepts) = (array![[1., 2., -3.], [5., 0., 7.]], array![1., 2., 3.]);
        for rows in 0..=2 * TILE_ROWS + 1 {
            let x = Array2::from_shape_fn((rows, 2), |(row, at)| (row * row + at) as f64);
            let found = margins(x.view(), weights.view(), intercepts.view());
            assert_eq!(found.t(), x.dot(&weights) + &intercepts);
        }
    }
}
