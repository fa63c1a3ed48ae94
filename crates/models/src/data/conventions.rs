//! What was decided while a table was read, so that a saved model reads new rows alike.

use std::collections::BTreeMap;

/// Columns go by their names. The default reads each column as plain numbers or categories.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conventions {
    /// Labels that stand for their position. Each position may have several.
    pub ordered: BTreeMap<String, Vec<Vec<String>>>,
    /// For a target that was cut, the highest value of each rank but the last.
    pub edges: BTreeMap<String, Vec<f64>>,
    /// The codes for a missing cell.
    pub missing: BTreeMap<String, Vec<String>>,
    /// The column within whose values rows are ranked.
    pub query: Option<String>,
    /// The decimal mark, if the spec named it.
    pub decimal: Option<char>,
    /// For a table without a header, whether each of its columns is a target.
    pub headerless: Option<Vec<bool>>,
}
