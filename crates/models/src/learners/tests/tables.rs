//! Tables with names, words and dates for the tests, and models fitted to them.

use std::collections::BTreeSet;

use ndarray::Array2;

use super::tuning;
use crate::contract::Settings;
use crate::control::Progress;
use crate::data::{Column, Dataset, Grouping, Kind, TargetKind, examples};
use crate::math::{Random, Seed};
use crate::model::{Calibrate, FitContext, Model};

pub fn push(data: &mut Dataset, name: &str, kind: Kind, cells: Vec<f64>) {
    let old = &data.frame.cells;
    let width = old.ncols();
    let cell = |(row, at)| {
        if at < width {
            old[(row, at)]
        } else {
            cells[row]
        }
    };
    data.frame.cells = Array2::from_shape_fn((cells.len(), width + 1), cell);
    data.frame.columns.push(Column {
        name: name.into(),
        kind,
    });
}

pub fn push_labels(
    data: &mut Dataset,
    name: &str,
    kind: fn(Vec<String>) -> Kind,
    of_row: impl FnMut(usize) -> String,
) {
    let cells: Vec<String> = (0..data.rows()).map(of_row).collect();
    let labels = Vec::from_iter(BTreeSet::from_iter(cells.iter().cloned()));
    let position = |cell| labels.binary_search(cell).unwrap() as f64;
    let positions = cells.iter().map(position).collect();
    push(data, name, kind(labels), positions);
}

pub fn grouped(data: &Dataset, group: impl Fn(usize) -> usize) -> Dataset {
    let of_row = Vec::from_iter((0..data.rows()).map(group));
    let groups = Grouping {
        column: "group".into(),
        names: (0..=*of_row.iter().max().unwrap())
            .map(|name| name.to_string())
            .collect(),
        of_row,
    };
    Dataset {
        groups: Some(groups),
        ..data.clone()
    }
}

pub fn words(count: usize, random: &mut Random) -> String {
    let word = |_| format!("w{}", random.below(300));
    Vec::from_iter((0..count).map(word)).join(" ")
}

/// Three ranks, from a number, a shop among many, a word in a review and the weekend. Each review
/// also has a word that two rows share, and every tenth row a shop of its own.
pub fn reviews(rows: usize) -> Dataset {
    let random = &mut Random::new(3);
    let x = Array2::from_shape_simple_fn((rows, 2), || random.normal());
    let mut draw = |bound| Vec::from_iter((0..rows).map(|_| random.below(bound)));
    let (shops, moods, days) = (draw(30), draw(2), draw(700));
    let rank = |row: usize| {
        let flags = [shops[row] % 2 == 0, moods[row] == 1, days[row] % 7 < 2];
        let score = 0.3 * x[(row, 0)] + flags.map(f64::from).iter().sum::<f64>();
        f64::from(score > 0.7) + f64::from(score > 1.7)
    };
    let ranks = Vec::from_iter((0..rows).map(rank));
    let mut data = examples::dataset(x, TargetKind::Ordinal, &ranks);
    push_labels(&mut data, "shop", Kind::Category, |row| match row % 10 {
        0 => format!("secret{row}"),
        _ => format!("s{}", shops[row]),
    });
    push_labels(&mut data, "review", Kind::Text, |row| {
        format!(
            "{} secret{} {}",
            words(3, random),
            row / 2,
            ["很差", "很好"][moods[row]]
        )
    });
    push(
        &mut data,
        "day",
        Kind::Date,
        days.iter().map(|&day| day as f64).collect(),
    );
    data
}

pub fn saved(data: &Dataset, rows: &[usize], learner: &Settings) -> Model {
    calibrated(data, rows, learner, Calibrate::Never)
}

pub fn calibrated(data: &Dataset, rows: &[usize], learner: &Settings, when: Calibrate) -> Model {
    let context = FitContext {
        data,
        rows,
        test_rows: &[],
        tuning: tuning("mae"),
        seed: Seed::default(),
        progress: &Progress::new(None),
    };
    let mut fits = crate::model::fit(context, &[std::slice::from_ref(learner)], when);
    fits.remove(0).unwrap().model
}
