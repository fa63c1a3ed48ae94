//! Several boosted models, each stopped on rows that it was not trained on.

use rayon::prelude::*;

use super::held_out::HeldOut;
use super::problem::Goal;
use crate::contract::Training;
use crate::control::Progress;
use crate::data::{Split, Splitter};
use crate::math::{Purpose, Random};
use crate::trees::{Boosting, Course, Ensemble};

/// Up to this many rows, bags are fitted side by side. Above, one bag can use all threads.
const PARALLEL_ROWS: usize = 50_000;
/// For rows that cannot be split, and so give no sign of when to stop.
const BLIND_ROUNDS: usize = 50;

pub struct Bags {
    /// Their mean predicts one team's outputs.
    pub models: Vec<Ensemble>,
    /// How each objective fared in the last.
    pub courses: Vec<Course>,
    pub held_out: Option<HeldOut>,
}

pub fn fit_bags(training: &Training, goal: Goal, boosting: &Boosting, count: usize) -> Bags {
    let random = &mut training.seed.stream(Purpose::Bags);
    let whole = |test: &[usize]| Split {
        train: training.rows.to_vec(),
        test: test.to_vec(),
    };
    let folds = match (count, training.validation) {
        (1, _) => Vec::new(),
        (_, []) => Splitter::new(training.data, training.rows).folds(count, random),
        (_, held) => vec![whole(held)],
    };
    let seed = random.next_u64();
    let fit = |boosting: &Boosting, split: &Split, progress: Progress| {
        // A stack's folds have one seed, and must not all draw the same cuts.
        let mix = |seed, &row: &usize| Random::new(seed ^ row as u64).next_u64();
        let random = &mut Random::new(split.test.iter().fold(seed, mix));
        let training = &Training {
            progress: &progress,
            ..*training
        };
        goal.pose(training, split, |problem| boosting.fit(problem, random))
    };
    let progress = training.progress;
    // In time, no fold trains on the latest rows. The last has the most rows, so it decides how
    // many rounds one model on all rows gets.
    let is_in_time = training.data.times.is_some() && training.validation.is_empty();
    if folds.is_empty() || is_in_time {
        let trial = folds
            .last()
            .map(|fold| fit(boosting, fold, progress.part(0.5).with_time_share(0.4)));
        let rounds = match (&trial, count) {
            (Some((latest, _)), _) => latest.rounds(),
            (None, 1) => boosting.rounds,
            (None, _) => boosting.rounds.min(BLIND_ROUNDS),
        };
        let fixed = Boosting {
            rounds,
            ..boosting.clone()
        };
        let (only, mut ends) = fit(&fixed, &whole(&[]), progress.part(1.0 - progress.done()));
        ends.iter_mut().for_each(|course| course.has_settled = true);
        return Bags {
            models: vec![only],
            held_out: HeldOut::of(training, trial.iter().map(|bag| &bag.0).zip(folds.last())),
            courses: trial.map_or(ends, |(_, courses)| courses),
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
    let (models, mut courses): (_, Vec<_>) = bags.into_iter().map(|(bag, _)| bag).unzip();
    Bags {
        models,
        courses: courses.pop().expect("there is a model"),
        held_out,
    }
}
