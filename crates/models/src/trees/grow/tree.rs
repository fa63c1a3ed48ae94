//! The shape of one tree, as a flat array of nodes.

use serde::{Deserialize, Serialize};

/// Which of a feature's codes go left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// Both ends included. Missing cells go left if it starts at 0.
    Range(u8, u8),
    Set(Set),
}

/// A bit for each code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Set([u32; 8]);

impl Set {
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
struct Node {
    feature: u32,
    /// How far on its right child is.
    right: u32,
    /// A leaf's number, or that of a fork's set.
    number: u32,
    low: u8,
    high: u8,
    has_set: bool,
}

const LEAF: Node = Node {
    feature: 0,
    right: 0,
    number: 0,
    low: u8::MAX,
    high: u8::MAX,
    has_set: false,
};

/// The nodes in preorder, each a fork's feature and rule or else a leaf.
pub type Preorder = Vec<Option<(u32, Rule)>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Tree {
    nodes: Vec<Node>,
    sets: Vec<Set>,
    depth: usize,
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
        // The forks that wait for their right child, with its depth.
        let (mut waiting, mut depth) = (Vec::new(), Some(0));
        for (at, fork) in preorder.iter().enumerate() {
            let here = depth?;
            tree.depth = tree.depth.max(here);
            let Some((feature, rule)) = *fork else {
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
                Rule::Range(low, high) => Node {
                    feature,
                    low,
                    high,
                    ..LEAF
                },
                Rule::Set(set) => {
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

    /// Writes the leaf of each row of `codes`.
    pub fn route(&self, codes: &[u8], stride: usize, leaves: &mut [u32]) {
        /// Rows that descend together, while their codes stay in the cache.
        const ABREAST: usize = 64;
        for (leaves, codes) in leaves
            .chunks_mut(ABREAST)
            .zip(codes.chunks(ABREAST * stride))
        {
            leaves.fill(0);
            for _ in 0..self.depth {
                for (at, codes) in leaves.iter_mut().zip(codes.chunks_exact(stride)) {
                    let node = &self.nodes[*at as usize];
                    let code = codes[node.feature as usize];
                    let goes_left = match !self.sets.is_empty() && node.has_set {
                        true => self.sets[node.number as usize].contains(code),
                        false => is_within(code, node.low, node.high),
                    };
                    *at += std::hint::select_unpredictable(goes_left, 1, node.right);
                }
            }
            leaves
                .iter_mut()
                .for_each(|at| *at = self.nodes[*at as usize].number);
        }
    }

    pub fn is_sound(&self, features: usize) -> bool {
        self.nodes
            .iter()
            .all(|node| node.right == 0 || (node.feature as usize) < features)
    }
}

/// In preorder: `[]` for a leaf, `[feature, low, high]`, or a feature and the 8 words of a set.
#[derive(Serialize, Deserialize)]
struct Stored(Vec<Vec<u32>>);

impl From<Tree> for Stored {
    fn from(tree: Tree) -> Self {
        let numbers = |node: &Node| match (node.right, node.has_set) {
            (0, _) => Vec::new(),
            (_, false) => vec![node.feature, node.low.into(), node.high.into()],
            (_, true) => [&[node.feature][..], &tree.sets[node.number as usize].0].concat(),
        };
        Self(tree.nodes.iter().map(numbers).collect())
    }
}

impl TryFrom<Stored> for Tree {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let node = |numbers: &Vec<u32>| {
            let (feature, rule) = match numbers[..] {
                [] => return Some(None),
                [feature, low, high] => (
                    feature,
                    Rule::Range(low.try_into().ok()?, high.try_into().ok()?),
                ),
                [feature, ref words @ ..] => (feature, Rule::Set(Set(words.try_into().ok()?))),
            };
            Some(Some((feature, rule)))
        };
        let preorder: Option<Preorder> = stored.0.iter().map(node).collect();
        preorder
            .and_then(|nodes| Self::new(&nodes))
            .ok_or("the nodes do not make a tree")
    }
}
