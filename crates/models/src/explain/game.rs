//! Shapley's game between one row and one background row. A coalition is the columns that have the
//! row's own cells.

/// A table of up to this many columns gets exact values.
pub(super) const MOST_ENUMERATED: usize = 8;

pub(super) struct Game {
    /// The columns in which the two rows differ, in a random order. The others have no part.
    pub players: Vec<usize>,
    /// Whether every coalition is scored. If not, the players join in their order and then leave in
    /// it, which is that permutation and its reverse.
    pub is_exact: bool,
}

impl Game {
    pub fn coalitions(&self) -> usize {
        match self.is_exact {
            true => 1 << self.players.len(),
            false => 2 * self.players.len(),
        }
    }

    pub fn members(&self, coalition: usize) -> impl Iterator<Item = usize> {
        let count = self.players.len();
        let is_member = move |place: usize| match self.is_exact {
            true => (coalition >> place) & 1 == 1,
            false => place < coalition && coalition <= place + count,
        };
        let players = self.players.iter().enumerate();
        players.filter_map(move |(place, &column)| is_member(place).then_some(column))
    }

    /// Adds each player's value times `weight` to its column of `parts`, given the score of each coalition.
    pub fn share_out(&self, scores: &[f64], weight: f64, parts: &mut [f64]) {
        let count = self.players.len();
        for (place, &column) in self.players.iter().enumerate() {
            parts[column] += weight
                * if self.is_exact {
                    let bit = 1 << place;
                    let gain = |others: usize| {
                        chance(others.count_ones() as usize, count)
                            * (scores[others | bit] - scores[others])
                    };
                    (0..scores.len()).filter(|c| c & bit == 0).map(gain).sum()
                } else {
                    let step = |from: usize| scores[(from + 1) % scores.len()] - scores[from];
                    (step(place) - step(count + place)) / 2.0
                };
        }
    }
}

/// That one given set of `before` others comes before a player, in a random order of `all`.
fn chance(before: usize, all: usize) -> f64 {
    let sets = (0..before).fold(1, |sets, at| sets * (all - 1 - at) / (at + 1));
    1.0 / (all * sets) as f64
}
