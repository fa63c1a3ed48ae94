//! A linear model's outputs on new rows.

use ndarray::{Array2, ArrayView1, ArrayView2};

use super::kernels::combine;
use super::panel::Panel;
use super::simd::{LANES, Quad, flat, vectorized};

/// Rows that share one pass over the weights; their sums stay in registers.
const TILE_ROWS: usize = 8 * LANES;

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
    let columns = weights.columns().into_iter().zip(intercepts);
    let coefficients: Vec<f64> = columns
        .flat_map(|(column, intercept)| column.into_iter().chain([intercept]))
        .copied()
        .collect();
    let mut margins = vec![0.0; intercepts.len() * rows];
    let mut tile = Panel::from_fn(features + 1, TILE_ROWS, |_, _| 1.0);
    let mut sums = [Quad::ZERO; TILE_ROWS / LANES];
    for start in (0..rows).step_by(TILE_ROWS) {
        let count = TILE_ROWS.min(rows - start);
        for lane in 0..count {
            for (feature, &value) in x.row(start + lane).iter().enumerate() {
                tile[(feature, lane)] = value;
            }
        }
        vectorized!(isa => for (output, factors) in coefficients.chunks(features + 1).enumerate() {
            combine(isa, &mut sums, factors, &tile.quads);
            margins[output * rows + start..][..count].copy_from_slice(&flat(&sums)[..count]);
        });
    }
    Array2::from_shape_vec((intercepts.len(), rows), margins).expect("a cell for each")
}
