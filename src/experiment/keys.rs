//! The keys of a method: how each is read and shown, and which methods use it.
//!
//! A new key is a field of `Settings` and a row of `KEYS`.

use std::rc::Rc;

use super::limits::{MAX_CANDIDATES, MAX_SIZE};
use super::yaml::{Node, Value};
use crate::io::InputError;
use crate::learners::{Kernel, Learner, Settings};
use crate::neural::Weighting;
use crate::optim::{Epsilon, Loss, Solver};
use crate::ordinal::{Decomposition, Voting};

/// Gives one key one value.
pub type Setter = Rc<dyn Fn(&mut Settings)>;

pub struct Key {
    pub name: &'static str,
    /// A setter for each value that the node lists.
    pub read: fn(&Node) -> Result<Vec<Setter>, InputError>,
    /// The value as a spec would spell it.
    pub show: fn(&Settings) -> String,
    pub users: Users,
}

/// The methods on which a key has an effect.
#[derive(Clone, Copy)]
pub struct Users {
    pub include: fn(&Settings) -> bool,
    pub description: &'static str,
}

pub const LEARNERS: [(&str, Learner); 10] = [
    ("single-task", Learner::SingleTask),
    ("mtl-feat", Learner::MtlFeat),
    ("mtl-select", Learner::MtlSelect),
    ("network", Learner::Network),
    ("pom", Learner::Pom),
    ("logistic-at", Learner::LogisticAt),
    ("multinomial", Learner::Multinomial),
    ("ridge", Learner::Ridge),
    ("rank-svm", Learner::RankSvm),
    ("majority", Learner::Majority),
];
const DECOMPOSITIONS: [(&str, Option<Decomposition>); 4] = [
    ("oaa", Some(Decomposition::OneAgainstAll)),
    ("oao", Some(Decomposition::OneAgainstOne)),
    ("threshold", Some(Decomposition::Threshold)),
    ("none", None),
];
const VOTINGS: [(&str, Voting); 3] = [
    ("standard", Voting::Standard),
    ("weighted", Voting::Weighted),
    ("posterior", Voting::Posterior),
];
const LOSSES: [(&str, Loss); 3] = [
    ("logistic", Loss::Logistic),
    ("svm", Loss::Svm),
    ("squared", Loss::Squared),
];
const SOLVERS: [(&str, Solver); 2] = [
    ("newton", Solver::Newton),
    ("alternating", Solver::Alternating),
];
const KERNELS: [(&str, Kernel); 2] = [("linear", Kernel::Linear), ("rbf", Kernel::Rbf)];
const WEIGHTINGS: [(&str, Weighting); 3] = [
    ("uncertainty", Weighting::Uncertainty),
    ("equal", Weighting::Equal),
    ("separate", Weighting::Separate),
];

const ALL: Users = Users {
    include: |_| true,
    description: "every learner",
};
pub const TASK_LEARNERS: Users = Users {
    include: |s| {
        use Learner::{MtlFeat, MtlSelect, SingleTask};
        matches!(s.learner, SingleTask | MtlFeat | MtlSelect)
    },
    description: "the learners single-task, mtl-feat and mtl-select",
};
const NETWORKS: Users = Users {
    include: |s| s.learner == Learner::Network,
    description: "`learner: network`",
};
const DECOMPOSED: Users = Users {
    include: |s| (TASK_LEARNERS.include)(s) || (NETWORKS.include)(s),
    description: "the learners single-task, mtl-feat, mtl-select and network, on data without `task`",
};
pub const PENALISED: Users = Users {
    include: |s| !matches!(s.learner, Learner::Network | Learner::Majority),
    description: "learners other than network and majority",
};
const FEATURE_READERS: Users = Users {
    include: |s| s.learner != Learner::Majority,
    description: "learners other than majority",
};
const SMOOTHED: Users = Users {
    include: |s| {
        matches!(s.learner, Learner::MtlFeat | Learner::MtlSelect)
            && s.solver == Solver::Alternating
    },
    description: "mtl-feat and mtl-select with `solver: alternating`",
};
const RBF: Users = Users {
    include: |s| (PENALISED.include)(s) && s.kernel == Kernel::Rbf,
    description: "`kernel: rbf`",
};

/// A row of `KEYS`, for the field of `Settings` that the key is named after.
macro_rules! key {
    ($name:literal, $($field:ident).+, $users:expr, one of $table:expr) => {
        key!($name, $($field).+, $users, |node| node.one_of($name, &$table), |value| {
            name_in(&$table, value)
        })
    };
    ($name:literal, $($field:ident).+, $users:expr, $read:expr, $show:expr) => {
        key!($name, $($field).+, $users, @ |node| each(node, $read), $show)
    };
    ($name:literal, $($field:ident).+, $users:expr, @ $read:expr, $show:expr) => {
        Key {
            name: $name,
            read: |node| setters(node, $read, |s, value| s.$($field).+ = value),
            show: |s| shown(&s.$($field).+, $show),
            users: $users,
        }
    };
}

/// In the order in which they make up a method's name.
#[rustfmt::skip]
pub static KEYS: [Key; 21] = [
    key!("decomposition", decomposition, DECOMPOSED, one of DECOMPOSITIONS),
    key!("learner", learner, ALL, one of LEARNERS),
    key!("loss", loss, TASK_LEARNERS, one of LOSSES),
    key!("solver", solver, TASK_LEARNERS, one of SOLVERS),
    key!("kernel", kernel, PENALISED, one of KERNELS),
    key!("weighting", network.weighting, NETWORKS, @ weightings, show_weighting),
    key!("voting", voting, DECOMPOSED, one of VOTINGS),
    key!("balanced", balanced, ALL, Node::flag, bool::to_string),
    key!("intercept", intercept, TASK_LEARNERS, Node::flag, bool::to_string),
    key!("standardize", standardize, FEATURE_READERS, Node::flag, bool::to_string),
    key!("scale_targets", network.scale_targets, NETWORKS, Node::flag, bool::to_string),
    key!("hidden", network.hidden, NETWORKS, @ layer_lists, |sizes| show_layers(sizes)),
    key!("epochs", network.epochs, NETWORKS, size, usize::to_string),
    key!("batch_size", network.batch_size, NETWORKS, size, usize::to_string),
    key!("learning_rate", network.learning_rate, NETWORKS, positive, show_number),
    key!("patience", network.patience, NETWORKS, size, usize::to_string),
    key!("landmarks", landmarks, RBF, size, usize::to_string),
    key!("width", width, RBF, positive, show_number),
    key!("epsilon", epsilon, SMOOTHED, epsilon, show_epsilon),
    key!("tol", tol, PENALISED, tolerance, |tol| format!("{tol:e}")),
    key!("gamma", gamma, PENALISED, gamma, |gamma| gamma.iter().map(show_number).collect()),
];

pub fn names() -> Vec<&'static str> {
    KEYS.iter().map(|key| key.name).collect()
}

pub fn find(name: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name == name)
}

impl Key {
    pub fn acts_on(&self, settings: &Settings) -> bool {
        (self.users.include)(settings)
    }

    /// The distinct values that the key takes among the candidates that use it.
    pub fn values(&self, candidates: &[Settings]) -> Vec<String> {
        let users = candidates.iter().filter(|settings| self.acts_on(settings));
        let mut seen = std::collections::BTreeSet::new();
        let shown = users.map(self.show);
        shown.filter(|value| seen.insert(value.clone())).collect()
    }
}

type Values<T> = Result<Vec<T>, InputError>;

fn setters<T: Clone + 'static>(
    node: &Node,
    read: fn(&Node) -> Values<T>,
    set: fn(&mut Settings, T),
) -> Values<Setter> {
    let setter = |value: T| Rc::new(move |s: &mut Settings| set(s, value.clone())) as Setter;
    Ok(read(node)?.into_iter().map(setter).collect())
}

fn each<T>(node: &Node, read: fn(&Node) -> Result<T, InputError>) -> Values<T> {
    node.some_items()?.iter().map(read).collect()
}

/// Tells a closure the type of its argument.
fn shown<T>(value: &T, show: fn(&T) -> String) -> String {
    show(value)
}

fn size(node: &Node) -> Result<usize, InputError> {
    node.count(1..=MAX_SIZE)
}

fn positive(node: &Node) -> Result<f64, InputError> {
    node.number_where("a number above 0", |number| number > 0.0)
}

fn not_negative(node: &Node) -> Result<f64, InputError> {
    node.number_where("a number of 0 or more", |number| number >= 0.0)
}

fn gamma(node: &Node) -> Result<Option<f64>, InputError> {
    not_negative(node).map(Some)
}

fn tolerance(node: &Node) -> Result<f64, InputError> {
    node.number_where("a number above 0 and below 1", |tol| tol > 0.0 && tol < 1.0)
}

fn epsilon(node: &Node) -> Result<Epsilon, InputError> {
    if node.scalar() == Some("decay") {
        return Ok(Epsilon::Decay);
    }
    let number = node.number_where("a number of 0 or more, or decay", |number| number >= 0.0);
    number.map(Epsilon::Fixed)
}

/// `[64, 32]` is one network; a list of lists is several.
pub fn lists_layers(node: &Node) -> bool {
    let is_list = |item: &Node| matches!(item.value(), Value::List(_));
    node.items().iter().any(is_list)
}

fn layer_lists(node: &Node) -> Values<Vec<usize>> {
    let layers = |node: &Node| match node.value() {
        Value::List(sizes) => sizes.iter().map(size).collect(),
        _ => Ok(vec![size(node)?]),
    };
    match lists_layers(node) {
        true => each(node, layers),
        false => Ok(vec![layers(node)?]),
    }
}

/// A map of weights with lists in it stands for every combination of them.
fn weightings(node: &Node) -> Values<Weighting> {
    let mut all = Vec::new();
    for item in node.some_items()? {
        let Value::Map(entries) = item.value() else {
            all.push(item.one_of("weighting", &WEIGHTINGS)?);
            continue;
        };
        let mut maps = vec![Vec::new()];
        for (target, weights) in entries {
            let (target, weights) = (target.text()?, each(weights, not_negative)?);
            if all.len() + maps.len() * weights.len() > MAX_CANDIDATES {
                let cause = format!("these weights make over {MAX_CANDIDATES} combinations");
                return Err(item.error(cause).remedy("list fewer weights"));
            }
            let extend = |map: Vec<(String, f64)>| {
                let with = move |&weight| [map.clone(), vec![(target.to_owned(), weight)]].concat();
                weights.iter().map(with)
            };
            maps = maps.into_iter().flat_map(extend).collect();
        }
        all.extend(maps.into_iter().map(|mut map| {
            map.sort_by(|a, b| a.0.cmp(&b.0));
            Weighting::Fixed(map)
        }));
    }
    Ok(all)
}

fn name_in<T: PartialEq>(table: &[(&str, T)], value: &T) -> String {
    let rows = table.iter().filter(|(_, other)| other == value);
    rows.map(|(name, _)| *name).collect()
}

fn show_number(number: &f64) -> String {
    match *number == 0.0 || (1e-3..1e6).contains(number) {
        true => number.to_string(),
        false => format!("{number:e}"),
    }
}

fn show_epsilon(epsilon: &Epsilon) -> String {
    match epsilon {
        Epsilon::Fixed(number) => show_number(number),
        Epsilon::Decay => "decay".to_owned(),
    }
}

fn show_layers(sizes: &[usize]) -> String {
    let sizes: Vec<String> = sizes.iter().map(usize::to_string).collect();
    format!("[{}]", sizes.join(","))
}

fn show_weighting(weighting: &Weighting) -> String {
    let Weighting::Fixed(weights) = weighting else {
        return name_in(&WEIGHTINGS, weighting);
    };
    let pair = |(target, weight): &(String, f64)| format!("{target}:{}", show_number(weight));
    let pairs: Vec<String> = weights.iter().map(pair).collect();
    format!("{{{}}}", pairs.join(","))
}
