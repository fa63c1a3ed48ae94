//! Version 1 is version 2 with the settings inside the pipeline, where they stand for its decision.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::version2::Version2;
use crate::contract::{self, Context};
use crate::store::about::About;
use crate::store::pipeline::Pipeline;

#[derive(Deserialize)]
pub struct Version1 {
    model: Model,
    #[serde(flatten)]
    about: Map<String, Value>,
}

#[derive(Deserialize)]
struct Model {
    settings: Settings,
    preparation: Value,
    #[serde(flatten)]
    pipeline: Map<String, Value>,
}

/// Every key of every learner, used or not. Predictions depend on two, and a file may lack any.
#[derive(Deserialize)]
struct Settings {
    learner: Option<String>,
    voting: Option<String>,
    #[serde(default)]
    balanced: bool,
    #[serde(default)]
    network: Map<String, Value>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl Version1 {
    pub fn upgrade(self) -> serde_json::Result<(About, Pipeline)> {
        let settings = self.model.settings;
        let voting = settings.voting.as_deref().unwrap_or("weighted");
        let decision = json!({"voting": voting, "balanced": settings.balanced});
        let mut content = Value::Object(self.about);
        content["settings"] = settings.of_its_learner(&decision);
        content["model"] = self.model.pipeline.into();
        content["model"]["inputs"] = self.model.preparation;
        content["model"]["decision"] = decision;
        serde_json::from_value(content).and_then(Version2::upgrade)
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
