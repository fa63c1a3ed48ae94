//! Why a model cannot be saved or loaded.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("a model file cannot hold this model's predictor")]
pub struct Unstorable;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("this is not a model file, or its beginning is damaged")]
    Foreign,
    #[error("the model file is damaged: {0}")]
    Damaged(String),
    #[error("the model has format version {0}, which is newer than this rankbench reads")]
    Newer(u64),
    #[error("the model uses {0}, which this rankbench does not know")]
    Unknown(String),
}

impl Unreadable {
    pub(super) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }

    /// For content whose checksum held, where an unknown name must come from a later release.
    pub(super) fn of_content(error: serde_json::Error) -> Self {
        let message = error.to_string();
        let unknown = ["unknown variant `", "unknown field `"]
            .iter()
            .find_map(|start| message.strip_prefix(start)?.split_once('`'));
        match unknown {
            Some((name, _)) => Self::Unknown(format!("'{name}'")),
            None => Self::Damaged(message),
        }
    }
}
