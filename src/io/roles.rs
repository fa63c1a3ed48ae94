//! What a spec makes of each column.

use super::column::Expect;
use super::table::{Declared, Header};
use super::target::Scale;
use super::words::{fold, quoted};
use super::{InputError, Source};
use crate::data::{MAX_RANKS, TargetKind};

pub struct Roles {
    pub features: Vec<Feature>,
    pub targets: Vec<(usize, Scale)>,
    pub task: Option<usize>,
    pub split: Option<usize>,
}

pub struct Feature {
    pub column: usize,
    pub expect: Expect,
    /// Listed under `categorical`, so its cells count exactly as they are spelled.
    pub is_listed: bool,
}

/// The target of a data set whose spec need not name one, and how to rank it unless told.
pub struct UsualTarget {
    pub name: String,
    pub scale: Scale,
}

impl Roles {
    pub fn new(
        header: &Header,
        source: &Source,
        usual: Option<UsualTarget>,
    ) -> Result<Self, InputError> {
        let mut keys: Vec<Option<&str>> = vec![None; header.names.len()];
        let mut claim = |name: &str, key: &'static str| {
            let column = header.find(name, &format!("for `{key}`"))?;
            match keys[column].replace(key) {
                // Dropping a column that splits the rows says the same thing twice.
                Some("task" | "split" | "drop") if key == "drop" => Ok(column),
                None => Ok(column),
                Some(earlier) => Err(header
                    .at_column(
                        column,
                        format!("it is named under `{earlier}` and again under `{key}`"),
                    )
                    .remedy("give the column one role")),
            }
        };
        let mut targets = Vec::new();
        for (name, kind) in &source.targets {
            targets.push((claim(name, "target")?, *kind));
        }
        if targets.is_empty() {
            let usual = usual.as_ref().ok_or_else(|| {
                header
                    .error("no target is named")
                    .remedy("add `target: COLUMN`")
            })?;
            targets.push((claim(&usual.name, "target")?, TargetKind::Ordinal));
        }
        let task = source
            .task
            .as_deref()
            .map(|name| claim(name, "task"))
            .transpose()?;
        let split = source
            .split_column
            .as_deref()
            .map(|name| claim(name, "split"))
            .transpose()?;
        for name in &source.drop {
            claim(name, "drop")?;
        }
        let mut is_listed = vec![false; keys.len()];
        for name in &source.categorical {
            is_listed[header.find(name, "for `categorical`")?] = true;
        }
        let features: Vec<_> = (0..keys.len())
            .filter(|&column| keys[column].is_none() && !is_unnamed(&header.names[column]))
            .map(|column| {
                let is_listed = is_listed[column];
                let has_labels = is_listed || header.declared[column] == Declared::Categorical;
                let expect = if has_labels {
                    Expect::Labels
                } else {
                    Expect::Either
                };
                Feature {
                    column,
                    expect,
                    is_listed,
                }
            })
            .collect();
        if features.is_empty() {
            return Err(header
                .error("no column is left to learn from")
                .remedy("keep at least one column besides the target"));
        }
        let targets = scales(header, source, &targets, usual)?;
        Ok(Self {
            features,
            targets,
            task,
            split,
        })
    }
}

/// Row labels, as pandas and R write them and as pandas names them when it reads them back.
pub fn is_unnamed(name: &str) -> bool {
    name.is_empty() || fold(name) == "unnamed: 0"
}

fn scales(
    header: &Header,
    source: &Source,
    targets: &[(usize, TargetKind)],
    usual: Option<UsualTarget>,
) -> Result<Vec<(usize, Scale)>, InputError> {
    let scale = |&(column, kind): &(usize, TargetKind)| match kind {
        TargetKind::Ordinal => (column, Scale::Numbers),
        TargetKind::Class => (column, Scale::Classes),
        TargetKind::Real => (column, Scale::Real),
    };
    let mut scales: Vec<_> = targets.iter().map(scale).collect();
    for (name, levels) in &source.levels {
        let named = name
            .as_deref()
            .map(|name| header.find(name, "for `levels`"))
            .transpose()?;
        let mut open = scales.iter_mut().filter(|(column, scale)| {
            *scale == Scale::Numbers && named.is_none_or(|named| named == *column)
        });
        let (Some((_, scale)), None) = (open.next(), open.next()) else {
            let cause = match name {
                Some(name) => format!(
                    "`levels` names {}, which is no ordinal target",
                    quoted(name)
                ),
                None => "a plain list of `levels` needs exactly one ordinal target".to_owned(),
            };
            return Err(header
                .error(cause)
                .remedy("give each ordinal target its own list: `levels: {COLUMN: [low, high]}`"));
        };
        *scale = Scale::Levels(levels.clone());
    }
    let mut open = scales
        .iter_mut()
        .filter(|(_, scale)| *scale == Scale::Numbers)
        .peekable();
    if let Some(bins) = source.bins {
        if !(2..=MAX_RANKS).contains(&bins) {
            return Err(header
                .error(format!("`bins` is {bins}"))
                .remedy(format!("choose from 2 to {MAX_RANKS} bins")));
        } else if open.peek().is_none() {
            return Err(header
                .error("`bins` has no target to cut")
                .remedy("remove it: it applies to an ordinal target without `levels`"));
        }
        open.for_each(|(_, scale)| *scale = Scale::Bins(bins));
    } else if let Some(usual) = usual
        && let Some((_, scale)) = open.find(|(c, _)| header.position(&usual.name) == Some(*c))
    {
        *scale = usual.scale;
    }
    Ok(scales)
}
