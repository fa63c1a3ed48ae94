//! Greedy ensemble selection (Caruana, Niculescu-Mizil, Crew and Ksikes, 2004).

use ndarray::Array2;

use super::trial::{Entrant, Trial};
use crate::contract::{FitError, Training};
use crate::data::Split;

const PICKS: usize = 25;

pub fn left_out(member: &str, cause: &dyn std::fmt::Display) -> String {
    format!("the member '{member}' was left out: {cause}")
}

/// The members that get some weight on these folds.
pub fn weigh<'a>(
    trials: &[Trial<'a>],
    training: &Training,
    folds: &[Split],
    warnings: &mut Vec<String>,
) -> Result<Vec<Entrant<'a>>, FitError> {
    let rows: Vec<usize> = folds.iter().flat_map(|fold| fold.test.clone()).collect();
    let (mut entrants, mut first_error) = (Vec::new(), None);
    for trial in trials {
        match trial.best(training, &rows) {
            Ok(entrant) => entrants.push(entrant),
            Err(error) => {
                warnings.push(left_out(&trial.member.name, &error));
                first_error.get_or_insert(error);
            }
        }
    }
    if entrants.is_empty() {
        return Err(FitError::NoMember(Box::new(
            first_error.expect("a member suits the data"),
        )));
    }
    for target in 0..training.data.targets.len() {
        let weights = greedy(&Vec::from_iter(
            entrants.iter().map(|one| &one.errors[target]),
        ));
        (entrants.iter_mut().zip(weights)).for_each(|(one, weight)| one.part.weights.push(weight));
    }
    entrants.retain(|one| one.part.weights.iter().any(|&weight| weight > 0.0));
    Ok(entrants)
}

/// Starting from nothing, adds the member that most lowers the squared error of the mean, again and
/// again. Gives each member's share of the picks, at the point where that error was least.
pub fn greedy(errors: &[&Array2<f64>]) -> Vec<f64> {
    let count = errors.len();
    let dot = |(a, b): (usize, usize)| {
        errors[a]
            .iter()
            .zip(errors[b])
            .map(|(a, b)| a * b)
            .sum::<f64>()
    };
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
