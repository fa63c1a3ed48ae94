//! From a target's column to its ranks, classes or real values.

use rankbench_models::data::{Conventions, MAX_RANKS, Target, TargetKind};

use super::column::ColumnReader;
use super::expect::Expect;
use super::labels::replace;
use super::levels::Level;
use super::levels::ranks::{self, Unranked};
use super::{bins, doubts, levels};
use crate::fault::{InputError, counted, fold, listed, quoted, yaml};
use crate::formats::{Cell, Declared, Header};

/// How a target's cells become its values.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    /// Ranks: the sorted distinct numbers, or text on a known scale.
    Numbers,
    Levels(Vec<Level>),
    /// Levels that the file itself lists.
    Declared(Vec<Level>),
    Bins(usize),
    Edges(Vec<f64>),
    Classes,
    Real,
}

impl Scale {
    pub fn expect(&self) -> Expect {
        match self {
            Self::Numbers => Expect::Either,
            Self::Levels(_) | Self::Declared(_) | Self::Classes => Expect::Labels,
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
            Scale::Levels(levels) => self.rank_levels(header, &levels, conventions, warnings)?,
            Scale::Declared(mut levels) => {
                let used = self.reader.spellings.sorted(true).labels;
                ranks::refuse_non_answers(&used)
                    .map_err(|why| self.refuse(header, &why, &levels.concat()))?;
                let is_rank = |label: &String| {
                    used.contains(label)
                        || !(ranks::is_non_answer(label)
                            || self.reader.is_missing(Cell::text(label)))
                };
                levels.retain(|level| level.iter().all(is_rank));
                self.rank_levels(header, &levels, conventions, warnings)?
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
            Scale::Numbers => {
                let levels = Vec::from_iter(
                    self.order_texts(header)?
                        .into_iter()
                        .map(|label| vec![label]),
                );
                self.rank_levels(header, &levels, conventions, warnings)?
            }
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
        let label = |&rank: &f64| self.reader.label(header, Cell::Real(rank)).into_owned();
        let used = Vec::from_iter(ranks.iter().map(label));
        (ranks::refuse_non_answers(&used))
            .and_then(|()| ranks::refuse_outliers(&ranks, ranks::has_gains(header)))
            .map_err(|why| self.refuse(header, &why, &used))?;
        if let Declared::Coded { labels, .. } = &header.declared[self.reader.column]
            && let [lowest, .., highest] = ranks[..]
        {
            // A named point of the scale is a rank even if nobody chose it.
            let is_point = |&code: &f64| {
                (lowest..highest).contains(&code)
                    && !ranks::is_non_answer(&label(&code))
                    && !self.reader.is_missing(Cell::Real(code))
            };
            ranks.extend(labels.iter().map(|&(code, _)| code).filter(is_point));
            ranks = distinct(&ranks);
        }
        for value in self.values.iter_mut().filter(|value| !value.is_nan()) {
            *value = ranks.partition_point(|rank| rank < value) as f64;
        }
        Ok(ranks.iter().map(label).collect())
    }

    fn rank_levels(
        &mut self,
        header: &Header,
        levels: &[Level],
        conventions: &mut Conventions,
        warnings: &mut Vec<InputError>,
    ) -> Result<Vec<String>, InputError> {
        let ranks = levels::positions(header, &self.reader, levels, "levels")?;
        replace(&mut self.values, |spelling| ranks[spelling] as f64);
        let labels: Vec<_> = levels.iter().map(|level| level.join("+")).collect();
        warnings.extend(self.unused(header, &labels));
        let name = header.names[self.reader.column].clone();
        (conventions.ordered).insert(name, levels::as_labels(header, &self.reader, levels));
        Ok(labels)
    }

    fn order_texts(&self, header: &Header) -> Result<Vec<String>, InputError> {
        let (reader, column) = (&self.reader, self.reader.column);
        let labels = reader
            .spellings
            .sorted(header.declared[column].tells_case())
            .labels;
        let if_meant = match labels.iter().all(|label| ranks::is_non_answer(label)) {
            true => format!(
                "if it stands for no answer, add {}",
                Unranked::NoAnswer(labels.clone()).missing_line(&header.names[column])
            ),
            false => "if these are ranks, list them in order under `levels`".to_owned(),
        };
        reader.check_unmixed(header, &if_meant)?;
        if let Some(first) = ranks::further_header(&reader.spellings) {
            let cause = format!(
                "{} stands once, and is unlike the labels below it",
                quoted(&first.text)
            );
            return Err(header
                .at_cell(first.first_row, column, cause)
                .remedy(if_meant));
        }
        match labels.len() {
            1 => Ok(labels),
            _ => ranks::order_texts(&labels).map_err(|why| self.refuse(header, &why, &labels)),
        }
    }

    fn refuse(&self, header: &Header, why: &Unranked, labels: &[String]) -> InputError {
        let column = self.reader.column;
        (header.at_column(column, why.cause(labels)))
            .remedy(why.remedy(&header.names[column], labels))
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

/// As the file lists them, unless that is only the alphabet's order.
pub fn proposed_order(declared: &Declared, labels: &[String]) -> Option<Vec<String>> {
    let Declared::Categorical(listed) = declared else {
        return None;
    };
    let is_order = !listed.is_sorted_by_key(|label| fold(label))
        && !listed.is_sorted()
        && labels.iter().all(|label| listed.contains(label));
    let answers = listed.iter().filter(|label| !ranks::is_non_answer(label));
    is_order.then(|| answers.cloned().collect())
}
