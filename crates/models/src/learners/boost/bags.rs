//! Several boosted models, each early-stopped on its own fold.

use rayon::prelude::*;

use super::held_out::HeldOut;
use super::problem::TreeGoal;
use crate::contract::Training;
use crate::control::Progress;
use crate::data::{Split, Splitter};
use crate::math::{Purpose, Random};
use crate::trees::{Boosting, EarlyStopping, Ensemble};

/// Up to this many rows, bags are fitted in parallel. Above, one bag can use all threads.
const PARALLEL_ROWS: usize = 50_000;
/// The rounds for rows that cannot be split, and so allow no early stopping.
const UNVALIDATED_ROUNDS: usize = 50;

pub struct Bags {
    /// Their mean predicts the outputs of one group.
    pub models: Vec<Ensemble>,
    /// The early stopping of each target in the last model.
    pub stopping: Vec<EarlyStopping>,
    pub held_out: Option<HeldOut>,
}

pub fn fit_bags(training: &Training, goal: TreeGoal, boosting: &Boosting, count: usize) -> Bags {
    let random = &mut training.seed.stream(Purpose::Bags);

    let folds = match (count, training.validation) {
        (1, _) => Vec::new(),
        (_, []) => Splitter::new(training.data, training.rows).folds(count, random),
        (_, held) => vec![training.split(held)],
    };
    let seed = random.next_u64();
    let fit = |boosting: &Boosting, split: &Split, progress: Progress| {
        // A stack's folds have one seed, and must not all draw the same cuts.
        let mix = |seed, &row: &usize| Random::new(seed ^ row as u64).next_u64();
        let random = &mut Random::new(split.test.iter().fold(seed, mix));
        let training = &training.with_progress(&progress);
        goal.with_problem(training, split, |problem| boosting.fit(problem, random))
    };
    let progress = training.progress;
    // With a time split, no fold trains on the latest rows. The last fold has the most rows, so it
    // decides how many rounds one model on all rows gets.
    let is_in_time = training.data.times.is_some() && training.validation.is_empty();
    if folds.is_empty() || is_in_time {
        let last_fold = folds
            .last()
            .map(|fold| fit(boosting, fold, progress.part(0.5).with_time_share(0.4)));
        let rounds = match (&last_fold, count) {
            (Some((latest, _)), _) => latest.rounds(),
            (None, 1) => boosting.rounds,
            (None, _) => boosting.rounds.min(UNVALIDATED_ROUNDS),
        };
        let fixed = Boosting {
            rounds,
            ..boosting.clone()
        };
        let (only, mut ends) = fit(
            &fixed,
            &training.split(&[]),
            progress.part(1.0 - progress.done()),
        );
        ends.iter_mut().for_each(|stop| stop.has_converged = true);
        return Bags {
            models: vec![only],
            held_out: HeldOut::of(
                training,
                last_fold.iter().map(|bag| &bag.0).zip(folds.last()),
            ),
            stopping: last_fold.map_or(ends, |(_, stopping)| stopping),
        };
    }
    let bag = |(at, fold)| {
        let share = 1.0 / folds.len() as f64;
        (at == 0 || !progress.is_past_deadline())
            .then(|| (fit(boosting, fold, progress.part(share)), fold))
    };
    let mut bags: Vec<_> = match training.rows.len() <= PARALLEL_ROWS {
        true => folds
            .par_iter()
            .enumerate()
            .with_max_len(1)
            .filter_map(bag)
            .collect(),
        false => folds.iter().enumerate().filter_map(bag).collect(),
    };
    // One finished bag is better than its mean with another that has hardly begun.
    if progress.is_past_deadline() {
        let most = bags
            .iter()
            .map(|(bag, _)| bag.0.rounds())
            .max()
            .unwrap_or(0);
        bags.retain(|(bag, _)| 3 * bag.0.rounds() >= 2 * most);
    }
    let held_out = HeldOut::of(training, bags.iter().map(|(bag, fold)| (&bag.0, *fold)));
    let (models, mut stopping): (_, Vec<_>) = bags.into_iter().map(|(bag, _)| bag).unzip();
    Bags {
        models,
        stopping: stopping.pop().expect("there is a model"),
        held_out,
    }
}
