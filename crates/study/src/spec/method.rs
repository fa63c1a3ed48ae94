//! An entry of `methods:` with its lists expanded.

use std::collections::BTreeMap;

use rankbench_models::contract::{Complexity, Settings, Size, Value};
use rankbench_models::data::Dataset;
use rankbench_models::prepare::encode::EncodingCost;

use super::keys;
use super::range::SearchRange;

#[derive(Debug, Clone)]
pub struct Method {
    pub name: String,
    /// The keys and values that set it apart from the other methods.
    pub traits: Vec<(String, String)>,
    /// The grid that inner folds choose from; one entry when nothing is tuned.
    pub candidates: Vec<Settings>,
    /// Those under `tune` that its candidates were drawn from.
    pub ranges: Vec<SearchRange>,
    /// Its candidates are trials, whose number the spec's budget limits.
    pub is_searched: bool,
}

impl Method {
    /// Each key that the method uses, with its value as a spec spells it, or several if it is tuned.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        // As `depends` does, it goes without saying unless it is used.
        let is_said = |(key, values): &(&str, Vec<String>)| *key != "joint" || *values != ["false"];
        keys::profile(&self.candidates).into_iter().filter(is_said)
    }

    /// What a tuned key is chosen from, given its `values`: those, or else its range.
    pub fn tuned_over(&self, key: &str, values: &[String]) -> String {
        let ranges = |param: Option<&str>| {
            let all = self.ranges.iter();
            let own = all.filter(|range| range.key == key && range.param.as_deref() == param);
            Vec::from_iter(own.map(SearchRange::to_string))
        };
        let or_listed = |ranges: Vec<String>, values: &[String]| match ranges.is_empty() {
            true => values.join(", "),
            false => ranges.join(", "),
        };
        if key != "params" || !self.is_searched {
            return or_listed(ranges(None), values);
        }
        let mut params = BTreeMap::<String, Vec<String>>::new();
        for candidate in &self.candidates {
            let Some(Value::Params(own)) = candidate.value(key) else {
                continue;
            };
            for (name, value) in own.map() {
                let (listed, value) = (params.entry(name.clone()).or_default(), value.to_string());
                listed.extend((!listed.contains(&value)).then_some(value));
            }
        }
        let entry = |(name, values): (&String, &Vec<String>)| {
            format!("{name}: {}", or_listed(ranges(Some(name)), values))
        };
        format!(
            "{{{}}}",
            Vec::from_iter(params.iter().map(entry)).join("; ")
        )
    }

    /// A rough count of the operations in tuning and refitting on `rows` training rows.
    pub fn cost(&self, data: &Dataset, rows: usize, folds: usize) -> f64 {
        let count = self.candidates.len();
        let size = Size::new(data, rows, count);
        let grid: f64 = self.candidates.iter().map(|one| one.cost(size)).sum();
        let encoding = self.encoding(data).cost * size.rows;
        match count {
            1 => grid + encoding,
            _ => grid * ((folds - 1) as f64 + 1.0 / count as f64) + encoding * folds as f64,
        }
    }

    fn encoding(&self, data: &Dataset) -> EncodingCost {
        EncodingCost::of(&data.frame, self.candidates[0].encoder_options().mode)
    }

    /// For each key or entry of `params` in which the candidates differ, its value in each candidate
    /// that has it.
    pub fn tuned_values(&self) -> BTreeMap<String, Vec<Option<serde_json::Value>>> {
        let mut all = BTreeMap::new();
        for (at, candidate) in self.candidates.iter().enumerate() {
            let mut keys = candidate.to_json();
            if let Some(serde_json::Value::Object(params)) = keys.remove("params") {
                keys.extend(params);
            }
            for (key, value) in keys {
                all.entry(key)
                    .or_insert_with(|| vec![None; self.candidates.len()])[at] = Some(value);
            }
        }
        all.retain(|_, values| values.iter().any(|value| *value != values[0]));
        all
    }

    /// The same, with the numbers alone.
    pub fn tuned_numbers(&self) -> BTreeMap<String, Vec<Option<f64>>> {
        let numbers = |(key, values): (String, Vec<Option<serde_json::Value>>)| {
            (
                key,
                values.into_iter().map(|value| value?.as_f64()).collect(),
            )
        };
        self.tuned_values().into_iter().map(numbers).collect()
    }

    pub fn complexity(&self) -> Complexity {
        let all = self.candidates.iter().map(|one| one.complexity());
        all.fold(Complexity::Constant, Complexity::max)
    }

    /// The bytes that fitting to `rows` training rows holds at its peak.
    pub fn memory(&self, data: &Dataset, rows: usize) -> f64 {
        let size = Size::new(data, rows, self.candidates.len());
        let needs = self.candidates.iter().map(|one| one.memory(size));
        needs.fold(0.0, f64::max) + self.encoding(data).memory * size.rows
    }
}
