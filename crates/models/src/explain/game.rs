//! Shapley's game between one row and one background row. A coalition is the columns that have the
//! row's own cells.

use super::contributions::Scorer;
use super::mixer::{self, MixedWalk, Mixer, ROWS_AT_ONCE};
use crate::model::Model;

/// Which coalitions are scored. Each differs from the one before by one player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    /// All of them, in the order of a Gray code.
    Exact,
    /// The players join in their order and then leave in it, which is that permutation and its reverse.
    BothWays,
}

impl Route {
    /// For so many columns, against all rows of a table or against a sample. The error of a sample
    /// is not worth a long route.
    pub fn new(columns: usize, is_sample: bool) -> Self {
        match (is_sample, columns) {
            (false, ..=8) | (true, ..=6) => Self::Exact,
            _ => Self::BothWays,
        }
    }
}

pub(super) struct Game<'a> {
    /// The two rows, as the mixer encodes them.
    own: &'a [f64],
    other: &'a [f64],
    /// The columns in which they differ. The others have no part.
    players: Vec<usize>,
    route: Route,
}

impl<'a> Game<'a> {
    pub fn new(
        mixer: &Mixer,
        own: &'a [f64],
        other: &'a [f64],
        order: &[usize],
        route: Route,
    ) -> Self {
        let differs = |&at: &usize| mixer.differ(at, own, other);
        let players = order.iter().copied().filter(differs).collect();
        Self {
            own,
            other,
            players,
            route,
        }
    }

    /// The first is the empty one.
    fn coalitions(&self) -> usize {
        let players = self.players.len();
        match self.route {
            Route::Exact => 1 << players,
            Route::BothWays => (2 * players).max(1),
        }
    }

    /// With a row for each coalition.
    fn walk<'m>(&self, model: &'m Model, mixer: &'m Mixer) -> MixedWalk<'m> {
        let (mut walk, count) = (mixer.start(model, self.other), self.players.len());
        walk.push_row();
        for coalition in 1..self.coalitions() {
            let (place, joins) = if self.route == Route::Exact {
                let place = coalition.trailing_zeros() as usize;
                (place, gray(coalition) >> place & 1 == 1)
            } else {
                ((coalition - 1) % count, coalition <= count)
            };
            walk.take(
                self.players[place],
                if joins { self.own } else { self.other },
            );
            walk.push_row();
        }
        walk
    }

    /// Each player's value, given the score of each coalition.
    fn values(&self, scores: &[f64]) -> Vec<f64> {
        let count = self.players.len();
        let step = |from: usize| scores[(from + 1) % scores.len()] - scores[from];
        match self.route {
            Route::Exact => shapley_values(scores, count),
            Route::BothWays => (0..count)
                .map(|at| (step(at) - step(count + at)) / 2.0)
                .collect(),
        }
    }
}

/// Visits each player's value, after the positions of its game, of the score and of its column.
pub(super) fn play(
    model: &Model,
    scorer: &Scorer,
    mixer: &Mixer,
    games: &[Game],
    mut visit: impl FnMut(usize, usize, usize, f64),
) {
    let longest = games.iter().map(Game::coalitions).max();
    let at_once = ROWS_AT_ONCE.div_ceil(longest.unwrap_or(1));
    for (batch, games) in games.chunks(at_once).enumerate() {
        let walks = games.iter().map(|game| game.walk(model, mixer));
        for (score, scores) in scorer(mixer::predict(model, walks)).iter().enumerate() {
            let mut rest = &scores[..];
            for (at, game) in (batch * at_once..).zip(games) {
                let scores = rest.split_off(..game.coalitions());
                let values = game.values(scores.expect("each was scored"));
                for (&column, value) in game.players.iter().zip(values) {
                    visit(at, score, column, value);
                }
            }
        }
    }
}

/// A bit for each member of the coalition at this position.
fn gray(position: usize) -> usize {
    position ^ (position >> 1)
}

/// From the scores of all coalitions of `count` players.
fn shapley_values(scores: &[f64], count: usize) -> Vec<f64> {
    let mut by_members = vec![0.0; scores.len()];
    (scores.iter().enumerate()).for_each(|(at, &score)| by_members[gray(at)] = score);
    let chances = Vec::from_iter((0..count).map(|before| chance(before, count)));
    let value = |place: usize| {
        let bit = 1 << place;
        let gain = |others: usize| {
            chances[others.count_ones() as usize] * (by_members[others | bit] - by_members[others])
        };
        (0..scores.len()).filter(|c| c & bit == 0).map(gain).sum()
    };
    (0..count).map(value).collect()
}

/// That one given set of `before` others comes before a player, in a random order of `all`.
fn chance(before: usize, all: usize) -> f64 {
    let sets = (0..before).fold(1, |sets, at| sets * (all - 1 - at) / (at + 1));
    1.0 / (all * sets) as f64
}
