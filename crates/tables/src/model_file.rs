//! Model files on disk. What they hold is up to [`store`].

use std::path::Path;

use rankbench_models::model::Model;
use rankbench_models::store::{self, Unreadable};

use crate::fault::InputError;
use crate::write::write_output;

const GIVE_A_MODEL: &str = "give the file that `rankbench fit SPEC --out MODEL` wrote";

pub fn save_model(path: &Path, model: &Model) -> Result<(), InputError> {
    let bytes = store::to_bytes(model).map_err(|error| InputError::new(path, error.to_string()))?;
    write_output(path, &bytes)
}

pub fn load_model(path: &Path) -> Result<Model, InputError> {
    let bytes = std::fs::read(path).map_err(|error| {
        InputError::new(path, format!("cannot read the model: {error}")).remedy(GIVE_A_MODEL)
    })?;
    store::from_bytes(bytes).map_err(|error| unreadable(path, &error))
}

pub fn unreadable(path: &Path, error: &Unreadable) -> InputError {
    InputError::new(path, error.to_string()).remedy(match error {
        Unreadable::Foreign => format!("{GIVE_A_MODEL}, before any data"),
        Unreadable::Damaged(_) => {
            "restore it from a copy, or write it again with `rankbench fit`".into()
        }
        Unreadable::Newer(_) | Unreadable::Unknown(_) => {
            "upgrade rankbench to the release that wrote it, or later".into()
        }
    })
}
