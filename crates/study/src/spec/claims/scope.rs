//! Finding the methods and data sets that a claim names.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use rankbench_models::contract::DEFAULT;
use rankbench_tables::fault::InputError;

use super::{Gain, ScoreSource, Side};
use crate::spec::outline::{OutlinedDataset, PlanOutline};
use crate::spec::published::Published;
use crate::spec::yaml::{Node, Value};

/// What the names in one claim can refer to.
pub struct ClaimScope<'a> {
    pub outline: &'a PlanOutline,
    /// The published figures of the claim's metric.
    pub published: Option<&'a Published>,
    /// The data sets that the claim is restricted to, before any sweep value.
    pub datasets: Vec<usize>,
    /// Whether the claim lists them, so that each must have figures.
    pub listed: bool,
}

impl ClaimScope<'_> {
    /// Keeps the data sets whose name or family is listed.
    pub fn restrict(&mut self, list: &Node) -> Result<(), InputError> {
        let all = &self.outline.datasets;
        let mut names: Vec<&str> = Vec::new();
        for name in self
            .datasets
            .iter()
            .flat_map(|&d| [&all[d].family, &all[d].name])
        {
            if !names.contains(&name.as_str()) {
                names.push(name);
            }
        }
        let chosen: Vec<&str> = (list.some_items()?.iter())
            .map(|item| Ok(names[item.choice("data set for this metric", &names)?]))
            .collect::<Result<_, InputError>>()?;
        self.datasets.retain(|&d| {
            chosen
                .iter()
                .any(|&name| name == all[d].name || name == all[d].family)
        });
        self.listed = true;
        Ok(())
    }

    /// The data sets at the sweep values of `at`, and those values in words.
    pub fn at(&self, at: Option<&Node>) -> Result<(Vec<usize>, Vec<String>), InputError> {
        let (mut datasets, mut words) = (self.datasets.clone(), Vec::new());
        let sweep = |d: usize| &self.outline.datasets[d].sweep;
        for (key, node) in at.map(Node::entries).transpose()?.unwrap_or_default() {
            let wanted = (key.text()?.to_owned(), node.count(0..=usize::MAX)?);
            let known: BTreeSet<_> = datasets.iter().flat_map(|&d| sweep(d)).collect();
            if !known.contains(&wanted) {
                let remedy = match spell(known) {
                    None => "remove `at`: these data sets have no sweep".to_owned(),
                    Some(known) => format!("use one of {known}"),
                };
                return Err(key
                    .error(format!("no data set has {} = {}", wanted.0, wanted.1))
                    .remedy(remedy));
            }
            datasets.retain(|&d| sweep(d).contains(&wanted));
            words.push(format!("{}={}", wanted.0, wanted.1));
        }
        Ok((datasets, words))
    }

    /// Narrows `datasets` to those on which every side has a figure.
    pub fn covered(
        &self,
        mut datasets: Vec<usize>,
        sides: &[&Side],
        claim: &Node,
    ) -> Result<Vec<usize>, InputError> {
        for side in sides {
            let ScoreSource::Given(figures) = &side.figures else {
                continue;
            };
            let Some(&missing) = datasets.iter().find(|&&d| figures[d].is_none()) else {
                continue;
            };
            datasets.retain(|&d| figures[d].is_some());
            if self.listed || datasets.is_empty() {
                let cause = format!(
                    "{} has no figure for '{}'",
                    side.label, self.outline.datasets[missing].name
                );
                return Err(claim
                    .error(cause)
                    .remedy("add it under `published`, or leave the data set out"));
            }
        }
        Ok(datasets)
    }

    /// The name of a method, the name of a published one, or a map of traits.
    pub fn side(&self, node: &Node) -> Result<Side, InputError> {
        if let Value::Map(traits) = node.value() {
            return self.with_traits(node, traits);
        }
        let own = self
            .outline
            .methods
            .iter()
            .map(|method| method.name.as_str());
        let published = self.published.iter().flat_map(|table| &table.methods);
        let names: Vec<&str> = own.chain(published.map(String::as_str)).collect();
        let position = node.choice("method", &names)?;
        Ok(match position.checked_sub(self.outline.methods.len()) {
            Some(column) => self.published_sides().swap_remove(column),
            None => Side {
                label: names[position].to_owned(),
                figures: ScoreSource::Methods(vec![position]),
            },
        })
    }

    pub fn names_only_a_dataset(&self, node: &Node) -> bool {
        let is_named = |dataset: &OutlinedDataset| node.scalar() == Some(&dataset.family);
        self.side(node).is_err() && self.outline.datasets.iter().any(is_named)
    }

    /// What `method` gains on one variant of a file over another.
    pub fn ablation(
        &self,
        method: &Node,
        [of, over]: [&Node; 2],
        at: Option<&Node>,
    ) -> Result<Gain, InputError> {
        let side = self.side(method)?;
        let (all, (datasets, at)) = (&self.outline.datasets, self.at(at)?);
        let families: BTreeSet<&str> = datasets.iter().map(|&d| &*all[d].family).collect();
        let families = Vec::from_iter(families);
        let family =
            |node: &Node| Ok::<_, InputError>(families[node.choice("data set", &families)?]);
        let (first, second) = (family(of)?, family(over)?);
        let members = |family| {
            datasets
                .iter()
                .copied()
                .filter(move |&d| all[d].family == family)
        };
        let fullest = |d: usize| all[d].full.unwrap_or(d);
        let pair = |d| {
            Some((
                d,
                members(second).find(|&e| e != d && fullest(e) == fullest(d))?,
            ))
        };
        let variants: BTreeMap<usize, usize> = members(first).filter_map(pair).collect();
        if variants.is_empty() || matches!(side.figures, ScoreSource::Given(_)) {
            let cause = format!("'{first}' and '{second}' have no scores on the same splits");
            let remedy =
                "name a method of the spec, and two data sets that differ only in their columns";
            return Err(over.error(cause).remedy(remedy));
        }
        let on = |family| Side {
            label: format!("{} with '{family}'", side.label),
            figures: side.figures.clone(),
        };
        Ok(Gain {
            of: on(first),
            over: on(second),
            datasets: variants.keys().copied().collect(),
            variants,
            at,
        })
    }

    pub fn published_sides(&self) -> Vec<Side> {
        let Some(table) = self.published else {
            return Vec::new();
        };
        (table.methods.iter().enumerate())
            .map(|(column, name)| Side {
                label: format!("{name} (published)"),
                figures: ScoreSource::Given(
                    table
                        .scores
                        .iter()
                        .map(|row| Some(row.as_ref()?[column].mean))
                        .collect(),
                ),
            })
            .collect()
    }

    fn with_traits(&self, node: &Node, traits: &[(Node, Node)]) -> Result<Side, InputError> {
        if traits.is_empty() {
            return Err(node.error("this names no method").remedy(format!(
                "give a name, or traits such as {{learner: {DEFAULT}}}"
            )));
        }
        let all = &self.outline.methods;
        let mut methods: Vec<usize> = (0..all.len()).collect();
        let mut words = Vec::new();
        for (key, value) in traits {
            let (key, text) = (key.text()?, value.text()?);
            // 1e-5 and 0.00001 are one value.
            let same = |other: &str| {
                other == text || other.parse::<f64>().is_ok_and(|n| text.parse() == Ok(n))
            };
            let known: BTreeSet<_> = methods.iter().flat_map(|&m| &all[m].traits).collect();
            methods.retain(|&m| {
                let fixed = all[m].settings.iter().any(|(k, v)| k == key && same(v));
                fixed || all[m].traits.iter().any(|(k, v)| k == key && v == text)
            });
            words.push(format!("{key}={text}"));
            if methods.is_empty() {
                let remedy = match spell(known) {
                    None => "write the method's name".to_owned(),
                    Some(known) => format!("write a method's name, or one of {known}"),
                };
                return Err(value
                    .error(format!("no method has {}", words.join(" and ")))
                    .remedy(remedy));
            }
        }
        let label = match methods.as_slice() {
            [only] => all[*only].name.clone(),
            several => format!("{} ({} methods)", words.join(", "), several.len()),
        };
        Ok(Side {
            label,
            figures: ScoreSource::Methods(methods),
        })
    }
}

/// "bins: 5, bins: 10"
fn spell(settings: BTreeSet<&(String, impl Display)>) -> Option<String> {
    let words = settings
        .into_iter()
        .map(|(key, value)| format!("{key}: {value}"));
    words.reduce(|all, next| format!("{all}, {next}"))
}
