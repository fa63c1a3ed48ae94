//! Expands the entries of `methods:`. A list compares; a list under `tune` makes candidates.

use std::collections::BTreeSet;

use rankbench_models::contract;
use rankbench_models::contract::{Context, Member, Settings, Value};
use rankbench_tables::fault::InputError;

use super::axes::{GridAxis, Learners, choices, combinations};
use super::keys;
use super::keys::LEARNER;
use super::limits::{MAX_CANDIDATES, MAX_METHODS, MAX_SETTINGS};
use super::naming::{self, UnnamedMethod};
use super::search::{Budget, Space};
use super::yaml::{Fields, Node};

pub fn expand<'a>(
    list: &'a Node,
    context: Context,
    budget: Budget,
) -> Result<Vec<UnnamedMethod<'a>>, InputError> {
    let (mut drafts, mut seen, mut total) = (Vec::new(), BTreeSet::new(), 0);
    for (position, entry) in list.some_items()?.iter().enumerate() {
        if let Some(text) = entry.scalar() {
            let error = entry.error(format!("a method must be a map of keys, not '{text}'"));
            return Err(error.remedy(format!("write it as, for example, `- {{learner: {text}}}`")));
        }
        let fields = entry.fields(&[keys::names(), vec!["name", "tune"]].concat())?;
        let name = fields.read("name", Node::text)?;
        let tuned = fields.read("tune", Node::some_items)?.unwrap_or_default();
        tuned.iter().try_for_each(|map| check_grid(map, fields))?;
        let learners = Learners::named_in(entry, tuned, context, budget, members)?;
        let compared = learners.axes(entry, false)?;
        let grids = grids(&learners, tuned, &compared)?;
        let space = Space {
            learners: &learners,
            grids: &grids,
            budget,
        };
        let (count, size) = (combinations(&compared), space.size());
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
            .map(|choice| space.candidates(&choice))
            .collect();
        for axis in compared.iter().chain(grids.iter().flatten()) {
            refuse_if_unused(axis, &methods)?;
        }
        refuse_if_invalid(entry, &methods)?;
        for candidates in methods {
            if seen.insert((name, identity(&candidates))) {
                let ranges = space.ranges_of(&candidates);
                let has_budget = budget.trials.is_some() || !ranges.is_empty();
                drafts.push(UnnamedMethod {
                    entry,
                    position,
                    name,
                    is_searched: has_budget && candidates.len() > 1,
                    ranges,
                    candidates,
                });
            }
        }
    }
    Ok(drafts)
}

fn members(list: &Node, context: Context, budget: Budget) -> Result<Value, InputError> {
    let methods = naming::name(&expand(list, context, budget)?)?;
    let members = methods.into_iter().map(|method| Member {
        name: method.name,
        candidates: method.candidates,
    });
    Ok(Value::Members(members.collect()))
}

/// Bytes that are equal exactly when the candidates are.
pub fn identity(candidates: &[Settings]) -> Vec<u8> {
    postcard::to_stdvec(candidates).expect("settings are plain data")
}

/// The grids under `tune`: a map is one, a list of maps several. Each also has the learners' own
/// grids, for the keys that the entry leaves open.
fn grids<'a>(
    learners: &Learners,
    maps: &'a [Node],
    compared: &[GridAxis<'_>],
) -> Result<Vec<Vec<GridAxis<'a>>>, InputError> {
    let grids = maps.iter().map(|map| learners.axes(map, true));
    let mut grids = grids.collect::<Result<Vec<_>, _>>()?;
    if grids.is_empty() {
        grids.push(Vec::new());
    }
    for grid in &mut grids {
        for default in learners.default_axes() {
            let is_given = |axis: &GridAxis<'_>| axis.name == default.name;
            if !compared.iter().any(is_given) && !grid.iter().any(is_given) {
                grid.push(default);
            }
        }
        // The order in which the keys are written must not change the method.
        grid.sort_by_key(|axis| keys::place(axis.name));
    }
    Ok(grids)
}

fn check_grid(map: &Node, entry: Fields<'_>) -> Result<(), InputError> {
    let grid = map.entries().map_err(|error| {
        error.remedy("name the key that it tunes, as in `tune: {gamma: [10, 1, 0.1]}`")
    })?;
    for (key, values) in grid {
        let name = key.text()?;
        if matches!(name, "folds" | "metric" | "trials") {
            let error = key.error(format!("'{name}' is not a key of a method"));
            return Err(
                error.remedy("move it to `protocol: {tune: {folds: 3, metric: mae, trials: 20}}`")
            );
        }
        key.choice("key", &keys::names())?;
        match (name, entry.get(name)) {
            ("params", Some(fixed)) => (values.entries()?.iter())
                .try_for_each(|(param, _)| refuse_if_fixed(param, fixed.any_fields()?))?,
            _ => refuse_if_fixed(key, entry)?,
        }
        if name == "hidden" && values.items().len() > 1 && !keys::has_lists(values) {
            let error = key.error("this is one network's layers, so there is nothing to tune");
            return Err(error.remedy("list the candidates' layers, as in [[64], [64, 32]]"));
        }
    }
    Ok(())
}

fn refuse_if_fixed(tuned: &Node, fixed: Fields<'_>) -> Result<(), InputError> {
    let name = tuned.text()?;
    fixed.key(name).map_or(Ok(()), |fixed| {
        let cause = format!("'{name}' is tuned here but set on {}", fixed.place());
        Err(tuned.error(cause).remedy("remove one of the two"))
    })
}

fn refuse_if_unused(axis: &GridAxis<'_>, methods: &[Vec<Settings>]) -> Result<(), InputError> {
    let (name, all) = (axis.name, || methods.iter().flatten());
    let is_used = name == LEARNER || all().any(|settings| settings.value(name).is_some());
    let Some(written) = axis.written.filter(|_| !is_used) else {
        return Ok(());
    };
    let users = match all().find_map(|settings| keys::find(settings, name)?.unmet_condition) {
        Some(condition) => condition.to_owned(),
        None => {
            let mut users = contract::all(Context::default());
            users.retain(|learner| keys::find(learner, name).is_some());
            let users = users
                .iter()
                .map(|user| format!("`learner: {}`", user.name()));
            users.collect::<Vec<_>>().join(", ")
        }
    };
    let error = written.error(format!("no method of this entry uses '{name}'"));
    Err(error.remedy(format!("remove it; it applies only to {users}")))
}

fn refuse_if_invalid(entry: &Node, methods: &[Vec<Settings>]) -> Result<(), InputError> {
    let mut all = methods.iter().flatten();
    let Err((key, fault)) = all.try_for_each(|settings| settings.validate()) else {
        return Ok(());
    };
    let fields = entry.any_fields()?;
    let node = fields.get(key).or(fields.get("tune")).unwrap_or(entry);
    Err(node.error(fault.cause).remedy(fault.remedy))
}
