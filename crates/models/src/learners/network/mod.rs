//! `learner: network`: a head for each target, or for each binary task of a decomposition.

mod fitting;
pub(super) mod predictor;
pub(super) mod readout;
mod size;
#[cfg(test)]
mod tests;

use serde::Serialize;
use size::NetworkSize;

use super::linear::voted;
use crate::contract::requirements::can_weigh;
use crate::contract::{
    Context, Fit, FitError, Key, Learner, Range, SIZES, Settings, Size, Training, Unsupported,
    register,
};
use crate::data::{Dataset, TargetKind};
use crate::decide::Decision;
use crate::neural::{NetworkSettings, Weighting};
use crate::ordinal::Decomposition;
use crate::prepare::Preprocessing;

register!(NetworkLearner::new);

#[derive(Clone, Debug, Serialize)]
pub struct NetworkLearner {
    /// `None` for a head for each target.
    pub decomposition: Option<Decomposition>,
    pub decision: Decision,
    pub standardize: bool,
    pub training: NetworkSettings,
}

impl NetworkLearner {
    pub fn new(context: Context) -> Self {
        Self {
            decomposition: None,
            decision: Decision::default(),
            standardize: context.standardize,
            training: NetworkSettings::default(),
        }
    }

    /// A decomposition splits up every ordinal target, and a class target that stands alone.
    fn decomposition_of(&self, data: &Dataset, target: usize) -> Option<Decomposition> {
        self.decomposition
            .filter(|_| match data.targets[target].kind {
                TargetKind::Ordinal => true,
                TargetKind::Class => data.targets.len() == 1,
                TargetKind::Real => false,
            })
    }

    fn size_of_network<'a>(&'a self, size: Size<'a>) -> NetworkSize<'a> {
        let (outputs, _) = voted::task_counts(self.decomposition, size);
        let heads = self
            .decomposition
            .map_or(size.data.targets.len() as f64, |_| outputs);
        NetworkSize::new(&self.training, size, heads, outputs)
    }
}

impl Learner for NetworkLearner {
    fn name(&self) -> &'static str {
        "network"
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        let training = &mut self.training;
        let is_deep = !training.hidden.is_empty();
        let mut keys = Vec::from(voted::keys(
            &mut self.decomposition,
            &mut self.decision.voting,
        ));
        keys.extend([
            Key::flag("balanced", &mut self.decision.balanced),
            Key::flag("standardize", &mut self.standardize),
            Key::layers("hidden", &mut training.hidden),
            Key::count("pieces", &mut training.pieces, 0..=256)
                .only_with("a hidden layer", is_deep),
            Key::count("ensemble", &mut training.ensemble, 1..=64),
            Key::weighting(&mut training.weighting),
            Key::flag("scale_targets", &mut training.scale_targets),
            Key::count("epochs", &mut training.epochs, SIZES),
            Key::count("batch_size", &mut training.batch_size, SIZES),
            Key::number(
                "learning_rate",
                &mut training.learning_rate,
                Range::POSITIVE,
            ),
            Key::count("patience", &mut training.patience, 0..=*SIZES.end()),
            Key::number(
                "weight_decay",
                &mut training.weight_decay,
                Range::NOT_NEGATIVE,
            ),
            Key::flag("averaging", &mut training.averaging),
        ]);
        keys
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        if let Some(tasks) = &data.tasks {
            let column = &tasks.column;
            return Err(Unsupported::new(
                "a network has no head for each value of `task`",
                format!(
                    "use `learner: mtl-feat`, or replace `task` with `categorical: [{column}]`"
                ),
            ));
        }
        let Some(decomposition) = self.decomposition else {
            return can_weigh(&self.training.weighting, data);
        };
        if (0..data.targets.len()).all(|target| self.decomposition_of(data, target).is_none()) {
            let cause = "no target is ordinal, so none can be decomposed";
            return Err(Unsupported::new(cause, "remove `decomposition`"));
        }
        if data.targets.len() == 1 {
            voted::check(decomposition, data)?;
        }
        match self.training.weighting {
            Weighting::Fixed(_) => Err(Unsupported::new(
                "fixed weights name targets, and a decomposition's heads are binary tasks",
                "use `weighting: uncertainty`, `equal` or `separate`",
            )),
            _ => Ok(()),
        }
    }

    fn preprocessing(&self) -> Option<Preprocessing> {
        Some(Preprocessing {
            standardize: self.standardize,
            rbf: None,
        })
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        let targets = 0..training.data.targets.len();
        let decompositions =
            Vec::from_iter(targets.map(|at| self.decomposition_of(training.data, at)));
        fitting::train(
            training,
            &self.training,
            &decompositions,
            self.decision.weights_rows(),
        )
    }

    fn refit_at_best_iteration(&self, fit: &Fit) -> Option<Settings> {
        let kept = fit.notes.histories.iter().map(|one| one.kept_epoch);
        let mut again = self.clone();
        (again.training.epochs, again.training.patience) = (kept.max()?.max(1), 0);
        Some(Settings::new(again))
    }

    fn decision(&self) -> Decision {
        self.decision
    }

    fn forget_decision(&mut self) {
        self.decision = self.decision.fit_part();
    }

    fn cost(&self, size: Size) -> f64 {
        self.size_of_network(size).cost()
    }

    fn memory(&self, size: Size) -> f64 {
        self.size_of_network(size).memory()
    }

    fn advice(&self) -> &'static str {
        "more `epochs` help a network"
    }
}
