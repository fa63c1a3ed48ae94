//! YAML values that know their line, so that a mistake found at any later stage can point to it.

mod parse;
mod tree;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::rc::Rc;

use rankbench_tables::fault::InputError;
pub use tree::{Node, Value};
use tree::{ScalarKind, YamlDocument};

const MERGE_KEY: &str = "<<";

/// A map, to be read key by key.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    map: &'a Node,
    entries: &'a [(Node, Node)],
}

/// Parses `text`, which errors will attribute to `path`.
pub fn parse(path: &Path, text: &str) -> Result<Node, InputError> {
    parse::refuse_deep_nesting(path, text)?;
    let (path, text) = (path.to_owned(), text.to_owned());
    let mut root = Rc::new(YamlDocument { path, text }).tree()?;
    root.resolve(None)?;
    Ok(root)
}

/// Says which of `known` was probably meant by `name`, or else lists them.
pub fn suggest(name: &str, known: &[&str]) -> String {
    let likeness = |other: &str| rankbench_tables::fault::likeness(name, other);
    let scored = known.iter().rev().map(|&other| (likeness(other), other));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness > 0.85 => format!("did you mean '{nearest}'?"),
        Some((likeness, nearest)) if likeness > 0.7 => {
            format!("did you mean '{nearest}'? Valid here: {}", known.join(", "))
        }
        _ => format!("use one of: {}", known.join(", ")),
    }
}

impl Node {
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// "line 7". Finding it reads the file again, so ask only on the way to a message.
    pub fn place(&self) -> String {
        format!("line {}", self.document.line_of(self.id).unwrap_or(1))
    }

    /// Where the spec's relative paths start.
    pub fn folder(&self) -> &Path {
        self.document.path.parent().unwrap_or(Path::new(""))
    }

    /// An error at this value's line; add a remedy to it.
    pub fn error(&self, cause: impl Into<String>) -> InputError {
        InputError::new(&self.document.path, cause).at(self.place())
    }

    /// An error such as "'tol' must be a number, not 'small'".
    pub fn expected(&self, wanted: &str) -> InputError {
        let found = match &self.value {
            Value::Scalar(text) if text.is_empty() => "empty".to_owned(),
            Value::Scalar(text) => format!("'{text}'"),
            Value::List(items) if items.is_empty() => "an empty list".to_owned(),
            Value::List(_) => "a list".to_owned(),
            Value::Map(_) => "a map".to_owned(),
        };
        let (subject, remedy) = match &self.key {
            Some(key) => (format!("'{key}'"), format!("give '{key}' {wanted}")),
            None => ("this".to_owned(), format!("write {wanted} here")),
        };
        self.error(format!("{subject} must be {wanted}, not {found}"))
            .remedy(remedy)
    }

    /// The text of a scalar, even an empty one.
    pub fn scalar(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text) => Some(text),
            _ => None,
        }
    }

    /// `null` or `~`. A key with no value at all is more often a slip of indentation.
    pub fn is_null(&self) -> bool {
        self.kind == ScalarKind::Null && self.scalar() != Some("")
    }

    /// With YAML's own types, for a program that is not ours.
    pub fn to_json(&self) -> Result<serde_json::Value, InputError> {
        Ok(match (&self.value, self.kind) {
            (Value::List(items), _) => items.iter().map(Self::to_json).collect::<Result<_, _>>()?,
            (Value::Map(entries), _) => {
                let entry =
                    |(key, value): &(Node, Node)| Ok((key.text()?.to_owned(), value.to_json()?));
                entries
                    .iter()
                    .map(entry)
                    .collect::<Result<_, InputError>>()?
            }
            (_, ScalarKind::Null) => serde_json::Value::Null,
            (_, ScalarKind::Flag) => self.flag()?.into(),
            (Value::Scalar(text), ScalarKind::Number) => match text.parse::<i64>() {
                Ok(whole) => whole.into(),
                Err(_) => self.number()?.into(),
            },
            (Value::Scalar(text), ScalarKind::Text) => text.as_str().into(),
        })
    }

    pub fn text(&self) -> Result<&str, InputError> {
        let text = self.scalar().filter(|text| !text.trim().is_empty());
        text.ok_or_else(|| self.expected("a single value"))
    }

    /// A finite number.
    pub fn number(&self) -> Result<f64, InputError> {
        self.number_where("a number", |_| true)
    }

    /// A finite number that is `valid`, which `wanted` puts in words: "a number above 0".
    pub fn number_where(&self, wanted: &str, valid: fn(f64) -> bool) -> Result<f64, InputError> {
        let number = self.scalar().and_then(|text| text.parse::<f64>().ok());
        let number = number.filter(|&number| number.is_finite() && valid(number));
        // Adding zero turns -0 into 0, so that equal settings have equal bytes.
        number.map(|n| n + 0.0).ok_or_else(|| self.expected(wanted))
    }

    /// A whole number, which may be written as `20.0` or `1e4`.
    pub fn count(&self, range: RangeInclusive<usize>) -> Result<usize, InputError> {
        let number = self.scalar().and_then(|text| text.parse::<f64>().ok());
        let whole = number.filter(|number| number.fract() == 0.0 && *number >= 0.0);
        let (least, most) = (range.start(), range.end());
        (whole.map(|number| number as usize))
            .filter(|count| range.contains(count))
            .ok_or_else(|| self.expected(&format!("a whole number from {least} to {most}")))
    }

    pub fn seed(&self) -> Result<u64, InputError> {
        let seed = self.scalar().and_then(|text| text.parse().ok());
        seed.ok_or_else(|| self.expected("a whole number of 0 or more, below 2^64"))
    }

    pub fn flag(&self) -> Result<bool, InputError> {
        match self.scalar().map(str::to_lowercase).as_deref() {
            Some("true" | "yes" | "on") => Ok(true),
            Some("false" | "no" | "off") => Ok(false),
            _ => Err(self.expected("true or false")),
        }
    }

    /// The position of this value among `names`, each of which is a `what`: "metric", "learner".
    pub fn choice(&self, what: &str, names: &[&str]) -> Result<usize, InputError> {
        let text = self.text()?;
        names.iter().position(|&name| name == text).ok_or_else(|| {
            self.error(format!("unknown {what} '{text}'"))
                .remedy(suggest(text, names))
        })
    }

    /// The value that goes with this name.
    pub fn one_of<T: Clone>(&self, what: &str, table: &[(&str, T)]) -> Result<T, InputError> {
        let names: Vec<&str> = table.iter().map(|(name, _)| *name).collect();
        Ok(table[self.choice(what, &names)?].1.clone())
    }

    /// The items of a list. Any other value is a list of one, and no value is a list of none.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            Value::Scalar(text) if text.is_empty() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// Like `items`, but there must be at least one.
    pub fn some_items(&self) -> Result<&[Node], InputError> {
        match self.items() {
            [] => Err(self.expected("one or more values")),
            items => Ok(items),
        }
    }

    /// The entries of a map whose keys are the user's own.
    pub fn entries(&self) -> Result<&[(Node, Node)], InputError> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            _ => Err(self.expected("a map of `key: value` pairs")),
        }
    }

    /// A map whose keys are checked elsewhere.
    pub fn any_fields(&self) -> Result<Fields<'_>, InputError> {
        let entries = self.entries()?;
        Ok(Fields { map: self, entries })
    }

    /// A map with no keys but `known`. Keys that start with `x-` are free, to hold anchors.
    pub fn fields(&self, known: &[&str]) -> Result<Fields<'_>, InputError> {
        for (key, _) in self.entries()? {
            let name = key.text()?;
            if let Some((start, rest)) = name.split_once(':').filter(|p| known.contains(&p.0)) {
                let error = key.error(format!("unknown key '{name}'"));
                return Err(error.remedy(format!("put a space after the colon: {start}: {rest}")));
            }
            if !name.starts_with("x-") {
                key.choice("key", known)?;
            }
        }
        self.any_fields()
    }

    /// Tells each value its key, refuses repeated keys and applies `<<`.
    fn resolve(&mut self, key: Option<&Rc<str>>) -> Result<(), InputError> {
        self.key = key.cloned();
        match &mut self.value {
            Value::Scalar(_) => Ok(()),
            Value::List(items) => items.iter_mut().try_for_each(|item| item.resolve(key)),
            Value::Map(entries) => {
                for (key, value) in entries.iter_mut() {
                    value.resolve(Some(&key.text()?.into()))?;
                }
                *entries = merged(entries)?;
                Ok(())
            }
        }
    }
}

/// A map's own keys win over merged ones, and earlier merges over later ones.
fn merged(entries: &[(Node, Node)]) -> Result<Vec<(Node, Node)>, InputError> {
    let mut seen = BTreeMap::new();
    for (key, _) in entries {
        let name = key.text()?;
        if let Some(first) = seen.insert(name, key) {
            let cause = format!("'{name}' is given twice, first on {}", first.place());
            return Err(key.error(cause).remedy("remove one of the two"));
        }
    }
    let mut result = Vec::new();
    for entry @ (key, value) in entries {
        if key.text()? != MERGE_KEY {
            result.push(entry.clone());
            continue;
        }
        for source in value.some_items()? {
            for inherited @ (key, _) in source.entries()? {
                if seen.insert(key.text()?, key).is_none() {
                    result.push(inherited.clone());
                }
            }
        }
    }
    Ok(result)
}

impl<'a> Fields<'a> {
    pub fn get(&self, name: &str) -> Option<&'a Node> {
        self.entry(name).map(|(_, value)| value)
    }

    /// The key itself, for an error about its presence.
    pub fn key(&self, name: &str) -> Option<&'a Node> {
        self.entry(name).map(|(key, _)| key)
    }

    /// `example` is a value for the remedy to show.
    pub fn require(&self, name: &str, example: &str) -> Result<&'a Node, InputError> {
        self.get(name).ok_or_else(|| {
            let error = self.map.error(format!("'{name}' is missing"));
            error.remedy(format!("add it, for example `{name}: {example}`"))
        })
    }

    /// Reads the value if the key is there.
    pub fn read<T>(
        &self,
        name: &str,
        read: impl FnOnce(&'a Node) -> Result<T, InputError>,
    ) -> Result<Option<T>, InputError> {
        self.get(name).map(read).transpose()
    }

    fn entry(&self, name: &str) -> Option<&'a (Node, Node)> {
        let mut entries = self.entries.iter();
        entries.find(|(key, value)| key.scalar() == Some(name) && !value.is_null())
    }
}
