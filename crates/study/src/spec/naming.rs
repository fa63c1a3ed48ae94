//! Names each method by the values that set it apart.

use std::collections::BTreeMap;

use rankbench_models::contract;
use rankbench_models::contract::{Context, Settings};
use rankbench_tables::fault::InputError;

use super::keys;
use super::keys::LEARNER;
use super::method::Method;
use super::range::SearchRange;
use super::yaml::Node;

const SEPARATOR: &str = "/";
const TUNED: &str = "tuned";

/// Keys whose values say by themselves what they are: `oao`, where others need `tol=1e-3`.
const SELF_EVIDENT: [&str; 10] = [
    "decomposition",
    LEARNER,
    "loss",
    "solver",
    "kernel",
    "weighting",
    "voting",
    "python",
    "command",
    "model",
];

/// The values that a method gives each key that it uses: several if the key is tuned.
type Profile = BTreeMap<&'static str, Vec<String>>;

/// A method before it is named.
pub struct UnnamedMethod<'a> {
    pub entry: &'a Node,
    /// The entry's position under `methods`.
    pub position: usize,
    pub name: Option<&'a str>,
    pub candidates: Vec<Settings>,
    pub ranges: Vec<SearchRange>,
    pub is_searched: bool,
}

/// A range counts by its ends, so that no name depends on what was drawn from it.
fn profile(draft: &UnnamedMethod<'_>) -> Profile {
    let mut profile = Profile::from_iter(keys::profile(&draft.candidates));
    for (key, values) in &mut profile {
        let ranges = draft.ranges.iter().filter(|range| range.key == *key);
        let ends = Vec::from_iter(ranges.flat_map(|range| range.ends.map(|end| end.to_string())));
        if !ends.is_empty() {
            *values = ends;
        }
    }
    profile
}

pub fn name(drafts: &[UnnamedMethod<'_>]) -> Result<Vec<Method>, InputError> {
    let profiles: Vec<Profile> = drafts.iter().map(profile).collect();

    // An entry with a name is told apart within itself; all the others, from each other.
    let mut groups: BTreeMap<Option<usize>, Vec<usize>> = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate() {
        let group = draft.name.map(|_| draft.position);
        groups.entry(group).or_default().push(index);
    }
    let mut names = vec![String::new(); drafts.len()];
    for members in groups.values() {
        let group: Vec<&Profile> = members.iter().map(|&index| &profiles[index]).collect();
        let varying = varying_keys(&group);
        let spell =
            |index: usize, grids| compose(drafts[index].name, &profiles[index], &varying, grids);
        let short: Vec<String> = members.iter().map(|&index| spell(index, false)).collect();
        for (&index, name) in members.iter().zip(&short) {
            let ambiguous = short.iter().filter(|other| *other == name).count() > 1;
            names[index] = spell(index, ambiguous);
        }
    }
    refuse_equal_names(drafts, &names)?;

    let varying = varying_keys(&profiles.iter().collect::<Vec<_>>());
    let methods = drafts.iter().zip(names).zip(&profiles);
    let methods = methods.map(|((draft, name), profile)| Method {
        name,
        traits: (traits(profile, &varying, false))
            .map(|(key, value)| (key.to_owned(), value))
            .collect(),
        candidates: draft.candidates.clone(),
        ranges: draft.ranges.clone(),
        is_searched: draft.is_searched,
    });
    Ok(methods.collect())
}

/// The keys on which the methods that use them disagree, in order.
fn varying_keys(group: &[&Profile]) -> Vec<&'static str> {
    let defaults: Vec<Profile> = group.iter().map(|own| defaults(own)).collect();
    // That a forest's usual depth is not that of boosting says nothing beyond the learners' names.
    let is_telling = |key: &&str| {
        let mut pairs = group.iter().zip(&defaults);
        SELF_EVIDENT.contains(key) || pairs.any(|(own, usual)| own.get(key) != usual.get(key))
    };
    let varies = |key: &&str| {
        let mut used = group.iter().filter_map(|profile| profile.get(key));
        let first = used.next();
        used.any(|values| Some(values) != first)
    };
    let keys = keys::names().into_iter();
    keys.filter(varies).filter(is_telling).collect()
}

/// What the method's learners take if nothing is said.
fn defaults(profile: &Profile) -> Profile {
    let names = profile.get(LEARNER).into_iter().flatten();
    let usual = names.filter_map(|name| contract::find(name, Context::default()));
    Profile::from_iter(keys::profile(&Vec::from_iter(usual)))
}

/// With `grids`, a tuned key shows its values.
fn traits(
    profile: &Profile,
    keys: &[&'static str],
    grids: bool,
) -> impl Iterator<Item = (&'static str, String)> {
    keys.iter().filter_map(move |&key| match profile.get(key)? {
        values if values.len() > 1 && !grids => Some((key, TUNED.to_owned())),
        values => Some((key, values.join(","))),
    })
}

fn compose(
    given: Option<&str>,
    profile: &Profile,
    varying: &[&'static str],
    grids: bool,
) -> String {
    let part = |(key, value): (&str, String)| match SELF_EVIDENT.contains(&key)
        && ![TUNED, "none"].contains(&&*value)
    {
        true => value,
        false => format!("{key}={value}"),
    };
    let mut parts: Vec<String> = given.iter().map(|&name| name.to_owned()).collect();
    parts.extend(traits(profile, varying, grids).map(part));
    // These defaults go without saying, where anything else is said.
    for default in [format!("gamma={TUNED}"), "decomposition=none".to_owned()] {
        if parts.len() > 1 {
            parts.retain(|part| *part != default);
        }
    }
    if parts.is_empty() {
        parts.extend(traits(profile, &[LEARNER], grids).map(part));
    }
    parts.join(SEPARATOR)
}

fn refuse_equal_names(drafts: &[UnnamedMethod<'_>], names: &[String]) -> Result<(), InputError> {
    let mut owners = BTreeMap::new();
    for (draft, name) in drafts.iter().zip(names) {
        if let Some(first) = owners.insert(name, draft.entry) {
            let cause = format!("the method on {} is also named '{name}'", first.place());
            let remedy = "give each of them its own `name`";
            return Err(draft.entry.error(cause).remedy(remedy));
        }
    }
    Ok(())
}
