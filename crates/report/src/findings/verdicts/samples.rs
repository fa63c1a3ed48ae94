//! The paired scores that test a claim of a difference.

use rankbench_study::spec::{Difference, Gain, Side};

use super::sides::{by_resample, by_split};
use crate::scores::{Measure, Scores};
use crate::stats;
use crate::stats::{Estimate, PairedT};

/// Two scores, signed so that higher is better, whose difference is the claimed one.
type ScorePair = (f64, f64);

/// A side's scores on a data set, by split or by resample.
type ScoreGetter = fn(&Measure, &Side, usize) -> Option<Vec<f64>>;

/// One independent sample: a data set, or the mean of a source's variants.
pub struct PairedSample<'a> {
    pub name: &'a str,
    /// The first of its data sets.
    pub dataset: usize,
    pub splits: Vec<ScorePair>,
    pub test: Option<PairedT>,
}

impl PairedSample<'_> {
    pub fn means(&self) -> ScorePair {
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
) -> (Vec<PairedSample<'a>>, Vec<&'a str>) {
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
        let same_source: Vec<usize> = less
            .filter(|&d| scores.datasets[d].source() == first.source())
            .collect();
        let read = |scores_of| claimed(measure, claim, [&group, &same_source], scores_of);
        let Some(splits) = read(by_split).filter(|splits| splits.iter().all(is_finite)) else {
            left_out.push(name);
            continue;
        };
        let (gains, used) = (
            stats::differences(&splits),
            group.iter().chain(&same_source),
        );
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
        samples.push(PairedSample {
            name,
            dataset: group[0],
            splits,
            test,
        });
    }
    (samples, left_out)
}

/// The claim's first gain on some data sets, minus any second gain on data sets of the same source.
fn claimed(
    measure: &Measure,
    claim: &Difference,
    [group, same_source]: [&[usize]; 2],
    scores_of: ScoreGetter,
) -> Option<Vec<ScorePair>> {
    let first = signed_scores(measure, &claim.gain, group, claim.relative, scores_of)?;
    let Some(less) = &claim.less else {
        return Some(first);
    };
    let second = signed_scores(measure, less, same_source, claim.relative, scores_of)?;
    Some(
        (first
            .iter()
            .zip(second)
            .map(|(a, b)| (a.0 + b.1, a.1 + b.0)))
        .collect(),
    )
}

/// The signed scores of a gain's two sides, averaged over `variants`.
fn signed_scores(
    measure: &Measure,
    gain: &Gain,
    variants: &[usize],
    relative: bool,
    scores_of: ScoreGetter,
) -> Option<Vec<ScorePair>> {
    let on = |&dataset: &usize| {
        let variant = *gain.variants.get(&dataset).unwrap_or(&dataset);
        let unit = match relative {
            true => stats::mean(&by_split(measure, &gain.over, variant)?)?.abs(),
            false => 1.0,
        };
        let signed_score = |value: f64| measure.signed_score(value) / unit;
        let of = scores_of(measure, &gain.of, dataset)?
            .into_iter()
            .map(signed_score);
        Some(
            of.zip(
                scores_of(measure, &gain.over, variant)?
                    .into_iter()
                    .map(signed_score),
            )
            .collect(),
        )
    };
    let variants: Vec<Vec<ScorePair>> = variants.iter().map(on).collect::<Option<_>>()?;
    let count = variants.iter().map(Vec::len).min()?;
    Some(
        (0..count)
            .map(|i| mean_pair(variants.iter().map(|variant| variant[i])))
            .collect(),
    )
}

fn is_finite((a, b): &ScorePair) -> bool {
    a.is_finite() && b.is_finite()
}

fn mean_pair(pairs: impl Iterator<Item = ScorePair>) -> ScorePair {
    let (first, second): (Vec<f64>, Vec<f64>) = pairs.unzip();
    stats::mean(&first)
        .zip(stats::mean(&second))
        .expect("a sample has splits")
}
