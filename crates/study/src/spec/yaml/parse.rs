//! From the text of a spec to its tree of nodes. The only place that knows serde_yaml.
//!
//! serde_yaml tells neither where a value stands nor how a number was written, and the label
//! `1.10` is not the label `1.1`. So a first walk finds the shape of the tree, and a second,
//! knowing where the scalars are, asks for their text. Nodes are numbered in the order of the walk;
//! to find one's line, the first walk is repeated and made to fail there.

use std::cell::Cell;
use std::fmt;
use std::path::Path;
use std::rc::Rc;

use rankbench_tables::fault::InputError;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::tree::{Node, ScalarKind, Value, YamlDocument};

/// Aliases are expanded, so a short file can stand for a huge tree.
const MAX_NODES: usize = 200_000;

/// serde_yaml refuses more than 128 levels, but only after a time that grows with their square.
const MOST_OPEN_BRACKETS: usize = 1000;

pub fn refuse_deep_nesting(path: &Path, text: &str) -> Result<(), InputError> {
    let mut open = 0usize;
    for (line, number) in text.lines().zip(1..) {
        for byte in line.bytes() {
            match byte {
                b'[' | b'{' => open += 1,
                b']' | b'}' => open = open.saturating_sub(1),
                _ => {}
            }
            if open > MOST_OPEN_BRACKETS {
                let cause = format!("more than {MOST_OPEN_BRACKETS} brackets are open here");
                let error = InputError::new(path, cause).at(format!("line {number}"));
                return Err(error.remedy("close each bracket; no key of a spec needs deep nesting"));
            }
        }
    }
    Ok(())
}

impl YamlDocument {
    pub fn tree(self: &Rc<Self>) -> Result<Node, InputError> {
        let mut root = self.walk(None).map_err(|error| self.explain(&error))?;
        TextPass(&mut root)
            .deserialize(serde_yaml::Deserializer::from_str(&self.text))
            .map_err(|error| self.explain(&error))?;
        Ok(root)
    }

    pub fn line_of(self: &Rc<Self>, id: usize) -> Option<usize> {
        let line = self.walk(Some(id)).err()?.location()?.line();
        // An empty value at the very end is placed after the last line.
        Some(line.min(self.text.lines().count().max(1)))
    }

    fn walk(self: &Rc<Self>, stop_at: Option<usize>) -> Result<Node, serde_yaml::Error> {
        let shape = StructurePass {
            document: self,
            visited: &Cell::new(0),
            stop_at,
        };
        shape.deserialize(serde_yaml::Deserializer::from_str(&self.text))
    }

    fn explain(&self, error: &serde_yaml::Error) -> InputError {
        let message = error.to_string();
        let number = error.location().map(|location| location.line());
        let line = number.and_then(|number| self.text.lines().nth(number - 1));
        let remedy = if message.contains("more than one document") {
            "keep one spec in a file: remove the `---` between them"
        } else if message.contains("unknown anchor") {
            "define the anchor (&name) above its alias (*name), or quote text that starts with *"
        } else if message.contains("limit exceeded") {
            "use fewer aliases, and none inside its own anchor"
        } else if line.is_some_and(|line| line.trim_start_matches(' ').starts_with('\t')) {
            "indent with spaces, not tabs"
        } else if self.text.contains('\u{a0}') {
            "replace the no-break spaces, which come with text copied from a page, by plain ones"
        } else if self.text.lines().any(|line| line.starts_with("```")) {
            "remove the ``` lines around the spec"
        } else {
            "check the indentation and brackets, and quote text that holds any of : # [ ] { } , !"
        };
        let error = InputError::new(&self.path, format!("this is not valid YAML: {message}"));
        match number {
            Some(number) => error.at(format!("line {number}")).remedy(remedy),
            None => error.remedy(remedy),
        }
    }
}

/// Builds the tree with empty scalars.
#[derive(Clone, Copy)]
struct StructurePass<'a> {
    document: &'a Rc<YamlDocument>,
    visited: &'a Cell<usize>,
    stop_at: Option<usize>,
}

impl StructurePass<'_> {
    fn node<E: de::Error>(self, value: impl FnOnce() -> Result<Value, E>) -> Result<Node, E> {
        let id = self.visited.replace(self.visited.get() + 1);
        if Some(id) == self.stop_at || id == MAX_NODES {
            return Err(E::custom(format!("size limit exceeded ({id} values)")));
        }
        Ok(Node {
            document: Rc::clone(self.document),
            id,
            key: None,
            value: value()?,
            kind: ScalarKind::Text,
        })
    }

    fn scalar<E: de::Error>(self, kind: ScalarKind) -> Result<Node, E> {
        Ok(Node {
            kind,
            ..self.node(|| Ok(Value::Scalar(String::new())))?
        })
    }
}

impl<'de> DeserializeSeed<'de> for StructurePass<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($kind:ident, $($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(self, _: $type) -> Result<Node, E> {
            self.scalar(ScalarKind::$kind)
        }
    )*};
}

impl<'de> Visitor<'de> for StructurePass<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value without a !tag")
    }

    visit_scalars!(Flag, visit_bool: bool);
    visit_scalars!(Text, visit_str: &str);
    visit_scalars!(Number, visit_i64: i64, visit_u64: u64, visit_f64: f64);
    visit_scalars!(Number, visit_i128: i128, visit_u128: u128);

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.scalar(ScalarKind::Null)
    }

    /// A file with nothing but comments.
    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.node(|| Ok(Value::Map(Vec::new())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        self.node(|| {
            let items = std::iter::from_fn(|| list.next_element_seed(self).transpose());
            items.collect::<Result<_, _>>().map(Value::List)
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        self.node(|| {
            let entries = std::iter::from_fn(|| map.next_entry_seed(self, self).transpose());
            entries.collect::<Result<_, _>>().map(Value::Map)
        })
    }
}

/// Fills in each scalar as it was written.
struct TextPass<'a>(&'a mut Node);

impl<'de> DeserializeSeed<'de> for TextPass<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match &mut self.0.value {
            Value::Scalar(text) => de::Deserialize::deserialize(deserializer).map(|s| *text = s),
            Value::List(_) => deserializer.deserialize_seq(self),
            Value::Map(_) => deserializer.deserialize_map(self),
        }
    }
}

impl<'de> Visitor<'de> for TextPass<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the shape found by the first walk")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let Value::List(items) = &mut self.0.value {
            for item in items {
                list.next_element_seed(TextPass(item))?;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let Value::Map(entries) = &mut self.0.value {
            for (key, value) in entries {
                map.next_entry_seed(TextPass(key), TextPass(value))?;
            }
        }
        Ok(())
    }
}
