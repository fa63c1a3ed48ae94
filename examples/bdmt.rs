//! BDMT against single-task learning on red wine, from few training rows.
//!
//! Run it with `cargo run --release --example bdmt`.

use linfa::prelude::*;
use ndarray::{Array2, Axis, s};
use rankbench::{Ranker, Sharing};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let wines = rankbench_datasets::csv("wine-red").expect("it is bundled");
    let mut reader = csv::Reader::from_reader(wines.as_bytes());
    let rows: Vec<[f64; 12]> = reader.deserialize().collect::<Result<_, _>>()?;
    let table = Array2::from(rows);
    let (x, quality) = (
        table.slice(s![.., ..11]),
        table.column(11).mapv(|q| q as usize),
    );

    let (train, test): (Vec<usize>, Vec<usize>) = (0..x.nrows()).partition(|row| row % 10 == 0);
    let [train, test] = [train, test]
        .map(|rows| Dataset::new(x.select(Axis(0), &rows), quality.select(Axis(0), &rows)));

    for (name, sharing) in [
        ("single-task", Sharing::Nothing),
        ("BDMT", Sharing::Features),
    ] {
        let model = Ranker::params().sharing(sharing).fit(&train)?;
        let predicted = model.predict(test.records());
        let errors = predicted
            .iter()
            .zip(test.targets())
            .map(|(a, b)| a.abs_diff(*b));
        let mae = errors.sum::<usize>() as f64 / test.nsamples() as f64;
        println!(
            "{name:11}  MAE {mae:.3}  gamma {}  gap {:.0e}",
            model.gamma(),
            model.gap()
        );
    }
    Ok(())
}
