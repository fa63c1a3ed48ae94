//! The key `model` of a method.

use std::path::PathBuf;

use rankbench_models::contract::{
    Domain, ExternalCode, Fit, FitError, Key, Learner, Settings, Size, Training, Unsupported,
    Value, register,
};
use rankbench_models::data::Dataset;
use rankbench_models::prepare::Preprocessing;
use rankbench_models::prepare::encode::{EncoderOptions, EncodingMode};
use serde::Serialize;

register!(|_| SavedModel::default());

const KEY: &str = "model";

#[derive(Clone, Debug, Default, Serialize)]
struct SavedModel {
    file: ExternalCode,
}

/// The model file, if the method is one.
pub fn file(candidates: &[Settings]) -> Option<PathBuf> {
    let [only] = candidates else { return None };
    let file = &only.of::<SavedModel>()?.file;
    Some(file.folder.join(file.words.first()?).components().collect())
}

/// Also as a candidate among others, or as a member of a stack.
pub fn is_within(candidates: &[Settings]) -> bool {
    let mut all = candidates.iter().flat_map(Settings::with_nested);
    all.any(|one| one.of::<SavedModel>().is_some())
}

impl Learner for SavedModel {
    fn name(&self) -> &'static str {
        KEY
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        let file = Value::ExternalCode(self.file.clone());
        vec![Key::new(KEY, Domain::Name, file, |value| {
            if let Value::ExternalCode(file) = value {
                self.file = file.clone();
            }
        })]
    }

    fn validate(&self) -> Result<(), (&'static str, Unsupported)> {
        let fault = Unsupported::new("no model file is named", "add `model: grades.json`");
        (self.file.words.len() == 1)
            .then_some(())
            .ok_or((KEY, fault))
    }

    /// The plan checks it, once it has read the file.
    fn check(&self, _: &Dataset) -> Result<(), Unsupported> {
        Ok(())
    }

    fn uses_tasks(&self) -> bool {
        true
    }

    fn encoder_options(&self) -> EncoderOptions {
        EncodingMode::Raw.into()
    }

    fn preprocessing(&self) -> Option<Preprocessing> {
        None
    }

    fn fit(&self, _: &Training) -> Result<Fit, FitError> {
        unreachable!("a run takes its predictions from the plan, and `train` refuses it")
    }

    /// That of predicting.
    fn cost(&self, size: Size) -> f64 {
        size.rows * size.features()
    }

    /// The table once more, as the model reads it.
    fn memory(&self, size: Size) -> f64 {
        Size::NUMBER * size.data.rows() as f64 * size.features()
    }
}
