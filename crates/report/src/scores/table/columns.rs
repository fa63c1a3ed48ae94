//! What the user says of the columns of a table of scores.

/// Which column holds what, where the names do not tell.
#[derive(Clone, Debug, Default)]
pub struct ScoreColumns {
    pub dataset: Option<String>,
    pub method: Option<String>,
    /// The columns of scores.
    pub value: Vec<String>,
    pub split: Vec<String>,
    pub columns: Option<Axis>,
    /// Whether each method is named after its table too.
    pub prefix: bool,
}

/// What the columns of scores stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Methods,
    Datasets,
    Splits,
    Metrics,
}
