//! A shop whose items have three signals, with known noise and units far apart.

use ndarray::Array2;

use crate::data::dataset::{Dataset, Grouping, Target, TargetKind};
use crate::data::frame::{Column, Frame};
use crate::math::{Purpose, Seed};

/// The standard deviation of the noise on `clicks`.
const CLICKS_NOISE: f64 = 0.03;
/// The standard deviation of the noise on `seconds`: four orders of magnitude more.
const SECONDS_NOISE: f64 = 300.0;

/// Each is standard normal. No target depends on the last two.
const COLUMNS: [&str; 10] = [
    "price", "discount", "rating", "reviews", "position", "photos", "text", "video", "weight",
    "stock",
];

#[cfg(test)]
pub fn shop(rows: usize, seed: u64) -> Dataset {
    conflicting_shop(rows, seed, None, 0.0)
}

/// `bought` is a class, `clicks` (per impression) is near 0.5 and `seconds` near 3,000. Each pair
/// of targets shares one of three nonlinear traits of the item.
///
/// As `conflict` goes from 0 to 1, clicks turn from what sells to what does not. With `query_size`,
/// each run of that many rows is a query.
pub fn conflicting_shop(
    rows: usize,
    seed: u64,
    query_size: Option<usize>,
    conflict: f64,
) -> Dataset {
    let mut random = Seed {
        value: seed,
        split: 0,
    }
    .stream(Purpose::Synthetic);
    let mut x = Array2::zeros((rows, COLUMNS.len()));
    let (mut bought, mut clicks, mut seconds) = (Vec::new(), Vec::new(), Vec::new());
    for mut row in x.rows_mut() {
        let item = COLUMNS.map(|_| random.normal());
        row.assign(&ndarray::aview1(&item));
        let [
            price,
            discount,
            rating,
            reviews,
            position,
            photos,
            text,
            video,
            ..,
        ] = item;
        let bargain = (discount - price).tanh();
        let trust = rating * sigmoid(2.0 * reviews);
        let content = (0.7 * (text + video)).abs() - 0.8;

        let chance = sigmoid(2.0 * bargain + 2.0 * trust - 1.0);
        bought.push(f64::from(random.uniform() < chance));
        let prominence = (photos - position).tanh();
        let click_rate = 0.5 + 0.08 * bargain + 0.08 * prominence + 0.06 * content;
        let click_rate = click_rate - conflict * (0.16 * bargain + 0.08 * trust);
        clicks.push(click_rate + CLICKS_NOISE * random.normal());
        seconds.push(3000.0 + 600.0 * content + 500.0 * trust + SECONDS_NOISE * random.normal());
    }
    let target = |name: &str, kind, labels: &[&str], values| Target {
        name: name.into(),
        kind,
        labels: labels.iter().map(|&label| label.into()).collect(),
        values,
    };
    if query_size.is_some() {
        // A gain is never negative.
        (clicks.iter_mut().chain(&mut seconds)).for_each(|gain| *gain = gain.max(0.0));
    }
    let mut data = Dataset::new(
        Frame {
            columns: Vec::from(COLUMNS.map(Column::number)),
            cells: x,
        },
        vec![
            target("bought", TargetKind::Class, &["no", "yes"], bought),
            target("clicks", TargetKind::Real, &[], clicks),
            target("seconds", TargetKind::Real, &[], seconds),
        ],
    );
    data.queries = query_size.map(|size| Grouping {
        column: "query".into(),
        names: (1..=rows.div_ceil(size))
            .map(|query| query.to_string())
            .collect(),
        of_row: (0..rows).map(|row| row / size).collect(),
    });
    data.conventions.query = query_size.map(|_| "query".into());
    data
}

fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}
