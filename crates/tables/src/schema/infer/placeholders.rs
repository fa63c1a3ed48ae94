//! Values of a feature that may stand for no answer: 99 among 1 to 5, -999, 9999-12-31.

use chrono::{Datelike, NaiveDate};
use ndarray::ArrayView1;
use rankbench_models::data::{Dataset, Kind};

use super::association::{responses, sampled_rows, slope};
use super::question::{Question, SpecLine};
use crate::fault::listed;
use crate::formats::{Declared, Header};
use crate::parse::codes::is_code;

/// A column has no more codes than this at either end.
const MOST_CODES: usize = 5;
/// Of each end, so many distinct values are kept, to see where the codes stop.
const KEPT: usize = MOST_CODES + 3;

/// The lowest and the highest distinct values of a column, each from the outside in.
#[derive(Clone, Default)]
struct Extremes([Vec<f64>; 2]);

impl Extremes {
    #[inline]
    fn add(&mut self, value: f64) {
        for (end, value) in self.0.iter_mut().zip([value, -value]) {
            let is_outer = match end.last() {
                Some(&last) if end.len() == KEPT => value < last,
                _ => !value.is_nan(),
            };
            if is_outer && let Err(place) = end.binary_search_by(|other| other.total_cmp(&value)) {
                end.insert(place, value);
                end.truncate(KEPT);
            }
        }
    }

    /// The outermost values that `may_be_code`, as far as they stand apart from the others.
    fn codes(&self, may_be_code: impl Fn(f64) -> bool) -> Vec<f64> {
        let mut codes = Vec::new();
        for (end, sign) in self.0.iter().zip([1.0, -1.0]) {
            let candidates = end
                .iter()
                .take(MOST_CODES)
                .take_while(|&&value| may_be_code(sign * value) && (value != 0.0 || end[0] == 0.0));
            let stands_apart = |&count: &usize| match end[count..] {
                [first, ref inner @ .., last] => {
                    let step = (last - first) / (inner.len() + 1) as f64;
                    // Below values from 0 up, -1 and -2 may be codes. A longer run through 0 is a scale.
                    let is_run =
                        first == 0.0 && count > 2 && end[..count].is_sorted_by(|a, b| b - a <= 2.0);
                    let is_only_negative =
                        sign > 0.0 && end[count - 1] < 0.0 && first >= 0.0 && last > 1.0 && !is_run;
                    first - end[count - 1] > 2.5 * step || is_only_negative
                }
                _ => false,
            };
            let count = (1..=candidates.count())
                .rev()
                .find(stands_apart)
                .unwrap_or(0);
            codes.extend(end[..count].iter().map(|value| sign * value + 0.0));
        }
        codes.sort_by(f64::total_cmp);
        codes.dedup();
        codes
    }
}

fn as_date(days: f64) -> Option<NaiveDate> {
    NaiveDate::from_epoch_days(days.floor() as i32)
}

/// One question for all `features`, if a code changes what any of them says. Each has its position
/// in the frame and in the header.
pub fn question(header: &Header, data: &Dataset, features: &[(usize, usize)]) -> Option<Question> {
    let mut extremes = vec![Extremes::default(); features.len()];
    // Only a value outside those kept so far is worth a closer look.
    let mut inner = vec![[f64::INFINITY, f64::NEG_INFINITY]; features.len()];
    for row in data.frame.cells.rows() {
        for ((own, [low, high]), &(at, _)) in extremes.iter_mut().zip(&mut inner).zip(features) {
            if row[at] < *low || row[at] > *high {
                own.add(row[at]);
                if let [Some(lower), Some(upper)] = own.0.each_ref().map(|end| end.get(KEPT - 1)) {
                    (*low, *high) = (*lower, -upper);
                }
            }
        }
    }
    let (mut found, mut matters) = (Vec::new(), None);
    for (extremes, &(at, index)) in extremes.iter().zip(features) {
        let (column, declared) = (&data.frame.columns[at], &header.declared[index]);
        let is_date = column.kind == Kind::Date;
        let codes = extremes.codes(|value| match is_date {
            // Programs write the first or the last day of a year, or that from which Excel counts.
            true => as_date(value)
                .is_some_and(|day| day.ordinal() == 1 || (day.month(), day.day() / 30) == (12, 1)),
            false => may_be_code(value, declared),
        });
        if codes.is_empty() {
            continue;
        } else if matters.is_none() && changes_slope(data, data.frame.cells.column(at), &codes) {
            matters = Some((index, found.len()));
        }
        let spell = |&code: &f64| {
            as_date(code)
                .filter(|_| is_date)
                .map_or(code.to_string(), |day| day.to_string())
        };
        found.push((column.name.clone(), Vec::from_iter(codes.iter().map(spell))));
    }
    let (index, first) = matters?;
    let mut cause = format!(
        "{} stands apart from the other values, as a code for no answer would",
        listed(&found[first].1)
    );
    let names = Vec::from_iter(found.iter().map(|(name, _)| name));
    if names.len() > 1 {
        cause += &format!("; such values are in {}", listed(&names));
    }
    let answers = vec![
        SpecLine::missing(&found, "if these are codes"),
        SpecLine::new("keep", &names, "if they are true values"),
    ];
    Some(Question::new(header.at_column(index, cause), answers))
}

fn may_be_code(value: f64, declared: &Declared) -> bool {
    let is_digit =
        |digits: std::ops::RangeInclusive<f64>| value.fract() == 0.0 && digits.contains(&value);
    value == 0.0
        || is_code(value.abs())
        || is_digit(-9.0..=-1.0)
        || is_digit(8.0..=9.0)
        || declared.label_of(value).is_some()
}

/// Whether the feature's slope on a target hangs on the rows with these codes.
fn changes_slope(data: &Dataset, cells: ArrayView1<f64>, codes: &[f64]) -> bool {
    let mut rows = sampled_rows(data.rows());
    // One far code is enough to flatten a slope, so none is left to the chance of a sample.
    let coded = Vec::from_iter((0..data.rows()).filter(|&row| codes.contains(&cells[row])));
    // Where many rows have them, single digits are the scale itself.
    if 3 * coded.len() > data.rows() && codes.iter().all(|code| code.abs() < 10.0) {
        return false;
    }
    // A true 0 is common, so it is in doubt only far below the others, as a weight of 0 kg is.
    let is_zero = codes == [0.0];
    if is_zero {
        let others = Vec::from_iter(
            rows.iter()
                .map(|&row| cells[row])
                .filter(|&value| value != 0.0 && !value.is_nan()),
        );
        let others = ndarray::aview1(&others);
        if others
            .mean()
            .is_none_or(|mean| mean < 3.0 * others.std(0.0))
        {
            return false;
        }
    }
    let share = rows.len() as f64 / data.rows() as f64;
    rows.retain(|&row| !codes.contains(&cells[row]));
    let plain = rows.len();
    rows.extend(coded.iter().step_by((1.0 / share).round() as usize));
    responses(data, &rows).iter().any(|response| {
        let pairs = |count| {
            rows.iter()
                .zip(response)
                .take(count)
                .map(|(&row, &y)| (cells[row], y))
        };
        let ((without, error), (with, error_with)) =
            (slope(pairs(plain)), slope(pairs(rows.len())));
        // Codes so far out that they decide the slope need less evidence than those next to the scale.
        let are_far = error_with < 0.5 * error;
        let change = (with - without).abs();
        let is_lost = without.abs() > 2.0 * error
            && change > 0.2 * without.abs()
            && change > if are_far { error } else { 3.0 * error };
        let is_made_up = are_far && without.abs() <= 2.0 * error && with.abs() > 4.0 * error_with;
        match is_zero {
            true => is_lost && without.abs() > 4.0 * error && with / without < 0.5,
            false => is_lost || is_made_up,
        }
    })
}
