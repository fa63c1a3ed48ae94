//! `learner: stack`: a weighted mean of methods, with the weights that did best out of fold.

mod auto;
mod crossing;
mod fitting;
mod fold;
mod member_fits;
mod members;
pub(super) mod predictor;
mod search;
mod size;
#[cfg(test)]
mod tests;
mod weights;

use fitting::Stack;

use crate::contract::requirements::can_balance;
use crate::contract::{
    Complexity, Fit, FitError, Key, Learner, Settings, Size, Training, Unsupported, register,
};
use crate::data::Dataset;
use crate::decide::Decision;
use crate::prepare::Preprocessing;

register!(|_| Stack::default());

impl Default for Stack {
    fn default() -> Self {
        Self {
            members: Vec::new(),
            bags: 5,
            fitted_bags: None,
            prune_after: None,
            challenger: None,
            balanced: false,
        }
    }
}

impl Stack {
    fn candidates(&self) -> impl Iterator<Item = &Settings> {
        self.members.iter().flat_map(|member| &member.candidates)
    }
}

impl Learner for Stack {
    fn name(&self) -> &'static str {
        "stack"
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        vec![
            Key::members("members", &mut self.members),
            Key::count("bags", &mut self.bags, 2..=100),
            Key::flag("balanced", &mut self.balanced),
        ]
    }

    fn validate(&self) -> Result<(), (&'static str, Unsupported)> {
        let rule = |one: &Settings| match one.value("monotone") {
            Some(crate::contract::Value::Params(rule)) => rule,
            _ => Default::default(),
        };
        let rules = Vec::from_iter(self.candidates().map(rule));
        if rules.windows(2).any(|pair| pair[0] != pair[1]) {
            let cause = "the members differ in `monotone`, so their mean would not keep it";
            let remedy = "list only `boost` and `forest`, each with the same `monotone`";
            return Err(("members", Unsupported::new(cause, remedy)));
        }
        let remedy = "list them, as in `members: [{learner: boost}, {learner: pom}]`, or use `learner: auto`";
        match self.members.is_empty() {
            true => Err((
                "members",
                Unsupported::new("a stack needs `members`", remedy),
            )),
            false => Ok(()),
        }
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        can_balance(self.balanced, data)?;
        let faults: Option<Vec<Unsupported>> =
            self.members.iter().map(|m| m.check(data).err()).collect();
        match faults.as_deref() {
            Some([first, ..]) => {
                let cause = format!(
                    "no member suits it, and '{}' says: {}",
                    self.members[0].name, first.cause
                );
                Err(Unsupported::new(cause, &first.remedy))
            }
            _ => Ok(()),
        }
    }

    fn uses_tasks(&self) -> bool {
        self.candidates().any(|one| one.uses_tasks())
    }

    fn nested(&self) -> Vec<&Settings> {
        self.candidates().collect()
    }

    fn preprocessing(&self) -> Option<Preprocessing> {
        None
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        fitting::fit(self, training)
    }

    fn complexity(&self) -> Complexity {
        Complexity::Combined
    }

    fn decision(&self) -> Decision {
        Decision::posterior(self.balanced)
    }

    fn forget_decision(&mut self) {
        self.balanced = false;
    }

    fn cost(&self, size: Size) -> f64 {
        self.operations(size)
    }

    fn memory(&self, size: Size) -> f64 {
        self.bytes(size)
    }
}
