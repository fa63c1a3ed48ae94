//! Scores by data set, method and split, whether from a run or from another tool.

use crate::stats;

#[derive(Debug)]
pub struct Scores {
    pub datasets: Vec<Subject>,
    pub methods: Vec<String>,
    pub measures: Vec<Measure>,
}

/// A data set, as the statistics see it.
#[derive(Debug)]
pub struct Subject {
    pub name: String,
    /// The variants of one family count as one sample.
    pub family: String,
    pub sweep: Vec<(String, usize)>,
    /// Test rows over training rows, where known.
    pub test_ratio: Option<f64>,
}

/// One metric on one target, or one column of `fits.csv`.
#[derive(Debug)]
pub struct Measure {
    pub name: String,
    /// For axes and captions.
    pub title: String,
    /// For file names; no two measures share one.
    pub slug: String,
    pub lower_is_better: bool,
    pub rope: f64,
    /// By data set, method and split. A data set without this measure has no splits.
    pub values: Vec<Vec<Vec<Option<f64>>>>,
}

impl Scores {
    /// These data sets grouped by family, in order of first appearance.
    pub fn families(&self, datasets: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut families: Vec<Vec<usize>> = Vec::new();
        for d in datasets {
            let family = &self.datasets[d].family;
            match families
                .iter_mut()
                .find(|f| self.datasets[f[0]].family == *family)
            {
                Some(members) => members.push(d),
                None => families.push(vec![d]),
            }
        }
        families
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
    pub fn merit(&self, value: f64) -> f64 {
        if self.lower_is_better { -value } else { value }
    }

    /// Ranks from 1 for the best value.
    pub fn ranks(&self, values: &[f64]) -> Vec<f64> {
        stats::ranks(
            &values
                .iter()
                .map(|&value| -self.merit(value))
                .collect::<Vec<_>>(),
        )
    }

    /// How much better the first of each pair is than the second.
    pub fn gains(&self, pairs: impl IntoIterator<Item = (f64, f64)>) -> Vec<f64> {
        let merits: Vec<_> = pairs
            .into_iter()
            .map(|(a, b)| (self.merit(a), self.merit(b)))
            .collect();
        stats::differences(&merits)
    }

    /// The gains of `a` over `b` on the splits where both have a score.
    pub fn split_gains(&self, dataset: usize, a: usize, b: usize) -> Vec<f64> {
        let methods = &self.values[dataset];
        self.gains(
            methods[a]
                .iter()
                .zip(&methods[b])
                .filter_map(|(&a, &b)| a.zip(b)),
        )
    }

    /// The title with the way that it points: "MAE (lower is better)".
    pub fn heading(&self) -> String {
        let better = if self.lower_is_better {
            "lower"
        } else {
            "higher"
        };
        format!("{} ({better} is better)", self.title)
    }
}

/// A name made fit for a file on any system, and unlike those of the `earlier` measures.
pub fn slug(name: &str, earlier: &[Measure]) -> String {
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_lowercase();
    slug.truncate(60);
    while slug.is_empty() || earlier.iter().any(|other| other.slug == slug) {
        slug = format!("{slug}{}", earlier.len() + 1);
    }
    slug
}
