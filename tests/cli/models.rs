//! `fit`, `predict` and `explain`.

use std::collections::BTreeMap;

use crate::support::{Output, Sandbox, assert_mentions, csv_of, number};

const FIXTURES: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/crates/models/tests/fixtures/models"
);

const GRADES: &str =
    "target: grade, levels: [low, medium, high], drop: [id, school, passed, points]";
const POINTS: &str = "task: school, targets: {points: real}, drop: [id, grade, passed]";
const PASSES: &str = "task: school, targets: {passed: class}, drop: [id, grade, points]";
const SEVERAL: &str = "targets: {passed: class, points: real}, drop: [id, school, grade]";

/// A fixture's name, how it read `pupils.csv`, and its method.
#[rustfmt::skip]
const KINDS: &[(&str, &str, &str)] = &[
    ("single-task", GRADES, "learner: single-task, decomposition: oaa, voting: standard"),
    ("mtl-feat", GRADES, "learner: mtl-feat"),
    ("mtl-select", GRADES, "learner: mtl-select, decomposition: threshold, loss: svm"),
    ("rbf", GRADES, "kernel: rbf, landmarks: 5, voting: posterior, balanced: true"),
    ("tasks-real", POINTS, "loss: squared"),
    ("tasks-class", PASSES, "learner: single-task"),
    ("pom", GRADES, "learner: pom, gamma: 0"),
    ("logistic-at", GRADES, "learner: logistic-at"),
    ("multinomial", GRADES, "learner: multinomial"),
    ("ridge", GRADES, "learner: ridge"),
    ("rank-svm", GRADES, "learner: rank-svm"),
    ("majority", SEVERAL, "learner: majority"),
    ("network", SEVERAL, "learner: network, hidden: [4], epochs: 40"),
    ("network-oao", GRADES, "learner: network, decomposition: oao, hidden: [4], epochs: 40"),
];

/// The kinds that came with the second format.
#[rustfmt::skip]
const LATER_KINDS: &[(&str, &str, &str)] = &[
    ("boost", GRADES, "learner: boost, bags: 2, rounds: 6"),
    ("boost-several", SEVERAL, "learner: boost, bags: 1, rounds: 4"),
    ("forest", GRADES, "learner: forest, rounds: 3"),
    ("stack", GRADES, "learner: stack, bags: 2, members: [{learner: rank-svm}, {learner: pom}, {learner: boost, rounds: 4}]"),
    ("pom", GRADES, "learner: pom, gamma: 0"),
];

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{FIXTURES}/{name}")).expect(name)
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["pupils.csv", "new.csv"] {
        sandbox.write(name, fixture(name));
    }
    sandbox
}

fn with_model(name: &str) -> Sandbox {
    let sandbox = sandbox();
    sandbox.write("model.json", fixture(&format!("1/{name}.json")));
    sandbox
}

fn spec(data: &str, method: &str) -> String {
    format!(
        "datasets: [{{path: pupils.csv, {data}}}]\nprotocol: {{split: none}}\nmethods: [{{{method}}}]"
    )
}

/// Each stored model, as its folder and the arguments of `predict` there.
fn stored_models() -> Vec<(&'static str, String)> {
    let of_version = |version: &'static str| {
        let files = std::fs::read_dir(format!("{FIXTURES}/{version}")).unwrap();
        let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        let models = names.filter(|name| name.ends_with(".json")).map(|name| {
            let rows = match name.split(['-', '.']).next().unwrap() {
                table @ ("visits" | "headerless") => format!("new-{table}.csv"),
                "waits" => "waits.parquet".into(),
                _ => "new.csv".into(),
            };
            (version, format!("{name} ../{rows}"))
        });
        Vec::from_iter(models)
    };
    let mut all = ["1", "2"].map(of_version).concat();
    let listed = fixture("3/predict.txt");
    all.extend(listed.lines().map(|line| ("3", line.to_owned())));
    all
}

#[test]
fn models_of_every_format_predict_what_they_did() {
    let (sandbox, models) = (Sandbox::new(), stored_models());
    assert!(models.len() > 70);
    for (name, bytes) in sandbox.files(FIXTURES) {
        sandbox.write(name.to_str().unwrap(), bytes);
    }
    for (version, arguments) in models {
        let name = format!("{version}/{}", arguments.split_once(".json").unwrap().0);
        let mut command = sandbox.command(&format!("predict {arguments}"));
        let output = Output::from(command.current_dir(sandbox.path(version)).output().unwrap());
        assert_eq!(output.status, Some(0), "{name}: {}", output.stderr);
        let (found, expected) = (output.stdout, fixture(&format!("{name}.csv")));
        let cells = |text: &str| {
            text.split([',', '\n'])
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        assert_eq!(cells(&found).len(), cells(&expected).len(), "{name}");
        for (found, expected) in cells(&found).iter().zip(cells(&expected)) {
            match (found.parse::<f64>(), expected.parse::<f64>()) {
                (Ok(a), Ok(b)) => assert!((a - b).abs() < 1e-9, "{name}: {a} for {b}"),
                _ => assert_eq!(*found, expected, "{name}"),
            }
        }
    }
}

#[test]
fn every_saved_model_predicts_one_row_as_it_does_among_many() {
    let sandbox = sandbox();
    let pupils = fixture("pupils.csv");
    let lines: Vec<&str> = pupils.lines().collect();
    sandbox.write("one.csv", format!("{}\n{}\n", lines[0], lines[20]));
    for (name, data, method) in KINDS.iter().chain(LATER_KINDS) {
        sandbox.write("spec.yaml", spec(data, method));
        sandbox.succeeds("fit spec.yaml --out model.json");
        let many = sandbox.succeeds("predict model.json pupils.csv").stdout;
        let one = sandbox.succeeds("predict model.json one.csv").stdout;
        assert_eq!(
            one.lines().nth(1).unwrap(),
            many.lines().nth(20).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn a_saved_model_is_the_one_that_a_run_scores() {
    let sandbox = sandbox();
    let spec = spec(GRADES, "voting: posterior") + "\nmetrics: [rps]";
    sandbox.write("spec.yaml", spec);
    sandbox.succeeds("run spec.yaml --out results");
    sandbox.succeeds("fit spec.yaml --out model.json");
    sandbox.succeeds("predict model.json pupils.csv --out predicted.csv");
    let rps = |row: &BTreeMap<String, String>| {
        let miss =
            |label: &str| number(row, &format!("p:{label}")) - f64::from(row["grade"] == label);
        miss("low").powi(2) + miss("high").powi(2)
    };
    let found = sandbox.table("predicted.csv").iter().map(rps).sum::<f64>() / 36.0;
    let scored = number(&sandbox.table("results/scores.csv")[0], "value");
    assert!((found - scored).abs() < 1e-12);
}

#[test]
fn labels_with_gaps_score_as_their_positions_and_come_back_as_they_were() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "spec.yaml",
        "datasets: [{path: d.csv, target: y}]\nmethods: [{learner: ridge, gamma: 0.01}]",
    );
    for labels in [&["3", "5", "70"][..], &["-1", "1"]] {
        let rows = (0..30).map(|i| format!("{},{}\n", i % labels.len(), labels[i % labels.len()]));
        sandbox.write("d.csv", format!("x,y\n{}", rows.collect::<String>()));
        sandbox.succeeds("fit spec.yaml --out model.json");
        sandbox.succeeds("predict model.json d.csv --out predicted.csv");
        for (i, row) in sandbox.table("predicted.csv").iter().enumerate() {
            assert_eq!(row["prediction"], row["y"]);
            assert!((number(row, "score") - (i % labels.len()) as f64).abs() < 0.01);
        }
    }
}

#[test]
fn columns_are_matched_by_name_and_the_others_pass_through() {
    let sandbox = with_model("mtl-feat");
    sandbox.write("a.csv", "hours,sleep,track\n11,8,arts\n");
    sandbox.write(
        "b.csv",
        "track,id,sleep,score,note,hours\narts,007,8,1.50,=1+1,11\n",
    );
    let [a, b] = ["a", "b"].map(|name| {
        sandbox
            .succeeds(&format!("predict model.json {name}.csv"))
            .stdout
    });
    let (header, row) = a.split_once('\n').unwrap();
    assert_eq!(header, "prediction,score,p:low,p:medium,p:high");
    assert_eq!(
        b,
        format!("id,input:score,note,{header}\n007,1.50,'=1+1,{row}")
    );

    sandbox.write("c.csv", "hours,track\n11,arts\n");
    sandbox.refuses("predict model.json c.csv", &["c.csv", "'sleep'"]);
    assert_mentions(
        &sandbox.succeeds("predict model.json new.csv").stderr,
        &["'music'"],
    );
}

#[test]
fn score_sorts_the_rows_by_a_weighted_sum_of_targets() {
    let sandbox = with_model("network");
    sandbox.succeeds("predict model.json pupils.csv --score passed=2,points=-0.1 --out ranked.csv");
    let rows = sandbox.table("ranked.csv");
    assert_eq!((rows.len(), &*rows[0]["rank"]), (36, "1"));
    assert!(rows.is_sorted_by(|a, b| number(a, "score") >= number(b, "score")));
    for row in &rows {
        let sum = 2.0 * number(row, "p:passed:yes") - 0.1 * number(row, "prediction:points");
        assert!((number(row, "score") - sum).abs() < 1e-12);
        assert_eq!(row["id"], format!("p{}", row["row"]));
    }
    sandbox.refuses(
        "predict model.json new.csv --score pts=1",
        &["'pts'", "passed, points"],
    );
    sandbox.refuses("predict model.json new.csv --score points", &["bought=1"]);
    sandbox.refuses(
        "predict model.json new.csv --score points=1,points=2",
        &["twice"],
    );
}

#[test]
fn sorted_rows_keep_the_ids_that_the_model_reads() {
    let sandbox = Sandbox::new();
    let row = |i: usize| format!("{},{},shop {},{}", i % 7, i % 11, i % 3, i % 11 / 4);
    sandbox.write("d.csv", csv_of("item,price,seller,stars", 90, row));
    sandbox.write(
        "s.yaml",
        "{datasets: [{path: d.csv, target: stars, keep: [item]}], methods: [{learner: ridge}]}",
    );
    sandbox.succeeds("fit s.yaml --out m.json");
    sandbox.write(
        "new.csv",
        "seller,note,price,item\nshop 1,a,0,03\nunseen,b,10,5\n",
    );
    let sorted = sandbox.succeeds("predict m.json new.csv --score stars=1");
    assert_mentions(
        &sorted.stdout,
        &[
            "seller,note,item,row,",
            "\nunseen,b,5,2,1,",
            "\nshop 1,a,03,1,2,",
        ],
    );
    let plain = sandbox.succeeds("predict m.json new.csv").stdout;
    assert!(plain.starts_with("note,prediction,"), "{plain}");
}

#[test]
fn a_damaged_foreign_or_newer_file_gets_a_clear_error() {
    let (sandbox, model) = (sandbox(), fixture("1/mtl-feat.json"));
    let newer = model.replace(r#""format_version":1"#, r#""format_version":99"#);
    let cases = [
        (&model[..model.len() / 2], "damaged"),
        (
            &model.replace(r#""factor":0."#, r#""factor":1."#),
            "checksum",
        ),
        (&newer, "newer"),
        ("", "not a model"),
        ("[1]", "not a model"),
        (&fixture("new.csv"), "not a model"),
    ];
    for (content, cause) in cases {
        sandbox.write("model.json", content);
        sandbox.refuses("predict model.json new.csv", &["model.json", cause]);
        sandbox.refuses("explain model.json --out features", &[cause]);
    }
    sandbox.refuses("predict absent.json new.csv", &["absent.json"]);
}

#[test]
fn fit_asks_which_method_and_no_command_replaces_its_input() {
    let sandbox = with_model("ridge");
    sandbox.write("spec.yaml", spec(GRADES, "learner: [pom, ridge]"));
    sandbox.refuses("fit spec.yaml --out m.json", &["--method", "pom, ridge"]);
    sandbox.refuses(
        "fit spec.yaml --method pom --dataset x --out m.json",
        &["'x'", "pupils"],
    );
    sandbox.refuses(
        "fit spec.yaml --method pom --out ./pupils.csv",
        &["replace"],
    );
    sandbox.refuses("predict model.json new.csv --out new.csv", &["replace"]);
}

#[test]
fn the_explanation_multiplies_back_to_the_weights() {
    let sandbox = with_model("mtl-feat");
    sandbox.succeeds("explain model.json --out why");
    let [spectrum, features, tasks, weights] = ["spectrum", "features", "tasks", "weights"]
        .map(|name| sandbox.table(&format!("why/{name}.csv")));
    assert!((number(spectrum.last().unwrap(), "cumulative") - 1.0).abs() < 1e-12);
    let columns: Vec<&str> = features.iter().map(|row| &*row["column"]).collect();
    assert_eq!(columns, ["hours", "sleep", "track=arts", "track=science"]);
    assert_eq!(tasks[2]["task"], "high vs medium");
    for (u, w) in features.iter().zip(&weights) {
        for a in &tasks {
            let terms = spectrum
                .iter()
                .map(|f| number(u, &f["feature"]) * number(a, &f["feature"]));
            assert!((terms.sum::<f64>() - number(w, &a["task"])).abs() < 1e-5);
        }
    }
    assert_mentions(&sandbox.read("why/plots/features.svg"), &["track=science"]);
    assert!(sandbox.path("why/plots/tasks.png").exists());
}

#[test]
fn every_linear_model_is_explained_and_the_others_say_why_not() {
    for (name, ..) in KINDS {
        let sandbox = with_model(name);
        if *name == "majority" || name.starts_with("network") {
            sandbox.succeeds("explain model.json --out why");
            assert_mentions(&sandbox.read("why/explanation.html"), &["--data"]);
        } else {
            sandbox.succeeds("explain model.json --out why");
            assert!(!sandbox.table("why/tasks.csv").is_empty());
            assert_eq!(sandbox.path("why/features.csv").exists(), *name != "rbf");
        }
    }
}
