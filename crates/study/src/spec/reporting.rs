//! What a spec asks of its report: claims to judge, published columns, ropes and the form of tables.

use std::path::Path;

use rankbench_tables::fault::InputError;

use super::claims::{self, Claim, read_width};
use super::file::{SPEC_KEYS, read_text};
use super::outline::PlanOutline;
use super::published::{self, Published};
use super::tables::TableOptions;
use super::yaml::{self, Fields, Node, Value};

/// Half the width of the region of practical equivalence, in a metric's own units.
const DEFAULT_ROPE: f64 = 0.01;

#[derive(Debug, Default)]
pub struct Reporting {
    pub claims: Vec<Claim>,
    /// At most one for each metric.
    pub published: Vec<Published>,
    pub tables: TableOptions,
    /// By the name of a metric; `None` is for all of them.
    ropes: Vec<(Option<String>, f64)>,
}

impl Reporting {
    /// Reads the top-level keys `rope`, `published`, `tables` and `claims`.
    pub fn read(spec: Fields, outline: &PlanOutline) -> Result<Self, InputError> {
        Self::default().extended(spec, outline)
    }

    /// No claims, and this rope for every metric if one is given.
    pub fn with_rope(rope: Option<f64>) -> Self {
        Self {
            ropes: Vec::from_iter(rope.map(|rope| (None, rope))),
            ..Self::default()
        }
    }

    /// Adds what a file asks for: a list of claims, or a spec, of which only `claims`,
    /// `published`, `tables` and `rope` are read. A rope that is set already stays.
    pub fn with_file(mut self, path: &Path, outline: &PlanOutline) -> Result<Self, InputError> {
        let root = yaml::parse(path, &read_text(path)?)?;
        if let Value::List(_) = root.value() {
            self.claims = self.read_claims(&root, outline)?;
            return Ok(self);
        }
        let fields = root.fields(&SPEC_KEYS)?;
        if fields.get("published").or(fields.get("tables")).is_none() {
            fields.require("claims", "[{claim: A is better., beats: [A, B]}]")?;
        }
        self.extended(fields, outline)
    }

    fn extended(mut self, spec: Fields, outline: &PlanOutline) -> Result<Self, InputError> {
        let published = spec.read("published", |node| published::read(node, outline))?;
        self.published = published.unwrap_or_default();
        let tables = spec.read("tables", |node| TableOptions::read(node, outline))?;
        self.tables = tables.unwrap_or_default();
        let ropes = spec.read("rope", |node| read_ropes(node, outline))?;
        if self.ropes.is_empty() {
            self.ropes = ropes.unwrap_or_default();
        }
        if let Some(node) = spec.get("claims") {
            self.claims = self.read_claims(node, outline)?;
        }
        Ok(self)
    }

    fn read_claims(&self, node: &Node, outline: &PlanOutline) -> Result<Vec<Claim>, InputError> {
        let rope = &|metric: &str| self.rope(metric);
        claims::read(
            node,
            outline,
            &claims::ClaimContext {
                published: &self.published,
                rope,
            },
        )
    }

    /// `rmse:clicks` takes its own entry, or else that of `rmse`.
    pub fn rope(&self, metric: &str) -> f64 {
        let entry = |name: Option<&str>| self.ropes.iter().find(|(key, _)| key.as_deref() == name);
        [Some(metric), metric.split(':').next(), None]
            .into_iter()
            .find_map(entry)
            .map_or(DEFAULT_ROPE, |(_, rope)| *rope)
    }

    pub fn published_for(&self, metric: &str) -> Option<&Published> {
        self.published.iter().find(|table| table.metric == metric)
    }
}

fn read_ropes(
    node: &Node,
    outline: &PlanOutline,
) -> Result<Vec<(Option<String>, f64)>, InputError> {
    let Value::Map(entries) = node.value() else {
        return Ok(vec![(None, read_width(node)?)]);
    };
    let mut names: Vec<&str> = (outline.metric_names().into_iter())
        .flat_map(|name| [name.split(':').next().unwrap_or(name), name])
        .collect();
    names.sort_unstable();
    names.dedup();
    (entries.iter())
        .map(|(key, width)| {
            Ok((
                Some(names[key.choice("metric", &names)?].to_owned()),
                read_width(width)?,
            ))
        })
        .collect()
}
