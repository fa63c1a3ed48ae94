//! What is said where the test rows have only known users, or only new ones.

use rankbench_study::plan::Plan;

use crate::scores::PooledTestSet;
use crate::text::{listed, printable};

/// Whether all rows are of new users. `None` without users, or with both kinds.
fn are_all_new(tested: &PooledTestSet) -> Option<bool> {
    let new = tested.of_new_users?;
    (new == 0 || new == tested.origins.len()).then_some(new > 0)
}

/// `tested` has the position of each data set in the plan.
pub fn of_run(plan: &Plan, tested: &[(usize, PooledTestSet)]) -> Vec<String> {
    let sentence = |are_new: bool| {
        let alike = tested
            .iter()
            .filter(|(_, one)| are_all_new(one) == Some(are_new));
        let names = Vec::from_iter(alike.map(|&(at, _)| &plan.datasets[at].name));
        let place = match names.len() {
            0 => return None,
            count if count == plan.datasets.len() => String::new(),
            _ => format!(" of {}", listed(names)),
        };
        Some(printable(&match are_new {
            true => {
                format!("Every test user{place} is new, so the scores say nothing of known users.")
            }
            false => format!(
                "Every test user{place} is known from training, so the scores say nothing of new users. \
                 A split in time, or `group` on the users' column, tests on those."
            ),
        }))
    };
    [false, true].into_iter().filter_map(sentence).collect()
}

pub fn of_one_model(tested: &PooledTestSet) -> Option<String> {
    let [own, other] = match are_all_new(tested)? {
        true => ["new", "known"],
        false => ["known", "new"],
    };
    Some(format!(
        "Every user is {own} to the model, so the scores say nothing of {other} users."
    ))
}
