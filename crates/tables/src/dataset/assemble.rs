//! The one path from a table's cells to a data set.

use ndarray::Array2;
use rankbench_models::data::{Conventions, Dataset};

use super::bases::bases;
use super::counts;
use super::design::{Design, DesignColumn};
use super::loaded::Loaded;
use crate::fault::{InputError, counted, limits};
use crate::formats::{Cell, Header, Table};
use crate::parse::{
    ColumnReader, Expect, Strays, SubgroupColumn, TargetColumn, check_decimal_marks, decimal_mark,
    feature,
};
use crate::survey::{Role, Roles, Source, Survey, Unread};

/// A header may go on for this many rows below its names.
const MORE_HEADER_ROWS: usize = 2;

/// The readers of all columns, and what they have read so far.
struct Assembly<'a> {
    header: &'a Header,
    roles: &'a Roles,
    source: &'a Source,
    features: Vec<ColumnReader>,
    targets: Vec<TargetColumn>,
    design: Vec<DesignColumn>,
    subgroups: Vec<SubgroupColumn>,
    x: Vec<f64>,
    /// Where each row stands in its file.
    places: Vec<usize>,
    /// For each row without a target, its place and the number of rows kept before it.
    unlabelled: Vec<(usize, usize)>,
    strays: Strays,
    unread: Unread,
}

pub fn assemble(table: Table, roles: &Roles, source: &Source) -> Result<Loaded, InputError> {
    let header = &table.header;
    let mut assembly = Assembly::new(header, roles, source)?;
    // The first rows, each with whether it holds a number.
    let mut top = Vec::new();
    let read = (table.rows)(header, &mut |row, cells| {
        if top.len() <= MORE_HEADER_ROWS {
            let is_number = |cell: &Cell<'_>| cell.number().is_some();
            top.push((row, cells.iter().any(is_number)));
        }
        assembly.read(row, cells)
    });
    let loaded = read.and_then(|()| assembly.finish());
    loaded.map_err(|error| blame_header(header, &top, error))
}

/// A fault in a first row that has only text may come from units or questions under the names.
fn blame_header(header: &Header, top: &[(usize, bool)], mut error: InputError) -> InputError {
    let mut wordy = top.iter().take_while(|(_, has_numbers)| !has_numbers);
    let is_at = |&(row, _): &(usize, bool)| {
        let place = error.place.as_deref().unwrap_or_default();
        place.starts_with(&format!("{},", header.row(row)))
    };
    if wordy.any(is_at) {
        error.remedy = error.remedy.map(|remedy| {
            format!("if this is a further header row, such as of units or questions, delete it; otherwise {remedy}")
        });
    }
    error
}

impl<'a> Assembly<'a> {
    fn new(header: &'a Header, roles: &'a Roles, source: &'a Source) -> Result<Self, InputError> {
        let reader = |column: usize, expect| {
            let mut reader = ColumnReader::new(header, column, expect, source.decimal)?;
            let declared = &header.declared[column];
            reader.gaps.keep(roles.listed_labels(column));
            reader.gaps.add_codes(&roles.missing[column], declared);
            Ok::<_, InputError>(reader)
        };
        let features = roles.features.iter().map(|f| reader(f.column, f.expect));
        let features = features.collect::<Result<_, _>>()?;
        let (mut targets, mut design) = (Vec::new(), Vec::new());
        for (column, scale) in &roles.targets {
            targets.push(TargetColumn {
                reader: reader(*column, scale.expect())?,
                scale: scale.clone(),
                values: Vec::new(),
            });
        }
        for &(role, column) in &roles.design {
            design.push(DesignColumn {
                role,
                reader: reader(
                    column,
                    match role {
                        Role::Time if roles.time_format.is_some() => Expect::Labels,
                        _ => role.expect(&header.declared[column]),
                    },
                )?,
                values: Vec::new(),
            });
        }
        let subgroups = (roles.by.iter())
            .map(|&column| reader(column, Expect::Identifiers).map(SubgroupColumn::new));
        Ok(Self {
            header,
            roles,
            source,
            features,
            targets,
            design,
            subgroups: subgroups.collect::<Result<_, _>>()?,
            x: Vec::new(),
            places: Vec::new(),
            unlabelled: Vec::new(),
            strays: Strays::new(header),
            unread: Unread::among(header, roles.unread.iter().copied()),
        })
    }

    fn read(&mut self, row: usize, cells: &[Cell<'_>]) -> Result<(), InputError> {
        let header = self.header;
        let is_missing = |t: &TargetColumn| t.reader.is_missing(cells[t.reader.column]);
        if self.targets.iter().all(is_missing) {
            self.unlabelled.push((row, self.places.len()));
            return Ok(());
        }
        self.strays.see(header, row, cells)?;
        self.unread.see(cells);
        self.places.push(row);
        let (rows, width) = (self.places.len(), self.features.len());
        limits::reserve(&header.path, &mut self.x, rows, width)?;
        for feature in &mut self.features {
            self.x
                .push(feature.read(header, row, cells[feature.column])?);
        }
        for TargetColumn { reader, values, .. } in &mut self.targets {
            values.push(reader.read(header, row, cells[reader.column])?);
        }
        (self.subgroups.iter_mut()).try_for_each(|column| column.read(header, row, cells))?;
        let mut design = self.design.iter_mut();
        design.try_for_each(|column| column.read(header, row, cells[column.reader.column]))
    }

    fn readers(&self) -> impl Iterator<Item = &ColumnReader> + Clone {
        let targets = self.targets.iter().map(|target| &target.reader);
        let design = self.design.iter().map(|column| &column.reader);
        self.features.iter().chain(targets).chain(design)
    }

    fn finish(mut self) -> Result<Loaded, InputError> {
        let (header, roles, rows) = (self.header, self.roles, self.places.len());
        let mut warnings = self.doubts()?;
        let mut conventions = self.conventions();
        let mark = decimal_mark(header, self.readers(), self.source.decimal);
        let mut x = std::mem::take(&mut self.x);
        x.shrink_to_fit();
        let shape = (rows, self.features.len());
        let x = Array2::from_shape_vec(shape, x).expect("every row is whole");
        let features = (&mut self.features[..], &roles.features[..]);
        let frame = feature::frame(header, features, x, mark, &mut conventions, &mut warnings)?;
        check_decimal_marks(header, self.readers(), self.source.decimal)?;
        let mut targets = Vec::new();
        for mut target in self.targets {
            target.reader.settle(header, mark, &mut target.values);
            targets.push(target.finish(header, &mut conventions, &mut warnings)?);
        }
        let mut data = Dataset::new(frame, targets);
        limits::check_cells(&header.path, rows, data.prepared_width())?;
        conventions.bases = bases(header, self.source, &data.frame)?;
        data.conventions = conventions;
        data.left_out = self.unlabelled.iter().map(|&(_, kept)| kept).collect();
        for column in &mut self.design {
            column.reader.settle(header, mark, &mut column.values);
        }
        let places = &self.places;
        let design = Design {
            header,
            roles,
            places,
        };
        let counts = design.fill(&mut data, self.design, self.source, &mut warnings)?;
        let survey = Survey {
            header,
            source: self.source,
            unread: &self.unread,
            open: &roles.open,
        };
        let findings = survey.run(&mut data, &mut warnings)?;
        let subgroups =
            (self.subgroups.into_iter()).map(|by| by.finish(header, mark, &roles.is_listed));
        let loaded = Loaded {
            data,
            findings,
            subgroups: subgroups.collect::<Result<_, _>>()?,
            warnings: warnings.iter().map(InputError::to_string).collect(),
        };
        match counts {
            Some(counts) => counts::write_out(header, design.column(Role::Counts), loaded, &counts),
            None => Ok(loaded),
        }
    }

    /// About the rows as a whole.
    fn doubts(&self) -> Result<Vec<InputError>, InputError> {
        let header = self.header;
        let mut warnings = self.strays.finish(header)?;
        if let Some(&(first, _)) = self.unlabelled.first() {
            let rows = counted(self.unlabelled.len(), "row");
            let cause = format!("the target is missing; left out {rows} like this");
            warnings.push(header.at_row(first, cause));
        } else if self.places.is_empty() {
            return Err(header
                .error("there are no rows below the header")
                .remedy("save the table again, with a row for each example"));
        }
        Ok(warnings)
    }

    /// Those that the spec alone decides.
    fn conventions(&self) -> Conventions {
        let (names, roles) = (&self.header.names, self.roles);
        let columns = self.readers().map(|reader| reader.column);
        let coded = columns.filter(|&column| !roles.missing[column].is_empty());
        let is_target = |column| roles.targets.iter().any(|target| target.0 == column);
        Conventions {
            missing: (coded.map(|c| (names[c].clone(), roles.missing[c].clone()))).collect(),
            query: roles.column(Role::Query).map(|c| names[c].clone()),
            decimal: self.source.decimal,
            headerless: (self.source.headerless).then(|| (0..names.len()).map(is_target).collect()),
            ..Conventions::default()
        }
    }
}
