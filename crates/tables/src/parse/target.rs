//! From a target's column to its ranks, classes or real values.

use rankbench_models::data::{Conventions, MAX_RANKS, Target, TargetKind};

use super::column::ColumnReader;
use super::expect::Expect;
use super::labels::replace;
use super::levels::Level;
use super::order::likely_order;
use super::{bins, doubts, levels};
use crate::fault::{InputError, counted, fold, listed, yaml, yaml_list};
use crate::formats::{Cell, Declared, Header};

/// How a target's cells become its values.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    /// Ranks: the sorted distinct numbers.
    Numbers,
    Levels(Vec<Level>),
    Bins(usize),
    Edges(Vec<f64>),
    Classes,
    Real,
}

impl Scale {
    pub fn expect(&self) -> Expect {
        match self {
            Self::Numbers => Expect::Either,
            Self::Levels(_) | Self::Classes => Expect::Labels,
            Self::Bins(_) | Self::Edges(_) | Self::Real => Expect::Numbers,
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
        conventions: &mut Conventions,
        warnings: &mut Vec<InputError>,
    ) -> Result<Target, InputError> {
        let column = self.reader.column;
        let name = header.names[column].clone();
        doubts::refuse_formula_errors(header, &self.reader)?;
        let labels = match self.scale.clone() {
            Scale::Real => Vec::new(),
            Scale::Bins(bins) => {
                let (labels, edges) = bins::cut(&mut self.values, bins);
                conventions.edges.insert(name.clone(), edges);
                labels
            }
            Scale::Edges(edges) => {
                bins::rank(&mut self.values, &edges);
                let labels = bins::labels_at(&edges);
                warnings.extend(self.unused(header, &labels));
                conventions.edges.insert(name.clone(), edges);
                labels
            }
            Scale::Levels(levels) => {
                let ranks = levels::positions(header, &self.reader, &levels, "levels")?;
                replace(&mut self.values, |spelling| ranks[spelling] as f64);
                let labels: Vec<_> = levels.iter().map(|level| level.join("+")).collect();
                warnings.extend(self.unused(header, &labels));
                (conventions.ordered).insert(
                    name.clone(),
                    levels::as_labels(header, &self.reader, &levels),
                );
                labels
            }
            Scale::Classes => {
                warnings.extend(doubts::about_classes(header, &self.reader));
                self.sort_labels(header)
            }
            Scale::Numbers if self.reader.spellings.all.is_empty() => {
                let labels = self.rank_numbers(header)?;
                warnings.extend(self.unused(header, &labels));
                labels
            }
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
            name,
            kind: self.scale.kind(),
            labels,
            values: self.values,
        })
    }

    fn sort_labels(&mut self, header: &Header) -> Vec<String> {
        let sorted =
            (self.reader.spellings).sorted(header.declared[self.reader.column].tells_case());
        replace(&mut self.values, |spelling| {
            sorted.positions[spelling] as f64
        });
        sorted.labels
    }

    fn rank_numbers(&mut self, header: &Header) -> Result<Vec<String>, InputError> {
        let mut ranks = distinct(&self.values);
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
        if let Declared::Coded { labels, .. } = &header.declared[self.reader.column]
            && let [lowest, .., highest] = ranks[..]
        {
            // A named point of the scale is a rank even if nobody chose it.
            let is_point = |&code: &f64| {
                (lowest..highest).contains(&code) && !self.reader.is_missing(Cell::Real(code))
            };
            ranks.extend(labels.iter().map(|&(code, _)| code).filter(is_point));
            ranks = distinct(&ranks);
        }
        for value in self.values.iter_mut().filter(|value| !value.is_nan()) {
            *value = ranks.partition_point(|rank| rank < value) as f64;
        }
        let label = |&rank: &f64| self.reader.label(header, Cell::Real(rank)).into_owned();
        Ok(ranks.iter().map(label).collect())
    }

    fn rank_booleans(&mut self, header: &Header) -> Result<Vec<String>, InputError> {
        self.reader.check_unmixed(
            header,
            "if these are ranks, list them in order under `levels`",
        )?;
        let labels = self.sort_labels(header);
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
                let order = yaml_list(&proposed_order(
                    &header.declared[self.reader.column],
                    labels,
                ));
                format!(
                    "add this line, after putting them in order from the lowest: `levels: {order}`"
                )
            }))
    }

    fn unused(&self, header: &Header, labels: &[String]) -> Option<InputError> {
        let mut is_unused = vec![true; labels.len()];
        let known = self.values.iter().filter(|value| !value.is_nan());
        known.for_each(|&rank| is_unused[rank as usize] = false);
        let unused: Vec<_> = labels
            .iter()
            .zip(is_unused)
            .filter(|l| l.1)
            .map(|l| l.0)
            .collect();
        let cause = format!(
            "no row has {}, which still counts as a step between ranks",
            listed(&unused)
        );
        (!unused.is_empty()).then(|| header.at_column(self.reader.column, cause))
    }
}

/// As the file lists them, unless that is only the alphabet's order; or else a guess.
pub fn proposed_order(declared: &Declared, labels: Vec<String>) -> Vec<String> {
    match declared {
        Declared::Categorical(listed)
            if !listed.is_sorted() && labels.iter().all(|l| listed.contains(l)) =>
        {
            listed.clone()
        }
        _ => likely_order(&labels).unwrap_or(labels),
    }
}
