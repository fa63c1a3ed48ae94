//! New rows, gathered until they are converted to a model's columns.

use std::collections::BTreeMap;
use std::ops::Range;

use rankbench_models::data::{Column, Conventions, FEW_LABELS, Frame, Grouping, Kind};

use super::row_weights::RowWeights;
use super::strays::value_without_name;
use super::{design, matrix};
use crate::column::{RawColumn, check_decimal_marks, decimal_mark};
use crate::fault::{InputError, counted, limits, listed, quoted};
use crate::formats::{Cells, Declared, Header};
use crate::parse::Cell;
use crate::parse::date::{Clock, DateParts};
use crate::schema::infer::{
    ColumnSpec, DeclaredKind, Remarks, date_format, infer_column, may_name_ids,
};
use crate::schema::{ColumnKind, ColumnSchema, Role, apply};

/// What a row's prediction takes in memory, and a text besides its letters, more or less.
const ROW_BYTES: usize = 256;
const TEXT_BYTES: usize = 48;
/// A warning counts no more values than this, so that their list does not grow with the rows.
const MOST_UNSEEN: usize = 1000;

/// A table's rows, or a batch of them.
pub struct NewRows {
    pub path: std::path::PathBuf,
    /// How many rows went before.
    pub earlier: usize,
    pub is_last: bool,
    /// Rows by the model's columns, coded as in a data set. An unseen category is NaN.
    pub frame: Frame,
    /// By the position of their column, where it has any.
    pub unseen: BTreeMap<usize, UnseenCells>,
    /// For a model of queries or users: the sets of rows that are ranked.
    pub queries: Option<Grouping>,
    /// From [`read_weighted_rows`](super::read_weighted_rows), if the table has the model's weights.
    pub weights: Option<Vec<f64>>,
    /// The name and the cells of each column that is not among the model's, of its user and item,
    /// and of any ids that are kept.
    pub others: Vec<(String, Vec<String>)>,
    /// Each is given once, and most with the last batch.
    pub warnings: Vec<String>,
}

/// The cells of a column whose label the model lacks.
pub struct UnseenCells {
    /// For each row, whether it has one.
    pub rows: Vec<bool>,
    /// Names the first, and its place.
    pub first: InputError,
}

impl NewRows {
    pub fn unseen_count(&self, column: usize) -> usize {
        let rows = self
            .unseen
            .get(&column)
            .into_iter()
            .flat_map(|one| &one.rows);
        rows.filter(|&&is_unseen| is_unseen).count()
    }
}

/// One of the table's columns that the model reads.
struct Input {
    schema: ColumnSchema,
    raw: RawColumn,
    /// Its position among the model's columns, and then that of its words.
    positions: Vec<usize>,
    unseen: Vec<String>,
}

pub struct RowBuffer<'a> {
    header: &'a Header,
    columns: &'a [Column],
    decimal: Option<char>,
    inputs: Vec<Input>,
    pub query: Option<(ColumnSpec, RawColumn)>,
    pub weights: RowWeights,
    /// The columns that are passed through, and their cells.
    others: Vec<(usize, Vec<String>)>,
    /// The columns without a name that the first batch left empty, and that are therefore left out.
    blank: Vec<usize>,
    /// The decimal mark that the first batch's labels, such as 5,000, were read by.
    assumed_mark: Option<char>,
    depends_on_mark: bool,
    rows: usize,
    pub bytes: usize,
    /// Up to so many bytes, there is known to be memory.
    room: usize,
    earlier: usize,
}

impl<'a> RowBuffer<'a> {
    pub fn new(
        header: &'a Header,
        columns: &'a [Column],
        conventions: &Conventions,
        decimal: Option<char>,
    ) -> Result<Self, InputError> {
        let is_readable = |declared| !matches!(declared, &Declared::Unreadable(_));
        let mut is_other = Vec::from_iter(header.declared.iter().map(is_readable));
        let mut inputs = Vec::new();
        for positions in conventions.by_source(columns) {
            let words = positions.get(1).map(|&at| &columns[at]);
            let mut schema = ColumnSchema::of_model(&columns[positions[0]], words, conventions);
            if let (ColumnKind::Amount { notation, .. }, Some(mark)) = (&mut schema.kind, decimal) {
                notation.decimal = mark;
            }
            let mut raw = schema.raw_column(header, decimal)?;
            if conventions.reads_as_format_3 {
                raw.clock = Clock::Utc;
            }
            if !std::mem::replace(&mut is_other[raw.index], false) {
                let cause = "the model needs two columns of this name, in different letter case";
                let error = header.at_column(raw.index, cause);
                return Err(
                    error.remedy("add the other one, and spell both as in the training data")
                );
            }
            let unseen = Vec::new();
            inputs.push(Input {
                schema,
                raw,
                positions,
                unseen,
            });
        }
        // A prediction is of no use without its user and its item.
        for input in &inputs {
            is_other[input.raw.index] = conventions.is_user_or_item(&input.schema.name);
        }
        let mut query = None;
        if let Some(index) = conventions
            .ranked_within()
            .and_then(|name| header.position(name))
        {
            let role = conventions
                .query
                .as_ref()
                .map_or(Role::User, |_| Role::Query);
            let spec = ColumnSpec::new(index, role, DeclaredKind::Categorical);
            query = spec.raw_column(header, decimal)?.map(|raw| (spec, raw));
        }
        let others = (0..is_other.len())
            .filter(|&column| is_other[column] && !header.is_sparse_feature(column));
        Ok(Self {
            header,
            columns,
            decimal,
            inputs,
            query,
            weights: RowWeights::default(),
            others: others.map(|column| (column, Vec::new())).collect(),
            blank: Vec::new(),
            assumed_mark: None,
            depends_on_mark: false,
            rows: 0,
            bytes: 0,
            room: 1 << 25,
            earlier: 0,
        })
    }

    pub fn pass_nothing_through(&mut self) {
        self.others.clear();
    }

    /// Adds the model's columns that may identify a row, each at its place in the table.
    pub fn pass_ids_through(&mut self) {
        let inputs = self.inputs.iter();
        let ids = inputs.filter(|input| may_identify(&self.columns[input.positions[0]]));
        (self.others).extend(ids.map(|input| (input.raw.index, Vec::new())));
        self.others.sort_by_key(|other| other.0);
        self.others.dedup_by_key(|other| other.0);
    }

    /// What a row takes, besides its texts.
    pub fn row_bytes(&self) -> usize {
        ROW_BYTES + 8 * self.columns.len()
    }

    /// Adds these `rows` of a batch, which stand at `places` in their file.
    pub fn extend(
        &mut self,
        cells: &[Cells<'_>],
        rows: Range<usize>,
        places: &[usize],
    ) -> Result<(), InputError> {
        let (header, width) = (self.header, self.columns.len());
        self.rows += rows.len();
        self.bytes += rows.len() * self.row_bytes();
        limits::check_cells(&header.path, self.rows, width)?;
        if self.bytes > self.room {
            self.room = self.bytes + self.bytes / 4;
            limits::check_room_for_all(&header.path, self.rows, self.bytes / 2)?;
        }
        let inputs = self.inputs.iter_mut().map(|input| &mut input.raw);
        for raw in inputs.chain(self.query.as_mut().map(|query| &mut query.1)) {
            let known = raw.spellings.all.len();
            (raw.try_reserve(rows.len()))
                .map_err(|_| limits::out_of_memory(&header.path, self.rows, width))?;
            raw.extend(header, &cells[raw.index], rows.clone(), places)?;
            let new = raw.spellings.all[known..].iter();
            self.bytes += new
                .map(|new| 2 * TEXT_BYTES + new.text.len())
                .sum::<usize>();
        }
        self.weights.extend(header, cells, rows.clone(), places)?;
        for (column, texts) in &mut self.others {
            for row in rows.clone() {
                let text = shown(header, *column, cells[*column].get(row));
                self.bytes += TEXT_BYTES + text.len();
                texts.push(text);
            }
        }
        for &column in &self.blank {
            if let Some(row) = rows.clone().find(|&row| !cells[column].get(row).is_empty()) {
                return Err(value_without_name(header, places[row], column));
            }
        }
        Ok(())
    }

    fn raw_columns(&self) -> impl Iterator<Item = &RawColumn> + Clone {
        let inputs = self.inputs.iter().map(|input| &input.raw);
        inputs.chain(self.weights.raw_columns())
    }

    pub fn take(&mut self) -> Result<NewRows, InputError> {
        let header = self.header;
        let mark = decimal_mark(header, self.raw_columns(), self.decimal);
        if self
            .assumed_mark
            .replace(mark)
            .is_some_and(|assumed| assumed != mark)
            && self.depends_on_mark
        {
            let cause =
                "its early rows do not show the decimal mark, and labels such as 5,000 hang on it";
            return Err(header
                .error(cause)
                .remedy(format!("add `--decimal {mark}`")));
        }
        let (mut columns, mut values) =
            (self.columns.to_vec(), vec![Vec::new(); self.columns.len()]);
        let mut unseen_cells = BTreeMap::new();
        for Input {
            schema,
            raw,
            positions,
            unseen,
        } in &mut self.inputs
        {
            self.depends_on_mark |=
                schema.kind != ColumnKind::Text && raw.spellings.depend_on_decimal();
            raw.finish(header, mark);
            // Training dates that were clear by themselves say nothing of these rows' order of day and month.
            if schema.kind == ColumnKind::Date(None)
                && raw
                    .spellings
                    .all
                    .iter()
                    .any(|one| DateParts::parse(&one.text).is_some_and(|parts| parts.is_open()))
            {
                let in_spec = |error: InputError| {
                    error.remedy("write the dates with the year first, as in 2024-02-29")
                };
                schema.kind =
                    ColumnKind::Date(date_format(header, raw, None, "").map_err(in_spec)?);
            }
            let converted = apply(header, schema, raw)?;
            values[positions[0]] = converted.values;
            if let (Some(&at), Some(words)) = (positions.get(1), converted.words) {
                values[at] = words;
            }
            if let Kind::Text(texts) = &mut columns[positions[0]].kind {
                *texts = converted.texts;
            }
            if let (Some(first), true) = (
                converted.unseen.first(),
                converted.is_unseen.contains(&true),
            ) {
                let cause = format!("the model has not seen {}", quoted(&first.text));
                let (rows, first) = (
                    converted.is_unseen,
                    header.at_cell(first.first_row, raw.index, cause),
                );
                unseen_cells.insert(positions[0], UnseenCells { rows, first });
            }
            // Among many categories, new ones are to be expected.
            if schema.kind != ColumnKind::Category || schema.labels.len() <= FEW_LABELS {
                for new in converted.unseen {
                    unseen.extend(
                        (unseen.len() < MOST_UNSEEN && !unseen.contains(&new.text))
                            .then_some(new.text),
                    );
                }
            }
        }
        if self.earlier == 0 {
            let is_blank = |(column, texts): &mut (usize, Vec<String>)| {
                header.names[*column].is_empty() && texts.iter().all(String::is_empty)
            };
            self.blank
                .extend(self.others.extract_if(.., is_blank).map(|other| other.0));
        }
        let others = (self.others.iter_mut())
            .map(|(column, texts)| (header.names[*column].clone(), std::mem::take(texts)));
        let rows = std::mem::take(&mut self.rows);
        (self.bytes, self.earlier) = (0, self.earlier + rows);
        let cells = matrix::from_columns(&header.path, values, rows)?;
        Ok(NewRows {
            path: header.path.clone(),
            earlier: self.earlier - rows,
            is_last: false,
            frame: Frame { columns, cells },
            unseen: unseen_cells,
            queries: None,
            weights: None,
            others: others.collect(),
            warnings: Vec::new(),
        })
    }

    /// `left_out` counts the empty rows.
    pub fn take_last(
        mut self,
        left_out: usize,
        conventions: &Conventions,
    ) -> Result<NewRows, InputError> {
        let header = self.header;
        check_decimal_marks(header, self.raw_columns(), self.decimal)?;
        let mut last = self.take()?;
        last.is_last = true;
        let mut warnings = Vec::from_iter(header.skipped_rows());
        warnings.extend(
            (left_out > 0)
                .then(|| header.error(format!("left out {}", counted(left_out, "empty row")))),
        );
        for Input { raw, unseen, .. } in self.inputs.iter().filter(|input| !input.unseen.is_empty())
        {
            let at_least = if unseen.len() < MOST_UNSEEN {
                ""
            } else {
                " at least"
            };
            let cause = format!(
                "the model has not seen {}{at_least}, and treats such cells as missing",
                listed(unseen)
            );
            warnings.push(header.at_column(raw.index, cause));
        }
        let mark = self.assumed_mark.unwrap_or('.');
        if let Some((spec, raw)) = &mut self.query {
            let mut remarks = Remarks::default();
            let schema = infer_column(header, spec, Some(raw), mark, &mut remarks)?;
            warnings.extend(remarks.warnings);
            last.queries = Some(design::grouping(
                &schema,
                &apply(header, &schema, raw)?.values,
            ));
        } else if let Some(name) = &conventions.query {
            let cause = format!(
                "there is no column {}, so all rows are one query",
                listed(&[name])
            );
            warnings.push(header.error(cause));
        }
        warnings.extend(self.weights.apply_to(&mut last, header, mark)?);
        last.warnings = warnings.iter().map(InputError::to_string).collect();
        Ok(last)
    }
}

/// Quantities do not, and as text they would take several times the memory of the rest.
pub fn may_identify(column: &Column) -> bool {
    match column.kind {
        Kind::Category(_) | Kind::Text(_) => true,
        Kind::Number => may_name_ids(&column.name),
        Kind::Date => false,
    }
}

fn shown(header: &Header, column: usize, cell: Cell<'_>) -> String {
    match cell {
        Cell::Real(code) if let Some(label) = header.declared[column].label_of(code) => {
            label.into()
        }
        _ => cell.spelling().into_owned(),
    }
}
