//! The shape of one tree, as a flat array of nodes.

/// Which of a feature's codes go left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SplitRule {
    /// Both ends included. Missing cells go left if it starts at 0.
    Range(u8, u8),
    BinSet(BinSet),
}

/// A bit for each code.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BinSet(pub [u32; 8]);

impl BinSet {
    pub const ALL: Self = Self([u32::MAX; 8]);

    /// Its codes that go left by `rule`, and those that go right.
    pub fn partition(self, rule: SplitRule) -> [Self; 2] {
        let below = |end: u32, word: usize| {
            let bits = end.saturating_sub(32 * word as u32);
            1u32.checked_shl(bits).map_or(u32::MAX, |bit| bit - 1)
        };
        let left = |word: usize| match rule {
            SplitRule::Range(low, high) => {
                below(u32::from(high) + 1, word) & !below(low.into(), word)
            }
            SplitRule::BinSet(set) => set.0[word],
        };
        [0, u32::MAX].map(|flip| Self(std::array::from_fn(|at| self.0[at] & (left(at) ^ flip))))
    }

    /// Its bits, if it has no code above 31.
    #[inline(always)]
    pub fn as_small(self) -> Option<u32> {
        (self.0[1..] == [0; 7]).then_some(self.0[0])
    }

    pub fn insert(&mut self, code: u8) {
        self.0[usize::from(code / 32)] |= 1 << (code % 32);
    }

    #[inline(always)]
    pub fn contains(&self, code: u8) -> bool {
        self.0[usize::from(code / 32)] >> (code % 32) & 1 == 1
    }
}

#[inline(always)]
pub fn is_within(code: u8, low: u8, high: u8) -> bool {
    code.wrapping_sub(low) <= high.wrapping_sub(low)
}

/// A node's left child follows it. No row passes a leaf's test, and its right child is itself, so
/// that rows descend side by side without a branch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Node {
    pub feature: u32,
    /// How far on its right child is.
    pub right: u32,
    /// A leaf's number, or that of a split's set of categories.
    pub number: u32,
    pub low: u8,
    pub high: u8,
    pub has_set: bool,
}

const LEAF: Node = Node {
    feature: 0,
    right: 0,
    number: 0,
    low: u8::MAX,
    high: u8::MAX,
    has_set: false,
};

/// The nodes in preorder: a split's feature and rule, or `None` for a leaf.
pub type Preorder = Vec<Option<(u32, SplitRule)>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) sets: Vec<BinSet>,
    pub(super) depth: usize,
    pub leaves: usize,
}

impl Tree {
    /// `None` unless the nodes make one whole tree.
    pub fn new(preorder: &Preorder) -> Option<Self> {
        let mut tree = Self {
            nodes: Vec::with_capacity(preorder.len()),
            sets: Vec::new(),
            depth: 0,
            leaves: 0,
        };
        // The splits that wait for their right child, with its depth.
        let (mut waiting, mut depth) = (Vec::new(), Some(0));
        for (at, split_of) in preorder.iter().enumerate() {
            let here = depth?;
            tree.depth = tree.depth.max(here);
            let Some((feature, rule)) = *split_of else {
                tree.nodes.push(Node {
                    number: tree.leaves as u32,
                    ..LEAF
                });
                tree.leaves += 1;
                depth = waiting.pop().map(|(parent, depth): (usize, usize)| {
                    tree.nodes[parent].right = (at + 1 - parent) as u32;
                    depth
                });
                continue;
            };
            tree.nodes.push(match rule {
                SplitRule::Range(low, high) => Node {
                    feature,
                    low,
                    high,
                    ..LEAF
                },
                SplitRule::BinSet(set) => {
                    tree.sets.push(set);
                    Node {
                        feature,
                        number: tree.sets.len() as u32 - 1,
                        has_set: true,
                        ..LEAF
                    }
                }
            });
            waiting.push((at, here + 1));
            depth = Some(here + 1);
        }
        depth.is_none().then_some(tree)
    }

    /// What [`new`](Self::new) was given.
    pub fn preorder(&self) -> impl Iterator<Item = Option<(u32, SplitRule)>> {
        (0..self.nodes.len()).map(|at| self.split_of(at))
    }

    /// The feature and the rule of a node, unless it is a leaf.
    pub(super) fn split_of(&self, at: usize) -> Option<(u32, SplitRule)> {
        let node = &self.nodes[at];
        match (node.right, node.has_set) {
            (0, _) => None,
            (_, false) => Some((node.feature, SplitRule::Range(node.low, node.high))),
            (_, true) => Some((
                node.feature,
                SplitRule::BinSet(self.sets[node.number as usize]),
            )),
        }
    }

    pub fn validate(&self, features: usize) -> bool {
        self.nodes
            .iter()
            .all(|node| node.right == 0 || (node.feature as usize) < features)
    }
}
