//! Fits the encoders, and gives the table that a learner trains on.

use std::borrow::Cow;

use ndarray::Array2;
use rayon::prelude::*;

use super::cross_fit::CrossFit;
use super::encoders::{ColumnTransform, Encoders, Lookup};
use super::formula::Formula;
use super::lexicon::Lexicon;
use super::options::{EncoderOptions, EncodingMode};
use super::plan::{ColumnPlan, calendar};
use super::source::Source;
use super::target_encoding::{EncodedFeatures, TargetEncoding};
use super::term_matrix::{TermMatrix, Texts};
use crate::control::Progress;
use crate::data::{Dataset, Frame, LEAST_ROWS};
use crate::math::{Purpose, Seed};

impl Encoders {
    /// Fits to `rows` alone, and returns the encoded table. In it `rows` are cross-fitted, as by
    /// scikit-learn's `TargetEncoder.fit_transform`, and `test_rows` are as
    /// [`transform`](Self::transform) gives them. Other rows must not be read.
    pub fn fit_transform<'a>(
        data: &'a Dataset,
        rows: &[usize],
        test_rows: &[usize],
        options: &EncoderOptions,
        seed: Seed,
        progress: &Progress,
    ) -> (Self, Cow<'a, Dataset>) {
        if options.mode == EncodingMode::Raw {
            return (Self::default(), Cow::Borrowed(data));
        }
        let frame = &data.frame;
        let plans: Vec<_> = (0..frame.columns.len())
            .map(|column| ColumnPlan::of(frame, rows, column))
            .collect();
        let ranges = if options.clips {
            ranges(frame, rows)
        } else {
            Vec::new()
        };
        let is_free =
            |&(column, _): &(usize, &ColumnPlan)| options.derives_from(&frame.columns[column]);
        let free: Vec<_> = plans.iter().enumerate().filter(is_free).collect();
        let mut encoders = Self::default();
        let values = encoders.take_weights(derive_features(
            data,
            rows,
            &free,
            options.mode,
            seed,
            progress,
        ));
        let transform = |(at, plan): (usize, _)| {
            Some((at, column_transform(&plan, ranges.get(at), options.mode)?))
        };
        encoders.transforms = plans
            .into_iter()
            .enumerate()
            .filter_map(transform)
            .collect();
        if encoders.is_identity_on_training_rows(frame) {
            return (encoders, Cow::Borrowed(data));
        }
        let encoded = data.with_frame(encoders.table(frame, rows, test_rows, &values));
        (encoders, Cow::Owned(encoded))
    }

    /// Stores the weights of the features, and returns each derived column's values on the training
    /// rows.
    fn take_weights(&mut self, encoded: EncodedFeatures) -> Vec<Vec<f32>> {
        let lookup = |(block, _): (TermMatrix, f32)| Lookup {
            source: block.source,
            weights: Vec::new(),
        };
        self.lookups = encoded.blocks.into_iter().map(lookup).collect();
        let mut values = Vec::new();
        for (at, feature) in encoded.features.into_iter().enumerate() {
            for (block, weights) in feature.weights {
                self.lookups[block].weights.push((at, weights));
            }
            self.derived.push(feature.derived);
            values.push(feature.values);
        }
        self.lookups.retain(|lookup| !lookup.weights.is_empty());
        values
    }

    fn table(
        &self,
        frame: &Frame,
        rows: &[usize],
        test_rows: &[usize],
        values: &[Vec<f32>],
    ) -> Frame {
        let (columns, fill) = (self.columns(&frame.columns), self.filler(frame));
        let mut cells = Array2::zeros((frame.rows(), columns.len()));
        let all = cells.as_slice_mut().expect("it is row-major");
        let span = |row: usize| row * columns.len()..(row + 1) * columns.len();
        for &row in test_rows {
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

fn column_transform(
    plan: &ColumnPlan,
    range: Option<&(f64, f64)>,
    mode: EncodingMode,
) -> Option<ColumnTransform> {
    match plan {
        ColumnPlan::Number | ColumnPlan::Date(_) => {
            range.and_then(|&(least, most)| clipped(least, most))
        }
        ColumnPlan::Few(texts) => Some(ColumnTransform::Closed(Lexicon::new(
            texts.with_min_rows(1),
        ))),
        ColumnPlan::Many(texts, _) if mode == EncodingMode::Original => {
            let known = Lexicon::new(texts.with_min_rows(LEAST_ROWS));
            Some(if known.count() == texts.all.len() {
                ColumnTransform::Closed(known)
            } else {
                ColumnTransform::Pooled(known)
            })
        }
        ColumnPlan::Many(..) => Some(ColumnTransform::Common(Lexicon::default())),
    }
}

/// The minimum and the maximum of each column.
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
fn clipped(least: f64, most: f64) -> Option<ColumnTransform> {
    let step = ((most - least) / 8.0).log2().floor().exp2();
    let (low, high) = ((least / step).floor() * step, (most / step).ceil() * step);
    (low.is_finite() && high.is_finite() && low <= least && most <= high)
        .then_some(ColumnTransform::Clipped { low, high })
}

/// Every derived column.
fn derive_features(
    data: &Dataset,
    rows: &[usize],
    plans: &[(usize, &ColumnPlan)],
    mode: EncodingMode,
    seed: Seed,
    progress: &Progress,
) -> EncodedFeatures {
    let frame = &data.frame;
    let (mut dates, mut many) = (Vec::new(), Vec::new());
    for (column, plan) in plans {
        match plan {
            ColumnPlan::Date(cycles) => dates.push((*column, &cycles[..])),
            ColumnPlan::Many(texts, units) => many.push((texts, units)),
            ColumnPlan::Number | ColumnPlan::Few(_) => {}
        }
    }
    let cross_fit = (!many.is_empty()).then(|| CrossFit::new(data, rows, seed, progress));
    let mut all = EncodedFeatures::default();
    if let Some(cross_fit) = cross_fit.flatten()
        && let plain = plain_sources(frame, rows, plans)
        && let Some((encoding, plain)) = TargetEncoding::new(data, rows, plain, mode, cross_fit)
    {
        let by_column = many.par_iter().map(|&(texts, units)| {
            let mut encoded = EncodedFeatures::default();
            let indicators = TermMatrix::indicators(labels(texts), frame, rows);
            encoding.encode_labels(texts.column, indicators, &mut encoded);
            if !units.is_empty() && !encoding.cross_fit.is_past_deadline() {
                let random = &mut seed.stream(Purpose::Encoders);
                encoding.encode_words(texts, units, random, &mut encoded);
            }
            (texts.column, encoded)
        });
        all = encoding.combine(by_column.collect(), plain);
    }
    all.features.extend(calendar(&dates, frame, mode));
    all
}

/// The labels that a model may hold, and the missing cell as one more.
fn labels(texts: &Texts) -> Source {
    let mut known = texts.with_min_rows(LEAST_ROWS);
    known.retain(|label| !label.is_empty());
    known.push(String::new());
    Source::Labels {
        column: texts.column,
        known: Lexicon::new(known),
    }
}

/// Numbers, dates and small categories, as the joint regression reads them.
fn plain_sources(frame: &Frame, rows: &[usize], plans: &[(usize, &ColumnPlan)]) -> Vec<Source> {
    let count = (rows.len().isqrt() / 6).clamp(3, 32);
    let bins = |formula, count| Source::bins(formula, frame, rows, count);
    let mut sources = Vec::new();
    for &(column, plan) in plans {
        match plan {
            ColumnPlan::Number => sources.push(bins(Formula::Cell(column), count)),
            ColumnPlan::Date(cycles) => {
                sources.push(bins(Formula::Cell(column), count));
                sources.extend(
                    cycles
                        .iter()
                        .map(|&cycle| bins(Formula::Part { column, cycle }, 2 * count)),
                );
            }
            ColumnPlan::Few(texts) => sources.push(Source::Labels {
                column,
                known: Lexicon::new(texts.with_min_rows(1)),
            }),
            ColumnPlan::Many(..) => {}
        }
    }
    sources
}
