//! Fitted encoders, and how they transform new rows.

use ndarray::Array2;

use super::formula::{Formula, label};
use super::lexicon::Lexicon;
use super::source::Source;
use crate::data::{Column, Conventions, Frame, Kind, RARE};

/// The default passes every cell as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Encoders {
    /// The user's columns that are transformed, each with its position.
    pub(crate) transforms: Vec<(usize, ColumnTransform)>,
    /// The columns that follow the user's.
    pub(crate) derived: Vec<Derived>,
    pub(crate) lookups: Vec<Lookup>,
}

/// How one of the user's columns is transformed in place.
#[derive(Clone, Debug, PartialEq)]
pub enum ColumnTransform {
    Clipped {
        low: f64,
        high: f64,
    },
    /// The labels of a small category. Any other is missing.
    Closed(Lexicon),
    /// The labels that are common enough, if any. Derived columns represent the others.
    Common(Lexicon),
    /// The labels that a model may hold. The others make one more category.
    Pooled(Lexicon),
    /// The words among the monotone column `numbers`. A bound such as "5+" has its number there, and
    /// is missing here, where it could break the constraint.
    WithoutNumber {
        numbers: usize,
        known: Lexicon,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Derived {
    /// The user's column that it comes from, unless there are several.
    pub column: Option<usize>,
    /// What it says of that column, such as "weekday".
    pub aspect: String,
    /// The lookups' weights are added to it.
    pub formula: Option<Formula>,
    /// It replaces 0, the value of a row without terms, which may be far from any training row's.
    pub imputed: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lookup {
    pub source: Source,
    /// Positions among the derived columns, each with a weight for every term.
    pub weights: Vec<(usize, Vec<f32>)>,
}

impl Derived {
    /// Its value, given the sum of its formula and its weights.
    pub fn value_of(&self, sum: f64) -> f64 {
        self.imputed.filter(|_| sum == 0.0).unwrap_or(sum)
    }
}

impl ColumnTransform {
    fn known(&self) -> Option<&Lexicon> {
        match self {
            Self::Clipped { .. } => None,
            Self::Closed(known)
            | Self::Common(known)
            | Self::Pooled(known)
            | Self::WithoutNumber { known, .. } => Some(known),
        }
    }

    /// Whether this column's cells are already positions in the known labels.
    fn is_aligned(&self, column: &Column) -> bool {
        !matches!(self, Self::WithoutNumber { .. })
            && self
                .known()
                .is_some_and(|known| column.labels() == Some(known.texts()))
    }

    fn value(&self, frame: &Frame, row: usize, column: usize) -> f64 {
        let position = match (self, label(frame, row, column)) {
            (Self::Clipped { low, high }, _) => {
                return frame.cells[(row, column)].clamp(*low, *high);
            }
            (_, None) => None,
            (Self::WithoutNumber { numbers, .. }, _) if !frame.cells[(row, *numbers)].is_nan() => {
                None
            }
            (
                Self::Closed(known) | Self::Common(known) | Self::WithoutNumber { known, .. },
                Some(label),
            ) => known.position_of_label(label),
            (Self::Pooled(known), Some(label)) => known
                .position_of_label(label)
                .or(Some(known.count() as u32)),
        };
        position.map_or(f64::NAN, f64::from)
    }
}

impl Encoders {
    /// What a model keeps of the training table's `columns`, and so how new rows are to be read. A
    /// column whose labels it does not all hold is text, of which each frame has its own.
    pub fn stored_columns(&self, columns: &[Column], conventions: &Conventions) -> Vec<Column> {
        let mut stored_columns = self.with_kinds(columns, |transform| match transform {
            ColumnTransform::Common(_) | ColumnTransform::Pooled(_) => Some(Kind::Text(Vec::new())),
            _ => Some(Kind::Category(transform.known()?.texts().to_vec())),
        });
        // The words among a column's numbers are listed, so that a typing error is not taken for
        // one. The first label is that of the numbers, however few there are.
        for (at, _) in &self.transforms {
            if conventions.words.contains_key(&columns[*at].name) {
                let labels = columns[*at].labels().unwrap_or_default().iter().enumerate();
                let held =
                    labels.filter(|(code, label)| *code == 0 || self.holds_label(*at, label));
                stored_columns[*at].kind = Kind::Category(held.map(|one| one.1.clone()).collect());
            }
        }
        stored_columns
    }

    /// The lists of one column's labels that they hold.
    pub(super) fn labels_of(&self, column: usize) -> impl Iterator<Item = &Lexicon> {
        let own = self.transforms.binary_search_by_key(&column, |one| one.0);
        let looked_up = self
            .lookups
            .iter()
            .filter_map(move |one| match &one.source {
                Source::Labels { column: at, known } if *at == column => Some(known),
                _ => None,
            });
        let own = own.ok().and_then(|at| self.transforms[at].1.known());
        own.into_iter().chain(looked_up)
    }

    pub(crate) fn holds_label(&self, column: usize, label: &str) -> bool {
        (self.labels_of(column)).any(|known| known.position(label).is_some())
    }

    /// The columns that the learner sees, for a table with these.
    pub fn columns(&self, columns: &[Column]) -> Vec<Column> {
        let mut all = self.with_kinds(columns, |transform| {
            let mut labels = transform.known()?.texts().to_vec();
            labels.extend(matches!(transform, ColumnTransform::Pooled(_)).then(|| RARE.to_owned()));
            Some(Kind::Category(labels))
        });
        all.extend(self.derived.iter().map(|Derived { column, aspect, .. }| {
            let owner = column.map_or("all columns", |at| &columns[at].name);
            Column::number(format!("{owner} ({aspect})"))
        }));
        all
    }

    fn with_kinds(
        &self,
        columns: &[Column],
        kind: impl Fn(&ColumnTransform) -> Option<Kind>,
    ) -> Vec<Column> {
        let mut transform = self.transforms.iter().peekable();
        let column = |(at, column): (usize, &Column)| Column {
            name: column.name.clone(),
            kind: (transform
                .next_if(|transform| transform.0 == at)
                .and_then(|transform| kind(&transform.1)))
            .unwrap_or_else(|| column.kind.clone()),
        };
        columns.iter().enumerate().map(column).collect()
    }

    /// For each derived column, the user's column that it comes from, unless there are several.
    pub fn owners(&self) -> impl Iterator<Item = Option<usize>> {
        self.derived.iter().map(|derived| derived.column)
    }

    /// Whether a learner may read the rows that the encoders were fitted to straight from `frame`.
    pub(super) fn is_identity_on_training_rows(&self, frame: &Frame) -> bool {
        let keeps = |(at, transform): &(usize, ColumnTransform)| {
            transform.known().is_none() || transform.is_aligned(&frame.columns[*at])
        };
        self.derived.is_empty() && self.transforms.iter().all(keeps)
    }

    /// Whether they change no cell of `frame`.
    pub fn is_identity_on(&self, frame: &Frame) -> bool {
        self.is_identity_on_training_rows(frame)
            && self
                .transforms
                .iter()
                .all(|(_, transform)| transform.known().is_some())
    }

    /// Transforms new rows into `rows` by [`columns`](Self::columns). Labels are matched by their
    /// spelling, so `frame` may number them in any way.
    pub fn transform(&self, frame: &Frame, rows: &[usize]) -> Array2<f64> {
        let width = frame.columns.len() + self.derived.len();
        let (mut cells, fill) = (vec![0.0; rows.len() * width], self.filler(frame));
        for (out, &row) in cells.chunks_exact_mut(width.max(1)).zip(rows) {
            fill(row, out);
            self.look_up(frame, row, out);
        }
        Array2::from_shape_vec((rows.len(), width), cells).expect("it was made in this shape")
    }

    /// Writes all of an encoded row but the weights of its terms.
    pub(super) fn filler<'a>(&'a self, frame: &'a Frame) -> impl Fn(usize, &mut [f64]) + Sync {
        let changed = self
            .transforms
            .iter()
            .filter(|(at, transform)| !transform.is_aligned(&frame.columns[*at]));
        let changed: Vec<_> = changed.collect();
        move |row, out| {
            let (original, derived) = out.split_at_mut(frame.columns.len());
            original
                .iter_mut()
                .zip(frame.cells.row(row))
                .for_each(|(out, cell)| *out = *cell);
            for (at, how) in &changed {
                original[*at] = how.value(frame, row, *at);
            }
            for (out, how) in derived.iter_mut().zip(&self.derived) {
                *out = how.formula.map_or(0.0, |formula| formula.value(frame, row));
            }
        }
    }

    pub(super) fn look_up(&self, frame: &Frame, row: usize, out: &mut [f64]) {
        let derived = &mut out[frame.columns.len()..];
        for Lookup { source, weights } in &self.lookups {
            source.terms(frame, row, |term, value| {
                for (at, weights) in weights {
                    derived[*at] += f64::from(value * weights[term]);
                }
            });
        }
        self.impute(derived);
    }

    pub(super) fn impute(&self, derived: &mut [f64]) {
        for (value, how) in derived.iter_mut().zip(&self.derived) {
            *value = how.value_of(*value);
        }
    }

    /// Whether a value that was read from a file fits these columns.
    pub fn validate(&self, columns: &[Column]) -> bool {
        let fits = |(at, transform): &(usize, ColumnTransform)| match (
            transform,
            columns.get(*at).map(Column::labels),
        ) {
            (ColumnTransform::Clipped { low, high }, Some(None)) => low <= high,
            (ColumnTransform::WithoutNumber { numbers, .. }, Some(Some(_))) => {
                *numbers < columns.len()
            }
            (_, Some(Some(_))) => transform.known().is_some(),
            _ => false,
        };
        let is_valid = |derived: &Derived| {
            derived.column.is_none_or(|at| at < columns.len())
                && derived
                    .formula
                    .is_none_or(|formula| formula.validate(columns))
        };
        let is_whole = |Lookup { source, weights }: &Lookup| {
            source.validate(columns)
                && (weights.iter())
                    .all(|(at, all)| *at < self.derived.len() && all.len() == source.width())
        };
        self.transforms.is_sorted_by(|a, b| a.0 < b.0)
            && self.transforms.iter().all(fits)
            && self.derived.iter().all(is_valid)
            && self.lookups.iter().all(is_whole)
    }
}
