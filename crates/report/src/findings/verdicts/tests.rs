use rankbench_study::spec::{ClaimBound, Difference, Every, Gain, ScoreSource, Side};

use super::evidence::ClaimVerdict;
use super::evidence::ClaimVerdict::{Contradicted, Inconclusive, Supported};
use super::*;
use crate::scores::DatasetInfo;

/// Errors by data set, method and split. A name's first letter is its family; NaN is a failed job.
fn errors(datasets: Vec<(String, Vec<Vec<f64>>)>) -> Scores {
    let subject = |name: &String| DatasetInfo {
        name: name.clone(),
        family: name[..1].to_owned(),
        test_ratio: Some(0.25),
        ..DatasetInfo::default()
    };
    let defined = |splits: &Vec<f64>| {
        splits
            .iter()
            .map(|&v| Some(v).filter(|v| !v.is_nan()))
            .collect()
    };
    Scores {
        datasets: datasets.iter().map(|(name, _)| subject(name)).collect(),
        measures: vec![Measure {
            name: "mae".to_owned(),
            title: "MAE".to_owned(),
            slug: "mae".to_owned(),
            lower_is_better: true,
            rope: 0.01,
            values: datasets
                .iter()
                .map(|(_, methods)| methods.iter().map(defined).collect())
                .collect(),
            ..Measure::default()
        }],
        ..Scores::default()
    }
}

/// A data set for each list, on which method 0 has these gains over method 1.
fn with_gains(gains: &[&[f64]]) -> Scores {
    let methods = |gains: &[f64]| {
        vec![
            gains.iter().map(|gain| 1.0 - gain).collect(),
            vec![1.0; gains.len()],
        ]
    };
    errors(
        ('a'..)
            .zip(gains)
            .map(|(name, gains)| (name.to_string(), methods(gains)))
            .collect(),
    )
}

fn with_mean_gains(gains: &[f64]) -> Scores {
    with_gains(&gains.iter().map(std::slice::from_ref).collect::<Vec<_>>())
}

fn method(m: usize) -> Side {
    Side {
        label: m.to_string(),
        figures: ScoreSource::Methods(vec![m]),
    }
}

fn gain(of: usize, over: usize, datasets: impl IntoIterator<Item = usize>) -> Gain {
    Gain {
        of: method(of),
        over: method(over),
        datasets: datasets.into_iter().collect(),
        variants: Default::default(),
        at: Vec::new(),
    }
}

fn ask(scores: &Scores, change: impl FnOnce(&mut Difference)) -> Evidence {
    let gain = gain(0, 1, 0..scores.datasets.len());
    let mut claim = Difference {
        gain,
        less: None,
        rope: None,
        relative: false,
        every: None,
    };
    change(&mut claim);
    difference::judge(scores, &scores.measures[0], &claim)
}

/// The verdicts on "0 beats 1", "1 beats 0" and "they are equivalent".
fn verdicts(scores: &Scores, every: Option<Every>) -> [ClaimVerdict; 3] {
    let changes: [fn(&mut Difference); 3] = [
        |_| (),
        |claim| std::mem::swap(&mut claim.gain.of, &mut claim.gain.over),
        |claim| claim.rope = Some(0.01),
    ];
    changes.map(|change| {
        let change = |claim: &mut Difference| {
            claim.every = every;
            change(claim);
        };
        ask(scores, change).verdict
    })
}

const CLEAR: &[f64] = &[0.10, 0.11, 0.12, 0.09, 0.10, 0.11, 0.12, 0.09];
const NOISY: &[f64] = &[0.3, -0.25, 0.2, -0.35, 0.15, -0.1, 0.4, -0.3];
const TINY: &[f64] = &[0.001, -0.002, 0.0, 0.002, -0.001, 0.001, -0.001, 0.0];

#[test]
fn not_significant_is_not_equivalent() {
    for (gains, expected) in [
        (CLEAR, [Supported, Contradicted, Contradicted]),
        (NOISY, [Inconclusive; 3]),
        (TINY, [Inconclusive, Inconclusive, Supported]),
    ] {
        assert_eq!(
            verdicts(&with_mean_gains(gains), None),
            expected,
            "across data sets"
        );
        assert_eq!(
            verdicts(&with_gains(&[gains]), None),
            expected,
            "within one"
        );
    }
}

#[test]
fn a_failed_test_of_difference_says_whether_there_is_equivalence() {
    for scores in [with_mean_gains, |gains: &[f64]| with_gains(&[gains])] {
        let says = |gains, words| ask(&scores(gains), |_| ()).text.contains(words);
        assert!(says(TINY, "practically equivalent") && !says(TINY, "neither"));
        assert!(says(NOISY, "neither a difference nor equivalence"));
    }
}

#[test]
fn rounding_near_zero_supports_nothing_but_small_units_keep_their_gains() {
    for (name, pair, expected) in [
        ("qwk", [1e-16, 3e-14], Inconclusive),
        ("qwk", [1e-7, 1e-7 + 1e-16], Inconclusive),
        ("unknown", [0.0, 2e-15], Inconclusive),
        ("unknown", [1.1e-16, 2.2e-16], Inconclusive),
        ("rmse", [1e-20, 3e-20], Supported),
    ] {
        let mut scores = errors(vec![("a".to_owned(), pair.map(|v| vec![v; 10]).into())]);
        scores.measures[0].name = name.to_owned();
        scores.measures[0].equalise_rounding();
        assert_eq!(verdicts(&scores, None)[0], expected, "{name} {pair:?}");
    }
}

#[test]
fn too_few_data_sets_or_splits_decide_nothing() {
    for scores in [
        with_mean_gains(&CLEAR[..5]),
        with_mean_gains(&TINY[..5]),
        with_mean_gains(&[0.5]),
    ] {
        assert_eq!(verdicts(&scores, None), [Inconclusive; 3]);
        assert!(ask(&scores, |_| ()).text.contains("too few"));
    }
    assert_eq!(
        ask(&with_mean_gains(&CLEAR[..6]), |_| ()).p,
        Some(2.0 / 64.0)
    );
}

#[test]
fn a_claim_about_every_data_set_is_as_weak_as_the_weakest() {
    assert_eq!(
        verdicts(&with_gains(&[CLEAR, CLEAR]), Some(Every::Dataset)),
        [Supported, Contradicted, Contradicted]
    );
    assert_eq!(
        verdicts(&with_gains(&[CLEAR, NOISY]), Some(Every::Dataset)),
        [Inconclusive, Contradicted, Contradicted]
    );
    assert_eq!(
        verdicts(&with_gains(&[TINY, NOISY]), Some(Every::Dataset)),
        [Inconclusive; 3]
    );
}

#[test]
fn one_split_contradicts_a_claim_about_every_split() {
    let on = |gains: &[&[f64]]| verdicts(&with_gains(gains), Some(Every::Split));
    assert_eq!(
        on(&[CLEAR, &[0.005]]),
        [Supported, Contradicted, Contradicted]
    );
    assert_eq!(
        on(&[TINY, &[0.01]]),
        [Contradicted, Contradicted, Supported]
    );
    assert_eq!(on(&[TINY, &[0.0, -0.011]]), [Contradicted; 3]);
}

#[test]
fn variants_of_one_data_set_are_one_sample() {
    let mut scores = with_mean_gains(CLEAR);
    scores
        .datasets
        .iter_mut()
        .skip(1)
        .for_each(|dataset| dataset.family = "b".to_owned());
    let evidence = ask(&scores, |_| ());
    assert_eq!((evidence.verdict, evidence.datasets), (Inconclusive, 2));
}

#[test]
fn a_failed_job_leaves_its_data_set_out_and_is_named() {
    let scores = with_gains(&[&[0.1, f64::NAN], CLEAR, CLEAR, CLEAR, CLEAR, CLEAR, CLEAR]);
    let evidence = ask(&scores, |_| ());
    assert_eq!((evidence.verdict, evidence.datasets), (Supported, 6));
    assert!(
        evidence.text.ends_with("undefined values: a."),
        "{}",
        evidence.text
    );
    assert_eq!(verdicts(&scores, Some(Every::Dataset))[0], Inconclusive);
    assert_eq!(
        verdicts(&with_gains(&[&[f64::NAN]]), None),
        [Inconclusive; 3]
    );
}

#[test]
fn two_gains_are_paired_by_family() {
    // Families differ far more than the settings do, so only a paired test sees the difference.
    let variant = |family: char, size: &str, extra: f64| {
        let gain = f64::from(family as u8 - b'a') + extra;
        (
            format!("{family}-{size}"),
            vec![vec![10.0 - gain], vec![10.0]],
        )
    };
    let small = ('a'..='f').map(|family| variant(family, "small", 0.05));
    let scores = errors(
        small
            .chain(
                ('a'..='f')
                    .rev()
                    .map(|family| variant(family, "large", 0.0)),
            )
            .collect(),
    );
    let evidence = ask(&scores, |claim| {
        (claim.gain, claim.less) = (gain(0, 1, 0..6), Some(gain(0, 1, 6..12)))
    });
    assert_eq!(evidence.verdict, Supported);
    assert!((evidence.estimate.unwrap().value - 0.05).abs() < 1e-12);
    let reversed = ask(&scores, |claim| {
        (claim.gain, claim.less) = (gain(0, 1, 6..12), Some(gain(0, 1, 0..6)))
    });
    assert_eq!(reversed.verdict, Contradicted);
}

#[test]
fn a_relative_gain_is_a_share_of_the_second_method() {
    let scores = errors(vec![("a".to_owned(), vec![vec![150.0], vec![200.0]])]);
    assert_eq!(
        ask(&scores, |claim| claim.relative = true)
            .estimate
            .unwrap()
            .value,
        0.25
    );
}

#[test]
fn near_names_the_data_set_that_is_furthest_off() {
    let scores = errors(vec![
        ("a".to_owned(), vec![vec![0.509, 0.511, 0.509, 0.511]]),
        ("b".to_owned(), vec![vec![0.3, 0.9, 0.3, 0.9]]),
    ]);
    let target = Side {
        label: String::new(),
        figures: ScoreSource::Given(vec![Some(0.5); 2]),
    };
    let band = ClaimBound::Near {
        target,
        margin: None,
    };
    let text = level::judge(
        &scores,
        &scores.measures[0],
        &method(0),
        &[0, 1],
        &band,
        false,
    )
    .text;
    assert!(
        text.ends_with("on b, which is within its sampling error, unlike a."),
        "{text}"
    );
}

#[test]
fn a_level_is_contradicted_only_beyond_sampling_error() {
    // The mean is 0.5, and 3.18 of its standard errors are 0.0184.
    let scores = errors(vec![("a".to_owned(), vec![vec![0.49, 0.51, 0.49, 0.51]])]);
    let near = |value, margin| ClaimBound::Near {
        target: Side {
            label: String::new(),
            figures: ScoreSource::Given(vec![Some(value)]),
        },
        margin,
    };
    for (band, every_split, expected) in [
        (ClaimBound::AtMost(0.5), false, Supported),
        (ClaimBound::AtMost(0.49), false, Inconclusive),
        (ClaimBound::AtMost(0.48), false, Contradicted),
        (ClaimBound::AtMost(0.505), true, Contradicted),
        (ClaimBound::AtLeast(0.49), true, Supported),
        (ClaimBound::AtLeast(0.52), false, Contradicted),
        (near(0.51, Some(0.01)), false, Supported),
        (near(0.52, Some(0.01)), false, Inconclusive),
        (near(0.47, Some(0.01)), false, Contradicted),
        (near(0.525, None), false, Supported),
        (near(0.527, None), false, Contradicted),
    ] {
        let evidence = level::judge(
            &scores,
            &scores.measures[0],
            &method(0),
            &[0],
            &band,
            every_split,
        );
        assert_eq!(evidence.verdict, expected, "{band:?}: {}", evidence.text);
    }
}

#[test]
fn outranking_needs_a_strictly_better_mean_rank() {
    for (gains, expected) in [
        (&[0.1, 0.1, -5.0][..], Supported),
        (&[0.1, -0.1], Contradicted),
        (&[0.1, f64::NAN], Inconclusive),
    ] {
        let (scores, datasets) = (with_mean_gains(gains), Vec::from_iter(0..gains.len()));
        assert_eq!(
            outranks::judge(
                &scores,
                &scores.measures[0],
                &method(0),
                &[method(1)],
                &datasets
            )
            .verdict,
            expected
        );
    }
}
