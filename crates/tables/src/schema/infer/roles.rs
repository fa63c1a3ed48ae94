//! What the spec and the file declare of each column, before a row is read.

use rankbench_models::data::{MAX_RANKS, TargetKind};

use super::levels;
use super::names::NameHint;
use crate::column::{RawColumn, ReadAs};
use crate::fault::{InputError, fold, quoted};
use crate::formats::{Declared, Header, Measure};
use crate::parse::codes::is_non_answer;
use crate::parse::date::Clock;
use crate::schema::{ColumnKind, DecidedBy, Level, Role, Source};

#[derive(Clone, Debug, PartialEq)]
pub enum DeclaredKind {
    /// The cells decide.
    Open,
    /// Its cells count exactly as they are spelled.
    Categorical,
    Ordered(Vec<Level>),
    Text,
    /// In this `strftime` format.
    Dates(String),
    Bins(usize),
    Edges(Vec<f64>),
}

impl DeclaredKind {
    pub fn date_format(&self) -> Option<&str> {
        match self {
            Self::Dates(format) => Some(format),
            _ => None,
        }
    }
}

/// One role of one column.
pub struct ColumnSpec {
    /// Its position in the header.
    pub index: usize,
    pub role: Role,
    pub declared: DeclaredKind,
    pub missing: Vec<String>,
    pub source: DecidedBy,
    pub reason: Option<&'static str>,
    /// Whether the survey may question its role.
    pub is_open: bool,
    /// For the feature that holds the users or the items, that role.
    pub identifies: Option<Role>,
}

/// In the order of the table, with the targets in the order of the spec before them.
pub struct Roles {
    pub columns: Vec<ColumnSpec>,
}

/// The target of a data set whose spec need not name one, and how to rank it unless told.
pub struct UsualTarget {
    pub name: String,
    pub declared: DeclaredKind,
}

/// Row labels, as pandas and R write them, and as pandas names them each time it reads them back.
pub fn is_unnamed(name: &str) -> bool {
    let is_repeat = |rest: &str| {
        rest.bytes()
            .all(|byte| byte == b'.' || byte.is_ascii_digit())
    };
    name.is_empty() || fold(name).strip_prefix("unnamed: 0").is_some_and(is_repeat)
}

impl ColumnSpec {
    pub fn new(index: usize, role: Role, declared: DeclaredKind) -> Self {
        let is_open = declared == DeclaredKind::Open;
        Self {
            index,
            role,
            declared,
            missing: Vec::new(),
            source: match role {
                Role::Feature | Role::Target(TargetKind::Ordinal) if is_open => {
                    DecidedBy::Inference
                }
                _ => DecidedBy::Spec,
            },
            reason: None,
            is_open: false,
            identifies: None,
        }
    }

    /// To gather its cells, unless they are not needed.
    pub fn raw_column(
        &self,
        header: &Header,
        decimal: Option<char>,
    ) -> Result<Option<RawColumn>, InputError> {
        let in_file = &header.declared[self.index];
        let read_as = match (self.role, &self.declared, in_file) {
            // A split would part the rows of an identifier that is no feature, all the same.
            (Role::Unused, ..) => {
                let is_named =
                    self.is_open && NameHint::of(&header.names[self.index]).names_units();
                let raw =
                    is_named.then(|| RawColumn::new(header, self.index, ReadAs::Labels, decimal));
                return Ok(raw.and_then(Result::ok));
            }
            (Role::Weight | Role::Counts | Role::Target(TargetKind::Real), ..)
            | (_, DeclaredKind::Bins(_) | DeclaredKind::Edges(_), _) => ReadAs::Numbers,
            (Role::Feature | Role::Time, DeclaredKind::Open, Declared::Date) => ReadAs::Dates,
            (Role::Time | Role::Target(TargetKind::Ordinal), DeclaredKind::Open, _) => {
                ReadAs::Numbers
            }
            (Role::Feature, DeclaredKind::Open, _) if !in_file.holds_labels() => {
                ReadAs::NumbersOrLabels
            }
            _ => ReadAs::Labels,
        };
        let mut raw = RawColumn::new(header, self.index, read_as, decimal)?;
        if let (DeclaredKind::Ordered(levels), true) =
            (&self.declared, self.source == DecidedBy::Spec)
        {
            raw.missing.keep(levels.iter().flatten());
        }
        raw.missing.add_codes(&self.missing, in_file);
        if self.role == Role::Time {
            raw.clock = Clock::Utc;
        }
        Ok(Some(raw))
    }

    /// That of a column without text.
    pub(super) fn kind_of_numbers(&self, header: &Header) -> ColumnKind {
        match header.declared[self.index] {
            Declared::Date => ColumnKind::Date(None),
            _ => ColumnKind::Number,
        }
    }
}

/// The key that names each column.
struct Keys<'a> {
    header: &'a Header,
    of_column: Vec<Option<&'static str>>,
}

impl Keys<'_> {
    fn add(&mut self, name: &str, key: &'static str) -> Result<usize, InputError> {
        let column = self.header.find(name, &format!("for `{key}`"))?;
        match (self.of_column[column], key) {
            (None, _) | (Some("ordered"), "drop" | "keep") => self.of_column[column] = Some(key),
            // Dropping a column that is no feature says the same thing twice.
            (Some(earlier), "drop") if !["target", "user", "item"].contains(&earlier) => {}
            (Some("user" | "item"), "group" | "task" | "keep") => {}
            (Some("user"), "query") => {
                return Err(self.conflict(column, "user", key).remedy(
                    "remove `query`, since each user's rows are ranked already; to test on new users, add `group`",
                ));
            }
            (Some("group" | "query"), "query" | "split") => {}
            (Some(earlier), _) => return Err(self.conflict(column, earlier, key)),
        }
        Ok(column)
    }

    fn conflict(&self, column: usize, earlier: &str, key: &str) -> InputError {
        let cause = format!("it is named under `{earlier}` and again under `{key}`");
        self.header
            .at_column(column, cause)
            .remedy("give the column one role")
    }
}

impl Roles {
    pub fn new(
        header: &Header,
        source: &Source,
        usual: Option<UsualTarget>,
    ) -> Result<Self, InputError> {
        let width = header.names.len();
        let of_column = vec![None; width];
        let mut keys = Keys { header, of_column };
        let mut columns = targets(&mut keys, source, usual)?;
        let mut identifies = vec![None; width];
        for (role, name) in source.user_and_item() {
            identifies[keys.add(name, role.key())?] = Some(role);
        }
        let mut design = Vec::new();
        for (role, name) in source.design() {
            design.push((role, keys.add(name, role.key())?));
        }
        let mut kinds = declared_kinds(&mut keys, source, &design)?;
        for index in (0..width).filter(|&index| identifies[index].is_some()) {
            kinds[index] = DeclaredKind::Categorical;
        }
        let is_used = used(&keys, source)?;
        let weight = (header.weight).filter(|_| source.weight.is_none() && source.counts.is_none());
        let first = columns.len();
        let is_read =
            |&index: &usize| !is_unnamed(&header.names[index]) || identifies[index].is_some();
        for index in (0..width).filter(is_read) {
            let (key, kind) = (keys.of_column[index], &kinds[index]);
            let is_open = *kind == DeclaredKind::Open;
            let unused = |source, reason| ColumnSpec {
                source,
                reason: Some(reason),
                is_open,
                ..ColumnSpec::new(index, Role::Unused, DeclaredKind::Open)
            };
            columns.push(match (key, &header.declared[index]) {
                _ if identifies[index].is_some() => ColumnSpec {
                    identifies: identifies[index],
                    ..ColumnSpec::new(index, Role::Feature, kind.clone())
                },
                (Some("drop"), _) => unused(DecidedBy::Spec, "it is under `drop`"),
                (Some(key), _) if !["ordered", "keep"].contains(&key) => continue,
                _ if is_used[index] == Some(false) && weight != Some(index) => ColumnSpec {
                    is_open: false,
                    ..unused(DecidedBy::Spec, "it is not under `use`")
                },
                (None, _) if weight == Some(index) && is_used[index] != Some(true) && is_open => {
                    ColumnSpec {
                        source: DecidedBy::File,
                        ..ColumnSpec::new(index, Role::Weight, DeclaredKind::Open)
                    }
                }
                (None, _) if header.aside[index] && is_open && is_used[index].is_none() => {
                    unused(DecidedBy::File, "the file does not list it as a feature")
                }
                (_, declared) if is_open && let Some(labels) = declared.order() => ColumnSpec {
                    source: DecidedBy::File,
                    ..ColumnSpec::new(
                        index,
                        Role::Feature,
                        DeclaredKind::Ordered(levels::of_labels(&labels)),
                    )
                },
                _ => ColumnSpec {
                    is_open: is_open && key.is_none(),
                    ..ColumnSpec::new(index, Role::Feature, kind.clone())
                },
            });
        }
        if !columns.iter().any(|column| column.role == Role::Feature) {
            let error = header.error("no column is left to learn from");
            return Err(error.remedy("keep at least one column besides the target"));
        }
        let others = design
            .into_iter()
            .map(|(role, index)| match (role, &kinds[index]) {
                (Role::Time, DeclaredKind::Categorical) => {
                    ColumnSpec::new(index, role, DeclaredKind::Open)
                }
                (_, kind) => ColumnSpec::new(index, role, kind.clone()),
            });
        columns.extend(others);
        columns[first..].sort_by_key(|column| column.index);
        for name in &source.by {
            let index = header.find(name, "for `by`")?;
            let is_listed = kinds[index] == DeclaredKind::Categorical;
            let kind = if is_listed {
                DeclaredKind::Categorical
            } else {
                DeclaredKind::Open
            };
            if !columns
                .iter()
                .any(|one| (one.index, one.role) == (index, Role::Subgroup))
            {
                columns.push(ColumnSpec::new(index, Role::Subgroup, kind));
            }
        }
        let mut missing = vec![Vec::new(); width];
        for (name, codes) in &source.missing {
            match name {
                Some(name) => missing[header.find(name, "for `missing`")?].extend_from_slice(codes),
                None => missing
                    .iter_mut()
                    .for_each(|own| own.extend_from_slice(codes)),
            }
        }
        for column in &mut columns {
            column.missing.clone_from(&missing[column.index]);
            // Among a feature's numbers, a code that the file labels "Refused" is no number.
            if let (
                Role::Feature,
                true,
                Declared::Coded {
                    labels,
                    measure: Measure::Scale,
                },
            ) = (column.role, column.is_open, &header.declared[column.index])
            {
                let codes = labels.iter().filter(|(_, label)| is_non_answer(label));
                column
                    .missing
                    .extend(codes.map(|(code, _)| code.to_string()));
            }
        }
        Ok(Self { columns })
    }

    /// The position in the header of the column with this role.
    pub fn index_of(&self, role: Role) -> Option<usize> {
        Some(
            self.columns
                .iter()
                .find(|column| column.role == role)?
                .index,
        )
    }

    /// The position in the header of the feature that holds the users, or the items.
    pub fn identifier(&self, role: Role) -> Option<usize> {
        let found = self
            .columns
            .iter()
            .find(|column| column.identifies == Some(role));
        found.map(|column| column.index)
    }

    /// The positions of the columns that have a role.
    pub fn used(&self) -> Vec<usize> {
        let used = self
            .columns
            .iter()
            .filter(|column| column.role != Role::Unused);
        used.map(|column| column.index).collect()
    }
}

fn declared_kinds(
    keys: &mut Keys<'_>,
    source: &Source,
    design: &[(Role, usize)],
) -> Result<Vec<DeclaredKind>, InputError> {
    let header = keys.header;
    let mut kinds = vec![("", DeclaredKind::Open); header.names.len()];
    for (name, order) in &source.ordered {
        kinds[keys.add(name, "ordered")?] = ("ordered", DeclaredKind::Ordered(order.clone()));
    }
    for name in &source.drop {
        for column in header.namesakes(keys.add(name, "drop")?) {
            keys.of_column[column].get_or_insert("drop");
        }
    }
    for name in &source.keep {
        keys.add(name, "keep")?;
    }
    let categorical = source
        .categorical
        .iter()
        .map(|name| (name, "categorical", DeclaredKind::Categorical));
    let dates = source
        .dates
        .iter()
        .map(|(name, format)| (name, "dates", DeclaredKind::Dates(format.clone())));
    let texts = source
        .text
        .iter()
        .map(|name| (name, "text", DeclaredKind::Text));
    for (name, key, kind) in categorical.chain(dates).chain(texts) {
        let column = header.find(name, &format!("for `{key}`"))?;
        let suits_role =
            key == "categorical" || (key == "dates" && design.contains(&(Role::Time, column)));
        let role = keys.of_column[column].filter(|&role| role != "keep" && !suits_role);
        let other = Some(kinds[column].0).filter(|&other| !other.is_empty() && other != key);
        if let Some(earlier) = role.or(other) {
            return Err(keys.conflict(column, earlier, key));
        }
        kinds[column] = (key, kind);
    }
    Ok(kinds.into_iter().map(|(_, kind)| kind).collect())
}

/// For each column, whether `use` lists it, or `None` without that key.
fn used(keys: &Keys<'_>, source: &Source) -> Result<Vec<Option<bool>>, InputError> {
    let mut is_used = vec![(!source.used.is_empty()).then_some(false); keys.of_column.len()];
    for name in &source.used {
        let column = keys.header.find(name, "for `use`")?;
        match keys.of_column[column] {
            None | Some("ordered" | "keep" | "user" | "item") => is_used[column] = Some(true),
            Some(earlier) => return Err(keys.conflict(column, earlier, "use")),
        }
    }
    Ok(is_used)
}

fn targets(
    keys: &mut Keys<'_>,
    source: &Source,
    usual: Option<UsualTarget>,
) -> Result<Vec<ColumnSpec>, InputError> {
    const ORDINAL: Role = Role::Target(TargetKind::Ordinal);
    let header = keys.header;
    let refuse = |cause: &str, remedy: &str| Err(header.error(cause).remedy(remedy));
    let mut named = Vec::from_iter(source.targets.iter().map(|(name, kind)| (name, *kind)));
    match &usual {
        _ if !named.is_empty() => {}
        Some(usual) => named.push((&usual.name, TargetKind::Ordinal)),
        None => return refuse("no target is named", "add `target: COLUMN`"),
    }
    let mut targets = Vec::new();
    for (name, kind) in named {
        targets.push(ColumnSpec::new(
            keys.add(name, "target")?,
            Role::Target(kind),
            DeclaredKind::Open,
        ));
    }
    let is_open =
        |target: &&mut ColumnSpec| target.role == ORDINAL && target.declared == DeclaredKind::Open;
    let declare =
        |target: &mut ColumnSpec, kind, source| (target.declared, target.source) = (kind, source);
    for (name, levels) in &source.levels {
        let named = name
            .as_deref()
            .map(|name| header.find(name, "for `levels`"))
            .transpose()?;
        let mut open = (targets.iter_mut().filter(is_open))
            .filter(|one| named.is_none_or(|named| named == one.index));
        let (Some(target), None) = (open.next(), open.next()) else {
            let cause = match name {
                Some(name) => format!(
                    "`levels` names {}, which is no ordinal target",
                    quoted(name)
                ),
                None => "a plain list of `levels` needs exactly one ordinal target".to_owned(),
            };
            return refuse(
                &cause,
                "give each ordinal target its own list: `levels: {COLUMN: [low, high]}`",
            );
        };
        declare(
            target,
            DeclaredKind::Ordered(levels.clone()),
            DecidedBy::Spec,
        );
    }
    let mut open = Vec::from_iter(targets.iter_mut().filter(is_open));
    match (source.bins, &source.edges[..], &mut open[..]) {
        (Some(bins), ..) if !(2..=MAX_RANKS).contains(&bins) => {
            return refuse(
                &format!("`bins` is {bins}"),
                &format!("choose from 2 to {MAX_RANKS} bins"),
            );
        }
        (Some(_), _, []) => {
            return refuse(
                "`bins` has no target to cut",
                "remove it: it applies to an ordinal target without `levels`",
            );
        }
        (Some(bins), _, open) => (open.iter_mut())
            .for_each(|one| declare(one, DeclaredKind::Bins(bins), DecidedBy::Spec)),
        (_, edges @ [_, ..], [only]) => {
            declare(only, DeclaredKind::Edges(edges.to_vec()), DecidedBy::Spec)
        }
        (_, [_, ..], _) => {
            return refuse(
                "`edges` needs exactly one ordinal target without `levels`",
                "remove it, or make the other targets `real` or `class`",
            );
        }
        (.., open) => {
            for target in open {
                let usual = usual
                    .as_ref()
                    .filter(|usual| header.position(&usual.name) == Some(target.index));
                if let Some(usual) = usual.filter(|usual| usual.declared != DeclaredKind::Open) {
                    declare(target, usual.declared.clone(), DecidedBy::File);
                } else if let Some(labels) = header.declared[target.index].order_of_texts() {
                    declare(
                        target,
                        DeclaredKind::Ordered(levels::of_labels(&labels)),
                        DecidedBy::File,
                    );
                }
            }
        }
    }
    Ok(targets)
}
