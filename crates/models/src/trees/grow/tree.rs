//! The shape of one tree, as a flat array of nodes.

/// Which of a feature's codes go left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// Both ends included. Missing cells go left if it starts at 0.
    Range(u8, u8),
    Set(Set),
}

/// A bit for each code.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Set(pub [u32; 8]);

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

#[derive(Clone, Debug, PartialEq)]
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

    /// What [`new`](Self::new) was given.
    pub fn preorder(&self) -> impl Iterator<Item = Option<(u32, Rule)>> {
        self.nodes
            .iter()
            .map(|node| match (node.right, node.has_set) {
                (0, _) => None,
                (_, false) => Some((node.feature, Rule::Range(node.low, node.high))),
                (_, true) => Some((node.feature, Rule::Set(self.sets[node.number as usize]))),
            })
    }

    /// Where a row with these codes goes from the node `at`.
    #[inline(always)]
    fn child(&self, at: u32, codes: &[u8]) -> u32 {
        let node = &self.nodes[at as usize];
        let code = codes[node.feature as usize];
        let goes_left = match !self.sets.is_empty() && node.has_set {
            true => self.sets[node.number as usize].contains(code),
            false => is_within(code, node.low, node.high),
        };
        at + std::hint::select_unpredictable(goes_left, 1, node.right)
    }

    /// Writes the leaf of one row in each tree. The trees descend side by side, so that none waits
    /// for its nodes to come from memory.
    pub fn route_one<'a>(
        trees: impl Iterator<Item = &'a Self> + Clone,
        codes: &[u8],
        leaves: &mut [u32],
    ) {
        leaves.fill(0);
        for _ in 0..trees.clone().map(|tree| tree.depth).max().unwrap_or(0) {
            for (at, tree) in leaves.iter_mut().zip(trees.clone()) {
                *at = tree.child(*at, codes);
            }
        }
        for (at, tree) in leaves.iter_mut().zip(trees) {
            *at = tree.nodes[*at as usize].number;
        }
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
                    *at = self.child(*at, codes);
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
