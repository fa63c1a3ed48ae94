//! Fits the encoders, and gives the table that a learner trains on.

use std::borrow::Cow;
use std::cmp::Reverse;

use ndarray::Array2;
use rayon::prelude::*;

use super::cross_fit::CrossFit;
use super::encoders::{ColumnTransform, Encoders, Lookup};
use super::formula::Formula;
use super::interactions::PairSearch;
use super::lexicon::Lexicon;
use super::options::{EncoderOptions, EncodingMode};
use super::plan::{ColumnPlan, calendar};
use super::source::Source;
use super::target_encoding::{EncodedFeatures, TargetEncoding};
use super::term_matrix::{TermMatrix, Texts};
use crate::control::Progress;
use crate::data::{Dataset, Frame, MinSupport};
use crate::math::{Purpose, Seed};
use crate::trees::MAX_BINS;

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
        let rule = &MinSupport::new(data, rows);
        let plans: Vec<_> = (0..frame.columns.len())
            .map(|column| ColumnPlan::of(data, rows, column, rule))
            .collect();
        let ranges = if options.clips {
            ranges(frame, rows)
        } else {
            Vec::new()
        };
        let monotone_source = |column: usize| {
            let name = options.monotone_source(&frame.columns[column], &data.conventions)?;
            frame.columns.iter().position(|other| other.name == *name)
        };
        let is_free = |&(column, _): &(usize, &ColumnPlan)| {
            options.derives_from(&frame.columns[column]) && monotone_source(column).is_none()
        };
        let free: Vec<_> = plans.iter().enumerate().filter(is_free).collect();
        let mut encoders = Self::default();
        let values = encoders.take_weights(derive_features(
            data,
            rows,
            &free,
            rule,
            options.mode,
            seed,
            progress,
        ));
        let transform = |(at, plan): (usize, _)| {
            let transform = match (&plan, monotone_source(at)) {
                (ColumnPlan::Few(texts) | ColumnPlan::Many(texts, _), Some(numbers)) => {
                    let known = lexicon(texts.allowed(rule));
                    ColumnTransform::WithoutNumber { numbers, known }
                }
                _ => column_transform(&plan, ranges.get(at), rule, options.mode)?,
            };
            Some((at, transform))
        };
        encoders.transforms = plans
            .into_iter()
            .enumerate()
            .filter_map(transform)
            .collect();
        if encoders.is_identity_on_training_rows(frame) {
            return (encoders, Cow::Borrowed(data));
        }
        let mut encoded = data.with_frame(encoders.table(frame, rows, test_rows, &values));
        let own = frame.columns.len();
        encoded.label_encodings = encoders.label_encodings().map(|at| own + at).collect();
        (encoders, Cow::Owned(encoded))
    }

    /// Stores the weights of the features, and returns each derived column's values on the training
    /// rows.
    fn take_weights(&mut self, encoded: EncodedFeatures) -> Vec<Vec<f32>> {
        let lookup = |(block, _): (TermMatrix, _)| Lookup {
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
            self.impute(&mut out[frame.columns.len()..]);
        }
        Frame { columns, cells }
    }
}

fn column_transform(
    plan: &ColumnPlan,
    range: Option<&(f64, f64)>,
    rule: &MinSupport,
    mode: EncodingMode,
) -> Option<ColumnTransform> {
    match plan {
        ColumnPlan::Number | ColumnPlan::Date(_) => {
            range.and_then(|&(least, most)| clipped(least, most))
        }
        ColumnPlan::Few(texts) if mode == EncodingMode::Original => {
            Some(ColumnTransform::Closed(lexicon(texts.all.iter().copied())))
        }
        ColumnPlan::Few(texts) => Some(ColumnTransform::Closed(lexicon(texts.allowed(rule)))),
        ColumnPlan::Many(texts, _) if mode == EncodingMode::Original => {
            let known = lexicon(texts.allowed(rule));
            Some(if known.count() == texts.all.len() {
                ColumnTransform::Closed(known)
            } else {
                ColumnTransform::Pooled(known)
            })
        }
        // A label's own effect may be nil, and yet change that of another column.
        ColumnPlan::Many(texts, _) => {
            let mut common = Vec::from_iter(texts.allowed(rule));
            common.sort_by_key(|&(_, rows)| Reverse(rows));
            if !mode.serves_factors() {
                common.truncate(MAX_BINS);
            }
            Some(ColumnTransform::Common(lexicon(common.into_iter())))
        }
    }
}

fn lexicon<'a, T>(labels: impl Iterator<Item = (&'a str, T)>) -> Lexicon {
    Lexicon::new(labels.map(|(label, _)| label.to_owned()).collect())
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
    rule: &MinSupport,
    mode: EncodingMode,
    seed: Seed,
    progress: &Progress,
) -> EncodedFeatures {
    let frame = &data.frame;
    let (mut dates, mut many) = (Vec::new(), Vec::new());
    for (column, plan) in plans {
        match plan {
            ColumnPlan::Date(cycles) => dates.push((*column, &cycles[..])),
            // Factors learn each label's effect themselves.
            ColumnPlan::Many(_, units) if mode == EncodingMode::Factors && units.is_empty() => {}
            ColumnPlan::Many(texts, units) if texts.vary() => many.push((texts, units)),
            _ => {}
        }
    }
    let search = (mode.serves_trees()).then(|| PairSearch::new(frame, rows, plans, rule));
    let search = search.flatten();
    let uses_target = !many.is_empty() || search.is_some();
    let cross_fit = uses_target.then(|| CrossFit::new(data, rows, rule, seed, progress));
    let mut all = EncodedFeatures::default();
    if let Some(cross_fit) = cross_fit.flatten()
        && let plain = plain_sources(frame, rows, plans, rule)
        && let Some((encoding, plain)) = TargetEncoding::new(data, rows, plain, mode, cross_fit)
    {
        let by_column = many.par_iter().map(|&(texts, units)| {
            let mut encoded = EncodedFeatures::default();
            if mode != EncodingMode::Factors {
                let indicators = TermMatrix::indicators(labels(texts, rule), frame, rows);
                encoding.encode_labels(texts.column, indicators, &mut encoded);
            }
            if !units.is_empty() && !encoding.cross_fit.is_past_deadline() {
                let random = &mut seed.stream(Purpose::Encoders);
                encoding.encode_words(texts, units, rule, random, &mut encoded);
            }
            (texts.column, encoded)
        });
        all = encoding.combine(by_column.collect(), plain, search);
    }
    all.features.extend(calendar(&dates, frame, mode));
    all
}

/// The labels that a model may hold, and the missing cell as one more.
fn labels(texts: &Texts, rule: &MinSupport) -> Source {
    let known = texts.allowed(rule).filter(|(label, _)| !label.is_empty());
    Source::Labels {
        column: texts.column,
        known: lexicon(known.chain([("", 0)])),
    }
}

/// Numbers, dates and small categories, as the joint regression reads them.
fn plain_sources(
    frame: &Frame,
    rows: &[usize],
    plans: &[(usize, &ColumnPlan)],
    rule: &MinSupport,
) -> Vec<Source> {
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
                known: lexicon(texts.allowed(rule)),
            }),
            ColumnPlan::Many(..) => {}
        }
    }
    sources
}
