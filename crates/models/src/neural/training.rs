//! Mini-batch training with early stopping.

use super::code::{Code, Values};
use super::descent::{Descent, Diverged};
use super::head::Objective;
use super::history::{Epoch, history, idle_history};
use super::network::Network;
use super::settings::{NetworkSettings, TargetHistory, Weighting};
use super::total::TotalLoss;
use crate::control::{FitReport, Progress, Status};
use crate::data::Split;
use crate::math::Random;

/// A smaller fall in the mean log of the validation losses does not renew the patience.
const LEAST_PROGRESS: f64 = 1e-3;
/// The epochs on all rows are this share of those that were kept, and at least so many steps.
const CLOSING_SHARE: f64 = 0.25;
const CLOSING_STEPS: usize = 100;

/// What a network learns from.
#[derive(Clone, Copy)]
pub struct Lesson<'a> {
    pub code: &'a Code,
    pub values: &'a Values,
    pub objectives: &'a [Objective<'a>],
    /// It trains on some rows, and stops on the others.
    pub rows: &'a Split,
    /// Whether it then learns from those too.
    pub closes_on_all: bool,
}

#[derive(Debug)]
pub struct Trained {
    /// One, or one for each objective. Side by side, their outputs follow the objectives' order.
    pub networks: Vec<Network>,
    pub histories: Vec<TargetHistory>,
    /// Its iterations are the epochs before the closing ones, summed over the networks.
    pub report: FitReport,
}

pub fn train(
    lesson: Lesson,
    settings: &NetworkSettings,
    random: Random,
    progress: &Progress,
) -> Result<Trained, Diverged> {
    let heads_in_a_network = match settings.weighting {
        Weighting::Separate => 1,
        _ => lesson.objectives.len().max(1),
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
    let count = lesson.objectives.len().div_ceil(heads_in_a_network) as f64;
    for objectives in lesson.objectives.chunks(heads_in_a_network) {
        let left = count - trained.networks.len() as f64;
        let progress = &progress.part(1.0 / count).with_time_share(1.0 / left);
        // Every weighting starts from the same trunk and sees the same batches.
        let run = train_one(
            Lesson {
                objectives,
                ..lesson
            },
            settings,
            random.clone(),
            progress,
        )?;
        trained.networks.push(run.network);
        trained.histories.extend(run.histories);
        trained.report.objective = trained.report.objective.map(|sum| sum + run.total);
        trained.report.iterations += run.epochs;
        if !run.has_settled {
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
    has_settled: bool,
}

fn train_one(
    lesson: Lesson,
    settings: &NetworkSettings,
    mut random: Random,
    progress: &Progress,
) -> Result<Run, Diverged> {
    let Lesson {
        objectives, rows, ..
    } = lesson;
    let prior: Vec<f64> = objectives.iter().flat_map(Objective::prior).collect();
    let mut network = Network::new(
        lesson.code.clone(),
        &settings.hidden,
        settings.ensemble,
        &prior,
        &mut random,
    );
    let loss = TotalLoss::new(&network, lesson.values, objectives, &rows.train, settings);
    let mut descent = Descent::new(loss, &network, settings);

    let closes = lesson.closes_on_all && !rows.test.is_empty();
    let share = if closes {
        1.0 / (1.0 + CLOSING_SHARE)
    } else {
        1.0
    };
    let search = progress.part(share).with_time_share(share);
    let mut order = rows.train.clone();
    let mut epochs: Vec<Epoch> = Vec::new();
    let (mut best, mut kept, mut last_progress) = (f64::INFINITY, 0, 0);
    let mut has_settled = descent.loss.parts.is_empty();
    while !has_settled && epochs.len() < settings.epochs {
        random.shuffle(&mut order);
        let epoch = descent.epoch(&order, &rows.test, &search);
        let number = epochs.len() + 1;
        descent.check(&epoch, number)?;
        let score = epoch.score(&descent.loss.parts);
        if score < best - LEAST_PROGRESS {
            last_progress = number;
        }
        if score < best || kept == 0 || settings.patience == 0 {
            (best, kept) = (score.min(best), number);
            network.parameters.copy_from_slice(descent.model());
        }
        epochs.push(epoch);
        has_settled = match settings.patience {
            0 => number == settings.epochs,
            patience => number - last_progress >= patience,
        };
        search.set_done(number as f64 / settings.likely_epochs(last_progress) as f64);
        if search.is_past_deadline() {
            break;
        }
    }
    drop(search);

    if closes && kept > 0 {
        descent.return_to(&network.parameters, &epochs[kept - 1].log_variances);
        order.extend(&rows.test);
        let fewest = CLOSING_STEPS.div_ceil(order.len().div_ceil(settings.batch_size));
        let count = ((CLOSING_SHARE * kept as f64).ceil() as usize).max(fewest.min(epochs.len()));
        for number in epochs.len() + 1..=epochs.len() + count {
            random.shuffle(&mut order);
            let epoch = descent.epoch(&order, &[], progress);
            descent.check(&epoch, number)?;
            if progress.is_past_deadline() {
                break;
            }
        }
        network.parameters.copy_from_slice(descent.model());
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
        has_settled,
    })
}
