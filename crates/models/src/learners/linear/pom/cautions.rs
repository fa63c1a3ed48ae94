//! What a reader must know about a fit's missing estimates, in words.

use ndarray::Array1;

use super::model_matrix::ModelMatrix;
use super::variables::Variable;
use crate::contract::Training;
use crate::contract::regression::{Estimate, Regression, StandardErrors};

/// Above it, most groups have one extreme rank, and quadrature may miss the likelihood's curvature.
const LARGE_SD: f64 = 6.0;

/// "'a'", "'a' and 'b'". A long list is cut short.
pub fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MAX_NAMES: usize = 5;
    let mut names = Vec::from_iter(names.into_iter().map(|name| format!("'{name}'")));
    names.dedup();
    if names.len() > MAX_NAMES {
        let more = names.split_off(MAX_NAMES - 1).len();
        names.push(format!("{more} more"));
    }
    let last = names.pop()?;
    Some(match names.is_empty() {
        true => last,
        false => format!("{} and {last}", names.join(", ")),
    })
}

pub fn cautions(
    training: &Training,
    matrix: &ModelMatrix,
    at: &Array1<f64>,
    regression: &Regression,
) -> Vec<String> {
    let mut all = without_estimates(matrix, at, regression);
    let columns = &training.data.frame.columns;
    let padded = matrix
        .pseudo_rows
        .iter()
        .filter(|one| one.is_between)
        .map(|one| &*columns[one.column].name);
    all.extend(quoted(padded).map(|names| {
        format!(
            "some value of {names} has no row of some rank, so its slopes on the two sides of that \
             rank are tied together; merge the rank with a neighbour in `levels`"
        )
    }));
    let sampled = match &regression.errors {
        StandardErrors::Clustered {
            column,
            groups: 2..,
        } => format!("groups of '{column}'"),
        StandardErrors::Robust => "rows".to_owned(),
        _ => return all,
    };
    let lacks_error = |one: &Estimate| one.value.is_some() && one.error.is_none();
    let slopes = regression.terms.iter().flat_map(|term| &term.slopes);
    let lacking = slopes.filter(|slope| slope.estimates.iter().any(lacks_error));
    all.extend(quoted(lacking.map(|slope| &*slope.name)).map(|names| {
        format!(
            "no standard error for {names}: the estimate rests on one or two {sampled}, whose own \
             differences cannot be told from it"
        )
    }));
    all
}

/// Of the `variables` that are in an interaction, those that have no margins.
pub fn without_margins(
    matrix: &ModelMatrix,
    variables: &[Variable],
    regression: &Regression,
) -> Option<String> {
    let spans = matrix.design.spans();
    let lacks = |variable: &&Variable| {
        let mut products = spans.iter().map(|(product, _)| product);
        variable.values.len() > 1
            && products.any(|one| one.columns.len() > 1 && variable.enters(one))
            && (regression.margins.iter()).all(|margin| margin.column != variable.name)
    };
    let names = quoted(variables.iter().filter(lacks).map(|one| &*one.name))?;
    Some(format!(
        "no adjusted probabilities for {names}: a term of their interaction has no estimate, as \
         where a combination of values has no rows; merge values, or leave the interaction out"
    ))
}

pub fn crossing(matrix: &ModelMatrix, at: &Array1<f64>) -> Option<String> {
    let (likelihood, rows) = (matrix.likelihood(), matrix.likelihood().ranks.len());
    let crosses = |&row: &usize| {
        (1..likelihood.cuts).any(|cut| {
            let [lower, upper] = likelihood.ends(at, row, [cut - 1, cut]);
            lower > upper
        })
    };
    let crossing = (0..rows).filter(crosses).count();
    (crossing > 0).then(|| {
        format!(
            "the free slopes make the cumulative curves cross for {crossing} of {rows} training \
             rows, where predictions pool them; free fewer columns, or merge rare ranks"
        )
    })
}

fn without_estimates(
    matrix: &ModelMatrix,
    at: &Array1<f64>,
    regression: &Regression,
) -> Vec<String> {
    let (likelihood, variances) = (matrix.likelihood(), matrix.moments().1);
    let (mut aliased, mut separating) = (Vec::new(), Vec::new());
    for (term, (_, span)) in regression.terms.iter().zip(matrix.design.spans()) {
        aliased.extend(span.is_empty().then_some(&*term.name));
        for (slope, feature) in term.slopes.iter().zip(span) {
            let size =
                |cut| at[likelihood.position(feature, cut)].abs() * variances[feature].sqrt();
            if matrix.factors[feature] == 0.0 {
                aliased.push(&slope.name);
            } else if slope.estimates.iter().any(|one| one.value.is_none()) {
                let size = (0..likelihood.cuts).map(size).fold(0.0, f64::max);
                separating.push((size, &*slope.name));
            }
        }
    }
    separating.sort_by(|a, b| b.0.total_cmp(&a.0));
    let aliased = quoted(aliased).map(|names| {
        format!(
            "no estimate for {names}: aliased, that is constant or collinear with earlier columns"
        )
    });
    let separating = quoted(separating.iter().map(|one| one.1)).map(|names| {
        let sd = at.get(likelihood.size()).copied().unwrap_or(0.0);
        if sd > LARGE_SD {
            return format!(
                "no estimate for {names}: the random intercepts have a standard deviation of about \
                 {sd:.0}, so either they or a column predict the ranks almost perfectly; leave out \
                 `random` to get errors that are clustered by group"
            );
        }
        let mostly = match separating.len() {
            1 => String::new(),
            _ => format!(", most of all through '{}'", separating[0].1),
        };
        format!(
            "no estimate for {names}: some rows' ranks are predicted perfectly (separation{mostly}), \
             so the likelihood has no maximum; merge rare categories, drop the column, or use a \
             `gamma` above 0"
        )
    });
    aliased.into_iter().chain(separating).collect()
}
