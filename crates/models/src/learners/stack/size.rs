//! What a stack costs in time and memory.

use super::fitting::Stack;
use super::search::fold_cost;
use crate::contract::{Member, Size};
use crate::data::Dataset;

/// The share of the work that usually goes to members with some weight.
const KEPT_SHARE: f64 = 0.8;

impl Stack {
    fn applicable<'a>(&'a self, data: &'a Dataset) -> impl Iterator<Item = &'a Member> {
        self.members
            .iter()
            .filter(|member| member.check(data).is_ok())
    }

    fn fold_size<'a>(&self, size: Size<'a>, candidates: usize) -> Size<'a> {
        let rows = size.rows * (1.0 - 1.0 / self.bags as f64);
        Size::new(size.data, rows as usize, candidates)
    }

    /// How many times all members are fitted: on the folds, and then on all rows.
    fn fits(&self, data: &Dataset) -> (f64, f64) {
        let folds = self.fitted_bags.unwrap_or(self.bags);
        let prune_after = self
            .prune_after
            .map_or(folds, |prune_after| prune_after.min(folds));
        let on_folds = prune_after as f64 + KEPT_SHARE * (folds - prune_after) as f64;
        match data.times {
            // Early folds are small, and a member then finds where to stop for itself.
            Some(_) => (
                if folds > 1 { 0.6 } else { 1.0 } * on_folds,
                2.0 * KEPT_SHARE,
            ),
            None => (on_folds, if folds < self.bags { KEPT_SHARE } else { 0.0 }),
        }
    }

    pub fn share_of_folds(&self, data: &Dataset) -> f64 {
        let (on_folds, on_all) = self.fits(data);
        on_folds / (on_folds + on_all)
    }

    pub fn operations(&self, size: Size) -> f64 {
        let (on_folds, on_all) = self.fits(size.data);
        let cost = |member: &Member| {
            // Most challengers lose.
            let is_challenger = Some(&*member.name) == self.challenger;
            let fits = if is_challenger {
                1.0
            } else {
                on_folds + on_all
            };
            fits * fold_cost(member, self.fold_size(size, 1))
        };
        self.applicable(size.data).map(cost).sum()
    }

    pub fn bytes(&self, size: Size) -> f64 {
        let of_member = |member: &Member| {
            let size = self.fold_size(size, member.candidates.len());
            let bytes = member.candidates.iter().map(|one| one.memory(size));
            bytes.fold(0.0, f64::max)
        };
        let largest = self
            .applicable(size.data)
            .map(of_member)
            .fold(0.0, f64::max);
        let folds = self.fitted_bags.unwrap_or(self.bags) as f64;
        let tested = size.rows * folds / self.bags as f64;
        // Each candidate's predictions, and each member's means and errors.
        let tables = self
            .members
            .iter()
            .map(|member| member.candidates.len() + 2);
        let predictions = tested * (size.outputs() + 2.0) * tables.sum::<usize>() as f64;
        largest + Size::NUMBER * predictions + size_of::<usize>() as f64 * folds * size.rows
    }
}
