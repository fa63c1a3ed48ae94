//! The paired figures that a claim of a difference rests on.

use rankbench_study::spec::{Difference, Gain, Party};

use super::party::{by_resample, by_split};
use crate::scores::{Measure, Scores};
use crate::stats;
use crate::stats::{Estimate, PairedT};

/// Two merits whose difference is the claimed one.
type Merits = (f64, f64);

/// A party's figures on a data set, by split or by resample.
type Reader = fn(&Measure, &Party, usize) -> Option<Vec<f64>>;

/// One independent sample: a data set, or the mean of a source's variants.
pub struct Sample<'a> {
    pub name: &'a str,
    /// The first of its data sets.
    pub dataset: usize,
    pub splits: Vec<Merits>,
    pub test: Option<PairedT>,
}

impl Sample<'_> {
    pub fn means(&self) -> Merits {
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
        let untested = Estimate::point(stats::differences(&[self.means()])[0]);
        self.test.map_or(untested, PairedT::gain)
    }
}

/// The complete samples, and the names of the others.
pub fn samples<'a>(
    scores: &'a Scores,
    measure: &Measure,
    claim: &Difference,
) -> (Vec<Sample<'a>>, Vec<&'a str>) {
    let datasets = claim.gain.datasets.iter().copied();
    let groups = match (claim.every, &claim.less) {
        (Some(_), None) => datasets.map(|d| vec![d]).collect(),
        _ => scores.sources(datasets),
    };
    let (mut samples, mut left_out) = (Vec::new(), Vec::new());
    for group in groups {
        let first = &scores.datasets[group[0]];
        let name = match &group[..] {
            [_] if claim.gain.at.is_empty() => &first.name,
            all if all
                .iter()
                .all(|&d| scores.datasets[d].family == first.family) =>
            {
                &first.family
            }
            _ => first.source(),
        };
        let less = claim
            .less
            .iter()
            .flat_map(|less| less.datasets.iter().copied());
        let kin: Vec<usize> = less
            .filter(|&d| scores.datasets[d].source() == first.source())
            .collect();
        let read = |reader| claimed(measure, claim, [&group, &kin], reader);
        let Some(splits) = read(by_split).filter(|splits| splits.iter().all(is_finite)) else {
            left_out.push(name);
            continue;
        };
        let (gains, used) = (stats::differences(&splits), group.iter().chain(&kin));
        let test = match read(by_resample) {
            Some(mut resampled) => {
                resampled.retain(is_finite);
                let units = used.map(|d| measure.resamples[d].units).min().unwrap_or(0);
                PairedT::bootstrap(gains[0], &stats::differences(&resampled), units)
            }
            None => (used
                .filter_map(|&d| scores.datasets[d].test_ratio)
                .reduce(f64::max))
            .and_then(|test_ratio| PairedT::corrected(&gains, test_ratio)),
        };
        samples.push(Sample {
            name,
            dataset: group[0],
            splits,
            test,
        });
    }
    (samples, left_out)
}

/// The claim's first gain on some data sets, less any second gain on their kin.
fn claimed(
    measure: &Measure,
    claim: &Difference,
    [group, kin]: [&[usize]; 2],
    reader: Reader,
) -> Option<Vec<Merits>> {
    let first = merits(measure, &claim.gain, group, claim.relative, reader)?;
    let Some(less) = &claim.less else {
        return Some(first);
    };
    let second = merits(measure, less, kin, claim.relative, reader)?;
    Some(
        (first
            .iter()
            .zip(second)
            .map(|(a, b)| (a.0 + b.1, a.1 + b.0)))
        .collect(),
    )
}

/// The merits of a gain's two parties, averaged over `variants`.
fn merits(
    measure: &Measure,
    gain: &Gain,
    variants: &[usize],
    relative: bool,
    reader: Reader,
) -> Option<Vec<Merits>> {
    let on = |&dataset: &usize| {
        let variant = *gain.variants.get(&dataset).unwrap_or(&dataset);
        let unit = match relative {
            true => stats::mean(&by_split(measure, &gain.over, variant)?)?.abs(),
            false => 1.0,
        };
        let merit = |value: f64| measure.merit(value) / unit;
        let of = reader(measure, &gain.of, dataset)?.into_iter().map(merit);
        Some(
            of.zip(reader(measure, &gain.over, variant)?.into_iter().map(merit))
                .collect(),
        )
    };
    let variants: Vec<Vec<Merits>> = variants.iter().map(on).collect::<Option<_>>()?;
    let count = variants.iter().map(Vec::len).min()?;
    Some(
        (0..count)
            .map(|i| mean_pair(variants.iter().map(|variant| variant[i])))
            .collect(),
    )
}

fn is_finite((a, b): &Merits) -> bool {
    a.is_finite() && b.is_finite()
}

fn mean_pair(pairs: impl Iterator<Item = Merits>) -> Merits {
    let (first, second): (Vec<f64>, Vec<f64>) = pairs.unzip();
    stats::mean(&first)
        .zip(stats::mean(&second))
        .expect("a sample has splits")
}
