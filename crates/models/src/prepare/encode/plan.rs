//! Which encoders a column gets, judged by its training rows and never by the target.

use super::calendar::Cycle;
use super::formula::Formula;
use super::options::{EncoderOptions, EncodingMode};
use super::target_encoding::Feature;
use super::term_matrix::Texts;
use super::words::{Unit, Words};
use crate::data::{Column, Dataset, FEW_LABELS, Frame, Kind, MinSupport};

/// With fewer rows, the calendar's dozen columns would be noise, so a date is its time alone.
const CALENDAR_ROWS: usize = 100;
/// A part of the calendar says more than the time does once its cycle has come round this often.
const LEAST_CYCLES: f64 = 1.5;
/// Cells that are shorter than this on average are read as runs of letters too.
const SHORT: usize = 60;
/// The texts that decide how a column is read.
const SAMPLE: usize = 1000;

pub enum ColumnPlan<'a> {
    Number,
    Date(Vec<Cycle>),
    Few(Texts<'a>),
    /// With the ways in which its labels are read as text, if any.
    Many(Texts<'a>, Vec<Unit>),
}

impl<'a> ColumnPlan<'a> {
    pub fn of(data: &'a Dataset, rows: &[usize], column: usize, rule: &MinSupport) -> Self {
        let frame = &data.frame;
        let Column { name, kind, .. } = &frame.columns[column];
        let is_text = matches!(kind, Kind::Text(_));
        match Texts::of(frame, rows, column, rule) {
            Some(texts) if is_text || texts.all.len() > FEW_LABELS => {
                // The letters of an id say nothing, however rare it is.
                let units = match data.conventions.is_user_or_item(name) {
                    true => Vec::new(),
                    false => units(&texts, is_text, rule),
                };
                Self::Many(texts, units)
            }
            Some(texts) => Self::Few(texts),
            None if *kind == Kind::Date => Self::Date(cycles(frame, rows, column)),
            None => Self::Number,
        }
    }
}

/// Labels are read as text where they have several words, or are often too rare to stand for themselves.
fn units(texts: &Texts, is_text: bool, rule: &MinSupport) -> Vec<Unit> {
    let sample = texts
        .all
        .iter()
        .step_by(texts.all.len().div_ceil(SAMPLE).max(1));
    let share = |test: &dyn Fn(&str) -> bool| {
        sample.clone().filter(|(text, _)| test(text)).count() as f64 / sample.len() as f64
    };
    let rare: usize = texts
        .all
        .iter()
        .map(|(_, support)| {
            if rule.allows(support) {
                0
            } else {
                support.rows
            }
        })
        .sum();
    let is_textual =
        share(&|text| Words::of(text).count() > 1) > 0.3 || 5 * rare > texts.of_row.len();
    if !is_text && (!is_textual || share(&|text| text.parse::<f64>().is_ok()) > 0.9) {
        return Vec::new();
    }
    match share(&|text| text.len() < SHORT) > 0.5 {
        true => vec![Unit::Words, Unit::Letters],
        false => vec![Unit::Words],
    }
}

fn cycles(frame: &Frame, rows: &[usize], column: usize) -> Vec<Cycle> {
    let days = || {
        rows.iter()
            .map(|&row| frame.cells[(row, column)])
            .filter(|days| !days.is_nan())
    };
    let span = days().fold(f64::MIN, f64::max) - days().fold(f64::MAX, f64::min);
    let counts = |cycle: &Cycle| {
        let mut parts = days().map(|days| cycle.part(days));
        let first = parts.next();
        rows.len() >= CALENDAR_ROWS
            && span >= LEAST_CYCLES * cycle.days()
            && parts.any(|part| Some(part) != first)
    };
    Cycle::ALL.into_iter().filter(counts).collect()
}

/// The columns that follow from dates, of which each is given with its cycles.
pub fn calendar(dates: &[(usize, &[Cycle])], frame: &Frame, mode: EncodingMode) -> Vec<Feature> {
    /// A date is compared with this many of the dates before it.
    const COMPARED: usize = 3;
    let mut features = Vec::new();
    for (at, &(column, cycles)) in dates.iter().enumerate() {
        let mut add = |aspect: String, formula| {
            features.push(Feature::formula(Some(column), aspect, formula))
        };
        for &cycle in cycles {
            let name = cycle.part_name();
            if mode.serves_trees() {
                add(name.into(), Formula::Part { column, cycle });
            }
            // Two waves can show a weekend, or two rush hours.
            let most_turns = match cycle {
                _ if !mode.serves_smooth() => 0,
                Cycle::Week | Cycle::Day => 2,
                Cycle::Year | Cycle::Month => 1,
            };
            for turns in 1..=most_turns {
                for (wave, is_cosine) in [("sine", false), ("cosine", true)] {
                    add(
                        format!("{name} {wave} {turns}"),
                        Formula::Wave {
                            column,
                            cycle,
                            turns,
                            is_cosine,
                        },
                    );
                }
            }
        }
        // A weighted sum can take a difference by itself.
        for &(from, _) in dates[..at]
            .iter()
            .rev()
            .take(COMPARED)
            .filter(|_| mode.serves_trees())
        {
            add(
                format!("days since {}", frame.columns[from].name),
                Formula::Between { from, to: column },
            );
        }
    }
    features
}

/// Describes how a column is encoded under these options. `None` if it passes as it is.
pub fn describe(data: &Dataset, column: usize, options: &EncoderOptions) -> Option<String> {
    let frame = &data.frame;
    let derives = options.derives_from(&frame.columns[column]);
    let rule = MinSupport::of_rows(frame.rows());
    match ColumnPlan::of(data, &Vec::from_iter(0..frame.rows()), column, &rule) {
        ColumnPlan::Number | ColumnPlan::Few(_) => None,
        _ if options.mode == EncodingMode::Raw => None,
        ColumnPlan::Date(cycles) => {
            let parts = cycles
                .iter()
                .filter(|_| derives)
                .map(|cycle| cycle.part_name());
            Some(Vec::from_iter(["time"].into_iter().chain(parts)).join(", "))
        }
        ColumnPlan::Many(..) if !derives => {
            Some("an indicator for each value, with rare ones pooled".into())
        }
        ColumnPlan::Many(_, units) if options.mode == EncodingMode::Factors => {
            let words = if units.is_empty() {
                ""
            } else {
                ", and scores of its words"
            };
            Some(format!("factors for each value{words}"))
        }
        ColumnPlan::Many(_, units) => {
            let what = match units.len() {
                0 => "values",
                1 => "values and words",
                _ => "values, words and runs of letters",
            };
            Some(format!("scores of its {what}, learned out of fold"))
        }
    }
}

/// The time and the memory that encoding a table takes, to within a small factor.
#[derive(Clone, Copy, Default)]
pub struct EncodingCost {
    /// Operations for each training row.
    pub cost: f64,
    /// Bytes for each training row.
    pub memory: f64,
}

impl EncodingCost {
    pub fn of(frame: &Frame, mode: EncodingMode) -> Self {
        /// For each entry of the sparse matrix: finding it, and all regressions' steps on it.
        const PRODUCTS: f64 = 3500.0;
        /// A row's lanes in the vectors that a regression holds.
        const WORKING: f64 = 300.0;
        let (mut entries, mut is_copied) = (0.0, false);
        for column in frame.columns.iter().filter(|_| mode.derives()) {
            is_copied |= column.derived_width() > 0;
            let Some(labels) = column.labels().filter(|_| column.derived_width() > 0) else {
                continue;
            };
            let sample = labels.iter().step_by(labels.len().div_ceil(SAMPLE).max(1));
            // A word and a pair for every five bytes, and in a short cell two runs for each.
            let terms = |label: &String| match label.len() {
                length @ ..SHORT => 2 * length,
                length => length.min(10_000) / 3,
            };
            let each = sample.clone().map(terms).sum::<usize>() as f64 / sample.len().max(1) as f64;
            entries += 1.0 + each * labels.len() as f64 / frame.rows().max(1) as f64;
        }
        let width = frame.encoded_width();
        let (plain, working) = match entries > 0.0 {
            true => (frame.columns.len().min(32) as f64, WORKING),
            false => (0.0, 0.0),
        };
        Self {
            cost: PRODUCTS * (entries + plain),
            memory: 8.0 * (entries + plain)
                + working
                + if is_copied { 12.0 * width as f64 } else { 0.0 },
        }
    }
}
