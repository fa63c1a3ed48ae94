//! From a target's column to its ranks, classes or real values.

use std::collections::HashSet;

use super::column::{ColumnReader, Expect};
use super::labels::{Lookup, likely_order};
use super::table::{Cell, Header};
use super::words::{counted, fold, listed, quoted, yaml, yaml_list};
use super::{InputError, Level, bins, doubts};
use crate::data::{MAX_RANKS, Target, TargetKind};

/// How a target's cells become its values.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    /// Ranks: the sorted distinct numbers.
    Numbers,
    Levels(Vec<Level>),
    Bins(usize),
    Classes,
    Real,
}

impl Scale {
    pub fn expect(&self) -> Expect {
        match self {
            Self::Numbers => Expect::Either,
            Self::Levels(_) | Self::Classes => Expect::Labels,
            Self::Bins(_) | Self::Real => Expect::Numbers,
        }
    }

    fn kind(&self) -> TargetKind {
        match self {
            Self::Classes => TargetKind::Class,
            Self::Real => TargetKind::Real,
            _ => TargetKind::Ordinal,
        }
    }
}

/// Whether so many distinct numbers are measurements and not ranks.
pub fn looks_real(distinct: &[f64], rows: usize) -> bool {
    let seldom_repeat = 2 * distinct.len() > rows;
    if distinct.iter().all(|value| value.fract() == 0.0) {
        distinct.len() > MAX_RANKS || (distinct.len() > 20 && seldom_repeat)
    } else {
        distinct.len() > 30 || (distinct.len() > 5 && seldom_repeat)
    }
}

/// Ascending, without NaN.
pub fn distinct(values: &[f64]) -> Vec<f64> {
    let mut distinct: Vec<f64> = values.iter().copied().filter(|v| !v.is_nan()).collect();
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();
    distinct
}

/// False before true is the one order of text labels that needs no `levels`.
pub fn are_booleans(sorted_labels: &[String]) -> bool {
    sorted_labels
        .iter()
        .all(|label| ["false", "true"].contains(&fold(label).as_str()))
}

/// One target's column, read to its end.
pub struct TargetColumn {
    pub reader: ColumnReader,
    pub scale: Scale,
    pub values: Vec<f64>,
}

impl TargetColumn {
    pub fn finish(
        mut self,
        header: &Header,
        warnings: &mut Vec<InputError>,
    ) -> Result<Target, InputError> {
        let column = self.reader.column;
        let labels = match self.scale.clone() {
            Scale::Real => Vec::new(),
            Scale::Bins(bins) => bins::cut(&mut self.values, bins),
            Scale::Levels(levels) => self.rank_by_levels(header, &levels, warnings)?,
            Scale::Classes => {
                warnings.extend(doubts::about_classes(header, &self.reader));
                self.sort_labels()
            }
            Scale::Numbers if self.reader.spellings.all.is_empty() => self.rank_numbers(header)?,
            Scale::Numbers => self.rank_booleans(header)?,
        };
        if labels.len() > MAX_RANKS {
            let cause = format!(
                "it has {} labels, and the limit is {MAX_RANKS}",
                labels.len()
            );
            return Err(header.at_column(column, cause).remedy(
                "check that this column is the target; a measurement is `real`, or takes `bins`",
            ));
        }
        let mut present = self.values.iter().filter(|value| !value.is_nan());
        let first = present.next();
        if present.all(|value| Some(value) == first) {
            let (cause, remedy) = match (first, &self.scale) {
                (None, _) => (
                    "the target has no values",
                    "check that this column is the target",
                ),
                (_, Scale::Bins(_)) => (
                    "every row falls into one bin",
                    "raise `bins`, or check that this column is the target",
                ),
                _ => (
                    "the target is the same in every row",
                    "check that this column is the target: it needs two different values",
                ),
            };
            return Err(header.at_column(column, cause).remedy(remedy));
        }
        Ok(Target {
            name: header.names[column].clone(),
            kind: self.scale.kind(),
            labels,
            values: self.values,
        })
    }

    fn sort_labels(&mut self) -> Vec<String> {
        let sorted = self.reader.spellings.sorted(false);
        self.values
            .iter_mut()
            .for_each(|value| sorted.renumber(value));
        sorted.labels
    }

    fn rank_numbers(&mut self, header: &Header) -> Result<Vec<String>, InputError> {
        let ranks = distinct(&self.values);
        if looks_real(&ranks, self.reader.numbers) {
            let (column, rows) = (self.reader.column, counted(self.reader.numbers, "row"));
            let cause = format!(
                "the target looks real-valued: {} values in {rows}",
                ranks.len()
            );
            return Err(header.at_column(column, cause).remedy(format!(
                "add `bins: 5` to cut it into ranks, or predict it with `targets: {{{}: real}}`; \
                 true ranks, up to {MAX_RANKS}, can be listed under `levels`",
                yaml(&header.names[column])
            )));
        }
        for value in self.values.iter_mut().filter(|value| !value.is_nan()) {
            *value = ranks.partition_point(|rank| rank < value) as f64;
        }
        Ok(ranks.iter().map(f64::to_string).collect())
    }

    fn rank_booleans(&mut self, header: &Header) -> Result<Vec<String>, InputError> {
        self.reader.check_unmixed(
            header,
            "if these are ranks, list them in order under `levels`",
        )?;
        let labels = self.sort_labels();
        if are_booleans(&labels) {
            return Ok(labels);
        }
        let cause = format!(
            "the labels {} are text, so their order is unknown",
            listed(&labels)
        );
        Err(header
            .at_column(self.reader.column, cause)
            .remedy(if labels.len() > MAX_RANKS {
                format!(
                    "check that this column is the target: it may have {MAX_RANKS} ranks at most"
                )
            } else {
                let order = yaml_list(&likely_order(&labels).unwrap_or(labels));
                format!(
                    "add this line, after putting them in order from the lowest: `levels: {order}`"
                )
            }))
    }

    fn rank_by_levels(
        &mut self,
        header: &Header,
        levels: &[Level],
        warnings: &mut Vec<InputError>,
    ) -> Result<Vec<String>, InputError> {
        let column = self.reader.column;
        let mut listed_labels = Vec::new();
        let mut seen = HashSet::new();
        for (rank, level) in levels.iter().enumerate() {
            for label in level.iter().map(|text| Cell::text(text)) {
                let fault = match seen.insert(label.label()) {
                    _ if label.is_missing() => "marks a missing cell, so it cannot be in",
                    false => "stands twice in",
                    true => {
                        listed_labels.push((label.label(), rank));
                        continue;
                    }
                };
                let cause = format!("{} {fault} `levels`", quoted(&label.spelling()));
                return Err(header
                    .at_column(column, cause)
                    .remedy("list each true label once"));
            }
        }
        let lookup = Lookup::new(
            listed_labels
                .iter()
                .map(|(label, rank)| (label.as_ref(), *rank)),
        );
        let mut ranks = Vec::new();
        for spelling in &self.reader.spellings.all {
            ranks.push(lookup.position(&spelling.text).ok_or_else(|| {
                let cause = format!("the label {} is not in `levels`", quoted(&spelling.text));
                header
                    .at_cell(spelling.first_row, column, cause)
                    .remedy(format!(
                        "correct the cell, or add the label in its place among {}",
                        listed(&levels.concat())
                    ))
            })?);
        }
        for value in self.values.iter_mut().filter(|value| !value.is_nan()) {
            *value = ranks[*value as usize] as f64;
        }
        let labels: Vec<_> = levels.iter().map(|level| level.join("+")).collect();
        let unused = (0..labels.len()).filter(|rank| !ranks.contains(rank));
        let unused: Vec<_> = unused.map(|rank| &labels[rank]).collect();
        if !unused.is_empty() {
            let cause = format!(
                "no row has {}, which still counts as a step between ranks",
                listed(&unused)
            );
            warnings.push(header.at_column(column, cause));
        }
        Ok(labels)
    }
}
