//! The parameters of any learner, behind one type.

use std::any::Any;
use std::fmt;
use std::ops::Deref;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::domain::Domain;
use super::error::Unsupported;
use super::learner::{Learner, Member, Parameters, Settings, Value};
use crate::data::Dataset;

/// A read-only copy of a [`Key`](super::Key) and its value.
#[derive(Clone)]
pub struct Setting {
    pub name: &'static str,
    pub domain: Domain,
    pub value: Value,
    /// As a spec would spell it.
    pub shown: String,
    /// The values that are tuned over, unless a spec gives the key.
    pub grid: &'static [f64],
    /// If the key has no effect now, the condition under which it would.
    pub unmet_condition: Option<&'static str>,
}

impl<L: Learner + Clone + Serialize> Parameters for L {
    fn copy(&self) -> Box<dyn Parameters> {
        Box::new(self.clone())
    }

    fn identity(&self) -> Vec<u8> {
        postcard::to_stdvec(&(self.name(), self)).expect("parameters are plain data")
    }
}

impl Settings {
    pub fn new(learner: impl Learner + Clone + Serialize) -> Self {
        Self::from_boxed(Box::new(learner))
    }

    fn from_boxed(learner: Box<dyn Parameters>) -> Self {
        Self {
            identity: learner.identity().into(),
            learner: learner.into(),
        }
    }

    /// A copy with those of `values` that have an effect, so that equal fits get equal settings.
    pub fn with_all(&self, values: &[(&str, &Value)]) -> Self {
        let apply = |values: &[(&str, &Value)]| {
            let mut learner = self.learner.copy();
            for key in learner.keys() {
                let given = values.iter().filter(|given| given.0 == key.name);
                if let Some(value) = given.map(|g| g.1.clone()).reduce(Value::joined_with) {
                    (key.set)(&value);
                }
            }
            learner
        };
        let mut written = apply(values);
        let keys = written.keys();
        let acts = |name: &str| {
            keys.iter()
                .any(|k| k.name == name && k.unmet_condition.is_none())
        };
        let effective: Vec<_> = values.iter().copied().filter(|v| acts(v.0)).collect();
        Self::from_boxed(apply(&effective))
    }

    pub fn with(&self, name: &str, value: impl Into<Value>) -> Self {
        self.with_all(&[(name, &value.into())])
    }

    /// These settings, and those of all the methods within them.
    pub fn with_nested(&self) -> Vec<&Self> {
        let parts = self.nested().into_iter().flat_map(Self::with_nested);
        [self].into_iter().chain(parts).collect()
    }

    /// The parameters, if they are those of the learner `L`.
    pub fn of<L: Learner>(&self) -> Option<&L> {
        (&*self.learner as &dyn Any).downcast_ref()
    }

    /// A copy without the keys that only act after fitting. Candidates with equal copies share one
    /// fit.
    pub fn fit_part(&self) -> Self {
        let mut learner = self.learner.copy();
        learner.forget_decision();
        Self::from_boxed(learner)
    }

    /// Every key that the learner has, in the order that it lists them.
    pub fn all(&self) -> Vec<Setting> {
        let mut learner = self.learner.copy();
        let settings = learner.keys().into_iter().map(|key| Setting {
            name: key.name,
            domain: key.domain,
            shown: (key.show)(&key.value),
            value: key.value,
            grid: key.grid,
            unmet_condition: key.unmet_condition,
        });
        settings.collect()
    }

    /// The keys that have an effect.
    pub fn used(&self) -> impl Iterator<Item = Setting> + use<> {
        self.all()
            .into_iter()
            .filter(|one| one.unmet_condition.is_none())
    }

    /// The value of a key, if it has an effect.
    pub fn value(&self, name: &str) -> Option<Value> {
        self.used()
            .find(|one| one.name == name)
            .map(|one| one.value)
    }

    /// As an entry of `methods:` would have them.
    pub fn to_json(&self) -> serde_json::Map<String, serde_json::Value> {
        let used = self.used().map(|one| (one.name, one.value.to_json()));
        let all = [("learner", json!(self.name()))].into_iter().chain(used);
        all.map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

impl Member {
    pub(crate) fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        self.candidates.iter().try_for_each(|one| one.check(data))
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        let grid: Vec<_> = self.candidates.iter().map(Settings::to_json).collect();
        let mut entry = match &grid[..] {
            [only] => json!(only),
            _ => json!({"tune": grid}),
        };
        entry["name"] = json!(self.name);
        entry
    }
}

impl Deref for Settings {
    type Target = dyn Learner;

    fn deref(&self) -> &dyn Learner {
        &*self.learner
    }
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

/// For cache keys. Settings are read from specs, and never back from these bytes.
impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.identity)
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.learner.fmt(f)
    }
}
