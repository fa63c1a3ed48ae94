//! Greedy ensemble selection (Caruana, Niculescu-Mizil, Crew and Ksikes, 2004).

use std::iter::zip;

use ndarray::Array2;

const PICKS: usize = 25;

pub fn left_out(member: &str, cause: &dyn std::fmt::Display) -> String {
    format!("the member '{member}' was left out: {cause}")
}

/// Starting from nothing, adds the member that most lowers the squared error of the mean, again and
/// again. Gives each member's share of the picks, at the point where that error was least.
pub fn greedy(errors: &[&Array2<f64>]) -> Vec<f64> {
    let count = errors.len();
    let dot = |(a, b): (usize, usize)| zip(errors[a], errors[b]).map(|(a, b)| a * b).sum::<f64>();
    let products = Array2::from_shape_fn((count, count), dot);
    let (mut picks, mut with_sum, mut square) = (vec![0.0; count], vec![0.0; count], 0.0);
    let (mut best, mut least) = (vec![1.0 / count as f64; count], f64::INFINITY);
    for size in (1..=PICKS).map(|size| size as f64) {
        let rise = |member: usize| 2.0 * with_sum[member] + products[(member, member)];
        let member = (0..count)
            .min_by(|&a, &b| rise(a).total_cmp(&rise(b)))
            .expect("there is a member");
        square += rise(member);
        picks[member] += 1.0;
        (with_sum.iter_mut().zip(products.row(member))).for_each(|(sum, product)| *sum += product);
        if square / (size * size) < least {
            least = square / (size * size);
            best = picks.iter().map(|picks| picks / size).collect();
        }
    }
    best
}
