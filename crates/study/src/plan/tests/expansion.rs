use rankbench_models::contract::Settings;

use super::{plan, read, with_methods};
use crate::plan::planned::Plan;

/// The values of these keys as a spec spells them, or `-` where one is unused.
fn shown(settings: &Settings, keys: &[&str]) -> String {
    let show = |key: &&str| {
        settings
            .value(key)
            .map_or("-".into(), |value| value.to_string())
    };
    keys.iter().map(show).collect::<Vec<_>>().join(" ")
}

fn names(plan: &Plan) -> Vec<&str> {
    plan.methods.iter().map(|m| m.name.as_str()).collect()
}

fn gammas(candidates: &[Settings]) -> Vec<f64> {
    candidates.iter().filter_map(|s| s.gamma()).collect()
}

#[test]
fn the_smallest_spec_takes_the_defaults() {
    let plan = with_methods("[{}]");
    assert_eq!((plan.name.as_str(), plan.seed), ("trial", 1));
    assert_eq!((plan.tune_folds, plan.tune_metric.as_str()), (3, "mae"));
    assert_eq!(plan.metrics, ["mae", "mze", "c-index"]);
    assert_eq!(names(&plan), ["mtl-feat"]);
    let candidates = &plan.methods[0].candidates;
    assert_eq!(gammas(candidates), [100.0, 10.0, 1.0, 0.1, 0.01, 0.001]);
    assert_eq!(candidates[2], bdmt());
    let splits = &plan.datasets[0].splits;
    assert_eq!((splits.len(), splits[0].test.len()), (20, 65));
}

#[test]
fn methods_are_named_by_what_sets_them_apart() {
    let cases: [(&str, &[&str]); 10] = [
        (
            "[{learner: [boost, forest, network]}]",
            &["boost", "forest", "network"],
        ),
        (
            "[{learner: boost, depth: [4, 8]}, {learner: forest}]",
            &["boost/depth=4", "boost/depth=8", "forest/depth=24"],
        ),
        (
            "[{learner: [single-task, mtl-feat], voting: [standard, weighted]}, \
             {name: fixed, decomposition: threshold, gamma: 1}]",
            &[
                "single-task/standard",
                "single-task/weighted",
                "mtl-feat/standard",
                "mtl-feat/weighted",
                "fixed",
            ],
        ),
        ("[{tol: [1e-3, 0.00001]}]", &["tol=1e-3", "tol=1e-5"]),
        (
            "[{name: bdmt, loss: [logistic, svm]}]",
            &["bdmt/logistic", "bdmt/svm"],
        ),
        (
            "[{learner: [pom, majority]}, {decomposition: [oaa, oao]}]",
            &["pom", "majority", "oaa/mtl-feat", "oao/mtl-feat"],
        ),
        (
            "[{learner: network, decomposition: [none, oao]}, {learner: pom}]",
            &["network", "oao/network", "pom"],
        ),
        ("[{gamma: 1}, {}]", &["gamma=1", "gamma=tuned"]),
        (
            "[{learner: ridge, gamma: 1}, {learner: pom}]",
            &["ridge/gamma=1", "pom"],
        ),
        (
            "[{tune: {gamma: [1, 2]}}, {tune: {gamma: [3, 4]}}]",
            &["gamma=1,2", "gamma=3,4"],
        ),
    ];
    for (methods, expected) in cases {
        assert_eq!(names(&with_methods(methods)), expected);
    }
}

#[test]
fn a_key_is_dropped_where_it_is_unused_and_duplicates_merge() {
    let plan =
        with_methods("[{solver: [newton, alternating], epsilon: [0, decay]}, {solver: newton}]");
    assert_eq!(
        names(&plan),
        [
            "newton",
            "alternating/epsilon=0",
            "alternating/epsilon=decay"
        ]
    );
    assert_eq!(shown(&plan.methods[2].candidates[0], &["epsilon"]), "decay");
    let plan = with_methods("[{learner: [majority, mtl-feat], gamma: [1, 2], voting: standard}]");
    assert_eq!(
        names(&plan),
        ["majority", "mtl-feat/gamma=1", "mtl-feat/gamma=2"]
    );
    let majority = &plan.methods[0].candidates[0];
    assert_eq!(
        shown(majority, &["gamma", "decomposition", "voting"]),
        "- - -"
    );
}

#[test]
fn tuning_the_kernel_gives_each_linear_candidate_once() {
    let plan =
        with_methods("[{tune: {kernel: [linear, rbf], width: [0.1, 0.5], gamma: [1, 0.1]}}]");
    let point = |s: &Settings| shown(s, &["kernel", "width", "gamma"]);
    let points: Vec<_> = plan.methods[0].candidates.iter().map(point).collect();
    let expected =
        ["linear -", "rbf 0.1", "rbf 0.5"].map(|k| [format!("{k} 1"), format!("{k} 0.1")]);
    assert_eq!(points, expected.concat());
}

#[test]
fn gamma_is_tuned_unless_it_is_fixed() {
    let sizes = |methods| with_methods(methods).methods[0].candidates.len();
    assert_eq!(sizes("[{tune: {loss: [logistic, svm]}}]"), 12);
    assert_eq!(sizes("[{gamma: 1, tune: {loss: [logistic, svm]}}]"), 2);
    assert_eq!(
        sizes("[{tune: [{gamma: 1}, {kernel: rbf, width: [1, 2]}]}]"),
        13
    );
    assert_eq!(sizes("[{learner: network}]"), 1);
}

#[test]
fn the_order_of_tuned_keys_does_not_matter() {
    let one = with_methods("[{tune: {gamma: [1, 2], loss: [svm, logistic]}}]");
    let other = with_methods("[{tune: {loss: [svm, logistic], gamma: [1, 2]}}]");
    assert_eq!(one.methods[0].candidates, other.methods[0].candidates);
}

#[test]
fn a_list_of_layers_is_one_value_and_a_list_of_lists_compares() {
    let layers = |hidden: &str| {
        let plan = with_methods(&format!("[{{learner: network, hidden: {hidden}}}]"));
        let layers = plan
            .methods
            .iter()
            .map(|m| shown(&m.candidates[0], &["hidden"]));
        layers.collect::<Vec<_>>()
    };
    assert_eq!(layers("[64, 32]"), ["[64,32]"]);
    assert_eq!(layers("8"), ["[8]"]);
    assert_eq!(layers("[[8], [8, 4], []]"), ["[8]", "[8,4]", "[]"]);
}

#[test]
fn weights_are_tuned_over_a_grid() {
    let plan = plan(
        "datasets: [{synthetic: shop, rows: 100}]
methods: [{learner: network, tune: {weighting: [equal, {seconds: [1, 2], clicks: [3, 4]}]}}]",
    );
    let fixed = |clicks, seconds| format!("{{clicks:{clicks},seconds:{seconds}}}");
    let candidates = plan.methods[0].candidates.iter();
    assert_eq!(
        candidates
            .map(|s| shown(s, &["weighting"]))
            .collect::<Vec<_>>(),
        [
            "equal".to_owned(),
            fixed(3.0, 1.0),
            fixed(4.0, 1.0),
            fixed(3.0, 2.0),
            fixed(4.0, 2.0)
        ]
    );
    assert!(plan.metrics.contains(&"rmse".to_owned()));
}

#[test]
fn every_key_is_shown_as_a_spec_would_spell_it() {
    let plan = with_methods(
        "[{solver: alternating, epsilon: 1e-7, kernel: rbf, gamma: 2e6}, {learner: network}]",
    );
    for method in &plan.methods {
        let pairs = method
            .settings()
            .map(|(key, values)| format!("{key}: {}", values[0]));
        let again = with_methods(&format!("[{{{}}}]", pairs.collect::<Vec<_>>().join(", ")));
        assert_eq!(again.methods[0].candidates, method.candidates);
    }
}

#[test]
fn lists_in_bins_and_train_size_sweep() {
    let plan = plan(
        "datasets: [{bundled: machine, bins: [3, 5]}, {bundled: auto-mpg, bins: 4, train_size: 30}]
protocol: {train_size: [20, 40], split: {folds: 5, repeats: 2}}
methods: [{}]",
    );
    let outline = |d: &crate::plan::planned::PlannedDataset| {
        let ranks = d.data.targets[0].labels.len();
        format!(
            "{} {ranks} {} {}",
            d.name,
            d.splits.len(),
            d.most_training_rows()
        )
    };
    assert_eq!(
        plan.datasets.iter().map(outline).collect::<Vec<_>>(),
        [
            "machine[bins=3,train_size=20] 3 10 20",
            "machine[bins=3,train_size=40] 3 10 40",
            "machine[bins=5,train_size=20] 5 10 20",
            "machine[bins=5,train_size=40] 5 10 40",
            "auto-mpg 4 10 30",
        ]
    );
    assert_eq!(plan.datasets[3].family, "machine");
}

#[test]
fn a_nested_list_in_levels_merges_ranks() {
    let plan = plan("datasets: [{bundled: wine-red, levels: [[3, 4], 5, 6, 7, 8]}]\nmethods: [{}]");
    let target = &plan.datasets[0].data.targets[0];
    assert_eq!(target.labels.len(), 5);
    assert_eq!(
        target.values.iter().filter(|&&rank| rank == 0.0).count(),
        10 + 53
    );
}

#[test]
fn tasks_with_a_real_target_get_the_squared_loss_and_no_decomposition() {
    let plan = plan(
        "datasets: [{bundled: abalone, task: sex, targets: {rings: real}}]\nmethods: [{gamma: 1}]",
    );
    let settings = &plan.methods[0].candidates[0];
    assert_eq!(shown(settings, &["loss", "decomposition"]), "squared -");
}

#[test]
fn anchors_and_merge_keys_work_and_own_keys_win() {
    let plan = plan(
        "x-common: &common {learner: single-task, gamma: 2, tol: 1e-3}
datasets: [newthyroid]
methods:
  - {gamma: 3, <<: [{tol: 1e-4}, *common]}",
    );
    let settings = &plan.methods[0].candidates[0];
    assert_eq!(
        (settings.name(), &*shown(settings, &["gamma", "tol"])),
        ("single-task", "3 1e-4")
    );
}

#[test]
fn text_that_looks_like_a_number_or_null_keeps_its_spelling() {
    let plan =
        with_methods("[{name: 1.10}, {name: 007}, {name: 'null'}, {name: True}, {name: 1e3}]");
    assert_eq!(names(&plan), ["1.10", "007", "null", "True", "1e3"]);
}

#[test]
fn a_sweep_past_the_training_rows_is_pointed_out() {
    let text = "datasets: [newthyroid]\nprotocol: {train_size: [100, 200]}\nmethods: [{}]";
    assert_eq!(
        read(text).unwrap().1,
        ["newthyroid[train_size=200] has only 150 training rows"]
    );
}

fn bdmt() -> rankbench_models::contract::Settings {
    use rankbench_models::contract::{Context, DEFAULT, find};
    find(DEFAULT, Context::default()).unwrap()
}
