//! `pom` as a statistician uses it, on the survey of the manual.

use crate::support::{Row, Sandbox, assert_mentions, csv_of, number, rows};

const SURVEY: &str = include_str!("../../examples/survey/survey.csv");
const UNWEIGHTED: &str = "drop: [clinic, weight]";

fn survey(dataset: &str, method: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", SURVEY);
    let keys =
        "target: rating, levels: [poor, fair, good, excellent], reference: {insurance: public}";
    sandbox.write(
        "s.yaml",
        format!("{{datasets: [{{path: d.csv, {keys}, {dataset}}}], methods: [{{learner: pom, {method}}}]}}"),
    );
    sandbox
}

/// Gives what `explain` printed.
fn explain(sandbox: &Sandbox) -> String {
    sandbox.succeeds("fit s.yaml --out m.json");
    let words = sandbox.succeeds("explain m.json --out out").stdout;
    Vec::from_iter(words.split_whitespace()).join(" ")
}

fn about(sandbox: &Sandbox, name: &str) -> String {
    let mut rows = sandbox.table("out/model.csv").into_iter();
    rows.find(|row| row["name"] == name).unwrap()["value"].clone()
}

#[track_caller]
fn assert_near(row: &Row, column: &str, expected: f64) {
    let error = (number(row, column) / expected - 1.0).abs();
    assert!(error < 1e-3, "{column} is not {expected}: {row:?}");
}

#[test]
fn links_free_columns_and_interactions_agree_with_r() {
    // By scripts/build_regressions.R, with R 4.2.2, MASS 7.3-58.2 and ordinal 2022.11-16.
    let figures = rows(include_str!("../fixtures/regressions.csv"));
    for expected in figures.chunk_by(|a, b| a["keys"] == b["keys"]) {
        let sandbox = survey(UNWEIGHTED, &format!("gamma: 0, {}", expected[0]["keys"]));
        explain(&sandbox);
        let ours = sandbox.table("out/coefficients.csv");
        for term in expected {
            let own = ours.iter().find(|row| row["term"] == term["term"]).unwrap();
            assert_near(own, "estimate", number(term, "estimate"));
            assert_near(own, "se", number(term, "se"));
        }
        let log_likelihood = number(&expected[0], "log_likelihood");
        let aic: f64 = about(&sandbox, "aic").parse().unwrap();
        assert!((aic - 2.0 * (ours.len() as f64 - log_likelihood)).abs() < 1e-4);
        assert_eq!(
            [about(&sandbox, "rows"), about(&sandbox, "left_out")],
            ["1158", "42"]
        );
    }
}

// The figures of the next two tests are from a separate implementation in NumPy and SciPy, which
// differentiates the likelihood numerically and agrees with statsmodels' `OrderedModel`.

#[test]
fn groups_and_weights_get_sandwich_errors() {
    #[rustfmt::skip]
    let cases = [
        ("group: clinic, drop: [weight]", "cluster-robust", 0.0197704,
         [0.00303906, 0.112929, 0.115304, 0.180899, 0.00356713, 0.244537, 0.243219, 0.257625]),
        ("weight: weight, drop: [clinic]", "robust", 0.020257,
         [0.00278322, 0.113986, 0.120231, 0.183413, 0.00323044, 0.214219, 0.210304, 0.213122]),
        ("weight: weight, group: clinic", "cluster-robust", 0.020257,
         [0.00325354, 0.112601, 0.11831, 0.175527, 0.00363464, 0.243752, 0.248636, 0.259091]),
    ];
    for (keys, kind, age, errors) in cases {
        let sandbox = survey(keys, "gamma: 0");
        explain(&sandbox);
        let ours = sandbox.table("out/coefficients.csv");
        assert_eq!(
            (ours.len(), &*about(&sandbox, "errors")),
            (errors.len(), kind)
        );
        assert_near(&ours[0], "estimate", age);
        (ours.iter().zip(errors)).for_each(|(row, error)| assert_near(row, "se", error));
    }
}

#[test]
fn brants_test_names_the_column_to_free_and_a_claim_can_test_the_remedy() {
    let expected = [
        ("age", 1.33667, 2.0, 0.512562),
        ("sex", 0.67387, 2.0, 0.713955),
        ("insurance", 51.4406, 4.0, 1.80576e-10),
        ("wait", 0.0356459, 2.0, 0.982335),
        ("all", 53.6193, 10.0, 5.71229e-8),
    ];
    let sandbox = survey(UNWEIGHTED, "gamma: 0");
    let said = explain(&sandbox);
    assert_mentions(
        &said,
        &["fails for insurance", "free: [insurance]", "age, per 10"],
    );
    assert_mentions(
        &sandbox.read("out/explanation.html"),
        &["free: [insurance]", "<svg"],
    );
    assert_mentions(
        &sandbox.read("out/tables/coefficients.tex"),
        &["insurance=public (base)"],
    );
    let ours = sandbox.table("out/assumption.csv");
    assert_eq!(ours.len(), expected.len());
    for (row, (term, chi2, df, p)) in ours.iter().zip(expected) {
        assert_eq!((&*row["term"], number(row, "df")), (term, df));
        assert_near(row, "chi2", chi2);
        assert_near(row, "p", p);
    }
    let freed = explain(&survey(UNWEIGHTED, "gamma: 0, free: [insurance]"));
    assert_mentions(&freed, &["Nothing speaks against proportional odds"]);

    sandbox.write("survey.csv", SURVEY);
    sandbox.write("s.yaml", include_str!("../../examples/survey/survey.yaml"));
    sandbox.succeeds("run s.yaml --out run");
    assert!(number(&sandbox.table("run/claims.csv")[0], "estimate") > 0.0);
}

#[test]
fn a_penalised_fit_has_no_p_values_and_says_why() {
    for keys in [
        "gamma: 1",
        "gamma: 1, link: probit",
        "gamma: 1, free: [age]",
    ] {
        let sandbox = survey(UNWEIGHTED, keys);
        assert_mentions(
            &explain(&sandbox),
            &["the penalty shrinks", "insurance=public (base)"],
        );
        let ours = sandbox.table("out/coefficients.csv");
        assert!(
            ours.iter()
                .all(|row| row["p"].is_empty() && !row["estimate"].is_empty())
        );
        assert!(!sandbox.path("out/assumption.csv").exists());
    }
}

#[test]
fn incomplete_rows_are_filled_on_request() {
    let sandbox = survey(UNWEIGHTED, "gamma: 0, incomplete: fill");
    assert_mentions(&explain(&sandbox), &["'wait' were filled"]);
    assert_eq!(
        [about(&sandbox, "rows"), about(&sandbox, "left_out")],
        ["1200", "0"]
    );
}

#[test]
fn an_aliased_or_separating_column_is_named_and_has_empty_cells() {
    let sandbox = Sandbox::new();
    let row = |i: usize| {
        let (dose, y) = (i * 7 % 11, (i * 7 % 11 + i % 9) / 7);
        format!("{dose},{},{},{y}", 2 * dose, u8::from(y == 2 && i < 60))
    };
    sandbox.write("d.csv", csv_of("dose,double,flag,y", 200, row));
    let spec = "{datasets: [{path: d.csv, target: y}], methods: [{learner: pom, gamma: 0}]}";
    sandbox.write("s.yaml", spec);
    assert_mentions(
        &explain(&sandbox),
        &["'double': aliased", "'flag': some rows"],
    );
    let ratios = sandbox.table("out/odds-ratios.csv");
    let is_empty = ratios.iter().map(|row| row["odds_ratio"].is_empty());
    assert_eq!(Vec::from_iter(is_empty), [false, true, true]);
}

#[test]
fn words_among_numbers_keep_their_rows_and_counts_add_up() {
    let sandbox = Sandbox::new();
    let row = |i: usize| {
        let smokes = match i % 10 {
            0 => String::new(),
            1..4 => "none".to_owned(),
            _ => (i * 7 % 31).to_string(),
        };
        let y = if i < 195 {
            (i * i / 7 % 3).to_string()
        } else {
            String::new()
        };
        format!("{smokes},3,{y}")
    };
    sandbox.write("d.csv", csv_of("smokes,n,y", 200, row));
    let spec =
        "{datasets: [{path: d.csv, target: y, counts: n}], methods: [{learner: pom, gamma: 0}]}";
    sandbox.write("s.yaml", spec);
    explain(&sandbox);
    assert_eq!(
        [about(&sandbox, "rows"), about(&sandbox, "left_out")],
        ["525", "75"]
    );
}

#[test]
fn a_column_that_brants_test_skips_does_not_pass_it() {
    let row = |i: usize| {
        let (ward, y) = (i % 40, (i * 7 % 11 + i % 9) / 7);
        let never_lowest = u8::from(y > 0 && i < 120);
        format!(
            "{ward},{},{never_lowest},{},{y}",
            i * 7 % 11,
            u8::from(ward == 3)
        )
    };
    let table = csv_of("ward,dose,flag,pilot,y", 400, row);
    let said = explain(&of_table(&table, "target: y, group: ward", ""));
    assert_mentions(
        &said,
        &[
            "not checked in full for pilot",
            "fails for flag",
            "No standard error for 'pilot'",
        ],
    );
}

const TRIAL: &str = include_str!("../../examples/trial/trial.csv");

fn trial(dataset: &str, method: &str) -> Sandbox {
    let keys = "target: severity, levels: [none, mild, moderate, severe], group: patient, reference: {drug: placebo}";
    of_table(TRIAL, &format!("{keys}, {dataset}"), method)
}

fn of_table(table: &str, dataset: &str, method: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", table);
    let method = format!("{{learner: pom, gamma: 0, {method}}}");
    sandbox.write(
        "s.yaml",
        format!("{{datasets: [{{path: d.csv, {dataset}}}], methods: [{method}]}}"),
    );
    sandbox
}

fn find<'a>(rows: &'a [Row], term: &str) -> &'a Row {
    rows.iter().find(|row| row["term"] == term).expect(term)
}

// The files in `fixtures/ordinal` are by scripts/build_regressions.R, with ordinal 2022.11-16. That
// package also has the data: `wine` from Randall (1989), and `soup` from Christensen et al. (2011).

#[test]
fn random_intercepts_agree_with_clmm() {
    let figures = rows(include_str!("../fixtures/ordinal/clmm.csv"));
    for expected in figures.chunk_by(|a, b| (&a["data"], &a["link"]) == (&b["data"], &b["link"])) {
        let sandbox = match &*expected[0]["data"] {
            "wine" => of_table(
                include_str!("../fixtures/ordinal/wine.csv"),
                "target: rating, group: judge",
                &format!("random: judge, link: {}", expected[0]["link"]),
            ),
            "soup" => of_table(
                include_str!("../fixtures/ordinal/soup.csv"),
                "target: SURENESS, group: RESP, counts: n, categorical: [DAY]",
                "random: RESP",
            ),
            _ => trial(
                "",
                "random: patient, splines: {week: 2}, interactions: [[drug, week]]",
            ),
        };
        explain(&sandbox);
        let (ours, covariance) = (
            sandbox.table("out/coefficients.csv"),
            sandbox.table("out/covariance.csv"),
        );
        assert_eq!(covariance.len(), expected.len());
        for term in expected {
            let (name, error) = (&*term["term"], number(term, "se"));
            let estimate = match name {
                "random_sd" => about(&sandbox, name).parse().unwrap(),
                _ => number(find(&ours, name), "estimate"),
            };
            let own_error = number(find(&covariance, name), name).sqrt();
            assert!(
                (estimate - number(term, "estimate")).abs() < 1e-3 * error,
                "{estimate}: {term:?}"
            );
            assert!(
                (own_error / error - 1.0).abs() < 2e-3,
                "{own_error}: {term:?}"
            );
        }
        let log_likelihood: f64 = about(&sandbox, "log_likelihood").parse().unwrap();
        assert!((log_likelihood - number(&expected[0], "log_likelihood")).abs() < 2e-3);
    }
}

#[test]
fn splines_joint_tests_and_margins_agree_with_clm() {
    let sandbox = survey(
        UNWEIGHTED,
        "gamma: 0, splines: {age: 3}, interactions: [[age, sex]]",
    );
    explain(&sandbox);
    for (file, expected, keys, figures) in [
        (
            "coefficients",
            include_str!("../fixtures/ordinal/spline.csv"),
            &["term"][..],
            &["estimate", "se"][..],
        ),
        (
            "terms",
            include_str!("../fixtures/ordinal/terms.csv"),
            &["term"],
            &["chi2", "df"],
        ),
        (
            "margins",
            include_str!("../fixtures/ordinal/margins.csv"),
            &["column", "value", "label"],
            &["probability", "low", "high"],
        ),
    ] {
        let ours = sandbox.table(&format!("out/{file}.csv"));
        for expected in rows(expected) {
            let own = ours
                .iter()
                .find(|row| keys.iter().all(|&key| row[key] == expected[key]));
            (figures.iter())
                .for_each(|name| assert_near(own.unwrap(), name, number(&expected, name)));
        }
    }
    assert!(!sandbox.read("out/odds-ratios.csv").contains("age"));
    assert!(sandbox.path("out/plots/curve-1-age.svg").exists());
}

#[test]
fn margins_are_the_means_of_predictions() {
    for method in [
        "random: patient, splines: {week: 2}, interactions: [[drug, week]]",
        "free: [drug], link: cloglog",
    ] {
        let sandbox = trial("", method);
        explain(&sandbox);
        sandbox.write("new.csv", TRIAL.replace("placebo", "active"));
        let predicted = rows(&sandbox.succeeds("predict m.json new.csv").stdout);
        let margins = sandbox.table("out/margins.csv");
        let active = Vec::from_iter(margins.iter().filter(|row| row["value"] == "active"));
        assert_eq!(active.len(), 4);
        for margin in active {
            let each = predicted
                .iter()
                .map(|row| number(row, &format!("p:{}", margin["label"])));
            assert_near(
                margin,
                "probability",
                each.sum::<f64>() / predicted.len() as f64,
            );
        }
        assert!(!sandbox.read("m.json").contains("p017"));
    }
}

#[test]
fn the_words_follow_the_joint_tests() {
    let sandbox = trial(
        "",
        "random: patient, splines: {week: 2}, interactions: [[drug, week]]",
    );
    let said = explain(&sandbox);
    assert!(
        number(
            find(&sandbox.table("out/coefficients.csv"), "drug=active"),
            "p"
        ) > 0.9
    );
    assert_mentions(
        &said,
        &[
            "clear association of drug",
            "at week=0",
            "The interaction drug:week is clear",
            "within a group of patient",
        ],
    );
    assert!(!said.contains("No clear association"));
}

#[test]
fn what_random_and_splines_cannot_do_is_refused() {
    for (dataset, method, parts) in [
        ("", "random: age", ["'age'", "`group: age`"]),
        ("", "random: patient, free: [drug]", ["`random`", "`free`"]),
        (
            "",
            "random: patient, balanced: true",
            ["`random`", "`balanced`"],
        ),
        ("weight: age", "random: patient", ["`random`", "`weight`"]),
        ("", "splines: {drug: 2}", ["'drug'", "categories"]),
        ("", "splines: {week: 5}", ["'week'", "5 different values"]),
        ("", "splines: {week: 2}, free: [week]", ["'week'", "`free`"]),
        ("", "splines: [week]", ["income: 3", "s.yaml"]),
    ] {
        trial(dataset, method).refuses("check s.yaml", &parts);
    }
}

#[test]
fn mistakes_in_the_keys_are_refused() {
    for (method, parts) in [
        ("gamma: 0, free: [agee]", ["'agee'", "age, sex"]),
        (
            "gamma: 0, interactions: [[age, age]]",
            ["[age, age]", "different columns"],
        ),
        (
            "gamma: 0, free: ['age:sex']",
            ["'age:sex'", "`interactions`"],
        ),
        ("gamma: 1, incomplete: fill", ["incomplete", "`gamma: 0`"]),
    ] {
        survey(UNWEIGHTED, method).refuses("check s.yaml", &parts);
    }
    let sandbox = survey(UNWEIGHTED, "gamma: 0");
    let spec = sandbox.read("s.yaml");
    for (wrong, parts) in [
        ("insurance: state", ["'state'", "uninsured"]),
        ("age: 18", ["'age'", "categorical"]),
        ("insurence: public", ["'insurence'", "insurance"]),
    ] {
        sandbox.write("s.yaml", spec.replace("insurance: public", wrong));
        sandbox.refuses("check s.yaml", &parts);
    }
}
