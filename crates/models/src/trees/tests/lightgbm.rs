//! On a real target, best cuts are LightGBM's algorithm. The fixture holds its trees: see
//! scripts/build_lightgbm_trees.py.

use ndarray::{Array1, Array2, ArrayView1, s};

use super::{fit, stump};
use crate::trees::{Boosting, CutStrategy, Outcome};

// As in the script.
const DEPTH: usize = 4;
const RATE: f64 = 0.5;
const GAP_EVERY: usize = 7;

fn numbers(csv: &str) -> Array2<f64> {
    let cell = |cell: &str| cell.parse().unwrap_or(f64::NAN);
    let lines = Vec::from_iter(csv.lines().skip(1));
    let cells = Vec::from_iter(lines.iter().flat_map(|line| line.split(',')).map(cell));
    Array2::from_shape_vec((lines.len(), cells.len() / lines.len()), cells).unwrap()
}

/// The line of the leaf that a row reaches from the line `at`.
fn leaf(nodes: &Array2<f64>, at: usize, row: ArrayView1<f64>) -> usize {
    let [column, cut, missing_left, right] = [1, 2, 3, 4].map(|field| nodes[(at, field)]);
    if column.is_nan() {
        return at;
    }
    let cell = row[column as usize];
    let goes_left = cell <= cut || (cell.is_nan() && missing_left == 1.0);
    leaf(nodes, if goes_left { at + 1 } else { right as usize }, row)
}

#[test]
fn each_round_grows_the_tree_that_lightgbm_does() {
    let nodes = numbers(include_str!("../../../tests/fixtures/lightgbm-trees.csv"));
    let table = numbers(rankbench_datasets::csv("airfoil").unwrap());
    let (mut x, y) = (table.slice(s![.., ..5]).to_owned(), table.column(5));
    x.slice_mut(s![..;GAP_EVERY, 0]).fill(f64::NAN);
    let y = (&y - y.mean().unwrap()) / y.std(0.0);

    let tree = |at: usize| nodes[(at, 0)];
    let roots = Vec::from_iter((0..nodes.nrows()).filter(|&at| at == 0 || tree(at) > tree(at - 1)));
    assert_eq!(roots.len(), 4);
    let mut before = Array1::zeros(x.nrows());
    for (round, &root) in roots.iter().enumerate() {
        let boosting = Boosting {
            rounds: round + 1,
            depth: DEPTH,
            learning_rate: RATE,
            ..stump(CutStrategy::Best)
        };
        let ours = fit(&boosting, &x, &[false; 5], Outcome::Real, y.to_vec());
        let after = ours.predict(x.view()).column(0).to_owned();
        let steps = &after - &before;
        let leaves = Vec::from_iter(x.rows().into_iter().map(|row| leaf(&nodes, root, row)));
        for (&leaf, &step) in leaves.iter().zip(&steps) {
            // Our steps are whole multiples of RATE / 1024.
            assert!((step - nodes[(leaf, 5)]).abs() < RATE / 1024.0, "{leaf}");
            let first = leaves.iter().position(|&other| other == leaf).unwrap();
            assert!((step - steps[first]).abs() < 1e-9, "leaf {leaf} is parted");
        }
        before = after;
    }
}
