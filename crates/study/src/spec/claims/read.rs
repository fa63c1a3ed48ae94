//! The syntax of a claim.

use rankbench_models::contract::{DEFAULT, DEFAULT_BASELINE};
use rankbench_tables::fault::InputError;

use super::scope::ClaimScope;
use super::{Claim, ClaimBound, Condition, Difference, Every, Gain, ScoreSource, Side};
use crate::spec::outline::PlanOutline;
use crate::spec::published::Published;
use crate::spec::yaml::{Fields, Node};

const COMMON_KEYS: [&str; 4] = ["claim", "metric", "datasets", "at"];
const OPTIONAL_KEYS: [&str; 5] = ["exceeds", "rope", "every", "relative", "method"];

/// Each condition, with the optional keys that it takes.
const CONDITIONS: [(&str, &[&str]); 7] = [
    ("beats", &["every", "relative", "method"]),
    ("equivalent", &["rope", "every", "relative", "method"]),
    ("gain", &["exceeds", "every", "relative"]),
    ("near", &[]),
    ("at_most", &["every"]),
    ("at_least", &["every"]),
    ("outranks", &[]),
];

pub fn read(
    node: &Node,
    outline: &PlanOutline,
    given: &ClaimContext,
) -> Result<Vec<Claim>, InputError> {
    let mut claims: Vec<Claim> = Vec::new();
    for item in node.items() {
        let claim = read_claim(item, outline, given)?;
        if claims.iter().any(|other| other.sentence == claim.sentence) {
            let error = item.error("two claims have this sentence");
            return Err(error.remedy("reword one: `diff` knows a claim by its sentence"));
        }
        claims.push(claim);
    }
    Ok(claims)
}

fn read_claim(
    node: &Node,
    outline: &PlanOutline,
    given: &ClaimContext,
) -> Result<Claim, InputError> {
    let keys = [
        &COMMON_KEYS[..],
        &CONDITIONS.map(|(kind, _)| kind),
        &OPTIONAL_KEYS,
    ]
    .concat();
    let fields = node.fields(&keys)?;
    let sentence = fields.require("claim", "Joint learning helps.")?.text()?;
    let (kind, body) = find_condition(node, fields)?;

    let metrics: Vec<&str> = (outline.metric_names().into_iter())
        .chain(outline.fit_columns.iter().copied())
        .collect();
    let position = fields
        .read("metric", |node| {
            node.choice("metric of this experiment", &metrics)
        })?
        .unwrap_or(0);
    let metric = metrics[position];
    let has_metric =
        |&d: &usize| (outline.metrics.get(position)).is_none_or(|metric| metric.on_dataset[d]);
    let mut scope = ClaimScope {
        outline,
        published: given.published.iter().find(|table| table.metric == metric),
        datasets: (0..outline.datasets.len()).filter(has_metric).collect(),
        listed: false,
    };
    fields.read("datasets", |list| scope.restrict(list))?;

    let reader = ClaimReader {
        scope,
        fields,
        body,
    };
    let condition = match kind {
        "beats" => reader.pair(None)?,
        "equivalent" => reader.pair(Some(
            fields
                .read("rope", read_width)?
                .unwrap_or((given.rope)(metric)),
        ))?,
        "gain" => reader.two_gains()?,
        "near" => reader.near()?,
        "at_most" => reader.bound(ClaimBound::AtMost)?,
        "at_least" => reader.bound(ClaimBound::AtLeast)?,
        _ => reader.outranks()?,
    };
    Ok(Claim {
        sentence: sentence.split_whitespace().collect::<Vec<_>>().join(" "),
        kind,
        metric: metric.to_owned(),
        condition,
    })
}

fn find_condition<'a>(
    claim: &Node,
    fields: Fields<'a>,
) -> Result<(&'static str, &'a Node), InputError> {
    let mut present = CONDITIONS
        .iter()
        .filter_map(|&(kind, takes)| Some((kind, takes, fields.get(kind)?)));
    let Some((kind, takes, body)) = present.next() else {
        let remedy = format!("add one of {}", CONDITIONS.map(|(kind, _)| kind).join(", "));
        return Err(claim
            .error("this claim has no condition to check")
            .remedy(remedy));
    };
    if let Some((second, _, node)) = present.next() {
        let error = node.error(format!(
            "this claim has two conditions, '{kind}' and '{second}'"
        ));
        return Err(error.remedy("make it two claims"));
    }
    for name in OPTIONAL_KEYS
        .into_iter()
        .filter(|name| !takes.contains(name))
    {
        if let Some(key) = fields.key(name) {
            return Err(key
                .error(format!("'{name}' has no meaning beside '{kind}'"))
                .remedy("remove it"));
        }
    }
    Ok((kind, body))
}

struct ClaimReader<'a> {
    scope: ClaimScope<'a>,
    fields: Fields<'a>,
    /// The value of the key that names the condition.
    body: &'a Node,
}

impl ClaimReader<'_> {
    fn pair(&self, rope: Option<f64>) -> Result<Condition, InputError> {
        let [of, over] = self.body.items() else {
            return Err(self
                .body
                .error("this condition compares two methods")
                .remedy("write [A, B], and quote a name that holds a comma or a bracket"));
        };
        let gain = match self.fields.get("method") {
            Some(method) => self
                .scope
                .ablation(method, [of, over], self.fields.get("at"))?,
            None if self.scope.names_only_a_dataset(of) => {
                let error = of.error("this names a data set, where a method is due");
                return Err(error.remedy("to compare two variants of a file, add `method: NAME`"));
            }
            None => self.gain(of, over, None)?,
        };
        self.difference(gain, None, rope)
    }

    fn two_gains(&self) -> Result<Condition, InputError> {
        const KEYS: [&str; 3] = ["of", "over", "at"];
        let first = self.body.fields(&KEYS)?;
        let (of, over) = (
            first.require("of", DEFAULT)?,
            first.require("over", DEFAULT_BASELINE)?,
        );
        let gain = self.gain(of, over, first.get("at"))?;
        let node = self.fields.require("exceeds", "{at: {train_size: 400}}")?;
        let second = node.fields(&KEYS)?;
        let at = second.get("at").or(first.get("at"));
        let less = self.gain(
            second.get("of").unwrap_or(of),
            second.get("over").unwrap_or(over),
            at,
        )?;
        if less == gain {
            return Err(node
                .error("both gains are the same")
                .remedy("give `exceeds` another `of`, `over` or `at`"));
        }
        self.difference(gain, Some(less), None)
    }

    fn gain(&self, of: &Node, over: &Node, at: Option<&Node>) -> Result<Gain, InputError> {
        let (first, second) = (self.scope.side(of)?, self.scope.side(over)?);
        if first.figures == second.figures {
            return Err(over
                .error(format!("'{}' is compared with itself", first.label))
                .remedy("name two methods"));
        }
        let (datasets, at) = self.scope.at(at.or(self.fields.get("at")))?;
        let datasets = self
            .scope
            .covered(datasets, &[&first, &second], self.body)?;
        Ok(Gain {
            of: first,
            over: second,
            datasets,
            variants: Default::default(),
            at,
        })
    }

    fn difference(
        &self,
        gain: Gain,
        less: Option<Gain>,
        rope: Option<f64>,
    ) -> Result<Condition, InputError> {
        Ok(Condition::Difference(Box::new(Difference {
            gain,
            less,
            rope,
            relative: self.fields.read("relative", Node::flag)?.unwrap_or(false),
            every: self.every()?,
        })))
    }

    fn near(&self) -> Result<Condition, InputError> {
        let near = self
            .body
            .fields(&["method", "value", "published", "margin"])?;
        let target = match (near.get("value"), near.get("published")) {
            (Some(value), None) => Side {
                label: value.text()?.to_owned(),
                figures: ScoreSource::Given(vec![
                    Some(value.number()?);
                    self.scope.outline.datasets.len()
                ]),
            },
            (None, Some(name)) => {
                let table = self.scope.published.ok_or_else(|| no_published(name))?;
                let names: Vec<&str> = table.methods.iter().map(String::as_str).collect();
                self.scope
                    .published_sides()
                    .swap_remove(name.choice("published method", &names)?)
            }
            _ => {
                let error = self.body.error("'near' needs one figure to be near to");
                return Err(error.remedy("give either `value: 0.98` or `published: NAME`"));
            }
        };
        let method = self.scope.side(near.require("method", DEFAULT)?)?;
        Ok(Condition::Level {
            datasets: self.datasets(&[&method, &target])?,
            method,
            band: ClaimBound::Near {
                target,
                margin: near.read("margin", read_width)?,
            },
            every_split: false,
        })
    }

    fn bound(&self, band: fn(f64) -> ClaimBound) -> Result<Condition, InputError> {
        let bound = self.body.fields(&["method", "value"])?;
        let method = self.scope.side(bound.require("method", DEFAULT)?)?;

        Ok(Condition::Level {
            datasets: self.datasets(&[&method])?,
            method,
            band: band(bound.require("value", "1e-5")?.number()?),
            every_split: self.every()? == Some(Every::Split),
        })
    }

    fn outranks(&self) -> Result<Condition, InputError> {
        let fields = self.body.fields(&["method", "others"])?;
        let method = self.scope.side(fields.require("method", DEFAULT)?)?;
        let mut others = Vec::new();
        for item in fields.require("others", "published")?.some_items()? {
            if item.scalar() == Some("published") {
                self.scope.published.ok_or_else(|| no_published(item))?;
                others.extend(self.scope.published_sides());
            } else {
                others.push(self.scope.side(item)?);
            }
            if others.iter().any(|other| other.label == method.label) {
                return Err(item
                    .error(format!("'{}' cannot outrank itself", method.label))
                    .remedy("remove it from `others`"));
            }
        }
        let datasets = self.datasets(&others.iter().chain([&method]).collect::<Vec<_>>())?;
        Ok(Condition::Outranks {
            method,
            others,
            datasets,
        })
    }

    fn every(&self) -> Result<Option<Every>, InputError> {
        let units = [("dataset", Every::Dataset), ("split", Every::Split)];
        self.fields
            .read("every", |node| node.one_of("unit", &units))
    }

    fn datasets(&self, sides: &[&Side]) -> Result<Vec<usize>, InputError> {
        self.scope
            .covered(self.scope.at(self.fields.get("at"))?.0, sides, self.body)
    }
}

fn no_published(node: &Node) -> InputError {
    node.error("there are no published figures of this claim's metric")
        .remedy("add them under `published`, or give the claim the `metric` that they have")
}

pub fn read_width(node: &Node) -> Result<f64, InputError> {
    node.number_where("a number of 0 or more", |width| width >= 0.0)
}

/// What the rest of a spec tells its claims.
pub struct ClaimContext<'a> {
    pub published: &'a [Published],
    pub rope: &'a dyn Fn(&str) -> f64,
}
