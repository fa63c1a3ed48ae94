//! The table's own columns, and the values at which margins and contrasts show each.

use chrono::NaiveDate;

use super::design::{Coding, Design, sorted_cells};
use super::formula::Product;
use super::spline::quantile;
use crate::contract::Training;
use crate::data::{Dataset, Kind, LEAST_ROWS};

/// A column with no more numbers than this is shown at each, and any other at `QUANTILES`.
const FEW_VALUES: usize = 7;
const QUANTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];

pub struct Variable {
    pub name: String,
    /// Its own position, and then that of the words among its numbers.
    pub positions: Vec<usize>,
    pub values: Vec<VariableValue>,
    /// The value that the others are compared with: the base, the lowest of a few, or the median.
    pub reference: usize,
}

#[derive(Clone)]
pub struct VariableValue {
    pub name: String,
    /// Unless it is a category, a level or a date.
    pub number: Option<f64>,
    /// Each of the variable's positions, and the cell that it has there.
    pub cells: Vec<(usize, f64)>,
}

impl Variable {
    pub fn all(training: &Training, design: &Design) -> Vec<Self> {
        let (data, columns) = (training.data, &training.data.frame.columns);
        let variable = |positions: Vec<usize>| {
            let mut variable = Self {
                name: columns[positions[0]].name.clone(),
                positions,
                values: Vec::new(),
                reference: 0,
            };
            if columns[variable.positions[0]].labels().is_none() {
                let (numbers, reference) =
                    numbers(&sorted_cells(data, training.rows, variable.positions[0]));
                variable.values =
                    (numbers.into_iter().map(|one| variable.number(data, one))).collect();
                variable.reference = reference;
            }
            variable.add_categories(data, design);
            variable
        };
        (data
            .conventions
            .by_source(columns)
            .into_iter()
            .map(variable))
        .collect()
    }

    pub fn number(&self, data: &Dataset, number: f64) -> VariableValue {
        let levels = data.conventions.ordered.get(&self.name);
        let level = levels.and_then(|levels| levels.get(number as usize)?.first().cloned());
        let date = (data.frame.columns[self.positions[0]].kind == Kind::Date)
            .then(|| Some(NaiveDate::from_epoch_days(number as i32)?.to_string()));
        let label = level.or(date.flatten());
        // The first category among the words is that of the numbers.
        let cells = self.positions.iter().copied().zip([number, 0.0]);
        VariableValue {
            number: label.is_none().then_some(number),
            name: label.unwrap_or_else(|| {
                match number == 0.0 || (1e-4..1e15).contains(&number.abs()) {
                    true => number.to_string(),
                    false => format!("{number:e}"),
                }
            }),
            cells: cells.collect(),
        }
    }

    fn add_categories(&mut self, data: &Dataset, design: &Design) {
        let (at, are_words) = (
            self.positions[self.positions.len() - 1],
            self.positions.len() > 1,
        );
        let (Coding::Levels(levels), Some(labels)) =
            (&design.codings[at], data.frame.columns[at].labels())
        else {
            return;
        };
        for &(code, _) in levels
            .iter()
            .filter(|level| !are_words || level.0 != Some(0))
        {
            let cell = code.map_or(f64::NAN, |code| code as f64);
            self.values.push(VariableValue {
                name: code.map_or("(missing)", |code| &labels[code]).to_owned(),
                number: None,
                cells: self
                    .positions
                    .iter()
                    .rev()
                    .copied()
                    .zip([cell, f64::NAN])
                    .collect(),
            });
        }
    }

    pub fn enters(&self, product: &Product) -> bool {
        (self.positions.iter()).any(|at| product.columns.contains(at))
    }

    /// `week=6`.
    pub fn at(&self, value: &VariableValue) -> String {
        format!("{}={}", self.name, value.name)
    }
}

/// Some of the ascending `cells`, and the position of the reference among them.
fn numbers(cells: &[f64]) -> (Vec<f64>, usize) {
    let runs = cells.chunk_by(|a, b| a == b);
    if runs.clone().nth(FEW_VALUES).is_none() {
        let common = runs.filter(|run| run.len() >= LEAST_ROWS);
        return (common.map(|run| run[0] + 0.0).collect(), 0);
    }
    let quantiles = QUANTILES.map(|share| quantile(cells, share));
    let quantiles = match quantiles[0] < quantiles[QUANTILES.len() - 1] {
        true => quantiles,
        // Nearly all rows have one value, which the others' quantiles then surround.
        false => {
            let distinct = Vec::from_iter(runs.map(|run| run[0]));
            let mut spread = QUANTILES.map(|share| quantile(&distinct, share));
            spread[0] = quantiles[0];
            spread.sort_by(f64::total_cmp);
            spread
        }
    };
    // To between a tenth and a hundredth of their range, and whole numbers stay whole.
    let digits = 1.0
        - (quantiles[QUANTILES.len() - 1] - quantiles[0])
            .log10()
            .floor();
    let are_whole = cells.iter().all(|cell| cell.fract() == 0.0);
    let digits = if are_whole { digits.min(0.0) } else { digits } as i32;
    let round = |value: f64| {
        let text = format!("{}e{}", (value * 10_f64.powi(digits)).round(), -digits);
        text.parse()
            .ok()
            .filter(|one: &f64| one.is_finite())
            .unwrap_or(value)
            + 0.0
    };
    let mut rounded = Vec::from(quantiles.map(round));
    let median = rounded[QUANTILES.len() / 2];
    rounded.dedup();
    let reference = rounded.partition_point(|&one| one < median);
    (rounded, reference)
}
