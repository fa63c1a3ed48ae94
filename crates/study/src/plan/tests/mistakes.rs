//! Every mistake gets its line, its cause and a remedy.

use super::read;

/// The spec must be refused at the line marked `#!`, with a message that holds `parts`.
#[track_caller]
fn refused(text: &str, parts: &[&str]) {
    let Err(error) = read(text) else {
        panic!("accepted:\n{text}");
    };
    let line = text.lines().position(|line| line.contains("#!")).unwrap() + 1;
    assert_eq!(error.place, Some(format!("line {line}")), "{error}");
    assert!(error.remedy.is_some(), "{error}");
    for part in parts {
        assert!(error.to_string().contains(part), "no {part:?} in: {error}");
    }
}

#[track_caller]
fn method(keys: &str, parts: &[&str]) {
    refused(
        &format!("datasets: [newthyroid]\nmethods:\n  - {{name: sound}}\n  - {keys} #!\n"),
        parts,
    );
}

#[track_caller]
fn dataset(keys: &str, parts: &[&str]) {
    refused(
        &format!("datasets:\n  - newthyroid\n  - {keys} #!\nmethods: [{{}}]\n"),
        parts,
    );
}

#[track_caller]
fn top_level(line: &str, parts: &[&str]) {
    refused(
        &format!("datasets: [newthyroid]\nmethods: [{{}}]\n{line} #!\n"),
        parts,
    );
}

#[test]
fn unknown_keys_and_names_come_with_the_nearest_valid_one() {
    top_level("metrcs: [mae]", &["unknown key 'metrcs'", "'metrics'"]);
    top_level("metrics: [mae, cindex]", &["'c-index'"]);
    top_level("protocol: {standardise: false}", &["'standardize'"]);
    top_level(
        "protocol: {split: {holdout: 0.2, repeat: 3}}",
        &["'repeats'"],
    );
    top_level("protocol: {tune: {metric: MAE}}", &["'mae'"]);
    method("{learner: mtl_feat}", &["unknown learner", "'mtl-feat'"]);
    method("{gama: 1}", &["'gamma'"]);
    method("{tune: {widht: [1]}}", &["'width'"]);
    method("{voting: xyz}", &["standard, weighted, posterior"]);
    method("{gamma:1}", &["space after the colon"]);
    dataset("wine_red", &["'wine-red'"]);
    dataset("{bundled: abalone, bin: 5}", &["'bins'"]);
    dataset("{path: a.csv, targets: {y: reel}}", &["'real'"]);
}

#[test]
fn keys_in_the_wrong_place_are_shown_the_right_one() {
    top_level("split: none", &["`protocol:`"]);
    top_level("gamma: 1", &["`methods:`"]);
    method("{tune: {folds: 5}}", &["protocol"]);
    method("{tune: [1, 10]}", &["tune: {gamma:"]);
    method("mtl-feat", &["{learner: mtl-feat}"]);
    dataset("grades.csv", &["{path: grades.csv, target: COLUMN}"]);
}

#[test]
fn keys_without_effect_are_refused() {
    method("{epsilon: decay}", &["'epsilon'", "solver: alternating"]);
    method("{tune: {width: [1, 2]}}", &["'width'", "kernel: rbf"]);
    method("{learner: [pom, ridge], voting: standard}", &["'voting'"]);
    method("{learner: network, gamma: 1}", &["'gamma'"]);
    method("{hidden: [8]}", &["learner: network"]);
    method(
        "{learner: network, tune: {hidden: [8, 4]}}",
        &["[[64], [64, 32]]"],
    );
    dataset("{bundled: era, sheet: one}", &["'sheet' has no effect"]);
    dataset("{synthetic: shop, ranks: 3}", &["'ranks' has no effect"]);
}

#[test]
fn nothing_may_be_said_twice() {
    top_level("datasets: [era]", &["twice", "line 1"]);
    method("{gamma: 1, gamma: 2}", &["twice"]);
    method("{gamma: 1, tune: {gamma: [1, 2]}}", &["tuned here but set"]);
    method("{name: sound, gamma: 1}", &["line 3", "also named 'sound'"]);
    dataset("{bundled: newthyroid}", &["line 2", "`name`"]);
    dataset("{bundled: era, path: a.csv}", &["exactly one origin"]);
    dataset(
        "{bundled: era, levels: [1, [2, 1]]}",
        &["'1' is listed twice"],
    );
    dataset("{path: a.csv, target: y, targets: {y: real}}", &["both"]);
    top_level("protocol: {split: {holdout: 0.3, folds: 5}}", &["two ways"]);
}

#[test]
fn values_out_of_range_are_refused() {
    for value in [
        "-1", ".nan", ".inf", "1e999", "big", "\"0,5\"", "{a: 1}", "[[1]]",
    ] {
        method(
            &format!("{{gamma: {value}}}"),
            &["'gamma' must be a number of 0 or more"],
        );
    }
    method("{gamma: []}", &["an empty list"]);
    method("{gamma: }", &["not empty"]);
    method("{tol: 0}", &["above 0"]);
    method("{balanced: 2}", &["true or false"]);
    method("{learner: network, hidden: [8, 0]}", &["from 1"]);
    top_level("seed: -1", &["whole number"]);
    top_level("name: ../up", &["slashes"]);
    top_level("protocol: {split: {holdout: 30}}", &["below 1"]);
    top_level("protocol: {split: {repeats: 2.5}}", &["whole number"]);
    top_level("protocol: {split: holdout}", &["{holdout: 0.3"]);
    top_level("protocol: {tune: {folds: 1}}", &["from 2"]);
    dataset("{bundled: abalone, bins: 1}", &["from 2"]);
    dataset(
        "{synthetic: subspace, features: 3, dimensions: 4}",
        &["from 1 to 3"],
    );
}

#[test]
fn missing_keys_come_with_an_example() {
    refused(
        "datasets: [era] #!",
        &["'methods' is missing", "methods: ["],
    );
    refused("#!", &["'datasets' is missing"]);
    refused("a,b,grade#!\n1,2,3\n", &["not a spec", "rankbench init"]);
    dataset("{path: a.csv}", &["target: COLUMN"]);
}

#[test]
fn what_does_not_suit_the_data_is_refused_at_its_line() {
    top_level(
        "metrics: [mae, subspace-error]",
        &["suits no target", "amae"],
    );
    top_level("protocol: {split: {folds: 500}}", &["215 rows"]);
    method("{learner: mtl-feat, gamma: 0}", &["gamma"]);
    method(
        "{learner: network, weighting: {clicks: 1}}",
        &["'clicks'", "not a target"],
    );
    dataset("{bundled: era, drop: [nothing]}", &["nothing"]);
    refused(
        "datasets: [{synthetic: shop, rows: 50}]\nmethods:\n - {learner: network}\n - {learner: pom} #!",
        &["'pom' on 'shop'"],
    );
    refused(
        "datasets: [era]\nprotocol: {train_size: 2}\nmethods: [{}] #!",
        &["3 folds of 2 training rows"],
    );
}

#[test]
fn broken_yaml_is_explained() {
    refused("datasets:\n\t- era #!\n", &["tabs"]);
    refused("```yaml #!\ndatasets: [era]\n```", &["``` lines"]);
    refused("datasets:\u{a0}[era]\nmethods: [{}] #!", &["no-break"]);
    top_level("metrics: *none", &["anchor"]);
    top_level("name: a: b", &["quote"]);
    top_level("name: !tag x", &["tag"]);
}

#[test]
fn a_mistake_in_an_anchor_is_shown_where_it_is_written() {
    refused(
        "x-a: &a\n  tol: small #!\ndatasets: [era]\nmethods: [{<<: *a}]",
        &["'tol'"],
    );
}

#[test]
fn expansion_past_a_limit_is_refused_before_it_happens() {
    let values = format!("{:?}", Vec::from_iter(1..=200));
    let lists = format!("gamma: {values}, width: {values}, landmarks: {values}");
    method(
        &format!("{{kernel: rbf, {lists}}}"),
        &["8000001 methods", "limit"],
    );
    method(
        &format!("{{kernel: rbf, tune: {{{lists}}}}}"),
        &["8000000 candidates", "limit"],
    );
    method(
        &format!("{{learner: network, weighting: {{{lists}}}}}"),
        &["combinations"],
    );
    top_level(
        "protocol: {split: {folds: 100, repeats: 100000}}",
        &["10000000 jobs", "limit"],
    );
    dataset(
        "{synthetic: subspace, rows: 1e8, features: 1000}",
        &["GiB", "fewer rows"],
    );
    dataset(
        "{bundled: wine-white, split: {repeats: 100000}}",
        &["GiB", "fewer repeats"],
    );
    method(
        "{learner: network, hidden: [100000, 100000]}",
        &["GiB", "hidden units"],
    );
}

#[test]
fn aliases_cannot_blow_up() {
    let level = |n: usize| format!("x-{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let laughs = format!("x-0: &a0 [1]\n{}", (1..12).map(level).collect::<String>());
    for text in [laughs.as_str(), "datasets: &a [*a]"] {
        assert!(
            read(text)
                .unwrap_err()
                .to_string()
                .contains("fewer aliases")
        );
    }
}
