//! Users who rate items, with tastes that differ along a few shared directions.

use ndarray::{Array1, Array2, s};

use crate::data::dataset::{Dataset, Target, TargetKind};
use crate::data::frame::{Column, Frame};
use crate::math::{Purpose, Random, Seed};

/// The standard deviation of a user's own level, and of the appeal that an item has for everyone.
/// That of a user's taste for an item is 1.
const MAIN_EFFECT: f64 = 0.5;

/// An item has standard normal traits. Its appeal and its factors are linear in them, so with
/// enough rows a user's ratings can be learned alone, from the traits.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Ratings {
    /// Shared evenly among the users. At most users times items, since no pair repeats.
    pub rows: usize,
    pub users: usize,
    pub items: usize,
    /// How many traits are columns. If that is fewer than `dimensions`, the others are hidden.
    pub features: usize,
    pub dimensions: usize,
    pub ranks: usize,
    pub noise: f64,
    pub seed: u64,
    /// Whether each user is a task too.
    pub users_are_tasks: bool,
}

impl Ratings {
    /// The ranks are quantiles of level + appeal + taste . factors + noise.
    pub fn generate(&self) -> Dataset {
        let seed = Seed {
            value: self.seed,
            split: 0,
        };
        let random = &mut seed.stream(Purpose::Synthetic);
        let width = self.features.max(self.dimensions);
        let traits = normal((self.items, width), 1.0, random);
        let spread = (width as f64).sqrt().recip();
        // An item's appeal, and then its factors.
        let factors = traits.dot(&normal((width, 1 + self.dimensions), spread, random));
        let mut cells = Array2::zeros((self.rows, 2 + self.features));
        let (mut liking, mut items) = (Vec::new(), Vec::from_iter(0..self.items));
        for user in 0..self.users {
            let level = MAIN_EFFECT * random.normal();
            let taste = Array1::from_shape_fn(1 + self.dimensions, |at| match at {
                0 => MAIN_EFFECT,
                _ => random.normal() / (self.dimensions as f64).sqrt(),
            });
            for drawn in 0..self.rows / self.users + usize::from(user < self.rows % self.users) {
                items.swap(drawn, drawn + random.below(self.items - drawn));
                let (item, mut row) = (items[drawn], cells.row_mut(liking.len()));
                (row[0], row[1]) = (user as f64, item as f64);
                row.slice_mut(s![2..])
                    .assign(&traits.slice(s![item, ..self.features]));
                liking.push(level + taste.dot(&factors.row(item)) + self.noise * random.normal());
            }
        }
        let numbered = |count: usize| Vec::from_iter((1..=count).map(|number| number.to_string()));
        let mut columns = vec![
            Column::category("user", numbered(self.users)),
            Column::category("item", numbered(self.items)),
        ];
        columns.extend((1..=self.features).map(|at| Column::number(format!("trait{at}"))));
        let target = Target {
            name: "rating".into(),
            kind: TargetKind::Ordinal,
            labels: numbered(self.ranks),
            values: by_quantiles(&liking, self.ranks),
        };
        let mut data = Dataset::new(Frame { columns, cells }, vec![target]);
        data.set_user_and_item(Some("user".into()), Some("item".into()));
        data.tasks = self.users_are_tasks.then(|| data.users.clone()).flatten();
        data
    }
}

fn normal(shape: (usize, usize), spread: f64, random: &mut Random) -> Array2<f64> {
    Array2::from_shape_simple_fn(shape, || spread * random.normal())
}

fn by_quantiles(values: &[f64], ranks: usize) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let cuts = Vec::from_iter((1..ranks).map(|rank| sorted[rank * sorted.len() / ranks]));
    let rank = |&value: &f64| cuts.partition_point(|&cut| cut <= value) as f64;
    values.iter().map(rank).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const SMALL: Ratings = Ratings {
        rows: 100,
        users: 8,
        items: 13,
        features: 3,
        dimensions: 2,
        ranks: 5,
        noise: 0.5,
        seed: 1,
        users_are_tasks: false,
    };

    #[test]
    fn rows_are_shared_evenly_among_users_and_ranks_and_no_pair_repeats() {
        let data = SMALL.generate();
        let count = |all: &[f64], value: usize| all.iter().filter(|&&v| v == value as f64).count();
        let users = data.frame.cells.column(0).to_vec();
        assert!(
            (0..8)
                .map(|user| count(&users, user))
                .eq([13, 13, 13, 13, 12, 12, 12, 12])
        );
        assert!((0..5).all(|rank| count(&data.targets[0].values, rank) == 20));
        let pairs = data
            .frame
            .cells
            .rows()
            .into_iter()
            .map(|row| (row[0] as u8, row[1] as u8));
        assert_eq!(BTreeSet::from_iter(pairs).len(), 100);
        assert_eq!((data.user_column(), data.item_column()), (Some(0), Some(1)));
    }

    #[test]
    fn the_seed_decides_the_ratings() {
        let of = |seed| {
            Ratings { seed, ..SMALL }
                .generate()
                .targets
                .remove(0)
                .values
        };
        assert_eq!(of(1), of(1));
        assert_ne!(of(1), of(2));
    }
}
