use crate::support::{Sandbox, assert_mentions};

/// Its next line is the twelfth.
const EXPERIMENT: &str = "\
datasets: [esl, balance-scale]
protocol: {split: {holdout: 0.3, repeats: 6}, train_size: [100, 200]}
metrics: [mae, accuracy]
methods:
  - {name: guess, learner: majority}
  - {name: loose, decomposition: threshold, gamma: 1, tol: 1e-2}
  - {name: tight, decomposition: threshold, gamma: 1, tol: 1e-9}
published:
  {source: A made-up table, metric: mae, methods: [Oracle, Blind], scores: {
    'esl[train_size=200]': [0, 9], 'balance-scale[train_size=200]': [8, 9]}}
claims:
";

#[test]
fn each_kind_of_condition_gets_its_verdict() {
    let claims = [
        ("beats: [tight, guess], datasets: esl", "supported"),
        (
            "beats: [guess, {tol: 0.000000001}], metric: accuracy, every: dataset",
            "contradicted",
        ),
        ("beats: [{learner: mtl-feat}, guess]", "inconclusive"),
        (
            "beats: [loose, tight], metric: iterations, datasets: esl, at: {train_size: 100}",
            "supported",
        ),
        (
            "equivalent: [loose, tight], metric: objective, relative: true, rope: 0.02, every: split",
            "supported",
        ),
        (
            "equivalent: [guess, tight], datasets: [esl]",
            "contradicted",
        ),
        (
            "gain: {of: tight, over: guess}, exceeds: {over: loose}, every: dataset",
            "supported",
        ),
        (
            "gain: {of: tight, over: guess, at: {train_size: 100}}, exceeds: {at: {train_size: 200}}",
            "inconclusive",
        ),
        (
            "at_most: {method: tight, value: 1e-9}, metric: gap, every: split",
            "supported",
        ),
        (
            "at_most: {method: guess, value: 1}, metric: gap",
            "inconclusive",
        ),
        (
            "at_least: {method: guess, value: 0.9}, metric: accuracy",
            "contradicted",
        ),
        (
            "near: {method: tight, value: 0.3, margin: 0.3}",
            "supported",
        ),
        ("near: {method: tight, published: Blind}", "contradicted"),
        (
            "outranks: {method: tight, others: [Blind, guess]}",
            "supported",
        ),
        (
            "outranks: {method: tight, others: published}, datasets: 'esl[train_size=200]'",
            "contradicted",
        ),
    ];
    let sandbox = Sandbox::new();
    let list: String = claims
        .iter()
        .enumerate()
        .map(|(i, (claim, _))| format!("  - {{claim: Claim {i}., {claim}}}\n"))
        .collect();
    sandbox.write("spec.yaml", format!("{EXPERIMENT}{list}"));
    let output = sandbox.succeeds("run spec.yaml --out out").stdout;
    let rows = sandbox.table("out/claims.csv");
    assert_eq!(rows.len(), claims.len());
    for (row, (claim, verdict)) in rows.iter().zip(claims) {
        assert_eq!(row["verdict"], verdict, "{claim}: {}", row["evidence"]);
        assert!(sandbox.path(&format!("out/{}", row["plot"])).is_file() || row["datasets"] == "0");
    }
    assert_mentions(
        &output,
        &[
            "supported     Claim 0.",
            "Oracle (published)",
            "A made-up table",
        ],
    );
    // Second to Oracle on esl, and first on the other.
    assert_mentions(
        &sandbox.read("out/tables/standing-mae.md"),
        &["| tight | Oracle | 1.50 ± 0.50 | 1.50 ± 0.50 | 1 of 2 | 1 of 2 |"],
    );
}

#[test]
fn a_faulty_claim_is_refused_with_its_line_and_a_remedy() {
    let sandbox = Sandbox::new();
    for (claim, parts) in [
        (
            "beats: [tihgt, guess]",
            &["unknown method 'tihgt'", "did you mean 'tight'"][..],
        ),
        (
            "beats: [{learner: pom}, guess]",
            &["no method has learner=pom", "learner: majority"],
        ),
        ("beats: [tight]", &["two methods"]),
        ("beats: [tight, {tol: 1e-9}]", &["itself"]),
        ("beat: [tight, guess]", &["did you mean 'beats'"]),
        ("metric: mae", &["no condition", "equivalent"]),
        (
            "beats: [tight, guess], equivalent: [tight, guess]",
            &["two conditions"],
        ),
        (
            "beats: [tight, guess], rope: 0.1",
            &["'rope' has no meaning"],
        ),
        ("beats: [tight, guess], metric: mze", &["'mze'", "accuracy"]),
        ("beats: [tight, guess], datasets: [era]", &["'era'", "esl"]),
        (
            "beats: [tight, guess], at: {train_size: 50}",
            &["train_size: 100, train_size: 200"],
        ),
        (
            "beats: [tight, Blind], datasets: esl",
            &["no figure for 'esl[train_size=100]'"],
        ),
        ("equivalent: [tight, guess], rope: -1", &["0 or more"]),
        ("gain: {of: tight, over: guess}", &["'exceeds' is missing"]),
        (
            "gain: {of: tight, over: guess}, exceeds: {of: tight}",
            &["the same"],
        ),
        ("near: {method: tight}", &["value", "published"]),
        (
            "outranks: {method: tight, others: published}, metric: accuracy",
            &["no published figures"],
        ),
    ] {
        sandbox.write(
            "spec.yaml",
            format!("{EXPERIMENT}  - {{claim: A claim., {claim}}}\n"),
        );
        sandbox.refuses("check spec.yaml", &[&["line 12", "help:"], parts].concat());
    }
}

#[test]
fn faulty_published_figures_are_refused() {
    let sandbox = Sandbox::new();
    for (from, to, parts) in [
        (
            "[0, 9]",
            "[0,5, 9]",
            &["line 10", "needs 2 figures, not 3"][..],
        ),
        ("[0, 9]", "[0, high]", &["line 10", "a number"]),
        (
            "Oracle",
            "tight",
            &["line 9", "two methods are named 'tight'"],
        ),
        (
            "'esl[train_size=200]'",
            "era",
            &["line 10", "unknown data set 'era'"],
        ),
        ("source: A made-up table, ", "", &["'source' is missing"]),
    ] {
        sandbox.write("spec.yaml", EXPERIMENT.replace(from, to));
        sandbox.refuses("check spec.yaml", parts);
    }
}

#[test]
fn each_metric_may_have_its_own_rope() {
    let sandbox = Sandbox::new();
    sandbox.write("spec.yaml", format!("{EXPERIMENT}  - {{claim: All alike., equivalent: [guess, tight], datasets: esl}}\nrope: {{mae: 5}}\n"));
    sandbox.succeeds("run spec.yaml --out out");
    assert!(
        sandbox
            .table("out/bayes.csv")
            .iter()
            .all(|row| row["rope"] == if row["metric"] == "mae" { "5" } else { "0.01" })
    );
    assert_eq!(sandbox.table("out/claims.csv")[0]["verdict"], "supported");
}
