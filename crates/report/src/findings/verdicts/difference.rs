//! Claims that a difference is positive (`beats`, `gain`) or negligible (`equivalent`).

use rankbench_study::spec::{Difference, Every, Gain};
use rankbench_tables::fault::counted;

use super::evidence::{Breakdown, ClaimVerdict, Evidence, NO_FIGURES};
use super::samples::{PairedSample, samples};
use crate::scores::{Measure, Scores};
use crate::stats;
use crate::stats::{ALPHA, Estimate, PairedT, Posterior, Wilcoxon, WinTieLoss};
use crate::text::{exact, p_value, short, with_interval};

/// More data sets than this are counted, not named.
const MOST_NAMED: usize = 5;

pub fn judge(scores: &Scores, measure: &Measure, claim: &Difference) -> Evidence {
    let (samples, left_out) = samples(scores, measure, claim);
    let what = describe(measure, claim);
    let across = samples.len() > 1 && claim.every.is_none();
    let every_split = claim.every == Some(Every::Split);
    let test = measure.test_name(samples.iter().map(|sample| sample.dataset));
    let mut evidence = match samples.as_slice() {
        [] => return Evidence::inconclusive(NO_FIGURES).without(&left_out, false),
        _ if every_split => on_every_split(&samples, claim.rope),
        [only] => on_one(measure, only, claim),
        _ if across => across_all(measure, &samples, claim),
        _ => on_each(&samples, claim.rope, test),
    };
    evidence.datasets = samples.len();
    evidence.text = format!("{what}: {}", evidence.text);
    let spread = match every_split {
        true => "the range over its splits".to_owned(),
        false => format!("its 95% interval by the {test}"),
    };
    let shown = |sample: &PairedSample| match every_split {
        true => sample.range(),
        false => sample.estimate(),
    };
    let mut caption = format!("The mean on each data set, with {spread}.");
    let total = evidence.estimate.filter(|_| across);
    if total.is_some() {
        caption += " The last row is the Hodges-Lehmann estimate across them.";
    }
    if claim.rope.is_some() {
        caption += " The band is the region of practical equivalence.";
    }
    evidence.breakdown = Some(Breakdown {
        quantity: what,
        caption,
        rows: samples
            .iter()
            .map(|sample| (sample.name.to_owned(), shown(sample)))
            .collect(),
        total,
        reference: Some(0.0),
        band: claim.rope.map(|rope| (-rope, rope)),
        is_logarithmic: false,
    });
    // Only a test across data sets generalises to those that were left out.
    evidence.without(&left_out, !across)
}

fn describe(measure: &Measure, claim: &Difference) -> String {
    let words = |gain: &Gain| {
        let at = if gain.at.is_empty() {
            String::new()
        } else {
            format!(" at {}", gain.at.join(", "))
        };
        format!("{} over {}{at}", gain.of.label, gain.over.label)
    };
    let kind = if claim.relative {
        "Relative gain"
    } else {
        "Gain"
    };
    let less = claim
        .less
        .as_ref()
        .map(|less| format!(", less that of {}", words(less)));
    format!(
        "{kind} in {} of {}{}",
        measure.title,
        words(&claim.gain),
        less.unwrap_or_default()
    )
}

fn by_significance(p: f64, direction: f64, level: f64) -> ClaimVerdict {
    ClaimVerdict::from(p < ALPHA && direction > 0.0, p < level && direction < 0.0)
}

/// A vague posterior has little mass in the rope too, so only a confident side contradicts.
fn by_posterior(posterior: Posterior, level: f64) -> ClaimVerdict {
    let differs = posterior.a_better.max(posterior.b_better) >= 1.0 - level;
    ClaimVerdict::from(posterior.equivalent >= 1.0 - ALPHA, differs)
}

/// Sets the verdict by a test's `p` and `direction`, or by its posterior for a claim of
/// equivalence. Returns the outcome in words.
fn conclude(
    evidence: &mut Evidence,
    (measure, claim): (&Measure, &Difference),
    (test, p, direction): (&str, f64, f64),
    posterior: impl Fn(f64) -> Posterior,
) -> String {
    if let Some(rope) = claim.rope {
        let posterior = posterior(rope);
        evidence.verdict = by_posterior(posterior, ALPHA);
        evidence.probability = Some(posterior.equivalent);
        return format!(
            "probability {:.3} that it is within ±{}, {:.3} above and {:.3} below",
            posterior.equivalent,
            exact(rope),
            posterior.a_better,
            posterior.b_better
        );
    }
    (evidence.verdict, evidence.p) = (by_significance(p, direction, ALPHA), Some(p));
    // A metric's rope is in its own units, so it says nothing of a relative gain.
    let equivalent = (!claim.relative).then(|| posterior(measure.rope).equivalent);
    let within = (equivalent.filter(|&probability| probability >= 1.0 - ALPHA)).map(|share| {
        format!(
            "within ±{} with probability {share:.3}",
            exact(measure.rope)
        )
    });
    let rest = match (p < ALPHA, within) {
        (true, None) => String::new(),
        (true, Some(within)) => format!("; yet the difference is small, {within}"),
        (false, None) => ", which shows neither a difference nor equivalence".to_owned(),
        (false, Some(within)) => {
            format!(", which shows no difference; they are practically equivalent, {within}")
        }
    };
    format!("{test} p = {}{rest}", p_value(p))
}

fn on_one(measure: &Measure, sample: &PairedSample, claim: &Difference) -> Evidence {
    let estimate = sample.estimate();
    let start = format!("{} on {}", with_interval(estimate), sample.name);
    let is_resampled = measure.resamples.contains_key(&sample.dataset);
    let lack = match sample.splits.len() {
        _ if is_resampled => format!("{} are too few for a test", measure.basis(sample.dataset)),
        1 => "One split is too few for a test".to_owned(),
        _ => "A test needs the share of the rows that each split tests on".to_owned(),
    };
    let mut evidence = Evidence::inconclusive(format!("{start}. {lack}."));
    evidence.estimate = Some(estimate);
    let Some(test) = sample.test else {
        return evidence;
    };
    let result = (
        measure.test_name([sample.dataset]),
        test.p(),
        estimate.value,
    );
    let outcome = conclude(&mut evidence, (measure, claim), result, |r| {
        test.posterior(r)
    });
    let basis = match is_resampled {
        true => format!("resampling its {}", measure.basis(sample.dataset)),
        false => format!(
            "wins/ties/losses {} on {}",
            WinTieLoss::of(&stats::differences(&sample.splits)),
            counted(sample.splits.len(), "split")
        ),
    };
    evidence.text = format!("{start}; {basis}; {outcome}.");
    evidence
}

fn across_all(measure: &Measure, samples: &[PairedSample], claim: &Difference) -> Evidence {
    let gains = stats::differences(&samples.iter().map(PairedSample::means).collect::<Vec<_>>());
    let test = Wilcoxon::test(&gains).expect("there are samples");
    let mut evidence = Evidence::inconclusive("");
    let posterior = |rope| stats::bayesian_signed_rank(std::slice::from_ref(&gains), rope)[0];
    let fewest = stats::fewest_pairs(1);
    let outcome = if gains.len() < fewest {
        format!(
            "too few data sets for a test across them, which needs {fewest} (`every: dataset` tests each one)"
        )
    } else {
        let result = ("Wilcoxon", test.p, test.effect);
        conclude(&mut evidence, (measure, claim), result, posterior)
    };
    evidence.estimate = Some(test.gain);
    evidence.text = format!(
        "{}; wins/ties/losses {} on {} data sets; {outcome}.",
        with_interval(test.gain),
        WinTieLoss::of(&gains),
        gains.len()
    );
    evidence
}

/// Support needs every test to pass, so it needs no correction for multiple tests. Any one test
/// can contradict, so that has Bonferroni's.
fn on_each(samples: &[PairedSample], rope: Option<f64>, test_name: &str) -> Evidence {
    let level = ALPHA / samples.len() as f64;
    let tests: Vec<Option<PairedT>> = samples.iter().map(|sample| sample.test).collect();
    let verdicts: Vec<ClaimVerdict> = (tests.iter())
        .map(|&test| match (test, rope) {
            (None, _) => ClaimVerdict::Inconclusive,
            (Some(test), Some(rope)) => by_posterior(test.posterior(rope), level),
            (Some(test), None) => by_significance(test.p(), test.gain().value, level),
        })
        .collect();
    let parts = [
        ClaimVerdict::Supported,
        ClaimVerdict::Contradicted,
        ClaimVerdict::Inconclusive,
    ]
    .into_iter()
    .filter_map(|verdict| {
        let with_it = samples
            .iter()
            .zip(&verdicts)
            .filter(|(_, v)| **v == verdict);
        let names: Vec<&str> = with_it.map(|(sample, _)| sample.name).collect();
        let places = match names.len() {
            0 => return None,
            1..=MOST_NAMED => names.join(", "),
            many => format!("{many} of {} data sets", samples.len()),
        };
        Some(format!("{} on {places}", verdict.name()))
    });
    let question = question(rope);
    let mut means: Vec<(f64, &str)> = samples
        .iter()
        .map(|sample| (sample.estimate().value, sample.name))
        .collect();
    means.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [least, most] =
        [means[0], means[means.len() - 1]].map(|(mean, name)| format!("{} on {name}", short(mean)));
    let text = format!(
        "from {least} to {most}. That it is {question} is {} ({test_name} on each).",
        parts.collect::<Vec<_>>().join("; ")
    );
    let tests = tests.iter().flatten();
    Evidence {
        verdict: ClaimVerdict::from(
            verdicts.iter().all(|&v| v == ClaimVerdict::Supported),
            verdicts.contains(&ClaimVerdict::Contradicted),
        ),
        p: tests
            .clone()
            .map(|test| test.p())
            .reduce(f64::max)
            .filter(|_| rope.is_none()),
        probability: rope.and_then(|rope| {
            tests
                .map(|test| test.posterior(rope).equivalent)
                .reduce(f64::min)
        }),
        ..Evidence::inconclusive(text)
    }
}

fn question(rope: Option<f64>) -> String {
    rope.map_or("above 0".to_owned(), |rope| {
        format!("within ±{}", exact(rope))
    })
}

/// A claim about these fits themselves needs no test.
fn on_every_split(samples: &[PairedSample], rope: Option<f64>) -> Evidence {
    let gains: Vec<(f64, &str)> = (samples.iter())
        .flat_map(|sample| {
            stats::differences(&sample.splits)
                .into_iter()
                .map(|gain| (gain, sample.name))
        })
        .collect();
    let holds = |gain: f64| match rope {
        Some(rope) => stats::differences(&[(gain.abs(), rope)])[0] <= 0.0,
        None => gain > 0.0,
    };
    let badness = |gain: f64| if rope.is_some() { gain.abs() } else { -gain };
    let worst = gains
        .iter()
        .max_by(|a, b| badness(a.0).total_cmp(&badness(b.0)));
    let &(worst, place) = worst.expect("a sample has splits");
    let text = format!(
        "{} on {} of {}. The worst is {} on {place}.",
        question(rope),
        gains.iter().filter(|(gain, _)| holds(*gain)).count(),
        counted(gains.len(), "split"),
        short(worst)
    );
    Evidence {
        verdict: ClaimVerdict::from(holds(worst), !holds(worst)),
        estimate: Some(Estimate::point(worst)),
        ..Evidence::inconclusive(text)
    }
}
