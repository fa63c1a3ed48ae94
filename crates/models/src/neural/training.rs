//! Mini-batch training with early stopping.

use ndarray::ArrayView2;

use super::descent::{Descent, Diverged};
use super::head::Objective;
use super::history::{Epoch, history, idle_history};
use super::network::Network;
use super::settings::{NetworkSettings, TargetHistory, Weighting};
use super::total::TotalLoss;
use crate::control::{FitReport, Status};
use crate::data::Split;
use crate::math::Random;

/// A smaller fall in the mean log of the validation losses does not renew the patience.
const LEAST_PROGRESS: f64 = 1e-4;

#[derive(Debug)]
pub struct Trained {
    /// One, or one for each objective. Side by side, their outputs follow the objectives' order.
    pub networks: Vec<Network>,
    pub histories: Vec<TargetHistory>,
    /// Its iterations are epochs, summed over the networks.
    pub report: FitReport,
}

/// Trains on some of the `rows` of `x`, and stops on the others.
pub fn train(
    x: ArrayView2<f64>,
    objectives: &[Objective],
    rows: &Split,
    settings: &NetworkSettings,
    random: Random,
) -> Result<Trained, Diverged> {
    let x = x.as_standard_layout();
    let heads_in_a_network = match settings.weighting {
        Weighting::Separate => 1,
        _ => objectives.len().max(1),
    };
    let mut trained = Trained {
        networks: Vec::new(),
        histories: Vec::new(),
        report: FitReport {
            objective: Some(0.0),
            gap: None,
            iterations: 0,
            status: Status::Converged,
            trace: Vec::new(),
        },
    };
    for objectives in objectives.chunks(heads_in_a_network) {
        // Every weighting starts from the same trunk and sees the same batches.
        let run = train_one(x.view(), objectives, rows, settings, random.clone())?;
        trained.networks.push(run.network);
        trained.histories.extend(run.histories);
        trained.report.objective = trained.report.objective.map(|sum| sum + run.total);
        trained.report.iterations += run.epochs;
        if !run.stopped_early {
            trained.report.status = Status::MaxIterations;
        }
    }
    Ok(trained)
}

struct Run {
    network: Network,
    histories: Vec<TargetHistory>,
    /// The total training loss in the epoch that was kept.
    total: f64,
    epochs: usize,
    stopped_early: bool,
}

fn train_one<'a>(
    x: ArrayView2<'a, f64>,
    objectives: &'a [Objective<'a>],
    rows: &Split,
    settings: &NetworkSettings,
    mut random: Random,
) -> Result<Run, Diverged> {
    let prior: Vec<f64> = objectives.iter().flat_map(Objective::prior).collect();
    let mut network = Network::new(x.ncols(), &settings.hidden, &prior, &mut random);
    let loss = TotalLoss::new(&network, x, objectives, &rows.train, settings);
    let mut descent = Descent::new(loss, &network, settings);

    let mut order = rows.train.clone();
    let mut epochs: Vec<Epoch> = Vec::new();
    let (mut best, mut kept, mut last_progress) = (f64::INFINITY, 0, 0);
    let mut stopped_early = descent.loss.parts.is_empty();
    while !stopped_early && epochs.len() < settings.epochs {
        random.shuffle(&mut order);
        let epoch = descent.epoch(&order, &rows.test);
        let number = epochs.len() + 1;
        descent.check(&epoch, number)?;
        let score = epoch.score(&descent.loss.parts);
        if score < best - LEAST_PROGRESS {
            last_progress = number;
        }
        if score < best || kept == 0 {
            (best, kept) = (score.min(best), number);
            network
                .parameters
                .copy_from_slice(&descent.model().parameters);
        }
        epochs.push(epoch);
        stopped_early = number - last_progress >= settings.patience;
    }

    let mut histories: Vec<_> = objectives.iter().map(idle_history).collect();
    for (index, part) in descent.loss.parts.iter().enumerate() {
        histories[part.position] = history(part, index, &epochs, kept);
    }
    Ok(Run {
        network,
        histories,
        total: epochs[..kept].last().map_or(0.0, |epoch| epoch.total),
        epochs: epochs.len(),
        stopped_early,
    })
}
