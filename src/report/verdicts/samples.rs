//! The paired figures that a claim of a difference rests on.

use super::by_split;
use crate::experiment::{Difference, Gain};
use crate::report::scores::{Measure, Scores};
use crate::stats::{self, CorrectedT, Estimate};

/// One independent sample: a data set, or the mean of a family's variants.
pub struct Sample<'a> {
    pub name: &'a str,
    /// By split, two merits whose difference is the claimed one.
    pub splits: Vec<(f64, f64)>,
    test_ratio: f64,
}

impl Sample<'_> {
    pub fn test(&self) -> Option<CorrectedT> {
        CorrectedT::test(&stats::differences(&self.splits), self.test_ratio)
    }

    pub fn means(&self) -> (f64, f64) {
        mean_pair(self.splits.iter().copied())
    }

    /// The mean, between the least and the greatest difference.
    pub fn range(&self) -> Estimate {
        let gains = stats::differences(&self.splits).into_iter();
        Estimate {
            interval: gains.clone().reduce(f64::min).zip(gains.reduce(f64::max)),
            ..self.estimate()
        }
    }

    pub fn estimate(&self) -> Estimate {
        self.test().map_or(
            Estimate::point(stats::differences(&[self.means()])[0]),
            CorrectedT::gain,
        )
    }
}

/// The complete samples, and the names of the others.
pub fn samples<'a>(
    scores: &'a Scores,
    measure: &Measure,
    claim: &Difference,
) -> (Vec<Sample<'a>>, Vec<&'a str>) {
    let groups = match claim.every.is_some() && claim.less.is_none() {
        true => claim.gain.datasets.iter().map(|&d| vec![d]).collect(),
        false => scores.families(claim.gain.datasets.iter().copied()),
    };
    let (mut samples, mut left_out) = (Vec::new(), Vec::new());
    for group in groups {
        let first = &scores.datasets[group[0]];
        let name = if group.len() == 1 && claim.gain.at.is_empty() {
            &first.name
        } else {
            &first.family
        };
        let mut splits = merits(measure, &claim.gain, &group, claim.relative);
        let mut used = group;
        if let Some(less) = &claim.less {
            let kin: Vec<usize> = less
                .datasets
                .iter()
                .copied()
                .filter(|&d| scores.datasets[d].family == first.family)
                .collect();
            splits =
                splits
                    .zip(merits(measure, less, &kin, claim.relative))
                    .map(|(first, second)| {
                        first
                            .iter()
                            .zip(second)
                            .map(|(first, second)| (first.0 + second.1, first.1 + second.0))
                            .collect()
                    });
            used.extend(kin);
        }
        let test_ratio = used
            .iter()
            .filter_map(|&d| scores.datasets[d].test_ratio)
            .fold(0.0, f64::max);
        match splits {
            Some(splits) => samples.push(Sample {
                name,
                splits,
                test_ratio,
            }),
            None => left_out.push(name.as_str()),
        }
    }
    (samples, left_out)
}

/// The merits of a gain's two parties by split, averaged over `variants`.
fn merits(
    measure: &Measure,
    gain: &Gain,
    variants: &[usize],
    relative: bool,
) -> Option<Vec<(f64, f64)>> {
    let on = |dataset: usize| {
        let (of, over) = (
            by_split(measure, &gain.of, dataset)?,
            by_split(measure, &gain.over, dataset)?,
        );
        let unit = if relative {
            stats::mean(&over)?.abs()
        } else {
            1.0
        };
        let merit =
            |value: f64| Some(measure.merit(value) / unit).filter(|merit| merit.is_finite());
        of.into_iter()
            .zip(over)
            .map(|(a, b)| merit(a).zip(merit(b)))
            .collect::<Option<Vec<_>>>()
    };
    let variants: Vec<Vec<(f64, f64)>> = variants.iter().map(|&d| on(d)).collect::<Option<_>>()?;
    let splits = variants.iter().map(Vec::len).min()?;
    Some(
        (0..splits)
            .map(|split| mean_pair(variants.iter().map(|variant| variant[split])))
            .collect(),
    )
}

fn mean_pair(pairs: impl Iterator<Item = (f64, f64)>) -> (f64, f64) {
    let (first, second): (Vec<f64>, Vec<f64>) = pairs.unzip();
    stats::mean(&first)
        .zip(stats::mean(&second))
        .expect("a sample has splits")
}
