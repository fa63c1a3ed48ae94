//! The content of a version-1 model file, frozen, and its upgrade.
//!
//! These types never change: they say what the stored files hold. When a working type changes its
//! stored form, `upgrade` learns to write the new one. `tests/fixtures/models/1` checks it.

use rankbench_models::contract;
use rankbench_models::contract::Context;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Content {
    dataset: String,
    method: String,
    columns: Vec<Column>,
    task: Option<Column>,
    targets: Vec<Target>,
    model: Model,
}

#[derive(Serialize, Deserialize)]
struct Column {
    name: String,
    categories: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
struct Target {
    name: String,
    labels: Vec<String>,
}

#[derive(Deserialize)]
struct Model {
    settings: Settings,
    targets: Vec<TargetShape>,
    preparation: Preparation,
    predictor: Predictor,
}

/// Every key of every learner, used or not. Predictions depend on two, and a file may lack any.
#[derive(Deserialize)]
struct Settings {
    learner: Option<String>,
    voting: Option<String>,
    #[serde(default)]
    balanced: bool,
    #[serde(default)]
    network: serde_json::Map<String, Value>,
    #[serde(flatten)]
    others: serde_json::Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
struct TargetShape {
    kind: String,
    labels: usize,
}

#[derive(Serialize, Deserialize)]
struct Preparation {
    scaling: Vec<Encoding>,
    kernel: Option<Nystrom>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Encoding {
    Number { mean: f64, scale: ColumnScale },
    Indicators(Vec<(usize, ColumnScale)>),
}

#[derive(Serialize, Deserialize)]
struct ColumnScale {
    centre: f64,
    factor: f64,
}

#[derive(Serialize, Deserialize)]
struct Nystrom {
    rate: f64,
    landmarks: Array,
    projection: Array,
}

/// Row-major.
#[derive(Serialize, Deserialize)]
struct Array {
    v: u8,
    dim: Vec<usize>,
    data: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Predictor {
    Constant(Vec<Constant>),
    Linear {
        map: Affine,
        readout: LinearReadout,
    },
    Network {
        networks: Vec<Network>,
        readouts: Vec<NetworkReadout>,
    },
}

#[derive(Serialize, Deserialize)]
struct Constant {
    value: f64,
    frequencies: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct Affine {
    weights: Array,
    intercepts: Array,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum LinearReadout {
    Votes(Ballot),
    Softmax(Ranks),
    Cuts {
        ranks: Ranks,
        thresholds: Vec<f64>,
        log_odds: bool,
    },
    Number,
    OwnNumber,
    OwnSign,
}

#[derive(Serialize, Deserialize)]
struct Network {
    widths: Vec<usize>,
    parameters: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum NetworkReadout {
    Real { mean: f64, deviation: f64 },
    Classes(Ranks),
    Votes(Ballot),
}

#[derive(Serialize, Deserialize)]
struct Ballot {
    decomposition: String,
    ranks: Ranks,
}

#[derive(Serialize, Deserialize)]
struct Ranks {
    present: Vec<usize>,
    counts: Vec<usize>,
    total: usize,
}

impl Content {
    /// The content as the current version has it.
    pub fn upgrade(self) -> Value {
        let settings = self.model.settings;
        let voting = settings.voting.as_deref().unwrap_or("weighted");
        let decision = json!({"voting": voting, "balanced": settings.balanced});
        json!({
            "dataset": self.dataset,
            "method": self.method,
            "settings": settings.of_its_learner(&decision),
            "columns": self.columns,
            "task": self.task,
            "targets": self.targets,
            "model": {
                "targets": self.model.targets,
                "inputs": self.model.preparation,
                "predictor": self.model.predictor,
                "decision": decision,
            },
        })
    }
}

impl Settings {
    /// The keys that the learner has, spelled as in a spec.
    fn of_its_learner(&self, decision: &Value) -> Value {
        let learner = self.learner.as_deref().unwrap_or("mtl-feat");
        let mut settings = json!({"learner": learner});
        for key in contract::find(learner, Context::default())
            .iter()
            .flat_map(|l| l.all())
        {
            let stored = (self.others.get(key.name).or(self.network.get(key.name)))
                .or(decision.get(key.name));
            settings[key.name] = match stored {
                None => continue,
                Some(Value::Null) => json!("none"),
                Some(stored) => match stored.get("fixed") {
                    Some(Value::Array(weights)) => (weights.iter())
                        .filter_map(|pair| Some((pair.get(0)?.as_str()?, pair.get(1)?.clone())))
                        .collect(),
                    fixed => fixed.unwrap_or(stored).clone(),
                },
            };
        }
        settings
    }
}
