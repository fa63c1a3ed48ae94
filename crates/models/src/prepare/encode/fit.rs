//! Fits the encoders, and gives the table that a learner trains on.

use std::borrow::Cow;

use ndarray::Array2;
use rayon::prelude::*;

use super::block::{Block, Texts};
use super::crossing::Crossing;
use super::encoders::{Encoders, Lookup, Own};
use super::formula::Formula;
use super::lessons::{Lesson, Syllabus};
use super::lexicon::Lexicon;
use super::plan::{Plan, calendar};
use super::source::Source;
use super::wants::{Form, Wants};
use crate::control::Stage;
use crate::data::{Dataset, Frame, LEAST_ROWS};
use crate::math::{Purpose, Seed};

impl Encoders {
    /// Learns from `rows` and no others. In the table that it gives, those rows have come through
    /// the door for training rows, and `others` through that for new ones. The rest mean nothing.
    pub fn fit<'a>(
        data: &'a Dataset,
        rows: &[usize],
        others: &[usize],
        wants: &Wants,
        seed: Seed,
        stage: &Stage,
    ) -> (Self, Cow<'a, Dataset>) {
        if wants.form == Form::Raw {
            return (Self::default(), Cow::Borrowed(data));
        }
        let frame = &data.frame;
        let plans: Vec<_> = (0..frame.columns.len())
            .map(|column| Plan::of(frame, rows, column))
            .collect();
        let ranges = if wants.clips {
            ranges(frame, rows)
        } else {
            Vec::new()
        };
        let is_free = |&(column, _): &(usize, &Plan)| {
            wants.form.derives() && !wants.ruled.contains(&frame.columns[column].name)
        };
        let free: Vec<_> = plans.iter().enumerate().filter(is_free).collect();
        let mut encoders = Self::default();
        let values = encoders.adopt(learn(data, rows, &free, wants.form, seed, stage));
        let own = |(column, plan): (usize, Plan)| {
            Some((column, own(&plan, ranges.get(column), wants.form)?))
        };
        encoders.own = plans.into_iter().enumerate().filter_map(own).collect();
        if encoders.keep_training_rows_of(frame) {
            return (encoders, Cow::Borrowed(data));
        }
        let mut encoded = data.clone();
        // The copy is freed before its successor is made.
        encoded.frame = Frame::of_numbers(Array2::zeros((0, 0)));
        encoded.frame = encoders.table(frame, rows, others, &values);
        (encoders, Cow::Owned(encoded))
    }

    /// Takes over the weights of a lesson, and gives each derived column's values on the training rows.
    fn adopt(&mut self, lesson: Lesson) -> Vec<Vec<f32>> {
        let lookup = |(block, _): (Block, f32)| Lookup {
            source: block.source,
            weights: Vec::new(),
        };
        self.lookups = lesson.blocks.into_iter().map(lookup).collect();
        let mut values = Vec::new();
        for (at, feature) in lesson.features.into_iter().enumerate() {
            for (block, weights) in feature.weights {
                self.lookups[block].weights.push((at, weights));
            }
            self.derived.push(feature.derived);
            values.push(feature.values);
        }
        self.lookups.retain(|lookup| !lookup.weights.is_empty());
        values
    }

    fn table(&self, frame: &Frame, rows: &[usize], others: &[usize], values: &[Vec<f32>]) -> Frame {
        let (columns, fill) = (self.columns(&frame.columns), self.filler(frame));
        let mut cells = Array2::zeros((frame.rows(), columns.len()));
        let all = cells.as_slice_mut().expect("it is row-major");
        let span = |row: usize| row * columns.len()..(row + 1) * columns.len();
        for &row in others {
            fill(row, &mut all[span(row)]);
            self.look_up(frame, row, &mut all[span(row)]);
        }
        for (place, &row) in rows.iter().enumerate() {
            let out = &mut all[span(row)];
            fill(row, out);
            for (out, values) in out[frame.columns.len()..].iter_mut().zip(values) {
                *out += values.get(place).map_or(0.0, |&value| f64::from(value));
            }
        }
        Frame { columns, cells }
    }
}

fn own(plan: &Plan, range: Option<&(f64, f64)>, form: Form) -> Option<Own> {
    match plan {
        Plan::Number | Plan::Date(_) => range.and_then(|&(least, most)| clipped(least, most)),
        Plan::Few(texts) => Some(Own::Closed(Lexicon::new(texts.held_by(1)))),
        Plan::Many(texts, _) if form == Form::Own => {
            let known = Lexicon::new(texts.held_by(LEAST_ROWS));
            Some(if known.count() == texts.all.len() {
                Own::Closed(known)
            } else {
                Own::Pooled(known)
            })
        }
        Plan::Many(..) => Some(Own::Common(Lexicon::default())),
    }
}

/// The least and the most of each column.
fn ranges(frame: &Frame, rows: &[usize]) -> Vec<(f64, f64)> {
    let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); frame.columns.len()];
    for &row in rows {
        for ((least, most), &cell) in ranges.iter_mut().zip(frame.cells.row(row)) {
            (*least, *most) = (least.min(cell), most.max(cell));
        }
    }
    ranges
}

/// The extremes are cells of single rows, so they are rounded outwards, by up to an eighth of the range.
fn clipped(least: f64, most: f64) -> Option<Own> {
    let step = ((most - least) / 8.0).log2().floor().exp2();
    let (low, high) = ((least / step).floor() * step, (most / step).ceil() * step);
    (low.is_finite() && high.is_finite() && low <= least && most <= high)
        .then_some(Own::Clipped { low, high })
}

/// Every derived column.
fn learn(
    data: &Dataset,
    rows: &[usize],
    plans: &[(usize, &Plan)],
    form: Form,
    seed: Seed,
    stage: &Stage,
) -> Lesson {
    let frame = &data.frame;
    let (mut dates, mut many) = (Vec::new(), Vec::new());
    for (column, plan) in plans {
        match plan {
            Plan::Date(cycles) => dates.push((*column, &cycles[..])),
            Plan::Many(texts, units) => many.push((texts, units)),
            Plan::Number | Plan::Few(_) => {}
        }
    }
    let crossing = (!many.is_empty()).then(|| Crossing::new(data, rows, seed, stage));
    let syllabus = |crossing| {
        Syllabus::new(
            data,
            rows,
            plain_sources(frame, rows, plans),
            form,
            crossing,
        )
    };
    let mut all =
        crossing
            .flatten()
            .and_then(syllabus)
            .map_or_else(Lesson::default, |(syllabus, plain)| {
                let lessons = many.par_iter().map(|&(texts, units)| {
                    let mut lesson = Lesson::default();
                    syllabus.of_labels(
                        texts.column,
                        Block::indicators(labels(texts), frame, rows),
                        &mut lesson,
                    );
                    if !units.is_empty() && !syllabus.crossing.is_late() {
                        syllabus.of_words(
                            texts,
                            units,
                            &mut seed.stream(Purpose::Encoders),
                            &mut lesson,
                        );
                    }
                    (texts.column, lesson)
                });
                syllabus.together(lessons.collect(), plain)
            });
    all.features.extend(calendar(&dates, frame, form));
    all
}

/// The labels that a model may hold, and the missing cell as one more.
fn labels(texts: &Texts) -> Source {
    let mut known = texts.held_by(LEAST_ROWS);
    known.retain(|label| !label.is_empty());
    known.push(String::new());
    Source::Labels {
        column: texts.column,
        known: Lexicon::new(known),
    }
}

/// Numbers, dates and small categories, as the joint regression reads them.
fn plain_sources(frame: &Frame, rows: &[usize], plans: &[(usize, &Plan)]) -> Vec<Source> {
    let count = (rows.len().isqrt() / 6).clamp(3, 32);
    let bins = |formula, count| Source::bins(formula, frame, rows, count);
    let mut sources = Vec::new();
    for &(column, plan) in plans {
        match plan {
            Plan::Number => sources.push(bins(Formula::Cell(column), count)),
            Plan::Date(cycles) => {
                sources.push(bins(Formula::Cell(column), count));
                sources.extend(
                    cycles
                        .iter()
                        .map(|&cycle| bins(Formula::Part { column, cycle }, 2 * count)),
                );
            }
            Plan::Few(texts) => sources.push(Source::Labels {
                column,
                known: Lexicon::new(texts.held_by(1)),
            }),
            Plan::Many(..) => {}
        }
    }
    sources
}
