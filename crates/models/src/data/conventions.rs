//! What was decided while a table was read, so that a saved model reads new rows alike.

use std::collections::BTreeMap;

use super::frame::Column;

/// Columns go by their names. The default reads each column as plain numbers or categories.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conventions {
    /// Labels that stand for their position. Each position may have several.
    pub ordered: BTreeMap<String, Vec<Vec<String>>>,
    /// For a target that was cut, the highest value of each rank but the last.
    pub edges: BTreeMap<String, Vec<f64>>,
    /// The codes for a missing cell.
    pub missing: BTreeMap<String, Vec<String>>,
    /// The `strftime` format of dates that are not clear by themselves.
    pub dates: BTreeMap<String, String>,
    /// For numbers that came as text, such as 12% or $1,200, their unit and their decimal mark.
    pub units: BTreeMap<String, (String, char)>,
    /// For a column that is not the table's own, the one among whose numbers its words stood.
    pub words: BTreeMap<String, String>,
    /// Categories in the order of a table of coefficients, from the base on, if not as sorted.
    pub bases: BTreeMap<String, Vec<String>>,
    /// Whether Parquet's and SPSS's durations are seconds, as in model files 1 and 2, and not days.
    pub durations_in_seconds: bool,
    /// Whether tables are read as for model files 1 to 3, whose times are in UTC, and for which
    /// Stata's months and SPSS's labelled strings are bare codes.
    pub reads_as_format_3: bool,
    /// The column within whose values rows are ranked.
    pub query: Option<String>,
    /// The categorical features that say who rated, and what.
    pub user: Option<String>,
    pub item: Option<String>,
    /// The column of the rows' weights.
    pub weight: Option<String>,
    /// The column that says how many cases each row stands for.
    pub counts: Option<String>,
    /// The decimal mark, if the spec named it.
    pub decimal: Option<char>,
    /// For a table without a header, whether each of its columns is a target.
    pub headerless: Option<Vec<bool>>,
    /// For a LIBSVM file: its rows, how many of them have the index 0, and its last index.
    pub indices: Option<[usize; 3]>,
}

impl Conventions {
    /// The column within whose values new rows get a place: the query, or else the user.
    pub fn ranked_within(&self) -> Option<&String> {
        self.query.as_ref().or(self.user.as_ref())
    }

    /// Whether this is the column of the users or of the items, whose labels are only names.
    pub fn is_user_or_item(&self, column: &str) -> bool {
        [&self.user, &self.item]
            .iter()
            .any(|name| name.as_deref() == Some(column))
    }

    /// For each of the table's own columns, its position in `columns`, and then that of its words.
    pub fn by_source(&self, columns: &[Column]) -> Vec<Vec<usize>> {
        let source = |at: usize| self.words.get(&columns[at].name);
        let words: BTreeMap<_, _> = (0..columns.len())
            .filter_map(|at| Some((source(at)?, at)))
            .collect();
        let own = (0..columns.len()).filter(|&at| source(at).is_none());
        own.map(|at| {
            [at].into_iter()
                .chain(words.get(&columns[at].name).copied())
                .collect()
        })
        .collect()
    }
}
