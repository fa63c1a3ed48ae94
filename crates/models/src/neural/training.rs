//! Mini-batch training with early stopping.

use super::encoding::{BoundedRows, PiecewiseLinear};
use super::head::Objective;
use super::history::{Epoch, history, idle_history};
use super::network::Network;
use super::optimizer::{Diverged, Optimizer};
use super::settings::{NetworkSettings, TargetHistory, Weighting};
use super::total::TotalLoss;
use crate::control::{FitReport, Progress, Status};
use crate::data::Split;
use crate::math::Random;

/// A smaller fall in the mean log of the validation losses does not reset the patience.
const LEAST_PROGRESS: f64 = 1e-3;
/// The epochs on all rows are this share of those that were kept, and at least so many steps.
const FINAL_SHARE: f64 = 0.25;
const FINAL_STEPS: usize = 100;

/// What a network learns from.
#[derive(Clone, Copy)]
pub struct TrainingData<'a> {
    pub encoding: &'a PiecewiseLinear,
    pub values: &'a BoundedRows,
    pub objectives: &'a [Objective<'a>],
    /// The training rows, and the validation rows for early stopping.
    pub rows: &'a Split,
    /// Whether training ends with some epochs that include the validation rows.
    pub finishes_on_all_rows: bool,
}

#[derive(Debug)]
pub struct TrainedNetworks {
    /// One, or one for each objective. Side by side, their outputs follow the objectives' order.
    pub networks: Vec<Network>,
    pub histories: Vec<TargetHistory>,
    /// Its iterations are the epochs before those on all rows, summed over the networks.
    pub report: FitReport,
}

pub fn train(
    inputs: TrainingData,
    settings: &NetworkSettings,
    random: Random,
    progress: &Progress,
) -> Result<TrainedNetworks, Diverged> {
    let heads_in_a_network = match settings.weighting {
        Weighting::Separate => 1,
        _ => inputs.objectives.len().max(1),
    };
    let mut trained = TrainedNetworks {
        networks: Vec::new(),
        histories: Vec::new(),
        report: FitReport {
            objective: Some(0.0),
            ..FitReport::DIRECT
        },
    };
    let count = inputs.objectives.len().div_ceil(heads_in_a_network);
    for objectives in inputs.objectives.chunks(heads_in_a_network) {
        let progress = &progress.step(trained.networks.len(), count);
        // Every weighting starts from the same trunk and sees the same batches.
        let inputs = TrainingData {
            objectives,
            ..inputs
        };
        train_one(inputs, settings, random.clone(), progress, &mut trained)?;
    }
    Ok(trained)
}

/// Adds one network to `trained`.
fn train_one(
    inputs: TrainingData,
    settings: &NetworkSettings,
    mut random: Random,
    progress: &Progress,
    trained: &mut TrainedNetworks,
) -> Result<(), Diverged> {
    let TrainingData {
        objectives, rows, ..
    } = inputs;
    let prior: Vec<f64> = objectives.iter().flat_map(Objective::prior).collect();
    let mut network = Network::new(
        inputs.encoding.clone(),
        &settings.hidden,
        settings.ensemble,
        &prior,
        &mut random,
    );
    let loss = TotalLoss::new(&network, inputs.values, objectives, &rows.train, settings);
    let mut optimizer = Optimizer::new(loss, &network, settings);

    let has_final_epochs = inputs.finishes_on_all_rows && !rows.test.is_empty();
    let share = if has_final_epochs {
        1.0 / (1.0 + FINAL_SHARE)
    } else {
        1.0
    };
    let search = progress.part(share).with_time_share(share);
    let mut order = rows.train.clone();
    let mut epochs: Vec<Epoch> = Vec::new();
    let (mut best, mut kept, mut last_progress) = (f64::INFINITY, 0, 0);
    let mut has_converged = optimizer.loss.active.is_empty();
    while !has_converged && epochs.len() < settings.epochs {
        random.shuffle(&mut order);
        let epoch = optimizer.epoch(&order, &rows.test, &search);
        let number = epochs.len() + 1;
        optimizer.check(&epoch, number)?;
        let score = epoch.score(&optimizer.loss.active);
        if score < best - LEAST_PROGRESS {
            last_progress = number;
        }
        if score < best || kept == 0 || settings.patience == 0 {
            (best, kept) = (score.min(best), number);
            network.parameters.copy_from_slice(optimizer.model());
        }
        epochs.push(epoch);
        has_converged = match settings.patience {
            0 => number == settings.epochs,
            patience => number - last_progress >= patience,
        };
        search.set_done(number as f64 / settings.likely_epochs(last_progress) as f64);
        if search.is_past_deadline() {
            break;
        }
    }
    drop(search);

    if has_final_epochs && kept > 0 {
        optimizer.return_to(&network.parameters, &epochs[kept - 1].log_variances);
        order.extend(&rows.test);
        let fewest = FINAL_STEPS.div_ceil(order.len().div_ceil(settings.batch_size));
        let count = ((FINAL_SHARE * kept as f64).ceil() as usize).max(fewest.min(epochs.len()));
        for number in epochs.len() + 1..=epochs.len() + count {
            random.shuffle(&mut order);
            let epoch = optimizer.epoch(&order, &[], progress);
            optimizer.check(&epoch, number)?;
            if progress.is_past_deadline() {
                break;
            }
        }
        network.parameters.copy_from_slice(optimizer.model());
    }

    let mut histories: Vec<_> = objectives.iter().map(idle_history).collect();
    for (index, part) in optimizer.loss.active.iter().enumerate() {
        histories[part.position] = history(part, index, &epochs, kept);
    }
    trained.networks.push(network);
    trained.histories.extend(histories);
    let total = epochs[..kept].last().map_or(0.0, |epoch| epoch.total);
    trained.report.objective = trained.report.objective.map(|sum| sum + total);
    trained.report.iterations += epochs.len();
    if !has_converged {
        trained.report.status = Status::MaxIterations;
    }
    Ok(())
}
