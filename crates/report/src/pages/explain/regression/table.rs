//! The table of coefficients that a paper prints.

use rankbench_models::contract::regression::{Estimate, Regression, StandardErrors};
use rankbench_tables::fault::counted;

use super::effect::{cells, deviation, figure, has_odds, labelled};
use crate::draw::table::{Cell, NONE, Table};
use crate::text::listed;

const HEADER: [&str; 7] = [
    "Term",
    "Estimate",
    "SE",
    "z",
    "p",
    "Odds ratio",
    "95% interval",
];

pub fn coefficients(regression: &Regression, target: &str) -> Table {
    let row = |name: String, one: Estimate, step: f64| {
        let [a, b, c, d, e, f] = cells(regression, one, step);
        [Some(name), a, b, c, d, e, f]
    };
    let mut rows = Vec::new();
    for term in &regression.terms {
        rows.extend(term.base.iter().map(|base| {
            let texts = [&*format!("{base} (base)"), "0", "", "", "", "1", ""].map(str::to_owned);
            texts.map(Some)
        }));
        let slopes = labelled(regression, term).into_iter();
        rows.extend(slopes.map(|(name, one)| row(name, one, term.step)));
        rows.extend(term.has_spline.then(|| {
            let name = format!("{} (spline, {} df)", term.name, term.slopes.len());
            [&*name, "a curve", "", "", "", "", ""].map(|text| Some(text.to_owned()))
        }));
    }
    let threshold = |(name, one): &(String, Estimate)| {
        let mut cells = row(format!("Threshold {name}"), *one, 1.0);
        cells[3..].fill(Some(String::new()));
        cells
    };
    let mut footer = Vec::from_iter(regression.thresholds.iter().map(threshold));
    footer.extend(regression.random.iter().map(|random| {
        let mut cells = row(format!("SD of {}", random.column), random.sd, 1.0);
        let ends = deviation(random.sd).and_then(|sd| sd.interval);
        cells[3..].fill(Some(String::new()));
        cells[6] = ends.map(|(low, high)| format!("{} to {}", figure(low), figure(high)));
        cells
    }));

    let has_errors = rows
        .iter()
        .chain(&footer)
        .any(|row| row[2].as_ref().is_some_and(|se| !se.is_empty()));
    let is_shown = |&at: &usize| match HEADER[at] {
        "Term" | "Estimate" => true,
        "Odds ratio" => has_odds(regression),
        _ => has_errors,
    };
    let shown = Vec::from_iter((0..HEADER.len()).filter(is_shown));
    let cells = |row: &[Option<String>; 7]| {
        Vec::from_iter((shown.iter()).map(|&at| Cell::new(row[at].as_deref().unwrap_or(NONE))))
    };
    let header = shown.iter().map(|&at| HEADER[at]);
    Table {
        rows: rows.iter().map(cells).collect(),
        footer: footer.iter().map(cells).collect(),
        notes: notes(regression),
        ..Table::new(
            "coefficients".to_owned(),
            caption(regression, target),
            header,
            1,
        )
    }
}

fn caption(regression: &Regression, target: &str) -> String {
    let is_partial = regression.terms.iter().any(|term| term.is_free);
    let kind = match (has_odds(regression), is_partial) {
        (true, false) => "Proportional odds",
        (true, true) => "Partial proportional odds",
        (false, _) => "Cumulative link",
    };
    let random = (regression.random.as_ref()).map_or(String::new(), |random| {
        format!(
            " - u, with a normal u for each of {} groups of {}",
            random.groups, random.column
        )
    });
    format!(
        "{kind} model of {target}: {} P(rank j or lower) = threshold j - x.w{random}. A positive \
         estimate goes with higher ranks.",
        regression.link.name()
    )
}

fn notes(regression: &Regression) -> Vec<String> {
    let mut notes = Vec::from_iter(regression.sample.map(|sample| {
        let left_out = match sample.left_out {
            0 => String::new(),
            count => format!("; {count} more had missing values and were left out"),
        };
        format!(
            "{} used{left_out}. Log-likelihood {:.2}, AIC {:.2}.",
            counted(sample.rows, "row"),
            sample.log_likelihood,
            sample.aic()
        )
    }));
    notes.push(errors(regression));
    let slopes = (regression.terms.iter()).flat_map(|term| labelled(regression, term));
    let few = listed(slopes.filter_map(|(name, one)| Some(format!("{name} ({:.1} df)", one.df?))));
    notes.extend((!few.is_empty()).then(|| {
        format!(
            "Intervals and p-values are Student's where few groups or rows carry a term: {few}."
        )
    }));
    notes.extend(regression.terms.iter().any(|term| term.columns.len() > 1).then(|| {
        let spline = match regression.curves.is_empty() {
            true => "",
            false => ", and a spline at its lowest value",
        };
        format!("A column's own row holds where those that it interacts with are 0 or at their base{spline}.")
    }));
    notes.extend(regression.cautions.iter().map(|caution| {
        let mut letters = caution.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        first.chain(letters).chain(['.']).collect()
    }));
    notes
}

/// Which standard errors these are, or why there are none.
pub fn errors(regression: &Regression) -> String {
    let none = "There are no standard errors or p-values";
    let method = match regression.is_jackknife {
        true => "jackknife",
        false => "sandwich",
    };
    match &regression.errors {
        StandardErrors::Plain => {
            "Plain standard errors, from the observed information; Wald intervals.".into()
        }
        StandardErrors::Robust => {
            format!("Robust ({method}) standard errors, for sampling weights; Wald intervals.")
        }
        StandardErrors::Clustered {
            column,
            groups: ..2,
        } => {
            format!("{none}: all rows are of one group of {column}. Leave `group` out.")
        }
        StandardErrors::Clustered { column, groups } => {
            format!(
                "Cluster-robust ({method}) standard errors, over {groups} groups of {column}; Wald intervals."
            )
        }
        StandardErrors::Penalised => format!(
            "{none}: the penalty shrinks the estimates toward zero, so the usual ones would be \
             wrong. For them, fit with `gamma: 0`."
        ),
        StandardErrors::Balanced => format!(
            "{none}: `balanced` weighs the ranks equally, which leaves no likelihood of the sample. \
             For them, fit without it."
        ),
        StandardErrors::Unrecorded => format!("{none}: the model's file holds none. Fit it again."),
    }
}
