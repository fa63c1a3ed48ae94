//! Expands the entries of `methods:`. A list compares; a list under `tune` makes candidates.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::keys::{self, Key, PENALISED, Setter, TASK_LEARNERS};
use super::limits::{MAX_CANDIDATES, MAX_METHODS, MAX_SETTINGS};
use super::yaml::{Fields, Node};
use crate::io::InputError;
use crate::learners::{Learner, Settings};
use crate::optim::Loss;

const DEFAULT_GAMMAS: [f64; 6] = [100.0, 10.0, 1.0, 0.1, 0.01, 0.001];

/// What the rest of the spec decides for every method.
#[derive(Clone, Copy)]
pub struct Context {
    pub standardize: bool,
    /// Every data set has a `task` column, so nothing is decomposed and nothing votes.
    pub grouped: bool,
    /// The default loss: squared where every target is real.
    pub loss: Loss,
}

/// A method before it is named.
pub struct Draft<'a> {
    pub entry: &'a Node,
    /// The entry's position under `methods`.
    pub position: usize,
    pub name: Option<&'a str>,
    pub candidates: Vec<Settings>,
}

/// A key of an entry, with the values listed for it.
#[derive(Clone)]
struct Axis<'a> {
    key: &'static Key,
    /// `None` for the default grid.
    written: Option<&'a Node>,
    values: Vec<Setter>,
}

/// One value from each of several axes.
type Choice<'a> = Vec<(&'static Key, &'a Setter)>;

pub fn expand<'a>(list: &'a Node, context: Context) -> Result<Vec<Draft<'a>>, InputError> {
    let (mut drafts, mut seen, mut total) = (Vec::new(), BTreeSet::new(), 0);
    for (position, entry) in list.some_items()?.iter().enumerate() {
        if let Some(text) = entry.scalar() {
            let error = entry.error(format!("a method must be a map of keys, not '{text}'"));
            return Err(error.remedy("write it as, for example, `- {learner: mtl-feat}`"));
        }
        let fields = entry.fields(&[keys::names(), vec!["name", "tune"]].concat())?;
        let name = fields.read("name", Node::text)?;
        let compared = axes(entry)?;
        let grids = grids(fields)?;
        let sizes = grids.iter().map(|grid| combinations(grid));
        let (count, size) = (
            combinations(&compared),
            sizes.fold(0, usize::saturating_add),
        );
        total = count.saturating_mul(size).saturating_add(total);
        let all_methods = count.saturating_add(drafts.len());
        for (amount, limit, what) in [
            (all_methods, MAX_METHODS, "methods"),
            (size, MAX_CANDIDATES, "candidates for one method"),
            (total, MAX_SETTINGS, "candidates in all"),
        ] {
            if amount > limit {
                let cause = format!("the lists expand to {amount} {what}; the limit is {limit}");
                let remedy = "shorten the lists, or divide the methods between several specs";
                return Err(entry.error(cause).remedy(remedy));
            }
        }
        let methods: Vec<Vec<Settings>> = choices(&compared)
            .map(|choice| candidates(&choice, &grids, context))
            .collect();
        for axis in compared.iter().chain(grids.iter().flatten()) {
            refuse_if_unused(axis, &methods, context)?;
        }
        refuse_if_ill_posed(entry, &methods)?;
        for candidates in methods {
            if seen.insert((name, identity(&candidates))) {
                drafts.push(Draft {
                    entry,
                    position,
                    name,
                    candidates,
                });
            }
        }
    }
    Ok(drafts)
}

/// Bytes that are equal exactly when the candidates are.
pub fn identity(candidates: &[Settings]) -> Vec<u8> {
    postcard::to_stdvec(candidates).expect("settings are plain data")
}

/// The method keys of a map, in the order written.
fn axes(map: &Node) -> Result<Vec<Axis<'_>>, InputError> {
    let mut axes = Vec::new();
    for (name, values) in map.entries()? {
        if let Some(key) = keys::find(name.text()?) {
            axes.push(Axis {
                key,
                written: Some(name),
                values: (key.read)(values)?,
            });
        }
    }
    Ok(axes)
}

/// The grids under `tune`: a map is one, a list of maps several. Each tunes gamma, unless the
/// entry fixes it.
fn grids(entry: Fields<'_>) -> Result<Vec<Vec<Axis<'_>>>, InputError> {
    let mut grids = Vec::new();
    for map in entry.read("tune", Node::some_items)?.unwrap_or_default() {
        check_grid(map, entry)?;
        grids.push(axes(map)?);
    }
    if grids.is_empty() {
        grids.push(Vec::new());
    }
    for grid in &mut grids {
        if entry.get("gamma").is_none() && grid.iter().all(|axis| axis.key.name != "gamma") {
            let setter = |gamma| Rc::new(move |s: &mut Settings| s.gamma = Some(gamma)) as Setter;
            grid.extend(keys::find("gamma").map(|key| Axis {
                key,
                written: None,
                values: DEFAULT_GAMMAS.map(setter).into(),
            }));
        }
        // The order in which the keys are written must not change the method.
        grid.sort_by_key(|axis| keys::KEYS.iter().position(|key| key.name == axis.key.name));
    }
    Ok(grids)
}

fn check_grid(map: &Node, entry: Fields<'_>) -> Result<(), InputError> {
    let grid = map.entries().map_err(|error| {
        error.remedy("name the key that it tunes, as in `tune: {gamma: [10, 1, 0.1]}`")
    })?;
    for (key, values) in grid {
        let name = key.text()?;
        if matches!(name, "folds" | "metric") {
            let error = key.error(format!("'{name}' is not a key of a method"));
            return Err(error.remedy("move it to `protocol: {tune: {folds: 3, metric: mae}}`"));
        }
        key.choice("key", &keys::names())?;
        if let Some(fixed) = entry.key(name) {
            let cause = format!("'{name}' is tuned here but set on {}", fixed.place());
            return Err(key.error(cause).remedy("remove one of the two"));
        }
        if name == "hidden" && values.items().len() > 1 && !keys::lists_layers(values) {
            let error = key.error("this is one network's layers, so there is nothing to tune");
            return Err(error.remedy("list the candidates' layers, as in [[64], [64, 32]]"));
        }
    }
    Ok(())
}

fn combinations(axes: &[Axis<'_>]) -> usize {
    let lengths = axes.iter().map(|axis| axis.values.len());
    lengths.fold(1, usize::saturating_mul)
}

/// Every combination of values, the last axis varying fastest.
fn choices<'a>(axes: &'a [Axis<'_>]) -> impl Iterator<Item = Choice<'a>> {
    (0..combinations(axes)).map(move |mut rest| {
        let pick = |axis: &'a Axis<'_>| {
            let value = &axis.values[rest % axis.values.len()];
            rest /= axis.values.len();
            (axis.key, value)
        };
        axes.iter().rev().map(pick).collect()
    })
}

fn candidates(fixed: &Choice<'_>, grids: &[Vec<Axis<'_>>], context: Context) -> Vec<Settings> {
    let mut seen = BTreeSet::new();
    (grids.iter().flat_map(|grid| choices(grid)))
        .map(|tuned| settings(&[fixed.as_slice(), &tuned].concat(), context))
        .filter(|settings| seen.insert(identity(std::slice::from_ref(settings))))
        .collect()
}

/// Applies the chosen values that have an effect, so that equal fits get equal settings.
fn settings(choice: &Choice<'_>, context: Context) -> Settings {
    let mut written = Settings::default();
    choice.iter().for_each(|(_, set)| set(&mut written));
    let mut settings = Settings::default();
    let learns_tasks = (TASK_LEARNERS.include)(&written);
    if learns_tasks {
        settings.loss = context.loss;
    }
    if !learns_tasks || context.grouped {
        settings.decomposition = None;
    }
    if !(PENALISED.include)(&written) {
        settings.gamma = None;
    }
    settings.standardize = context.standardize;
    let effective = choice
        .iter()
        .filter(|(key, _)| acts(key, &written, context));
    effective.for_each(|(_, set)| set(&mut settings));
    settings
}

fn acts(key: &Key, settings: &Settings, context: Context) -> bool {
    key.acts_on(settings) && !(context.grouped && matches!(key.name, "decomposition" | "voting"))
}

fn refuse_if_unused(
    axis: &Axis<'_>,
    methods: &[Vec<Settings>],
    context: Context,
) -> Result<(), InputError> {
    let mut all = methods.iter().flatten();
    match axis.written {
        Some(written) if !all.any(|settings| acts(axis.key, settings, context)) => {
            let (name, users) = (axis.key.name, axis.key.users.description);
            let error = written.error(format!("no method of this entry uses '{name}'"));
            Err(error.remedy(format!("remove it; it applies only to {users}")))
        }
        _ => Ok(()),
    }
}

fn refuse_if_ill_posed(entry: &Node, methods: &[Vec<Settings>]) -> Result<(), InputError> {
    for settings in methods.iter().flatten() {
        if settings.gamma == Some(0.0) && settings.learner != Learner::Pom {
            let fields = entry.any_fields()?;
            let node = fields.get("gamma").or(fields.get("tune")).unwrap_or(entry);
            let error = node.error("only `learner: pom` takes a gamma of 0");
            return Err(error.remedy("use a small gamma, such as 1e-6, so that an optimum exists"));
        }
    }
    Ok(())
}
