//! Counts new rows in the bins of the training rows, and tests the difference.

use super::bins::ColumnBins;
use super::clustering::equal_pairs;
use super::profile::ColumnProfile;
use crate::data::{Column, Frame, Kind};
use crate::prepare::encode::Encoders;

/// Fewer rows than this say nothing of a distribution.
pub const FEWEST_ROWS: usize = 20;
/// The customary marks of the population stability index: some shift, and a large one.
const SHIFT: f64 = 0.1;
const LARGE_SHIFT: f64 = 0.25;
/// A bound on the chance that any column of an unchanged table passes the test.
const ALPHA: f64 = 0.05;
/// A model hardly uses a column with less than this share of the leading column's reliance.
const SLIGHT: f64 = 0.02;
/// The words of about so many cells of a batch are looked up.
const TEXTS_READ: usize = 2_000;

/// The rows so far, of one batch after another.
pub struct DriftCounts<'a> {
    encoders: &'a Encoders,
    columns: Vec<CountedColumn<'a>>,
    rows: usize,
    /// How often the mean row is listed.
    copies: f64,
}

struct CountedColumn<'a> {
    /// Its position among the model's inputs.
    at: usize,
    name: String,
    profile: Option<&'a ColumnProfile>,
    bins: ColumnBins,
    counts: Vec<f64>,
}

/// One of the table's own columns.
#[derive(Clone, Debug)]
pub struct ColumnDrift<'a> {
    /// Its position among the model's inputs.
    pub at: usize,
    pub name: String,
    /// `None` in a model from before there were any.
    pub profile: Option<&'a ColumnProfile>,
    /// The share of the new rows in each bin.
    pub shares: Vec<f64>,
    /// The population stability index.
    pub psi: Option<f64>,
    /// The shares of the new rows that the model does not know, and that are missing.
    pub unseen: f64,
    pub missing: f64,
    /// The share beyond the range of the training rows.
    pub outside: Option<f64>,
    /// By more than chance explains, and by enough to matter.
    pub has_moved: bool,
    pub is_relied_on: bool,
}

impl<'a> DriftCounts<'a> {
    /// For these of a model's inputs, each with its position.
    pub(crate) fn new<'c>(
        encoders: &'a Encoders,
        columns: impl Iterator<Item = (usize, &'c Column, Option<&'a ColumnProfile>)>,
    ) -> Self {
        let counted = |(at, column, profile): (usize, &Column, Option<&'a ColumnProfile>)| {
            let bins = match (profile, &column.kind) {
                (Some(profile), _) => profile.bins.clone(),
                (None, Kind::Text(_)) => ColumnBins::Words,
                (None, Kind::Category(_)) => ColumnBins::Labels(Default::default()),
                (None, _) => ColumnBins::Filled,
            };
            CountedColumn {
                at,
                name: column.name.clone(),
                profile,
                counts: vec![0.0; bins.count()],
                bins,
            }
        };
        Self {
            encoders,
            columns: columns.map(counted).collect(),
            rows: 0,
            copies: 1.0,
        }
    }

    /// `frame` has the model's inputs. `unseen` tells how many cells of one were made missing as
    /// they were read, since the model lacks their label.
    pub fn add(&mut self, frame: &Frame, unseen: impl Fn(usize) -> usize) {
        self.rows += frame.rows();
        for column in &mut self.columns {
            let (at, bins, counts) = (column.at, &column.bins, &mut column.counts);
            let (kind, cells) = (&frame.columns[at].kind, frame.cells.column(at));
            let Some(labels) = frame.columns[at].labels() else {
                (cells.iter()).for_each(|&cell| counts[bins.of_number(cell)] += 1.0);
                continue;
            };
            let filled = Vec::from_iter(cells.iter().filter(|cell| !cell.is_nan()));
            counts[bins.missing()] += (cells.len() - filled.len()) as f64;
            let step = match bins {
                ColumnBins::Words => filled.len().div_ceil(TEXTS_READ).max(1),
                _ => 1,
            };
            let mut times = vec![0usize; labels.len()];
            (filled.iter().step_by(step)).for_each(|&&cell| times[cell as usize] += 1);
            let scale = filled.len() as f64 / filled.len().div_ceil(step) as f64;
            for (label, &times) in labels.iter().zip(&times).filter(|one| *one.1 > 0) {
                let is_known = || match (kind, bins) {
                    (Kind::Category(_), _) => true,
                    (_, ColumnBins::Words) => self.encoders.knows(at, label),
                    _ => self.encoders.knows_label(at, label),
                };
                counts[bins.of_label(label, is_known)] += scale * times as f64;
            }
        }
        for column in &mut self.columns {
            let count = unseen(column.at) as f64;
            column.counts[column.bins.unseen()] += count;
            column.counts[column.bins.missing()] -= count;
        }
    }

    /// Counts copies once in the test. `sets` has the set of copies that each row so far is in.
    pub fn allow_for_copies(&mut self, sets: &[usize]) {
        self.copies = 1.0 + equal_pairs(sets.iter()) / sets.len() as f64;
    }

    /// The columns that have moved come first, by their index times the model's reliance on them.
    /// Empty with fewer than [`FEWEST_ROWS`] rows.
    pub fn drift(&self) -> Vec<ColumnDrift<'a>> {
        if self.rows < FEWEST_ROWS {
            return Vec::new();
        }
        let reliances = self.columns.iter().filter_map(|one| one.profile?.reliance);
        let leading = reliances.fold(0.0, f64::max);
        let of_column = |column: &CountedColumn<'a>| {
            let (bins, profile) = (&column.bins, column.profile);
            let shares = Vec::from_iter(column.counts.iter().map(|c| c / self.rows as f64));
            let (unseen, missing) = (shares[bins.unseen()], shares[bins.missing()]);
            let pairs = profile.map(|profile| {
                let trained = profile.counts.iter().map(|&count| count as f64);
                let pairs = trained.zip(column.counts.iter().copied());
                Vec::from_iter(pairs.filter(|(old, new)| old + new > 0.0))
            });
            let psi = pairs.as_deref().map(population_stability_index);
            let has_moved = match pairs.zip(profile) {
                Some((pairs, profile)) => {
                    // Rao and Scott's correction, as if the new rows came in units like the old.
                    let old = profile.clustering.design_effect(profile.rows());
                    let new = (profile.clustering.design_effect(self.rows as f64)).max(self.copies);
                    let effective = Vec::from_iter(pairs.iter().map(|(a, b)| (a / old, b / new)));
                    psi >= Some(SHIFT) && differ(&effective, self.columns.len())
                }
                // Nothing is known of the training rows, but that the model learned from some.
                None => {
                    unseen > (1.0 - missing) / 2.0
                        && (*bins != ColumnBins::Words || self.encoders.reads(column.at))
                }
            };
            ColumnDrift {
                at: column.at,
                name: column.name.clone(),
                profile,
                psi,
                unseen,
                missing,
                outside: match bins {
                    ColumnBins::Numbers { .. } => Some(shares[0] + shares[bins.unseen() - 1]),
                    _ => profile.map(|_| 0.0),
                },
                shares,
                has_moved,
                is_relied_on: (profile.and_then(|one| one.reliance))
                    .is_none_or(|reliance| reliance > SLIGHT * leading),
            }
        };
        let mut all = Vec::from_iter(self.columns.iter().map(of_column));
        let key = |one: &ColumnDrift| {
            let psi = one.psi.unwrap_or(one.unseen);
            let reliance = one.profile.and_then(|profile| profile.reliance);
            let weight = reliance.filter(|_| one.has_moved).unwrap_or(1.0);
            (one.has_moved, psi * weight, psi)
        };
        all.sort_by(|a, b| key(b).partial_cmp(&key(a)).expect("they are finite"));
        all
    }
}

impl ColumnDrift<'_> {
    /// Whether `predict` warns of it.
    pub fn is_alarming(&self) -> bool {
        self.has_moved && self.is_relied_on && self.psi.is_none_or(|psi| psi >= LARGE_SHIFT)
    }

    /// How it has moved, in words that follow "in COLUMN".
    pub fn change(&self) -> String {
        /// A smaller rise in a share does not describe a move.
        const LEAST_RISE: f64 = 0.04;
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let Some(profile @ ColumnProfile { bins, counts, .. }) = self.profile else {
            return format!(
                "{} of the cells are unknown to the model",
                percent(self.unseen)
            );
        };
        let trained = |bin: usize| counts[bin] as f64 / profile.rows();
        let mut kinds = vec![
            ("unknown to the model", bins.unseen()),
            ("missing", bins.missing()),
        ];
        if let ColumnBins::Numbers { .. } = bins {
            kinds.push(("below the training range", 0));
            kinds.push(("above the training range", bins.unseen() - 1));
        }
        let rise = |bin: usize| self.shares[bin] - trained(bin);
        let largest = kinds
            .into_iter()
            .max_by(|a, b| rise(a.1).total_cmp(&rise(b.1)));
        // The share of the rows that would have to change their bin.
        let distance: f64 = (0..counts.len()).map(|bin| rise(bin).max(0.0)).sum();
        match largest.filter(|one| rise(one.1) >= LEAST_RISE.max(distance / 3.0)) {
            Some((kind, bin)) => format!(
                "{} of the cells are {kind}, against {} in training",
                percent(self.shares[bin]),
                percent(trained(bin))
            ),
            None => format!(
                "the values have shifted, with a stability index of {:.2}",
                self.psi.unwrap_or_default()
            ),
        }
    }
}

/// `pairs` has the old and the new count of each bin that has any. Each gets half a row more.
fn population_stability_index(pairs: &[(f64, f64)]) -> f64 {
    let (old, new) = totals(pairs);
    let added = pairs.len() as f64 / 2.0;
    let term = |pair: &(f64, f64)| {
        let (p, q) = (
            (pair.0 + 0.5) / (old + added),
            (pair.1 + 0.5) / (new + added),
        );
        (q - p) * libm::log(q / p)
    };
    pairs.iter().map(term).sum()
}

/// The G-test of two samples, as one of so many `tests`. A chi-squared variable of k degrees of
/// freedom exceeds k + 2 sqrt(kx) + 2x with a chance below exp(-x). That bound is loose, which
/// allows for bins of few rows.
fn differ(pairs: &[(f64, f64)], tests: usize) -> bool {
    let (old, new) = totals(pairs);
    let term = |count: f64, both: f64, total: f64| match count > 0.0 {
        true => 2.0 * count * libm::log(count * (old + new) / (both * total)),
        false => 0.0,
    };
    let terms = (pairs.iter()).map(|&(a, b)| term(a, a + b, old) + term(b, a + b, new));
    let (k, x) = (pairs.len() as f64 - 1.0, libm::log(tests as f64 / ALPHA));
    terms.sum::<f64>() > k + 2.0 * (k * x).sqrt() + 2.0 * x
}

fn totals(pairs: &[(f64, f64)]) -> (f64, f64) {
    (pairs.iter()).fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1))
}
