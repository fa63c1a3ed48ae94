//! A range under `tune`, from which a search draws its values.

use std::fmt;

use rankbench_models::contract::{Domain, Params, Value};
use rankbench_tables::fault::InputError;

use super::yaml::Node;

const SCALES: [(&str, Scale); 3] = [
    ("log", Scale::Log),
    ("uniform", Scale::Uniform),
    ("int", Scale::Int),
];
const FORMS: &str =
    "write `{log: [0.01, 10]}`, `{uniform: [0.5, 1]}` or `{int: [3, 10]}`, or list the values";
/// Whole numbers up to this are exact as floats, and no range's width overflows.
const LARGEST: f64 = 1e15;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scale {
    Log,
    Uniform,
    Int,
}

#[derive(Clone, Debug)]
pub struct SearchRange {
    pub key: String,
    /// The entry of `params`, if that is the key.
    pub param: Option<String>,
    scale: Scale,
    /// Both belong to it.
    pub ends: [f64; 2],
    /// For each end, whether the key takes values beyond it.
    pub can_extend: [bool; 2],
}

impl SearchRange {
    /// Whether `node` is a map whose one key names a scale.
    pub fn is_written_in(node: &Node) -> bool {
        let is_scale = |key: &Node| SCALES.iter().any(|scale| key.scalar() == Some(scale.0));
        matches!(node.entries(), Ok([(key, _)]) if is_scale(key))
    }

    /// `domains` are those of the key in each learner that has it.
    pub fn read(
        node: &Node,
        key: &str,
        param: Option<&str>,
        domains: &[Domain],
    ) -> Result<Self, InputError> {
        let [(scale, list)] = node.entries()? else {
            return Err(node.error("a range has one scale").remedy(FORMS));
        };
        let scale = scale.one_of("scale", &SCALES)?;
        let name = param.unwrap_or(key);
        let refuse = |cause: &str, remedy: &str| {
            let error = node.error(format!("the range of '{name}' {cause}"));
            Err(error.remedy(remedy))
        };
        let [low, high] = list.items() else {
            return refuse("needs two numbers, its least and its greatest", FORMS);
        };
        let end = |node: &Node| {
            node.number_where("a number within 1e15 of 0", |end| end.abs() <= LARGEST)
        };
        let ends @ [low, high] = [end(low)?, end(high)?];
        if low > high {
            return refuse("is reversed", &format!("write [{high}, {low}]"));
        } else if low == high {
            return refuse("is empty", &format!("widen it, or write `{name}: {low}`"));
        } else if scale == Scale::Log && low <= 0.0 {
            let remedy = "start it above 0, or make it `uniform`";
            return refuse("reaches 0, which has no logarithm", remedy);
        } else if scale == Scale::Int && ends.iter().any(|end| end.fract() != 0.0) {
            return refuse("is `int`, but its ends are not whole", "make it `uniform`");
        }
        let takes = |value: f64| domains.iter().all(|domain| takes(domain, value));
        if let Some(domain) = domains
            .iter()
            .find(|d| !ends.iter().all(|&e| self::takes(d, e)))
        {
            let remedy = format!("make each end {}", describe(domain));
            return refuse("has an end that the key does not take", &remedy);
        }
        let beyond = |step: f64, next: f64, end: f64| {
            end != 0.0 && (takes(end + step) || scale != Scale::Int && takes(next))
        };
        Ok(Self {
            key: key.to_owned(),
            param: param.map(str::to_owned),
            scale,
            ends,
            can_extend: [
                beyond(-1.0, low.next_down(), low),
                beyond(1.0, high.next_up(), high),
            ],
        })
    }

    pub fn name(&self) -> &str {
        self.param.as_deref().unwrap_or(&self.key)
    }

    /// The value at `share` of the way along, for a key with this domain.
    pub fn value(&self, share: f64, domain: &Domain) -> Value {
        let number = self.quantile(share);
        match (domain, &self.param) {
            (_, Some(param)) => {
                let json = match self.scale {
                    Scale::Int => (number as i64).into(),
                    _ => number.into(),
                };
                Value::Params(Params::default().with([(param.clone(), json)]))
            }
            (Domain::Count(_) | Domain::CountOrAuto(_), _) => Value::Count(number.round() as usize),
            _ => Value::Number(number),
        }
    }

    /// How far along `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let [low, high] = self.ends;
        match self.scale {
            Scale::Log => (value.ln() - low.ln()) / (high.ln() - low.ln()),
            _ => (value - low) / (high - low),
        }
    }

    /// Rounded, so that a paper can print it, and so that it is the same on every processor.
    fn quantile(&self, share: f64) -> f64 {
        let [low, high] = self.ends;
        let (exact, size) = match self.scale {
            Scale::Int => return (low + share * (high - low + 1.0)).floor().min(high) + 0.0,
            Scale::Uniform => (low + share * (high - low), high - low),
            Scale::Log => {
                let exact = (low.ln() + share * (high.ln() - low.ln())).exp();
                (exact, exact.min(high - low))
            }
        };
        let decimals = 2.0 + exact.abs().log10().floor() - size.log10().floor();
        let text = format!("{exact:.*e}", decimals.clamp(0.0, 16.0) as usize);
        text.parse().unwrap_or(exact).clamp(low, high) + 0.0
    }
}

/// Such as `log [0.01, 0.3]`.
impl fmt::Display for SearchRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = SCALES.iter().find(|scale| scale.1 == self.scale);
        let [low, high] = self.ends.map(Value::Number);
        write!(f, "{} [{low}, {high}]", scale.expect("each is named").0)
    }
}

/// Whether a key with this domain can have a range.
pub fn is_numeric(domain: &Domain) -> bool {
    matches!(
        domain,
        Domain::Count(_) | Domain::CountOrAuto(_) | Domain::Number(_) | Domain::NumberOrWord(..)
    )
}

fn takes(domain: &Domain, value: f64) -> bool {
    match domain {
        Domain::Count(counts) | Domain::CountOrAuto(counts) => {
            value >= 0.0 && value.fract() == 0.0 && counts.contains(&(value as usize))
        }
        Domain::Number(numbers) | Domain::NumberOrWord(numbers, _) => (numbers.holds)(value),
        _ => true,
    }
}

fn describe(domain: &Domain) -> String {
    match domain {
        Domain::Count(counts) | Domain::CountOrAuto(counts) => {
            format!("a whole number from {} to {}", counts.start(), counts.end())
        }
        Domain::Number(numbers) | Domain::NumberOrWord(numbers, _) => numbers.words.to_owned(),
        _ => "a number".to_owned(),
    }
}
