//! Names each method by the values that set it apart.

use std::collections::BTreeMap;

use super::Method;
use super::keys::{KEYS, Key};
use super::methods::Draft;
use crate::io::InputError;

const SEPARATOR: &str = "/";
const TUNED: &str = "tuned";

/// Keys whose values say by themselves what they are: `oao`, where others need `tol=1e-3`.
const SELF_EVIDENT: [&str; 7] = [
    "decomposition",
    "learner",
    "loss",
    "solver",
    "kernel",
    "weighting",
    "voting",
];

/// For each of `KEYS`, the values that a method gives it: none if unused, several if tuned.
type Profile = Vec<Vec<String>>;

pub fn name(drafts: &[Draft<'_>]) -> Result<Vec<Method>, InputError> {
    let profile = |draft: &Draft<'_>| KEYS.iter().map(|k| k.values(&draft.candidates)).collect();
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
            .map(|(key, value)| (key.name.to_owned(), value))
            .collect(),
        candidates: draft.candidates.clone(),
    });
    Ok(methods.collect())
}

/// Positions in `KEYS` of those on which the methods that use them disagree.
fn varying_keys(group: &[&Profile]) -> Vec<usize> {
    let varies = |&key: &usize| {
        let values = group.iter().map(|profile| &profile[key]);
        let mut used = values.filter(|values| !values.is_empty());
        let first = used.next();
        used.any(|values| Some(values) != first)
    };
    (0..KEYS.len()).filter(varies).collect()
}

/// With `grids`, a tuned key shows its values.
fn traits(
    profile: &Profile,
    keys: &[usize],
    grids: bool,
) -> impl Iterator<Item = (&'static Key, String)> {
    let used = keys.iter().filter(|&&key| !profile[key].is_empty());
    used.map(move |&key| match profile[key].len() > 1 && !grids {
        true => (&KEYS[key], TUNED.to_owned()),
        false => (&KEYS[key], profile[key].join(",")),
    })
}

fn compose(given: Option<&str>, profile: &Profile, varying: &[usize], grids: bool) -> String {
    let part = |(key, value): (&Key, String)| match SELF_EVIDENT.contains(&key.name)
        && ![TUNED, "none"].contains(&&*value)
    {
        true => value,
        false => format!("{}={value}", key.name),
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
        let learner = KEYS.iter().position(|key| key.name == "learner");
        parts.extend(traits(profile, learner.as_slice(), grids).map(part));
    }
    parts.join(SEPARATOR)
}

fn refuse_equal_names(drafts: &[Draft<'_>], names: &[String]) -> Result<(), InputError> {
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
