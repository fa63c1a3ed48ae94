//! What the code makes of a column.

use crate::math::Random;
use crate::neural::encoding::PiecewiseLinear;

fn bins(cells: &[f64]) -> (PiecewiseLinear, Vec<f32>) {
    let fill = |row: usize, out: &mut [f64]| out[0] = cells[row];
    let code = PiecewiseLinear::fit(&fill, cells.len(), 1, 16);
    let values = code.values(&fill, cells.len()).cells;
    (code, values)
}

#[test]
fn a_wild_cell_is_bounded_and_moves_no_other() {
    let mut random = Random::new(1);
    let mut cells = Vec::from_iter((0..200).map(|_| random.normal()));
    cells[0] = 5.0;
    let (_, before) = bins(&cells);
    cells[0] = 1e300;
    let (_, after) = bins(&cells);
    assert_eq!((after[0], &after[1..]), (3.0, &before[1..]));
}

#[test]
fn the_edges_part_the_rows_evenly_and_are_no_cells() {
    let mut random = Random::new(2);
    let cells = Vec::from_iter((0..1700).map(|_| random.normal().exp()));
    let (code, values) = bins(&cells);
    let feature = &code.features[0];
    assert_eq!(feature.edges.len(), 17);
    for (at, edge) in feature.edges.iter().enumerate() {
        let below = values.iter().filter(|value| *value < edge).count();
        assert!(below / 100 == at && !values.contains(edge), "{at}: {below}");
    }
    assert!(!cells.contains(&feature.centre));
}

#[test]
fn a_flag_has_no_pieces_and_the_same_step_however_rare() {
    for ones in [1, 30, 75, 100, 190] {
        let (code, values) = bins(&Vec::from_iter((0..200).map(|row| f64::from(row < ones))));
        assert!(code.features[0].edges.is_empty());
        assert!((0.9..1.0).contains(&(values[0] - values[199])), "{ones}");
    }
}
