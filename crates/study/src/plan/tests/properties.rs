use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use serde_json::json;

use super::{plan, read};

const SPEC: &str = "\
name: trial
seed: 3
datasets:
  - {synthetic: subspace, rows: 40, features: 3, ranks: 3}
protocol:
  split: {holdout: 0.3, repeats: 2}
  train_size: [10, 20]
methods:
  - &base
    learner: [single-task, mtl-feat]
    tol: 1e-5
    tune: {gamma: [1, 0.1], kernel: [linear, rbf], width: [1, 2]}
  - {<<: *base, name: other, voting: standard}
  - {learner: network, hidden: [[4], [4, 2]]}
metrics: [mae, mze]
";

const SLIPS: [&str; 24] = [
    "", " ", "\n", "\t", ":", ": ", ",", "- ", "[", "]", "{", "}", "#", "&", "*base", "<<", "\"",
    "!", "-1", "0", "e99", "~", "é", "\n---\n",
];

proptest! {
    #![proptest_config(ProptestConfig::with_cases(300))]

    #[test]
    fn a_damaged_spec_gives_a_plan_or_a_line_and_a_remedy(
        edits in prop::collection::vec((any::<Index>(), 0..4usize, select(&SLIPS[..])), 1..3),
    ) {
        let mut text: Vec<char> = SPEC.chars().collect();
        for (place, length, slip) in edits {
            let start = place.index(text.len());
            text.splice(start..text.len().min(start + length), slip.chars());
        }
        if let Err(error) = read(&String::from_iter(text)) {
            prop_assert!(error.remedy.is_some(), "{error}");
            prop_assert!(error.place.is_some() || error.cause.contains("document"), "{error}");
        }
    }

    #[test]
    fn lists_give_their_product_under_distinct_names_in_any_style(
        learners in subsequence(vec!["single-task", "mtl-feat", "mtl-select"], 1..=3),
        votings in subsequence(vec!["standard", "weighted", "posterior"], 1..=3),
        gammas in prop::collection::btree_set(-9..9i32, 1..4),
    ) {
        let gammas: Vec<f64> = gammas.into_iter().map(|power| 10f64.powi(power)).collect();
        let spec = json!({
            "datasets": [{"synthetic": "subspace", "rows": 20, "ranks": 2}],
            "methods": [{"learner": learners, "voting": votings, "gamma": gammas}],
        });
        let flow = plan(&spec.to_string());
        let names: std::collections::BTreeSet<_> = flow.methods.iter().map(|m| &m.name).collect();
        prop_assert_eq!(names.len(), learners.len() * votings.len() * gammas.len());
        prop_assert_eq!(flow.methods[0].candidates[0].gamma(), Some(gammas[0]));
        let block = serde_yaml::to_string(&spec).unwrap().replace('\n', " # note\r\n");
        prop_assert_eq!(plan(&block).resolved, flow.resolved);
    }
}

#[test]
fn the_spec_that_is_damaged_is_sound_to_begin_with() {
    assert_eq!(plan(SPEC).methods.len(), 6);
}
