//! The coefficients of a model that was fitted to prepared features, in the columns' own units.

use super::names::{in_order, round_step, threshold_names};
use super::predictor::Cumulative;
use crate::contract::ModelView;
use crate::contract::regression::{Estimate, Regression, Slope, StandardErrors, Term};
use crate::learners::linear::predictor::{Linear, Readout};
use crate::ordinal::Link;
use crate::prepare::Encoding;

/// `None` if a kernel has mixed the columns.
pub fn regression(model: ModelView) -> Option<Regression> {
    let predictor = &model.pipeline.predictor;
    // A cumulative predictor's first feature is its 1.
    let (link, map, cuts, skipped) = match (predictor.of::<Linear>(), predictor.of::<Cumulative>())
    {
        (
            Some(Linear {
                map,
                readout: Readout::Cuts(cuts),
            }),
            _,
        ) => (Link::Logit, map, cuts, 0),
        (_, Some(own)) => (own.link, &own.map, &own.cuts, 1),
        _ => return None,
    };
    let preprocessor = (model.pipeline.inputs.preprocessor()).filter(|one| one.kernel.is_none())?;
    let mut weights = map.weights.column(0).into_iter().skip(skipped);
    let known = |value: f64| Estimate {
        value: Some(value),
        ..Estimate::default()
    };
    let slope = |name: String, value: f64| Slope {
        name,
        estimates: vec![known(value)],
        separately: Vec::new(),
    };
    // Of a row whose numbers are 0 and whose categories are the bases.
    let mut score = map.intercepts[0];
    let mut terms = Vec::new();
    let columns = model.pipeline.encoders.columns(model.columns);
    for (column, encoding) in columns.iter().zip(&preprocessor.scaling.0) {
        let mut term = empty_term(column.name.clone());
        match encoding {
            Encoding::Number { scale, .. } | Encoding::Flagged { scale, .. } => {
                let value = weights.next()? * scale.factor;
                score -= value * scale.centre;
                term.step = round_step(scale.factor.recip());
                term.slopes.push(slope(column.name.clone(), value));
            }
            // The columns that were derived from it stand for it.
            Encoding::Indicators(indicators) if indicators.is_empty() => continue,
            Encoding::Indicators(indicators) => {
                let labels = column.labels()?;
                let mut effects = vec![0.0; labels.len()];
                for (code, scale) in indicators {
                    effects[*code] = weights.next()? * scale.factor;
                    score -= effects[*code] * scale.centre;
                }
                let codes = in_order(column, model.conventions, (0..labels.len()).collect());
                let name = |code: usize| format!("{}={}", column.name, labels[code]);
                let (&base, others) = codes.split_first()?;
                let against_base = |&code: &usize| slope(name(code), effects[code] - effects[base]);
                score += effects[base];
                term.base = Some(name(base));
                term.slopes.extend(others.iter().map(against_base));
            }
        }
        terms.push(term);
        if let Encoding::Flagged { flag, .. } = encoding {
            let value = weights.next()? * flag.factor;
            score -= value * flag.centre;
            terms.push(Term {
                base: Some(format!("{}=known", column.name)),
                slopes: vec![slope(format!("{}=missing", column.name), value)],
                ..empty_term(format!("whether {} is missing", column.name))
            });
        }
    }
    let setting = |name: &str| model.settings.get(name).cloned().unwrap_or_default();
    let thresholds = cuts.thresholds.iter().map(|cut| known(cut - score));
    let thresholds = threshold_names(&cuts.ranks, model.labels).zip(thresholds);
    let errors = match (setting("gamma") == 0.0, setting("balanced") == true) {
        (false, _) => StandardErrors::Penalised,
        (true, true) => StandardErrors::Balanced,
        (true, false) => StandardErrors::Unrecorded,
    };
    Some(Regression::new(link, terms, thresholds.collect(), errors))
}

fn empty_term(name: String) -> Term {
    Term {
        columns: vec![name.clone()],
        name,
        has_spline: false,
        base: None,
        step: 1.0,
        is_free: false,
        slopes: Vec::new(),
        assumption: None,
    }
}
