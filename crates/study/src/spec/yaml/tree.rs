//! A parsed spec.

use std::path::PathBuf;
use std::rc::Rc;

#[derive(Debug)]
pub struct YamlDocument {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub(super) document: Rc<YamlDocument>,
    pub(super) id: usize,
    /// The key that this value, or the list around it, stands under.
    pub(super) key: Option<Rc<str>>,
    pub(super) value: Value,
    pub(super) kind: ScalarKind,
}

/// What YAML itself makes of a scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ScalarKind {
    Text,
    Null,
    Flag,
    Number,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// As it was written. Whether it is a number is for its reader to say.
    Scalar(String),
    List(Vec<Node>),
    /// In the order written, with distinct keys and `<<` resolved.
    Map(Vec<(Node, Node)>),
}
