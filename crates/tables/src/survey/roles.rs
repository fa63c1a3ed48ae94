//! What a spec makes of each column.

use rankbench_models::data::{MAX_RANKS, TargetKind};

use super::role::Role;
use super::source::Source;
use crate::fault::{InputError, quoted};
use crate::formats::{Declared, Header};
use crate::parse::feature::{Feature, Told};
use crate::parse::{Expect, Level, Scale, is_unnamed};

pub struct Roles {
    pub features: Vec<Feature>,
    pub targets: Vec<(usize, Scale)>,
    pub design: Vec<(Role, usize)>,
    /// What `dates` says of the column of times.
    pub time_format: Option<String>,
    /// The columns of the subgroups, which may have any other role too.
    pub by: Vec<usize>,
    /// For each column, whether it is under `categorical`.
    pub is_listed: Vec<bool>,
    /// For each column, its codes for a missing cell.
    pub missing: Vec<Vec<String>>,
    /// For each feature, its column, unless the spec says what it is.
    pub open: Vec<Option<usize>>,
    /// The columns that are dropped, or that the file sets aside.
    pub unread: Vec<usize>,
}

/// The target of a data set whose spec need not name one, and how to rank it unless told.
pub struct UsualTarget {
    pub name: String,
    pub scale: Scale,
}

/// The key that names each column.
struct Claims<'a> {
    header: &'a Header,
    keys: Vec<Option<&'static str>>,
}

impl Claims<'_> {
    fn add(&mut self, name: &str, key: &'static str) -> Result<usize, InputError> {
        let column = self.header.find(name, &format!("for `{key}`"))?;
        let earlier = self.keys[column];
        match (earlier, key) {
            (None, _) | (Some("ordered"), "drop" | "keep") => self.keys[column] = Some(key),
            // Dropping a column that is no feature says the same thing twice.
            (Some(earlier), "drop") if earlier != "target" => {}
            (Some("group" | "query"), "query" | "split") => {}
            (Some(earlier), _) => {
                let cause = format!("it is named under `{earlier}` and again under `{key}`");
                let error = self.header.at_column(column, cause);
                return Err(error.remedy("give the column one role"));
            }
        }
        Ok(column)
    }
}

impl Roles {
    pub fn new(
        header: &Header,
        source: &Source,
        usual: Option<UsualTarget>,
    ) -> Result<Self, InputError> {
        let width = header.names.len();
        let keys = vec![None; width];
        let mut claims = Claims { header, keys };
        let mut targets = Vec::new();
        for (name, kind) in &source.targets {
            targets.push((claims.add(name, "target")?, *kind));
        }
        if targets.is_empty() {
            let usual = usual.as_ref().ok_or_else(|| {
                header
                    .error("no target is named")
                    .remedy("add `target: COLUMN`")
            })?;
            targets.push((claims.add(&usual.name, "target")?, TargetKind::Ordinal));
        }
        let mut design = Vec::new();
        for (role, name) in source.design() {
            design.push((role, claims.add(name, role.key())?));
        }
        let mut told = vec![Told::Nothing; width];
        for (name, order) in &source.ordered {
            told[claims.add(name, "ordered")?] = Told::Ordered(order.clone());
        }
        for name in &source.drop {
            for column in header.namesakes(claims.add(name, "drop")?) {
                claims.keys[column].get_or_insert("drop");
            }
        }
        for name in &source.categorical {
            let column = header.find(name, "for `categorical`")?;
            if let Told::Ordered(_) = std::mem::replace(&mut told[column], Told::Categorical) {
                claims.add(name, "categorical")?;
            }
        }
        for name in &source.keep {
            claims.add(name, "keep")?;
        }
        let mut time_format = None;
        let dates = source
            .dates
            .iter()
            .map(|(name, format)| (name, "dates", Told::Dates(format.clone())));
        for (name, key, how) in
            dates.chain(source.text.iter().map(|name| (name, "text", Told::Text)))
        {
            let column = header.find(name, &format!("for `{key}`"))?;
            match (how, claims.keys[column]) {
                (Told::Dates(format), _) if design.contains(&(Role::Time, column)) => {
                    time_format = Some(format)
                }
                (how, None | Some("keep")) if told[column] == Told::Nothing => told[column] = how,
                (_, earlier) => {
                    let earlier = earlier.map_or("another key".into(), |key| format!("`{key}`"));
                    let cause = format!("it is named under {earlier} and again under `{key}`");
                    return Err(header
                        .at_column(column, cause)
                        .remedy("give the column one role"));
                }
            }
        }
        let keys = claims.keys;
        let named = || (0..width).filter(|&column| !is_unnamed(&header.names[column]));
        let is_feature = |&column: &usize| {
            matches!(keys[column], None | Some("ordered" | "keep"))
                && !(header.aside[column]
                    && told[column] == Told::Nothing
                    && keys[column].is_none())
        };
        let feature = |column: usize| Feature {
            column,
            expect: match told[column] {
                Told::Nothing => Expect::of(&header.declared[column]),
                _ => Expect::Labels,
            },
            told: match (&told[column], &header.declared[column]) {
                (Told::Nothing, Declared::Ordered(labels)) => Told::Ordered(as_levels(labels)),
                (told, _) => told.clone(),
            },
        };
        let features: Vec<_> = named().filter(is_feature).map(feature).collect();
        if features.is_empty() {
            return Err(header
                .error("no column is left to learn from")
                .remedy("keep at least one column besides the target"));
        }
        let is_free =
            |&c: &usize| matches!(keys[c], None | Some("drop")) && told[c] == Told::Nothing;
        let open = |feature: &Feature| Some(feature.column).filter(is_free);
        Ok(Self {
            open: features.iter().map(open).collect(),
            unread: named().filter(|c| is_free(c) && !is_feature(c)).collect(),
            features,
            targets: scales(header, source, &targets, usual)?,
            design,
            time_format,
            by: by_columns(header, source)?,
            is_listed: told.iter().map(|told| *told == Told::Categorical).collect(),
            missing: missing_codes(header, source)?,
        })
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        let found = self.design.iter().find(|(other, _)| *other == role);
        found.map(|&(_, column)| column)
    }

    /// Those that are read.
    pub fn columns(&self) -> Vec<usize> {
        let (targets, design) = (
            self.targets.iter().map(|t| t.0),
            self.design.iter().map(|d| d.1),
        );
        targets
            .chain(design)
            .chain(self.by.iter().copied())
            .chain(self.features.iter().map(|f| f.column))
            .collect()
    }

    /// The labels that the spec lists for a column. They are values, even if they read as NA.
    pub fn listed_labels(&self, column: usize) -> impl Iterator<Item = &String> {
        let of_targets = self.targets.iter().filter_map(move |target| match target {
            (at, Scale::Levels(levels)) if *at == column => Some(levels),
            _ => None,
        });
        let at = self
            .features
            .binary_search_by_key(&column, |feature| feature.column);
        let of_feature = at.ok().and_then(|at| match &self.features[at].told {
            Told::Ordered(levels) => Some(levels),
            _ => None,
        });
        of_targets.chain(of_feature).flatten().flatten()
    }
}

/// An empty label is a missing cell.
fn as_levels(labels: &[String]) -> Vec<Level> {
    let named = labels.iter().filter(|label| !label.trim().is_empty());
    named.map(|label| vec![label.clone()]).collect()
}

fn by_columns(header: &Header, source: &Source) -> Result<Vec<usize>, InputError> {
    let mut columns = Vec::new();
    for name in &source.by {
        let column = header.find(name, "for `by`")?;
        columns.extend((!columns.contains(&column)).then_some(column));
    }
    Ok(columns)
}

fn missing_codes(header: &Header, source: &Source) -> Result<Vec<Vec<String>>, InputError> {
    let mut missing = vec![Vec::new(); header.names.len()];
    for (name, codes) in &source.missing {
        match name {
            Some(name) => missing[header.find(name, "for `missing`")?].extend_from_slice(codes),
            None => missing
                .iter_mut()
                .for_each(|own| own.extend_from_slice(codes)),
        }
    }
    Ok(missing)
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
    } else if !source.edges.is_empty() {
        let (Some((_, scale)), None) = (open.next(), open.next()) else {
            return Err(header
                .error("`edges` needs exactly one ordinal target without `levels`")
                .remedy("remove it, or make the other targets `real` or `class`"));
        };
        *scale = Scale::Edges(source.edges.clone());
    } else if let Some(usual) = usual
        && let Some((_, scale)) = open.find(|(c, _)| header.position(&usual.name) == Some(*c))
    {
        *scale = usual.scale;
    }
    for (column, scale) in scales
        .iter_mut()
        .filter(|(_, scale)| *scale == Scale::Numbers)
    {
        if let Declared::Ordered(labels) = &header.declared[*column] {
            *scale = Scale::Declared(as_levels(labels));
        }
    }
    Ok(scales)
}
