//! The fields of a factorisation machine: ways to read a row as one value and its amount.

use rustc_hash::FxHashSet;

use crate::contract::Training;
use crate::data::{Column, FEW_LABELS, Kind, MinSupport};
use crate::neural::TargetScale;
use crate::prepare::encode::{Pairs, day};

/// Every field's value for a cell that is missing, rare or new.
pub const UNKNOWN: usize = 0;
/// A number counts as at most this many standard deviations, since products magnify outliers.
const FARTHEST: f64 = 4.0;
/// A field of days must cover this share of the rows to be worth its time.
const LEAST_SHARE: f64 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    /// A value for each label.
    Labels { column: usize, count: usize },
    /// One value, whose amount is the standardised number.
    Number { column: usize, scale: TargetScale },
    /// A value for each label on each day, such as a user's one sitting.
    Days {
        column: usize,
        date: usize,
        known: Pairs,
    },
}

impl Field {
    /// Those of the columns that vary among the training rows.
    pub fn all(training: &Training) -> Vec<Self> {
        let (data, rows) = (training.data, training.rows);
        let (columns, cells) = (&data.frame.columns, &data.frame.cells);
        let of_column = |column: usize| {
            let own = || rows.iter().map(|&row| cells[(row, column)]);
            let first = own().find(|cell| !cell.is_nan())?;
            own().find(|&cell| cell != first)?;
            Some(match columns[column].labels() {
                Some(labels) => Self::Labels {
                    column,
                    count: labels.len(),
                },
                None => Self::Number {
                    column,
                    scale: TargetScale::of(&Vec::from_iter(own())),
                },
            })
        };
        let wanted = (0..columns.len()).filter(|at| !data.label_encodings.contains(at));
        let mut fields = Vec::from_iter(wanted.filter_map(of_column));
        let Some(date) = columns.iter().position(|column| column.kind == Kind::Date) else {
            return fields;
        };
        let rule = MinSupport::new(data, rows);
        let by_day = |field: &Self| {
            let column = field.many_labels()?;
            let key = |&row: &usize| day_key(cells[(row, column)], cells[(row, date)]);
            let (known, covered) = Pairs::fit(&Vec::from_iter(rows.iter().map(key)), &rule);
            // A label with one day is that label again.
            let is_useful = covered as f64 >= LEAST_SHARE * rows.len() as f64 && known.splits();
            is_useful.then_some(Self::Days {
                column,
                date,
                known,
            })
        };
        fields.extend(Vec::from_iter(fields.iter().filter_map(by_day)));
        fields
    }

    /// Its column, if that is of many labels, as users and items are.
    pub fn many_labels(&self) -> Option<usize> {
        match *self {
            Self::Labels { column, count } if count > FEW_LABELS => Some(column),
            _ => None,
        }
    }

    /// How many values it has, with [`UNKNOWN`].
    pub fn values(&self) -> usize {
        1 + match self {
            Self::Labels { count, .. } => *count,
            Self::Number { .. } => 1,
            Self::Days { known, .. } => known.count(),
        }
    }

    /// The value and the amount of an encoded row.
    #[inline]
    pub fn read(&self, row: &[f64]) -> (usize, f32) {
        match self {
            Self::Labels { column, .. } | Self::Number { column, .. } if row[*column].is_nan() => {
                (UNKNOWN, 1.0)
            }
            Self::Labels { column, .. } => (1 + row[*column] as usize, 1.0),
            Self::Number { scale, .. } if scale.deviation == 0.0 => (1, 0.0),
            Self::Number { column, scale } => {
                let amount = scale.standardise(row[*column]).clamp(-FARTHEST, FARTHEST);
                (1, amount as f32)
            }
            Self::Days {
                column,
                date,
                known,
            } => {
                let at = day_key(row[*column], row[*date]).and_then(|key| known.position(key));
                (at.map_or(UNKNOWN, |at| 1 + at as usize), 1.0)
            }
        }
    }

    /// The columns that it reads.
    pub fn columns(&self) -> [usize; 2] {
        match *self {
            Self::Labels { column, .. } | Self::Number { column, .. } => [column; 2],
            Self::Days { column, date, .. } => [column, date],
        }
    }

    pub fn validate(&self, columns: &[Column]) -> bool {
        self.columns().iter().all(|&at| at < columns.len())
            && match self {
                Self::Labels { column, count } => {
                    columns[*column].labels().map(<[_]>::len) == Some(*count)
                }
                Self::Number { scale, .. } => scale.validate(),
                Self::Days { .. } => true,
            }
    }
}

/// A warning, if no field has many labels but two columns of numbers could be users and items.
pub fn ids_as_numbers(training: &Training, fields: &[Field]) -> Option<String> {
    let (frame, rows) = (&training.data.frame, training.rows);
    let may_be_ids = |&column: &usize| {
        let cells = rows.iter().map(|&row| frame.cells[(row, column)]);
        let values = || FxHashSet::from_iter(cells.clone().map(|cell| cell as i64)).len();
        frame.columns[column].kind == Kind::Number
            && cells.clone().all(|cell| cell.fract() == 0.0)
            && (FEW_LABELS + 1..rows.len() / 3).contains(&values())
    };
    fields
        .iter()
        .all(|one| one.many_labels().is_none())
        .then_some(())?;
    let mut names = (0..frame.columns.len())
        .filter(may_be_ids)
        .map(|at| &frame.columns[at].name);
    let (first, second) = (names.next()?, names.next()?);
    Some(format!(
        "factors reads '{first}' and '{second}' as quantities; if they are ids, name them under \
         `user` and `item`"
    ))
}

fn day_key(label: f64, days: f64) -> Option<[u32; 2]> {
    (!label.is_nan()).then_some([label as u32, day(days)?])
}
