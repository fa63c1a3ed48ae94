//! Several boosted models, each stopped on rows that it was not trained on.

use rayon::prelude::*;

use super::predictor::problem;
use crate::contract::Training;
use crate::data::{Split, Splitter};
use crate::math::{Purpose, Random};
use crate::trees::{Boosting, Course, Ensemble, Objective};

/// Up to this many rows, bags are fitted side by side. Above, one bag can use all threads.
const PARALLEL_ROWS: usize = 50_000;
/// For rows that cannot be split, and so give no sign of when to stop.
const BLIND_ROUNDS: usize = 50;

/// The models whose mean predicts one team's outputs, and how each objective fared in the last.
pub fn fit_bags(
    training: &Training,
    objectives: &[Objective],
    boosting: &Boosting,
    count: usize,
) -> (Vec<Ensemble>, Vec<Course>) {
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
    let fit = |boosting: &Boosting, split: &Split| {
        // A stack's folds have one seed, and must not all draw the same cuts.
        let own = split
            .test
            .iter()
            .fold(seed, |seed, &row| Random::new(seed ^ row as u64).next_u64());
        problem(training, objectives, split, |problem| {
            boosting.fit(problem, &mut Random::new(own))
        })
    };
    let bag = |fold| fit(boosting, fold);
    let (mut bags, mut courses): (Vec<_>, Vec<_>) = match training.rows.len() <= PARALLEL_ROWS {
        true => folds.par_iter().with_max_len(1).map(bag).unzip(),
        false => folds.iter().map(bag).unzip(),
    };
    // In time, no fold trains on the latest rows. The last has the most rows, so it decides.
    let is_in_time = training.data.times.is_some() && training.validation.is_empty();
    if bags.is_empty() || is_in_time {
        let rounds = match (bags.last(), count) {
            (Some(latest), _) => latest.rounds(),
            (None, 1) => boosting.rounds,
            (None, _) => boosting.rounds.min(BLIND_ROUNDS),
        };
        let (only, mut ends) = fit(
            &Boosting {
                rounds,
                ..boosting.clone()
            },
            &whole(&[]),
        );
        ends.iter_mut().for_each(|course| course.has_settled = true);
        bags = vec![only];
        courses.insert(0, ends);
    }
    (bags, courses.pop().expect("there is a model"))
}
