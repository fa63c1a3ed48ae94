//! Ranking within queries, from a LETOR file to a front of blends.

use crate::support::{Sandbox, csv_of, number, rows};

/// Query, label and the one feature that is not 0. The rows of a query are not adjacent.
fn item(i: usize) -> (usize, usize, f64) {
    let label = i / 10 % 3;
    (
        i % 10,
        label,
        label as f64 + (i * 7 % 5) as f64 / 10.0 + 0.25,
    )
}

fn study(data: &str, rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let letor = (0..60)
        .map(item)
        .map(|(query, label, x)| format!("{label} qid:{query} 2:{x} # a doc\n"));
    sandbox.write("d.svm", letor.collect::<String>());
    let row = |i| {
        let (query, label, x) = item(i);
        format!("{query},{label},{x},{},{}", 1 + i / 10, label as i32 - 1)
    };
    sandbox.write("d.csv", csv_of("qid,label,f2,w,signed", 60, row));
    sandbox.write(
        "s.yaml",
        format!("datasets: [{{{data}}}]\nprotocol: {{split: {{folds: 2}}}}\n{rest}"),
    );
    sandbox
}

const LETOR: &str = "path: d.svm, target: label, query: qid";

#[test]
fn a_feature_that_orders_each_query_gives_a_perfect_ranking() {
    let rest = "methods: [{learner: [pom, rank-svm, mtl-feat, boost, auto]}]\nmetrics: [ndcg@3, ndcg, map, mrr, precision@4]";
    let sandbox = study(LETOR, rest);
    sandbox.succeeds("run s.yaml --out out");
    let summary = sandbox.table("out/summary.csv");
    assert_eq!(summary.len(), 25);
    assert!(
        summary.iter().all(|row| number(row, "mean") == 1.0),
        "{summary:?}"
    );
}

#[test]
fn ndcg_is_the_default_and_predict_ranks_within_each_query() {
    let sandbox = study(LETOR, "methods: [{learner: pom}]");
    sandbox.succeeds("run s.yaml --out out");
    assert_eq!(sandbox.table("out/summary.csv")[0]["metric"], "ndcg@10");
    sandbox.succeeds("fit s.yaml --out model.json");
    sandbox.write(
        "new.svm",
        "0 qid:a 2:0.3\n0 qid:b 2:1.2\n0 qid:a 2:2.4\n0 qid:b 2:0.4\n0 qid:a 2:1.3\n",
    );
    let ranks = |flag: &str| {
        let table = rows(
            &sandbox
                .succeeds(&format!("predict model.json new.svm {flag}"))
                .stdout,
        );
        Vec::from_iter(
            table
                .iter()
                .map(|row| format!("{}{}", row["qid"], row["rank"])),
        )
    };
    assert_eq!(ranks(""), ["a3", "b1", "a1", "b2", "a2"]);
    assert_eq!(ranks("--score label=1"), ["a1", "a2", "a3", "b1", "b2"]);
}

#[test]
fn what_a_query_metric_cannot_score_is_refused() {
    for (data, cause) in [
        ("target: label", "query"),
        ("target: label, query: qid, weight: w", "weight"),
        ("targets: {signed: real}, query: qid", "negative"),
    ] {
        let sandbox = study(
            &format!("path: d.csv, {data}"),
            "methods: [{learner: boost}]\nmetrics: [ndcg]",
        );
        sandbox.refuses("run s.yaml", &[cause]);
    }
}

#[test]
fn the_front_of_blends_runs_from_one_target_to_the_other() {
    let sandbox = study(
        "synthetic: shop, rows: 1200, query_size: 20, conflict: 1",
        "methods: [{learner: boost, bags: 1, rounds: 60, depth: 3}]\nblend: {bought: 1, clicks: [0, 100]}",
    );
    sandbox.succeeds("run s.yaml --out out");
    let table = sandbox.table("out/tradeoff.csv");
    let means = |metric: &str| {
        let own = table.iter().filter(|row| row["metric"] == metric);
        Vec::from_iter(own.map(|row| number(row, "mean")))
    };
    let (bought, clicks) = (means("ndcg@10:bought"), means("ndcg@10:clicks"));
    assert!(bought[0] > bought[1] && clicks[0] < clicks[1], "{table:?}");
    assert!(table.iter().all(|row| row["pareto"] == "true"));
}
