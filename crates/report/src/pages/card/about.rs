//! What the model is, and what it was trained on.

use rankbench_models::data::{Costs, TargetKind};
use rankbench_models::model::Model;
use rankbench_tables::fault::counted;
use serde_json::Value;

use super::percent;
use crate::draw::table::{Cell, Table};
use crate::pages::page::Section;
use crate::text::{listed, short};

pub fn name(model: &Model) -> &str {
    match &*model.method {
        "" => "the model",
        name => name,
    }
}

pub fn section(model: &Model) -> Section {
    let caption = "What the model is, and what it was trained on.".to_owned();
    let mut table = Table::new(String::new(), caption, ["Item", "Description"], 2);
    let mut add =
        |item: &str, text: String| table.rows.push(vec![Cell::new(item), Cell::new(text)]);
    add("Settings", settings(model));
    add(
        "Trained on",
        match &model.training {
            Some(one) => {
                let weights = if one.is_weighted {
                    ", with weights"
                } else {
                    ""
                };
                format!(
                    "{} of the data set {}{weights}",
                    counted(one.rows, "row"),
                    model.dataset
                )
            }
            None => format!(
                "The data set {}. The model is too old to say more of its training rows",
                model.dataset
            ),
        },
    );
    for (at, target) in model.targets.iter().enumerate() {
        let counts = model.training.as_ref().map(|one| &one.targets[at].counts);
        let label = |(rank, label): (usize, &String)| match counts {
            Some(counts) => {
                let total: f64 = counts.iter().map(|&count| count as f64).sum();
                format!("{label} ({})", percent(counts[rank] as f64 / total))
            }
            None => label.clone(),
        };
        let labels = Vec::from_iter(target.labels.iter().enumerate().map(label));
        let kind = match model.pipeline.targets[at].kind {
            TargetKind::Ordinal => labels.join(" < "),
            TargetKind::Class => labels.join(", "),
            TargetKind::Real => "a real value".to_owned(),
        };
        add("Predicts", format!("{}: {kind}", target.name));
    }
    if let Some(costs) = &model.costs {
        let costs = match costs {
            Costs::PerRank { under, over } => {
                format!(
                    "{} for each rank too low, and {} for each too high",
                    short(*under),
                    short(*over)
                )
            }
            Costs::Table(table) => format!("{table:?}, with a row for each true label"),
        };
        add("Decides by", format!("The least expected cost: {costs}"));
    }
    let inputs = model.inputs();
    let own = model.conventions.by_source(&inputs);
    let reliance = |at: usize| model.training.as_ref()?.columns[at].reliance;
    let mut order = Vec::from_iter(0..own.len());
    order.sort_by(|&a, &b| {
        reliance(b)
            .unwrap_or(0.0)
            .total_cmp(&reliance(a).unwrap_or(0.0))
    });
    let names = listed(order.iter().map(|&at| &inputs[own[at][0]].name));
    let how = if own.len() > 1 && reliance(0).is_some() {
        ", from the most relied on"
    } else {
        ""
    };
    add(
        "Reads",
        format!("{}{how}: {names}", counted(own.len(), "column")),
    );
    Section {
        title: "The model".to_owned(),
        tables: vec![table],
        plots: Vec::new(),
    }
}

fn settings(model: &Model) -> String {
    let plain = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let shown = |(key, value): (&String, &Value)| match value.as_array() {
        // The members of a stack go by their names.
        Some(items) if !items.is_empty() => {
            let names = items
                .iter()
                .map(|item| plain(item.get("name").unwrap_or(item)));
            format!("{key}: [{}]", Vec::from_iter(names).join(", "))
        }
        _ => format!("{key}: {}", plain(value)),
    };
    let (learner, others): (Vec<_>, Vec<_>) =
        model.settings.iter().partition(|one| one.0 == "learner");
    Vec::from_iter(learner.into_iter().chain(others).map(shown)).join(", ")
}
