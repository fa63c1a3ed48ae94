//! The tests of whole columns, of interactions and of straight lines.

use rankbench_models::contract::regression::{Hypothesis, JointTest, Regression, StandardErrors};
use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor};

use super::effect::p_figure;
use crate::draw::table::{Cell, NONE, Table};

pub fn name(joint: &JointTest) -> String {
    match joint.hypothesis {
        Hypothesis::Linear => format!("{} (nonlinear)", joint.name),
        _ => joint.name.clone(),
    }
}

/// With one degree of freedom it is the slope's own. With more, a covariance that rests on groups
/// makes the statistic Hotelling's.
pub fn p(regression: &Regression, joint: &JointTest) -> Option<f64> {
    let (chi2, df) = (joint.test?.chi2, joint.test?.df as f64);
    let (scale, rest) = match regression.errors {
        StandardErrors::Clustered { groups, .. } if df > 1.0 => {
            let rest = groups as f64 - df;
            (rest / (groups as f64 - 1.0), Some(rest))
        }
        _ => (1.0, None),
    };
    match rest.into_iter().chain(joint.error_df).reduce(f64::min) {
        Some(rest) => Some(FisherSnedecor::new(df, rest).ok()?.sf(chi2 * scale / df)),
        None => Some(ChiSquared::new(df).ok()?.sf(chi2)),
    }
}

pub fn table(regression: &Regression) -> Option<Table> {
    let caption = "Wald's test of each column with all the terms that it enters, of each interaction, \
                   and of each spline against a straight line.";
    let header = ["Term", "Chi-squared", "df", "p"];
    let mut table = Table::new("terms".to_owned(), caption.to_owned(), header, 1);
    for joint in &regression.joint_tests {
        let part = if joint.is_complete || joint.test.is_none() {
            ""
        } else {
            ", in part"
        };
        let texts = [
            Some(name(joint) + part),
            joint.test.map(|test| format!("{:.2}", test.chi2)),
            joint.test.map(|test| test.df.to_string()),
            p(regression, joint).map(p_figure),
        ];
        (table.rows).push(
            texts
                .map(|text| Cell::new(text.as_deref().unwrap_or(NONE)))
                .into(),
        );
    }
    let has_f = |joint: &JointTest| {
        let is_clustered = matches!(regression.errors, StandardErrors::Clustered { .. });
        joint.error_df.is_some() || (is_clustered && joint.test.is_some_and(|test| test.df > 1))
    };
    table.notes.extend(regression.joint_tests.iter().any(has_f).then(|| {
        "Where an error rests on groups, or on few rows, p allows for their number by the F distribution.".to_owned()
    }));
    (!table.rows.is_empty()).then_some(table)
}
