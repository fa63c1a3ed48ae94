//! Scores by data set, method and split, whether from a run or from another tool.

use std::collections::BTreeMap;

use rankbench_models::data::TargetKind;
use rankbench_models::metrics;
use rankbench_models::metrics::Metric;
use rankbench_study::spec::TableOptions;
use rankbench_tables::fault::counted;
use serde::{Deserialize, Serialize};

use super::run::BySeed;
use crate::stats;
use crate::stats::{Estimate, PairedT, ROUNDING};
use crate::text::{file_stem, listed, on_scale, with_decimals};

/// A study without its data stores these, so no field here or within may change its name.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scores {
    pub datasets: Vec<DatasetInfo>,
    pub methods: Vec<String>,
    pub measures: Vec<Measure>,
    /// The method that each other is tested against, in place of all pairs.
    pub reference: Option<usize>,
    #[serde(skip)]
    pub tables: TableOptions,
}

/// What the statistics need to know of a data set.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DatasetInfo {
    pub name: String,
    /// The name without the sweep.
    pub family: String,
    pub sweep: Vec<(String, usize)>,
    /// Where several families read one file, the one with the most columns.
    pub variant_of: Option<String>,
    /// The data set of that family which has the same truth on the same splits.
    pub full: Option<usize>,
    /// Test rows over training rows, where known.
    pub test_ratio: Option<f64>,
    pub tests_on_training_rows: bool,
}

/// One metric on one target, or another value of each split that claims can test.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Measure {
    pub name: String,
    /// For axes and captions.
    pub title: String,
    /// For file names; no two measures share one.
    pub slug: String,
    pub lower_is_better: bool,
    /// Values above this count as equal: the nominal coverage of prediction intervals.
    pub cap: Option<f64>,
    pub rope: f64,
    /// By data set, method and split. A data set without this measure has no splits.
    pub values: Vec<Vec<Vec<Option<f64>>>>,
    /// What those are the means of. Empty for other tools' scores, and for figures of fits and fronts.
    pub by_seed: BySeed,
    /// By data set, the most that rounding adds to a value. Where this is empty, it is guessed.
    pub noise: Vec<f64>,
    /// For the data sets whose one value is tested by the bootstrap.
    pub resamples: BTreeMap<usize, Resamples>,
}

/// A measure on resamples of the test rows, which are the same for every method.
#[derive(Debug, Serialize, Deserialize)]
pub struct Resamples {
    /// How many things each resample draws.
    pub units: usize,
    /// What they are, in the plural.
    pub noun: String,
    /// By method and resample. NaN is undefined.
    pub values: Vec<Vec<f64>>,
}

/// A data set and a method.
pub type DatasetMethod = (usize, usize);

impl DatasetInfo {
    /// Data sets of one source share their rows, so they count as one sample.
    pub fn source(&self) -> &str {
        self.variant_of.as_deref().unwrap_or(&self.family)
    }
}

impl Scores {
    /// A score in a table, among others up to `scale`.
    pub fn figure(&self, value: f64, scale: f64) -> String {
        match self.tables.digits {
            Some(decimals) => with_decimals(value, decimals),
            None => on_scale(value, scale),
        }
    }

    /// A table's note on the methods that the spec leaves out of it.
    pub fn omitted(&self) -> Option<String> {
        let omitted = (0..self.methods.len()).filter(|&m| !self.tables.shows(m));
        let names = listed(omitted.map(|m| &self.methods[m]));
        (!names.is_empty())
            .then(|| format!("Not shown, but counted in any ranks and tests: {names}."))
    }

    /// These data sets grouped by family, in order of first appearance.
    pub fn families(&self, datasets: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        self.grouped(datasets, |info| &info.family)
    }

    /// These data sets grouped into independent samples, in order of first appearance.
    pub fn sources(&self, datasets: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        self.grouped(datasets, DatasetInfo::source)
    }

    fn grouped(
        &self,
        datasets: impl IntoIterator<Item = usize>,
        key: fn(&DatasetInfo) -> &str,
    ) -> Vec<Vec<usize>> {
        let (mut groups, mut positions) = (Vec::<Vec<usize>>::new(), BTreeMap::new());
        for d in datasets {
            let position = *positions
                .entry(key(&self.datasets[d]))
                .or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Vec::new);
            groups[position].push(d);
        }
        groups
    }

    /// The paired test of `a` against `b` on the same splits, and the gains by split.
    pub fn test(
        &self,
        measure: &Measure,
        a: DatasetMethod,
        b: DatasetMethod,
    ) -> Option<(PairedT, Vec<f64>)> {
        let values = |(d, m): DatasetMethod| &measure.values[d][m];
        let gains = measure.gains(
            values(a)
                .iter()
                .zip(values(b))
                .filter_map(|(&a, &b)| a.zip(b)),
        );
        let test = match [a.0, b.0].map(|d| measure.resamples.get(&d)) {
            [Some(first), Some(second)] => {
                let pairs = first.values[a.1].iter().zip(&second.values[b.1]);
                let defined = pairs.filter(|(a, b)| !a.is_nan() && !b.is_nan());
                let resampled = measure.gains(defined.map(|(&a, &b)| (a, b)));
                PairedT::bootstrap(*gains.first()?, &resampled, first.units)
            }
            _ => {
                let [first, second] = [a.0, b.0].map(|d| self.datasets[d].test_ratio);
                PairedT::corrected(&gains, first?.max(second?))
            }
        };
        Some((test?, gains))
    }
}

impl Measure {
    /// The data sets that have this measure.
    pub fn datasets(&self) -> impl Iterator<Item = usize> {
        (0..self.values.len()).filter(|&d| self.values[d].iter().any(|splits| !splits.is_empty()))
    }

    pub fn defined(&self, dataset: usize, method: usize) -> Vec<f64> {
        self.values[dataset][method]
            .iter()
            .flatten()
            .copied()
            .collect()
    }

    pub fn mean(&self, dataset: usize, method: usize) -> Option<f64> {
        stats::mean(&self.defined(dataset, method))
    }

    /// The mean, with one standard deviation over the splits either way.
    pub fn spread(&self, dataset: usize, method: usize) -> Option<Estimate> {
        let values = self.defined(dataset, method);
        Some(Estimate::around(stats::mean(&values)?, stats::sd(&values)))
    }

    /// The mean over a family's variants.
    pub fn family_mean(&self, family: &[usize], method: usize) -> Option<f64> {
        stats::mean(
            &family
                .iter()
                .map(|&d| self.mean(d, method))
                .collect::<Option<Vec<_>>>()?,
        )
    }

    /// The value with its sign set so that higher is better.
    pub fn signed_score(&self, value: f64) -> f64 {
        let value = self.cap.map_or(value, |cap| value.min(cap));
        if self.lower_is_better { -value } else { value }
    }

    /// Ranks from 1 for the best value.
    pub fn ranks(&self, values: &[f64]) -> Vec<f64> {
        stats::ranks(
            &values
                .iter()
                .map(|&value| -self.signed_score(value))
                .collect::<Vec<_>>(),
        )
    }

    /// How much better the first of each pair is than the second.
    pub fn gains(&self, pairs: impl IntoIterator<Item = (f64, f64)>) -> Vec<f64> {
        let signed_scores: Vec<_> = pairs
            .into_iter()
            .map(|(a, b)| (self.signed_score(a), self.signed_score(b)))
            .collect();
        stats::differences(&signed_scores)
    }

    /// Makes the values of one split equal where they differ by rounding alone.
    pub fn equalise_rounding(&mut self) {
        for d in 0..self.values.len() {
            let noise = self
                .noise
                .get(d)
                .copied()
                .unwrap_or_else(|| self.guess_noise(d));
            let methods = &mut self.values[d];
            for split in 0..methods.first().map_or(0, Vec::len) {
                let mut column: Vec<&mut f64> = (methods
                    .iter_mut()
                    .filter_map(|splits| splits[split].as_mut()))
                .collect();
                equalise(&mut column, noise);
            }
            if let Some(Resamples { values, .. }) = self.resamples.get_mut(&d) {
                for draw in 0..values[0].len() {
                    equalise(
                        &mut Vec::from_iter(values.iter_mut().map(|v| &mut v[draw])),
                        noise,
                    );
                }
            }
        }
    }

    /// The rounding error of scores whose unit is unknown. Scores that reach 0, or are all near
    /// machine epsilon, are taken for differences from 1. Other tiny scores may be in a small unit.
    fn guess_noise(&self, dataset: usize) -> f64 {
        let values = || self.values[dataset].iter().flatten().flatten().copied();
        let largest = values().fold(0.0, |most, value| value.abs().max(most));
        let has_no_unit = metrics::find(&self.name).is_some_and(|metric| !has_unit(metric));
        let reaches_zero = values().any(|v| v <= 0.0) && values().any(|v| v >= 0.0);
        let is_residue = (f64::EPSILON / 16.0..4.0 * f64::EPSILON).contains(&largest);
        ROUNDING * f64::from(has_no_unit || reaches_zero || is_residue)
    }

    /// The name of the test within these data sets, as a sentence has it.
    pub fn test_name(&self, datasets: impl IntoIterator<Item = usize>) -> &'static str {
        let resampled: Vec<bool> = (datasets
            .into_iter()
            .map(|d| self.resamples.contains_key(&d)))
        .collect();
        match (resampled.contains(&true), resampled.contains(&false)) {
            (true, true) => "corrected t-test or paired bootstrap",
            (true, false) => "paired bootstrap",
            (false, _) => "corrected t-test",
        }
    }

    /// The sample of the test within a data set: "20 splits", "50 test queries".
    pub fn basis(&self, dataset: usize) -> String {
        match self.resamples.get(&dataset) {
            Some(Resamples { units, noun, .. }) => format!("{units} test {noun}"),
            None => counted(self.values[dataset][0].len(), "split"),
        }
    }

    /// The target's name, where there are several.
    pub fn target(&self) -> Option<&str> {
        self.name.split_once(':').map(|(_, target)| target)
    }

    /// The title with its direction: "MAE (lower is better)".
    pub fn heading(&self) -> String {
        let better = if self.lower_is_better {
            "lower"
        } else {
            "higher"
        };
        let bound = self.cap.map(|cap| format!(", up to {cap}"));
        format!(
            "{} ({better} is better{})",
            self.title,
            bound.unwrap_or_default()
        )
    }
}

/// Whether on a real target it is an error in the target's unit.
pub fn has_unit(metric: &Metric) -> bool {
    metric.lower_is_better && metric.supports(TargetKind::Real)
}

fn equalise(places: &mut [&mut f64], noise: f64) {
    let mut values: Vec<f64> = places.iter().map(|value| **value).collect();
    stats::equalise(&mut values, noise);
    places
        .iter_mut()
        .zip(values)
        .for_each(|(place, value)| **place = value);
}

/// A portable file name that differs from those of the `earlier` measures.
pub fn slug(name: &str, earlier: &[Measure]) -> String {
    let mut slug = file_stem(name);
    while slug.is_empty() || earlier.iter().any(|other| other.slug == slug) {
        slug = format!("{slug}{}", earlier.len() + 1);
    }
    slug
}
