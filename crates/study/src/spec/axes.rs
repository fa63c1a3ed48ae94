//! The lists of one entry of `methods:`, and their combinations.

use rankbench_models::contract;
use rankbench_models::contract::{Context, Domain, Settings, Value};
use rankbench_tables::fault::InputError;

use super::keys;
use super::keys::LEARNER;
use super::range::{self, SearchRange};
use super::search::Budget;
use super::yaml::Node;

/// A range stands for this many values.
const RANGE_STEPS: usize = 1 << 30;

/// A key of an entry, with the values listed for it.
#[derive(Clone)]
pub struct GridAxis<'a> {
    pub name: &'a str,
    /// Under `tune`, each entry of `params` is an axis.
    pub param: Option<&'a str>,
    /// In place of `values`.
    pub range: Option<SearchRange>,
    /// `None` for a learner's default grid.
    pub written: Option<&'a Node>,
    /// For each of the entry's learners, the values as it reads them: none if it lacks the key.
    values: Vec<Vec<Value>>,
}

/// A position on each of several axes.
pub type GridPoint<'a> = Vec<(&'a GridAxis<'a>, usize)>;

/// The defaults of the learners that an entry names, or first of all the default learner.
pub struct Learners {
    pub defaults: Vec<Settings>,
    context: Context,
    budget: Budget,
    members: ReadMembers,
}

type ReadMembers = fn(&Node, Context, Budget) -> Result<Value, InputError>;

impl Learners {
    /// `grids` are the maps under `tune`.
    pub fn named_in(
        entry: &Node,
        grids: &[Node],
        context: Context,
        budget: Budget,
        members: ReadMembers,
    ) -> Result<Self, InputError> {
        let all = contract::all(context);
        let names: Vec<&str> = all.iter().map(|learner| learner.name()).collect();
        let mut defaults = Vec::new();
        let mut named = |map: &Node| -> Result<bool, InputError> {
            let fields = map.any_fields()?;
            let listed = fields.read(LEARNER, Node::some_items)?;
            for node in listed.unwrap_or_default() {
                defaults.push(all[node.choice(LEARNER, &names)?].clone());
            }
            let mut implied = all.iter().filter(|one| is_chosen_by_its_key(one));
            let implied = implied.find(|one| listed.is_none() && fields.get(one.name()).is_some());
            defaults.extend(implied.cloned());
            Ok(listed.is_some() || implied.is_some())
        };
        let in_entry = named(entry)?;
        let in_grids: Vec<bool> = grids.iter().map(named).collect::<Result<_, _>>()?;
        if !in_entry && (in_grids.is_empty() || in_grids.contains(&false)) {
            defaults.splice(0..0, contract::find(contract::DEFAULT, context));
        }
        Ok(Self {
            defaults,
            context,
            budget,
            members,
        })
    }

    /// The method keys of a map, in the order written.
    pub fn axes<'a>(&self, map: &'a Node, is_tuned: bool) -> Result<Vec<GridAxis<'a>>, InputError> {
        let (known, mut axes) = (keys::names(), Vec::new());
        for (key, node) in map.entries()? {
            let name = key.text()?;
            if !known.contains(&name) || node.is_null() {
                continue;
            }
            match (name, is_tuned) {
                ("params", true) => {
                    for (param, node) in node.entries()? {
                        axes.push(self.axis(key, Some(param.text()?), node, true)?);
                    }
                }
                _ => axes.push(self.axis(key, None, node, is_tuned)?),
            }
        }
        Ok(axes)
    }

    fn axis<'a>(
        &self,
        key: &'a Node,
        param: Option<&'a str>,
        node: &Node,
        is_tuned: bool,
    ) -> Result<GridAxis<'a>, InputError> {
        let name = key.text()?;
        let domain = |learner: &Settings| match name {
            LEARNER => Some(Domain::Word(
                self.defaults.iter().map(|d| d.name()).collect(),
            )),
            _ => keys::find(learner, name).map(|key| key.domain),
        };
        let domains = Vec::from_iter(self.defaults.iter().filter_map(domain));
        let is_numeric = domains.iter().any(range::is_numeric);
        // Under `tune`, any map in place of a number is a range, so that a misspelt scale is named.
        let is_range = match SearchRange::is_written_in(node) {
            true => is_numeric || param.is_some(),
            false => is_numeric && is_tuned && node.entries().is_ok(),
        };
        if is_range && !is_tuned {
            SearchRange::read(node, name, None, &domains)?;
            let error = node.error(format!("'{name}' has a range, which only a search can use"));
            return Err(error.remedy(format!("move it under `tune`: `tune: {{{name}: ...}}`")));
        }
        let members = |list: &Node| (self.members)(list, self.context, self.budget);
        let read = |learner: &Settings| match (domain(learner).filter(|_| !is_range), param) {
            (None, _) => Ok(Vec::new()),
            (Some(_), Some(param)) => keys::tuned_param(param, node),
            (Some(domain), None) => keys::read(node, name, &domain, &members),
        };
        let range = is_range.then(|| SearchRange::read(node, name, param, &domains));
        Ok(GridAxis {
            name,
            param,
            range: range.transpose()?,
            written: Some(key),
            values: self.defaults.iter().map(read).collect::<Result<_, _>>()?,
        })
    }

    /// The grids that the learners tune over unless told otherwise.
    pub fn default_axes(&self) -> Vec<GridAxis<'static>> {
        let keys = self.defaults.iter().flat_map(Settings::all);
        let mut names: Vec<_> = keys
            .filter(|k| !k.grid.is_empty())
            .map(|k| k.name)
            .collect();
        names.sort_unstable();
        names.dedup();
        let axis = |name| {
            let grid = |learner| keys::find(learner, name).map_or(&[][..], |key| key.grid);
            let values = |learner| grid(learner).iter().copied().map(Value::Number).collect();
            GridAxis {
                name,
                param: None,
                range: None,
                written: None,
                values: self.defaults.iter().map(values).collect(),
            }
        };
        names.into_iter().map(axis).collect()
    }

    /// The chosen learner, with those of the chosen values that have an effect on it.
    pub fn settings(&self, choice: &GridPoint<'_>) -> Settings {
        let named = choice.iter().find(|(axis, _)| axis.name == LEARNER);
        let is_named = |learner: &Settings| match named {
            Some((axis, at)) => axis.values[0][*at] == Value::Word(learner.name()),
            None => choice.iter().any(|(axis, _)| axis.name == learner.name()),
        };
        let learner = self.defaults.iter().position(is_named).unwrap_or(0);
        let defaults = &self.defaults[learner];
        let value = |&(axis, at): &(&GridAxis, usize)| match &axis.range {
            Some(range) => {
                let share = (at as f64 + 0.5) / RANGE_STEPS as f64;
                Some(range.value(share, &keys::find(defaults, axis.name)?.domain))
            }
            None => axis.values[learner]
                .get(at)
                .or(axis.values[learner].last())
                .cloned(),
        };
        let values = Vec::from_iter(choice.iter().map(value));
        let named = choice.iter().zip(&values);
        let named = named.filter_map(|((axis, _), value)| Some((axis.name, value.as_ref()?)));
        defaults.with_all(&Vec::from_iter(named))
    }
}

/// As `python: NAME` needs no `learner: python`.
fn is_chosen_by_its_key(learner: &Settings) -> bool {
    keys::find(learner, learner.name()).is_some()
}

impl GridAxis<'_> {
    pub fn len(&self) -> usize {
        match self.range {
            Some(_) => RANGE_STEPS,
            None => self.values.iter().map(Vec::len).fold(1, usize::max),
        }
    }
}

pub fn combinations(axes: &[GridAxis<'_>]) -> usize {
    axes.iter()
        .map(GridAxis::len)
        .fold(1, usize::saturating_mul)
}

/// Every combination of values, the last axis varying fastest.
pub fn choices<'a>(axes: &'a [GridAxis<'a>]) -> impl Iterator<Item = GridPoint<'a>> {
    (0..combinations(axes)).map(move |mut rest| {
        let pick = |axis: &'a GridAxis<'a>| {
            let at = rest % axis.len();
            rest /= axis.len();
            (axis, at)
        };
        axes.iter().rev().map(pick).collect()
    })
}
