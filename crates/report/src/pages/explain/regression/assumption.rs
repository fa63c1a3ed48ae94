//! Brant's test, in a table and in words.

use rankbench_models::contract::regression::{Regression, StandardErrors, Term, Wald};
use rankbench_tables::fault::yaml_list;
use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor};

use super::effect::{has_odds, p_figure, p_phrase};
use crate::draw::table::{Cell, NONE, Table};
use crate::stats::{ALPHA, holm};
use crate::text::listed;

/// A covariance that rests on G groups makes the statistic Hotelling's, which chi-squared would
/// reject too often.
pub fn p(regression: &Regression, test: Wald) -> f64 {
    let df = test.df as f64;
    let tail = match regression.errors {
        StandardErrors::Clustered { groups, .. } => {
            let rest = groups as f64 - df;
            let scaled = test.chi2 * rest / (df * (groups as f64 - 1.0));
            FisherSnedecor::new(df, rest).ok().map(|f| f.sf(scaled))
        }
        _ => ChiSquared::new(df).ok().map(|chi2| chi2.sf(test.chi2)),
    };
    tail.unwrap_or(f64::NAN)
}

fn tested(regression: &Regression) -> impl Iterator<Item = (&Term, Wald)> {
    (regression.terms.iter()).filter_map(|term| Some((term, term.assumption?)))
}

/// Of each term, and then of all.
pub fn tests(regression: &Regression) -> impl Iterator<Item = (&str, Wald)> {
    let each = tested(regression).map(|(term, test)| (&*term.name, test));
    each.chain(regression.assumption.map(|test| ("all", test)))
}

/// The terms that are held to one slope, and that the test covers in part or not at all.
fn unchecked(regression: &Regression) -> impl Iterator<Item = &Term> {
    regression.terms.iter().filter(|term| {
        let fitted = (term.slopes.iter()).filter(|slope| slope.estimates[0].value.is_some());
        let differences = fitted.count() * (regression.thresholds.len() - 1);
        !term.is_free && term.assumption.map_or(0, |test| test.df) < differences
    })
}

/// The terms that fail after Holm's correction, so that many columns raise no more false alarms.
pub fn failing(regression: &Regression) -> Vec<&Term> {
    let adjusted = holm(&Vec::from_iter(
        tested(regression).map(|one| p(regression, one.1)),
    ));
    let failed = tested(regression).zip(adjusted).filter(|one| one.1 < ALPHA);
    failed.map(|((term, _), _)| term).collect()
}

fn name(regression: &Regression) -> &'static str {
    match has_odds(regression) {
        true => "proportional odds",
        false => "equal slopes",
    }
}

pub fn table(regression: &Regression) -> Option<Table> {
    let row = |(name, test): (&str, Wald)| {
        let (chi2, p) = (format!("{:.2}", test.chi2), p_figure(p(regression, test)));
        Vec::from([name, &chi2, &test.df.to_string(), &p].map(Cell::new))
    };
    let caption = format!(
        "Brant's test of {}. A small p says that a term's effect differs between thresholds.",
        name(regression)
    );
    let header = ["Term", "Chi-squared", "df", "p"];
    let mut table = Table::new("assumption".to_owned(), caption, header, 1);
    (table.rows).extend(tested(regression).map(|(term, test)| row((&term.name, test))));
    let skipped = unchecked(regression).filter(|term| term.assumption.is_none());
    let skipped = skipped.map(|term| {
        [&*term.name, NONE, NONE, "not tested"]
            .map(Cell::new)
            .into()
    });
    let has_tests = !table.rows.is_empty();
    table.rows.extend(skipped);
    (table.footer).extend(regression.assumption.map(|test| row(("All", test))));
    if let StandardErrors::Clustered { groups, .. } = regression.errors {
        let note = format!(
            "With {groups} groups, p is from the F distribution of the adjusted Wald test."
        );
        table.notes.push(note);
    }
    has_tests.then_some(table)
}

/// `None` where the model makes no such assumption, or has no errors to test it by.
pub fn verdict(regression: &Regression) -> Option<String> {
    let is_assumed = regression.terms.iter().any(|term| !term.is_free);
    regression
        .sample
        .filter(|_| is_assumed && regression.thresholds.len() > 1)?;
    let p_of = |one: &(&Term, Wald)| p(regression, one.1);
    let Some(worst) = tested(regression).min_by(|a, b| p_of(a).total_cmp(&p_of(b))) else {
        let why = match regression.random {
            Some(_) => {
                "Brant's test knows no random intercept. Without `random` it tests the odds across groups"
            }
            None => "the model is too large for Brant's test, or its rows or groups are too few",
        };
        return Some(format!(
            "The assumption of {} is not checked: {why}.",
            name(regression)
        ));
    };
    let evidence = regression.assumption.map_or(String::new(), |test| {
        let p = p_phrase(p(regression, test));
        format!(
            " of the terms together: chi-squared {:.1} on {} df, {p}",
            test.chi2, test.df
        )
    });
    let mut failing = failing(regression);
    let fails_as_a_whole = regression
        .assumption
        .is_some_and(|all| p(regression, all) < ALPHA);
    let unchecked = listed(unchecked(regression).map(|term| &term.name));
    let (scope, gap) = match unchecked.is_empty() {
        true => ("", String::new()),
        false => (
            " where it could be tested",
            format!(
                "It is not checked in full for {unchecked}, where the rows or groups are too few. "
            ),
        ),
    };
    let how = match (failing.is_empty(), fails_as_a_whole) {
        (true, false) => {
            let name = name(regression);
            return Some(
                format!("Nothing speaks against {name}{scope} (Brant's test{evidence}). {gap}")
                    .trim_end()
                    .to_owned(),
            );
        }
        (true, true) => {
            failing.push(worst.0);
            "as a whole, and most for"
        }
        (false, _) => "for",
    };
    let is_freed = |term: &&Term| term.is_free || (failing.contains(term) && !term.has_spline);
    let free = Vec::from_iter(
        regression
            .terms
            .iter()
            .filter(is_freed)
            .map(|term| &term.name),
    );
    let remedy = match failing.iter().all(|term| term.has_spline) {
        true => "A spline cannot be `free`; try another `link`.".to_owned(),
        false => format!(
            "To get one for each, add to the method: free: {}",
            yaml_list(&free)
        ),
    };
    Some(format!(
        "The assumption of {} fails {how} {} (Brant's test{evidence}), so one figure hides how the \
         effect differs between thresholds. {gap}{remedy}",
        name(regression),
        listed(failing.iter().map(|term| &term.name)),
    ))
}
