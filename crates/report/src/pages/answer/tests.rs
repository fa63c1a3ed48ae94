use super::*;
use crate::scores::{DatasetInfo, Measure, Scores};

const NAMES: [&str; 3] = ["plain", "middling", "fancy"];
const WOBBLE: [f64; 8] = [1.0, -1.0, 0.5, -0.5, 0.8, -0.8, 0.2, -0.2];

/// Each method has this mean error on eight splits of every data set, give or take its `noise`.
fn answer(datasets: usize, errors: [(f64, f64); 3]) -> (String, String) {
    answer_with(datasets, errors, None)
}

fn answer_with(
    datasets: usize,
    errors: [(f64, f64); 3],
    reference: Option<usize>,
) -> (String, String) {
    let on = |d: usize| {
        let splits = |(mean, noise): (f64, f64)| {
            WOBBLE
                .map(|w| Some(mean + noise * (w + 0.1 * (WOBBLE[d % 8] - WOBBLE[0]))))
                .to_vec()
        };
        errors.map(splits).to_vec()
    };
    let subject = |d: usize| DatasetInfo {
        name: format!("set{d}"),
        family: format!("set{d}"),
        test_ratio: Some(0.25),
        ..DatasetInfo::default()
    };
    let scores = Scores {
        datasets: (0..datasets).map(subject).collect(),
        methods: NAMES.map(str::to_owned).into(),
        measures: vec![Measure {
            title: "MAE".to_owned(),
            lower_is_better: true,
            rope: 0.01,
            values: (0..datasets).map(on).collect(),
            ..Measure::default()
        }],
        reference,
        ..Scores::default()
    };
    let costs = [0, 1, 2].map(|complexity| MethodCost {
        complexity,
        work: Some(6f64.powi(complexity as i32)),
    });
    let analysis = Analysis::new(&scores, &scores.measures[0]);
    let answer = Answer::new(&Leaderboard::new(&analysis, &costs).unwrap(), &[]);
    (answer.headline, answer.sentences.join(" "))
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn a_clear_winner_comes_with_the_price_of_the_best_simpler_method() {
    for datasets in [1, 3, 10] {
        let (headline, body) = answer(datasets, [(0.9, 0.01), (0.6, 0.02), (0.5, 0.0)]);
        let each = if datasets == 3 {
            " on each data set"
        } else {
            ""
        };
        assert_eq!(headline, format!("Use fancy: it is clearly ahead{each}."));
        assert_says(
            &body,
            &[
                "The best of the simpler methods is middling",
                "1/6 of the computation",
            ],
        );
        let cost = body
            .split("costs ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap();
        assert!((cost.parse::<f64>().unwrap() - 0.1).abs() < 0.01, "{body}");
        assert_eq!(body.contains("too few"), datasets == 3);
    }
}

#[test]
fn the_simplest_equivalent_method_is_the_one_to_use() {
    let (headline, body) = answer(1, [(0.5002, 0.002), (0.5001, 0.001), (0.5, 0.0)]);
    assert_eq!(headline, "Use plain: it is as good as fancy, and simpler.");
    assert_says(
        &body,
        &[
            "the MAE of plain is 0.500",
            "fancy, which scores best",
            "could be chance",
            "plain is as good as middling",
        ],
    );
}

#[test]
fn a_reference_is_kept_until_a_method_clearly_beats_it() {
    let errors = [(0.9, 0.01), (0.52, 0.2), (0.5, 0.0)];
    let (headline, body) = answer_with(1, errors, Some(0));
    assert_eq!(headline, "Use fancy: it is clearly ahead of plain.");
    assert_says(&body, &["0.500, against 0.900 for plain", "leads by 0.400"]);
    let (headline, body) = answer_with(1, errors, Some(1));
    assert_eq!(headline, "Keep middling: no method is clearly ahead of it.");
    assert_says(
        &body,
        &["trails by 0.0200", "middling is clearly ahead of plain"],
    );
}

#[test]
fn a_noisy_rival_is_neither_worse_nor_as_good() {
    let (headline, body) = answer(1, [(0.9, 0.01), (0.52, 0.2), (0.5, 0.0)]);
    assert_eq!(
        headline,
        "Use fancy, though it is not clearly ahead of middling."
    );
    // 0.02 + 2.365 * 0.1485 * sqrt(1/8 + 1/4)
    assert_says(&body, &["costs 0.0200 in MAE (at most 0.235"]);
}

#[test]
fn a_simple_winner_needs_no_alternative() {
    let (headline, body) = answer(1, [(0.4, 0.0), (0.6, 0.02), (0.5, 0.01)]);
    assert_eq!(headline, "Use plain: it is clearly ahead.");
    assert_says(
        &body,
        &[
            "0.400, against 0.500 for fancy",
            "No method here is simpler",
        ],
    );
}
