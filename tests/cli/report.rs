use crate::support::{Sandbox, assert_mentions};

fn run(spec: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write("spec.yaml", spec);
    let output = sandbox.succeeds("run spec.yaml --out out");
    (sandbox, output.stdout)
}

const AWKWARD: &str = r#"
name: <i>title
datasets:
  - {bundled: esl, name: "=1+1"}
  - {bundled: newthyroid, name: "[a]_b%"}
protocol: {split: {holdout: 0.3, repeats: 3}, train_size: 60}
metrics: [mae]
methods:
  - {name: "<b>x & y|z", learner: single-task, tune: {gamma: [10, 1]}}
  - {name: "=cmd()", learner: mtl-feat, gamma: 1}
claims:
  - {claim: "=a <script> & 5%", beats: ["=cmd()", "<b>x & y|z"]}
"#;

#[test]
fn names_stay_text_in_every_output() {
    let (sandbox, terminal) = run(AWKWARD);
    assert_mentions(&terminal, &["<b>x & y|z", "=1+1"]);
    for (path, bytes) in sandbox.files("out") {
        let text = String::from_utf8_lossy(&bytes);
        let forbidden: &[&str] = match path.extension().and_then(|extension| extension.to_str()) {
            Some("csv") => &[",=", "\n=", "\"="],
            Some("html" | "svg") => &["<b>x", "<i>", "<script", " & "],
            Some("md") => &["<b>", "<script", "y|z", "]_b"],
            Some("tex") => &["<", "|", "x & ", "]_b", "b%", "5%", "\n["],
            _ => &[],
        };
        for part in forbidden {
            assert!(!text.contains(part), "{} holds {part:?}", path.display());
        }
    }
    assert_mentions(
        &sandbox.read("out/tables/scores-mae.md"),
        &[r"&lt;b&gt;x &amp; y\|z", r"\[a\]\_b%"],
    );
    assert_mentions(
        &sandbox.read("out/tables/scores-mae.tex"),
        &[
            r"\textless{}b\textgreater{}x \& y\textbar{}z",
            r"{[}a]\_b\%",
        ],
    );
}

#[test]
fn every_file_that_the_page_names_is_written() {
    let (sandbox, _) = run(AWKWARD);
    let page = sandbox.read("out/report.html");
    let is_file = |text: &&str| text.starts_with("tables/") || text.starts_with("plots/");
    let named: Vec<&str> = page.split(['<', '>']).filter(is_file).collect();
    assert!(named.contains(&"tables/ranking-mae.tex"), "{named:?}");
    for name in named {
        assert!(sandbox.path(&format!("out/{name}")).is_file(), "{name}");
    }
}

#[test]
fn compare_and_diff_read_back_what_a_run_wrote() {
    let (sandbox, _) = run(AWKWARD);
    let output = sandbox
        .succeeds("compare out/scores.csv --metric mae --out again")
        .stdout;
    assert!(
        output.contains("\n=1+1") && !output.contains("'="),
        "{output}"
    );
    assert_eq!(
        sandbox.read("again/summary.csv"),
        sandbox.read("out/summary.csv")
    );
    assert!(
        sandbox
            .read("out/tests.csv")
            .starts_with(&sandbox.read("again/tests.csv"))
    );
    assert_mentions(
        &sandbox.exits(1, "diff out again").stdout,
        &[" =cmd()", "corrected-t"],
    );
    sandbox.refuses(
        "compare out/scores.csv --metric mae --out out",
        &["results of a run"],
    );
}

#[test]
fn the_page_stands_alone_and_opens_with_the_answer_and_the_verdicts() {
    let (sandbox, _) = run(AWKWARD);
    let page = sandbox.read("out/report.html");
    let answer = page.find("<section class=\"answer\">").unwrap();
    assert!(answer < page.find("<h2").unwrap() && page.find("<h2>Verdicts") < page.find("<nav>"));
    assert!(
        !page.contains("src=") && page.matches("href=").count() == page.matches("href=\"#").count()
    );
    let plots = [
        "comparison-mae",
        "scatter-mae",
        "gain-mae",
        "ranking-mae",
        "confusion",
        "calibration",
        "gamma-path",
        "convergence",
        "claim-1",
    ];
    assert_eq!(page.matches("<svg").count(), plots.len());
    let files = sandbox.files("out/plots");
    for aside in ["critical-difference-mae", "critical-difference-holm-mae"] {
        assert!(files.contains_key(std::path::Path::new(&format!("{aside}.pdf"))));
    }
    for plot in plots {
        assert!(files[std::path::Path::new(&format!("{plot}.png"))].starts_with(b"\x89PNG"));
        assert!(files[std::path::Path::new(&format!("{plot}.pdf"))].starts_with(b"%PDF"));
        assert!(page.contains(&sandbox.read(&format!("out/plots/{plot}.svg"))));
    }
}

#[test]
fn the_manifest_lists_what_was_written() {
    let (sandbox, _) = run(AWKWARD);
    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    assert_eq!(manifest["format_version"], 1);
    let listed = manifest["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|name| name.as_str().unwrap());
    let mut listed: Vec<std::path::PathBuf> = listed
        .chain([
            "manifest.json",
            "timings.csv",
            "timings.html",
            "timings.md",
            "timings.tex",
        ])
        .chain(["timings.pdf", "timings.png", "timings.svg"])
        .map(Into::into)
        .collect();
    listed.sort();
    assert_eq!(listed, Vec::from_iter(sandbox.files("out").into_keys()));
}

#[test]
fn one_method_on_one_split_of_one_data_set() {
    let (sandbox, terminal) =
        run("datasets: [esl]\nprotocol: {split: none}\nmethods: [{gamma: 1}]\n");
    let summary = &sandbox.table("out/summary.csv")[0];
    assert_eq!((summary["sd"].as_str(), summary["n"].as_str()), ("", "1"));
    assert_eq!(summary["mean"], sandbox.table("out/scores.csv")[0]["value"]);
    assert_eq!(
        sandbox.read("out/tests.csv"),
        "metric,dataset,test,a,b,statistic,p,p_adjusted\n"
    );
    assert!(!terminal.contains(['±', '*']), "{terminal}");
    assert_mentions(
        &sandbox.read("out/tables/decompositions.md"),
        &["| esl | 488 | 4 | 9 | 9 × 9 | 36 × 2 | 8 × 9 |"],
    );
}

#[test]
fn the_best_is_bold_and_the_significantly_worse_marked() {
    let (sandbox, _) = run(
        "datasets: [esl]\nprotocol: {split: {holdout: 0.3, repeats: 5}}\nmethods: [{learner: majority}, {learner: ridge, gamma: 1}]\n",
    );
    for metric in ["mae", "c-index"] {
        let table = sandbox.read(&format!("out/tables/scores-{metric}.md"));
        let cells: Vec<&str> = table
            .lines()
            .find(|line| line.starts_with("| esl"))
            .unwrap()
            .split(" | ")
            .collect();
        assert!(
            cells[1].ends_with('†') && cells[2].starts_with("**"),
            "{table}"
        );
    }
}

#[test]
fn several_targets_get_a_metric_and_a_weight_each() {
    let (sandbox, _) = run("\
datasets: [{synthetic: shop, rows: 200}]
protocol: {split: {holdout: 0.3, repeats: 2}}
methods: [{learner: network, hidden: [4], epochs: 3, weighting: [uncertainty, equal]}]
metrics: [rmse, auc]
");
    let metrics: Vec<String> = sandbox
        .table("out/tests.csv")
        .into_iter()
        .map(|row| row["metric"].clone())
        .collect();
    assert_eq!(metrics, ["rmse:clicks", "rmse:seconds", "auc:bought"]);
    let weights = sandbox.table("out/weights.csv");
    assert_eq!(weights.len(), 2 * 2 * 3);
    assert!(
        weights
            .iter()
            .all(|row| row["sigma"].is_empty() == (row["method"] == "equal"))
    );
    assert!(sandbox.path("out/tables/scores-rmse-seconds.tex").exists());
}

#[test]
fn a_method_whose_jobs_fail_leaves_empty_cells_and_the_others_their_tests() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "spec.yaml",
        "\
datasets: [esl, newthyroid]
protocol: {split: {holdout: 0.3, repeats: 2}}
metrics: [mae]
methods:
  - {learner: [majority, ridge]}
  - {name: wild, learner: network, hidden: [4], epochs: 3, learning_rate: 1e200}
claims: [{claim: It is tame., beats: [wild, majority]}]
",
    );
    let output = sandbox.exits(1, "run spec.yaml --out out");
    assert_mentions(
        &output.stdout,
        &["wild has no mae, so it is not ranked", "inconclusive"],
    );
    assert_mentions(
        &sandbox.read("out/report.html"),
        &["<h2>Warnings", "fits failed"],
    );
    for (file, column, failed) in [
        ("scores", "value", ""),
        ("fits", "status", "failed"),
        ("summary", "n", "0"),
    ] {
        let rows = sandbox.table(&format!("out/{file}.csv"));
        assert!(
            rows.iter()
                .all(|row| (row[column] == failed) == (row["method"] == "wild")),
            "{rows:?}"
        );
    }
    assert_mentions(
        &sandbox.read("out/tests.csv"),
        &["mae,,wilcoxon,majority,ridge,0,0.5,0.5"],
    );
}

#[test]
fn a_run_tests_each_method_against_a_reference() {
    let (sandbox, _) = run(
        "datasets: [esl]\nprotocol: {split: {folds: 5}}\nmetrics: [mae]\n\
         methods: [{learner: majority}, {learner: [ridge, pom], gamma: 1}]\n",
    );
    assert_eq!(sandbox.table("out/tests.csv").len(), 3);
    let output = sandbox.succeeds("run spec.yaml --reference majority --out out");
    assert_mentions(&output.stdout, &[": it is clearly ahead of majority."]);
    let tests = sandbox.table("out/tests.csv");
    assert!(tests.len() == 2 && tests.iter().all(|test| test["a"] == "majority"));
    sandbox.refuses(
        "run spec.yaml --reference majorty --out none",
        &["did you mean 'majority'"],
    );
    assert!(!sandbox.path("none").exists());
}
