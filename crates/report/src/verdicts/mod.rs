//! Whether the results support each claim.

mod difference;
mod level;
mod outranks;
mod samples;
#[cfg(test)]
mod tests;

use rankbench_study::spec::{Claim, Condition, Figures, Party};

use crate::plots::{Intervals, Plot};
use crate::scores::{Measure, Scores};
use crate::stats;
use crate::stats::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Supported,
    Contradicted,
    Inconclusive,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::Contradicted => "contradicted",
            Self::Inconclusive => "inconclusive",
        }
    }

    fn from(supported: bool, contradicted: bool) -> Self {
        match (supported, contradicted) {
            (_, true) => Self::Contradicted,
            (true, false) => Self::Supported,
            (false, false) => Self::Inconclusive,
        }
    }
}

pub struct Finding<'a> {
    /// From 1, in the order of the spec.
    pub number: usize,
    pub claim: &'a Claim,
    pub evidence: Evidence,
}

pub struct Evidence {
    pub verdict: Verdict,
    /// How many data sets it rests on.
    pub datasets: usize,
    pub estimate: Option<Estimate>,
    pub p: Option<f64>,
    /// Of practical equivalence.
    pub probability: Option<f64>,
    pub text: String,
    /// With its caption.
    pub chart: Option<(Intervals, String)>,
}

impl Evidence {
    fn inconclusive(text: impl Into<String>) -> Self {
        Self {
            verdict: Verdict::Inconclusive,
            datasets: 0,
            estimate: None,
            p: None,
            probability: None,
            text: text.into(),
            chart: None,
        }
    }

    /// Says which data sets had to be left out. A claim about each of them then lacks support.
    fn without(mut self, left_out: &[&str], needs_all: bool) -> Self {
        if !left_out.is_empty() {
            self.text += &format!(
                " Left out for failed jobs or undefined values: {}.",
                left_out.join(", ")
            );
            if needs_all && self.verdict == Verdict::Supported {
                self.verdict = Verdict::Inconclusive;
            }
        }
        self
    }
}

const NO_FIGURES: &str = "No data set has all the figures that this claim needs.";

impl Finding<'_> {
    pub fn plot_name(&self) -> String {
        format!("claim-{}", self.number)
    }

    pub fn plot_file(&self) -> Option<String> {
        self.evidence
            .chart
            .as_ref()
            .map(|_| format!("plots/{}.svg", self.plot_name()))
    }

    pub fn plot(&self) -> Option<Plot> {
        let (chart, caption) = self.evidence.chart.clone()?;
        Some(Plot::new(self.plot_name(), caption, chart))
    }
}

/// `fits` are the columns of `fits.csv`, which claims can speak of as they do of scores.
pub fn judge<'a>(claims: &'a [Claim], scores: &Scores, fits: &[Measure]) -> Vec<Finding<'a>> {
    let evidence = |claim: &Claim| {
        let mut measures = scores.measures.iter().chain(fits);
        let measure = measures
            .find(|m| m.name == claim.metric)
            .expect("the spec's reader checked it");
        match &claim.condition {
            Condition::Difference(difference) => difference::judge(scores, measure, difference),
            Condition::Level {
                method,
                datasets,
                band,
                every_split,
            } => level::judge(scores, measure, method, datasets, band, *every_split),
            Condition::Outranks {
                method,
                others,
                datasets,
            } => outranks::judge(scores, measure, method, others, datasets),
        }
    };
    (claims.iter().zip(1..))
        .map(|(claim, number)| Finding {
            number,
            claim,
            evidence: evidence(claim),
        })
        .collect()
}

/// A party's figure on each split. `None` if any is missing: the splits that fail are seldom typical.
fn by_split(measure: &Measure, party: &Party, dataset: usize) -> Option<Vec<f64>> {
    let values = &measure.values[dataset];
    (0..values[0].len())
        .map(|split| figure(party, dataset, |m| values[m][split]))
        .collect()
}

/// A party's figure on each resample of the test rows, if there are any. NaN is undefined.
fn by_resample(measure: &Measure, party: &Party, dataset: usize) -> Option<Vec<f64>> {
    let values = &measure.resamples.get(&dataset)?.values;
    let on = |draw: usize| figure(party, dataset, |m| Some(values[m][draw])).unwrap_or(f64::NAN);
    Some((0..values[0].len()).map(on).collect())
}

fn figure(party: &Party, dataset: usize, of_method: impl Fn(usize) -> Option<f64>) -> Option<f64> {
    match &party.figures {
        Figures::Given(figures) => figures[dataset],
        Figures::Methods(methods) => stats::mean(
            &methods
                .iter()
                .map(|&m| of_method(m))
                .collect::<Option<Vec<_>>>()?,
        ),
    }
}
