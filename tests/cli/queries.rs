//! Ranking within queries, from a LETOR file to a front of blends.

use crate::support::{Sandbox, assert_mentions, csv_of, number, rows};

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
    let printed = sandbox.succeeds("run s.yaml --out out").stdout;
    let table = sandbox.table("out/tradeoff.csv");
    let means = |metric: &str| {
        let own = table.iter().filter(|row| row["metric"] == metric);
        Vec::from_iter(own.map(|row| number(row, "mean")))
    };
    let (bought, clicks) = (means("ndcg@10:bought"), means("ndcg@10:clicks"));
    assert!(bought[0] > bought[1] && clicks[0] < clicks[1], "{table:?}");
    assert!(table.iter().all(|row| row["pareto"] == "true"));

    assert!(bought[0] * clicks[0] > bought[1] * clicks[1]);
    let headline = format!(
        "Use the blend bought=1,clicks=0, which gives up {:.0}% on clicks.",
        100.0 * (1.0 - clicks[0] / clicks[1])
    );
    for text in [printed, sandbox.read("out/report.html")] {
        assert_mentions(&text, &[&headline, "--score bought=1,clicks=0"]);
        assert!(!text.contains("the only method"), "{text}");
    }
    let plot = sandbox.read("out/plots/tradeoff-1-2.svg");
    assert_mentions(&plot, &["clicks=0", "clicks=100"]);
}

#[test]
fn a_blend_is_chosen_for_the_best_method_and_names_stay_text() {
    let sandbox = Sandbox::new();
    let row = |i: usize| format!("{},{},{},{}", i / 6, i % 6, i % 6 / 3, i % 6);
    sandbox.write("d.csv", csv_of("visit,x,sold,<b>seen", 180, row));
    sandbox.write(
        "s.yaml",
        "datasets: [{path: d.csv, query: visit, targets: {sold: class, <b>seen: real}}]
methods: [{learner: majority}, {learner: boost, bags: 1, rounds: 30}]
protocol: {split: {holdout: 0.3, repeats: 3}}
blend: {sold: 1, <b>seen: [-9, 1]}",
    );
    sandbox.succeeds("run s.yaml --out out");
    let page = sandbox.read("out/report.html");
    let headline = "Use the blend sold=1,&lt;b&gt;seen=1, which gives up nothing";
    assert_mentions(
        &page,
        &[headline, "with boost", "Use boost", "Small points"],
    );
    assert!(!page.contains("<b>seen"));
    let plot = sandbox.read("out/plots/tradeoff-1-2.svg");
    assert_mentions(&plot, &["&lt;b&gt;seen=-9", "&lt;b&gt;seen=1"]);
}

/// Twenty searches of ten hotels. A bold one has 2 stars or 5, and a safe one 4; few have 1.
fn hotels(keys: &str, rest: &str) -> Sandbox {
    let row = |i: usize| {
        let stars = [1, 2, 2, 5, 5, 4, 4, 4, 4, 3][i % 10];
        format!(
            "{},{},{stars}",
            i / 10,
            if (5..9).contains(&(i % 10)) {
                "safe"
            } else {
                "bold"
            }
        )
    };
    let sandbox = study(
        &format!("path: h.csv, target: stars, query: search{keys}"),
        rest,
    );
    sandbox.write("h.csv", csv_of("search,kind,stars", 200, row));
    sandbox
}

#[test]
fn on_star_ratings_map_needs_to_be_told_what_is_relevant() {
    let rest = "methods: [{learner: majority}]\nmetrics: [precision@3, map]";
    hotels("", rest).refuses("run s.yaml", &["90% of the rows", "`relevant: \"4\"`"]);
    for (keys, share) in [
        (", relevant: 4", 0.6),
        (", relevant: 5.0", 0.2),
        (", gains: [0, 0, 1, 1, 2]", 0.7),
    ] {
        let sandbox = hotels(keys, rest);
        sandbox.succeeds("run s.yaml --out out");
        let found = number(&sandbox.table("out/summary.csv")[0], "mean");
        assert!((found - share).abs() < 1e-12, "{keys}: {found}");
    }
}

#[test]
fn gains_order_the_rows_in_a_run_and_in_a_saved_model() {
    let rest = "methods: [{learner: multinomial, gamma: 0.001}]\nmetrics: [ndcg@1]";
    let sandbox = hotels("", rest);
    let spec = sandbox.read("s.yaml");
    // Six bold hotels gain 3 or 203 in all, and a safe one 1 or 3.
    for (gains, first, expected, ndcg) in [
        ("[0, 0, 1, 1, 1]", "safe", 1.0, 1.0),
        ("[0, 0, 3, 3, 100]", "bold", 203.0 / 6.0, 2.03 / 6.0),
    ] {
        sandbox.write(
            "s.yaml",
            spec.replace("search", &format!("search, gains: {gains}")),
        );
        // The second run must not take the first one's scores from the cache.
        sandbox.succeeds("run s.yaml --out out");
        assert!((number(&sandbox.table("out/summary.csv")[0], "mean") - ndcg).abs() < 1e-9);
        sandbox.succeeds("fit s.yaml --out model.json");
        sandbox.write("new.csv", "search,kind\n1,bold\n1,safe\n");
        let table = rows(
            &sandbox
                .succeeds("predict model.json new.csv --score stars=1")
                .stdout,
        );
        assert_eq!(table[0]["row"], if first == "bold" { "1" } else { "2" });
        assert!(
            (number(&table[0], "score") / expected - 1.0).abs() < 0.02,
            "{table:?}"
        );
    }
}

#[test]
fn gains_and_relevant_that_cannot_be_meant_are_refused() {
    for (keys, cause) in [
        ("gains: [0, 1, 3]", "3 numbers, and 'stars' has 5 ranks"),
        ("gains: [0, 1, 3, 2, 7]", "lower gain"),
        ("gains: [-1, 0, 1, 2, 3]", "a gain from 0"),
        ("gains: [1, 1, 1, 1, 1]", "all gains are equal"),
        ("relevant: 6", "1, 2, 3, 4, 5"),
        ("relevant: 1", "every row"),
    ] {
        hotels(&format!(", {keys}"), "methods: [{learner: pom}]").refuses("check s.yaml", &[cause]);
    }
    study(
        "path: d.csv, target: label, relevant: 2, drop: [qid]",
        "methods: [{learner: pom}]",
    )
    .refuses("check s.yaml", &["under `query`"]);
}

#[test]
fn a_note_counts_the_queries_that_any_order_gets_right() {
    let sandbox = hotels("", "methods: [{learner: majority}]");
    sandbox.write(
        "h.csv",
        sandbox.read("h.csv") + "20,safe,4\n21,safe,3\n21,bold,3\n22,bold,1\n",
    );
    let notes = sandbox.succeeds("check s.yaml").stderr;
    crate::support::assert_mentions(
        &notes,
        &[
            "one row or equal gains: 2 of 23",
            "left out of ndcg@10: 1 of 23",
        ],
    );
}
