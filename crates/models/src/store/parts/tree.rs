//! One tree with the steps of its leaves. These fill most of a large file.

use serde::{Deserialize, Serialize};

use crate::store::packed::Packed;
use crate::store::stored::Stored;
use crate::trees::{self, BinSet, SplitRule};

#[derive(Serialize, Deserialize)]
#[serde(try_from = "Layout")]
pub struct Tree {
    /// In preorder.
    nodes: Packed<Node>,
    /// Each step less the one before. Neighbouring thresholds take like steps, so most fill one byte.
    changes: Packed<i16>,
}

/// A fork has its feature, and then the codes that go left.
#[derive(Serialize, Deserialize)]
enum Node {
    Leaf,
    Range(u32, u8, u8),
    BinSet(u32, [u32; 8]),
}

impl Stored<(trees::Tree, Vec<i16>)> for Tree {
    fn of((tree, steps): &(trees::Tree, Vec<i16>)) -> Self {
        let node = |fork| match fork {
            None => Node::Leaf,
            Some((feature, SplitRule::Range(low, high))) => Node::Range(feature, low, high),
            Some((feature, SplitRule::BinSet(BinSet(words)))) => Node::BinSet(feature, words),
        };
        Self {
            nodes: tree.preorder().map(node).collect(),
            changes: changes(steps),
        }
    }

    fn restore(self) -> Option<(trees::Tree, Vec<i16>)> {
        let fork = |node| match node {
            Node::Leaf => None,
            Node::Range(feature, low, high) => Some((feature, SplitRule::Range(low, high))),
            Node::BinSet(feature, words) => Some((feature, SplitRule::BinSet(BinSet(words)))),
        };
        let tree = trees::Tree::new(&self.nodes.unpack()?.into_iter().map(fork).collect())?;
        let (mut steps, mut last) = (self.changes.unpack()?, 0i16);
        for step in &mut steps {
            last = last.wrapping_add(*step);
            *step = last;
        }
        Some((tree, steps))
    }
}

fn changes(steps: &[i16]) -> Packed<i16> {
    let pairs = steps.iter().zip([0].iter().chain(steps));
    pairs.map(|(step, &last)| step.wrapping_sub(last)).collect()
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a tree is malformed")]
enum Layout {
    Packed {
        nodes: Packed<Node>,
        changes: Packed<i16>,
    },
    /// Version 2 lists the numbers of each node, and the steps themselves.
    Listed(Vec<Vec<u32>>, Vec<i16>),
}

impl TryFrom<Layout> for Tree {
    type Error = &'static str;

    fn try_from(layout: Layout) -> Result<Self, Self::Error> {
        let node = |numbers: Vec<u32>| {
            Some(match numbers[..] {
                [] => Node::Leaf,
                [feature, low, high] => {
                    Node::Range(feature, low.try_into().ok()?, high.try_into().ok()?)
                }
                [feature, ref words @ ..] => Node::BinSet(feature, words.try_into().ok()?),
            })
        };
        Ok(match layout {
            Layout::Packed { nodes, changes } => Self { nodes, changes },
            Layout::Listed(nodes, steps) => Self {
                nodes: Option::from_iter(nodes.into_iter().map(node))
                    .ok_or("a node is malformed")?,
                changes: changes(&steps),
            },
        })
    }
}
