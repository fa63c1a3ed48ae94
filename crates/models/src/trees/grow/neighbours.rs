//! The leaves between which a row moves when one monotone feature changes by one bin.

use super::tree::{BinSet, SplitRule, Tree};
use crate::trees::binning::MISSING;

/// Pairs of leaves, of which the first may not lie above the second. Along any chain of such
/// pairs, they are listed in order.
pub fn neighbours(tree: &Tree, monotone: &[f32], features: usize) -> Vec<[u32; 2]> {
    if monotone.iter().all(|&sign| sign == 0.0) {
        return Vec::new();
    }
    let mut search = Search {
        tree,
        monotone,
        possible: vec![BinSet::ALL; features],
        pairs: Vec::new(),
    };
    search.within(0);
    search.pairs
}

struct Search<'a> {
    tree: &'a Tree,
    monotone: &'a [f32],
    /// For each feature, the codes that the row may have, given the splits passed so far.
    possible: Vec<BinSet>,
    pairs: Vec<[u32; 2]>,
}

impl Search<'_> {
    fn children(&self, at: usize) -> [usize; 2] {
        [at + 1, at + self.tree.nodes[at].right as usize]
    }

    /// Runs `then` with only these codes of a feature possible, if there are any.
    fn given(&mut self, feature: usize, codes: BinSet, then: impl FnOnce(&mut Self)) {
        if codes != BinSet::default() {
            let before = std::mem::replace(&mut self.possible[feature], codes);
            then(self);
            self.possible[feature] = before;
        }
    }

    /// Finds the pairs below a node: on its lower side, across it, and on its higher side.
    fn within(&mut self, at: usize) {
        let Some((feature, rule)) = self.tree.split_of(at) else {
            return;
        };
        let feature = feature as usize;
        let sign = self.monotone.get(feature).copied().unwrap_or(0.0);
        let (children, sides) = (self.children(at), self.possible[feature].partition(rule));
        let order = if sign < 0.0 { [1, 0] } else { [0, 1] };
        let [lower, higher] = order;
        self.given(feature, sides[lower], |search| {
            search.within(children[lower])
        });
        if let SplitRule::Range(_, high) = rule
            && sign != 0.0
            && high != MISSING
            && sides[0].contains(high)
            && sides[1].contains(high + 1)
        {
            let codes = order.map(|side| high + side as u8);
            self.across(order.map(|side| children[side]), feature, codes);
        }
        self.given(feature, sides[higher], |search| {
            search.within(children[higher])
        });
    }

    /// Follows two rows down from two nodes. They differ only in their `codes` for one feature.
    fn across(&mut self, nodes: [usize; 2], moved: usize, codes: [u8; 2]) {
        let split_of = (0..2).find_map(|row| Some((row, self.tree.split_of(nodes[row])?)));
        let Some((row, (feature, rule))) = split_of else {
            return self.pairs.push(nodes.map(|at| self.tree.nodes[at].number));
        };
        let feature = feature as usize;
        let sides = self.possible[feature].partition(rule);
        for (child, side) in self.children(nodes[row]).into_iter().zip(sides) {
            let mut next = nodes;
            next[row] = child;
            if feature != moved {
                self.given(feature, side, |search| search.across(next, moved, codes));
            } else if side.contains(codes[row]) {
                self.across(next, moved, codes);
            }
        }
    }
}
