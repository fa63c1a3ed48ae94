//! How `init` proposes to read a table: every inference as a line, and every question left open.

use std::path::Path;

use rankbench_models::data::{MAX_RANKS, TargetKind};

use super::load::load_with_questions;
use crate::column::{RawColumn, ReadAs};
use crate::fault::{InputError, yaml};
use crate::formats::{self, Declared, Header, Reading};
use crate::parse::codes::is_non_answer;
use crate::parse::{Cell, number};
use crate::schema::infer::ranks::{
    Unranked, further_header, has_gains, order_texts, refuse_non_answers, refuse_outliers,
};
use crate::schema::infer::{Question, SpecLine, distinct, is_unnamed, looks_real, proposed_order};
use crate::schema::{ColumnKind, DecidedBy, Origin, Role, Schema, Source};

const PROPOSED_BINS: usize = 5;
/// Text that stands less often than this among numbers is a typo.
const FEWEST_USES: usize = 3;

pub struct Proposal {
    /// With the likeliest answer to each question about the target.
    pub source: Source,
    pub lines: Vec<SpecLine>,
    pub questions: Vec<Question>,
}

impl Proposal {
    /// It fails only if the file cannot be read, or lacks the target.
    pub fn new(path: &Path, target: &str, reading: &Reading) -> Result<Self, InputError> {
        let table = formats::open_with_repeats(path, reading, &[target])?;
        let header = &table.header;
        let column = header.find(target, "for the target")?;
        let mut raw = RawColumn::new(header, column, ReadAs::Numbers, reading.decimal)?;
        let is_needed = Vec::from_iter((0..header.names.len()).map(|index| index == column));
        (table.batches)(header, &is_needed, &mut |batch| {
            raw.extend(
                header,
                &batch.columns()[column],
                0..batch.rows(),
                &batch.places,
            )
        })?;
        let source = Source {
            targets: vec![(header.names[column].clone(), TargetKind::Ordinal)],
            encoding: reading.encoding.clone(),
            sheet: reading.sheet.clone(),
            decimal: reading.decimal,
            format: reading.format,
            headerless: reading.headerless,
            ..Source::new(Origin::File(path.to_owned()))
        };
        let (lines, questions) = Default::default();
        let mut proposal = Self {
            source,
            lines,
            questions,
        };
        proposal.rank(header, &raw);
        for (index, name) in header
            .names
            .iter()
            .enumerate()
            .filter(|(_, name)| !is_unnamed(name))
        {
            let reason = match header.declared[index] {
                Declared::Unreadable(_) => "it is neither numbers nor text",
                _ if header.namesakes(index).nth(1) == Some(index) => {
                    "several columns have this name; rename them to use them"
                }
                _ => continue,
            };
            proposal.source.drop.push(name.clone());
            proposal.lines.push(SpecLine::new("drop", &[name], reason));
        }
        proposal.survey();
        Ok(proposal)
    }

    /// Settles the target, without which the table cannot be loaded.
    fn rank(&mut self, header: &Header, raw: &RawColumn) {
        let (declared, mut ranks) = (&header.declared[raw.index], distinct(raw.numbers()));
        let mut labelled = raw.clone();
        if ranks.len() <= 2 * MAX_RANKS {
            labelled.convert_to_labels(header);
        }
        let mut labels = labelled.spellings.sorted(declared.tells_case()).labels;
        if let Err(unranked) = refuse_non_answers(&labels) {
            let codes = unranked.codes();
            labels.retain(|label| !codes.contains(label));
            ranks.retain(|&rank| {
                !codes
                    .iter()
                    .any(|label| declared.code_of(label) == Some(rank))
            });
            let line = self.take_for_missing(codes, "no answer, and so no rank");
            self.lines.push(line);
        }
        let texts = Vec::from_iter(
            raw.spellings
                .all
                .iter()
                .filter(|text| !is_non_answer(&text.text)),
        );
        let error = |why: &Unranked| header.at_column(raw.index, why.cause(&labels));
        let has_typos = !ranks.is_empty() && texts.iter().any(|text| text.count < FEWEST_USES);
        if declared.order_of_texts().is_some() {
        } else if texts.is_empty() && looks_real(&ranks, raw.number_count) {
            self.source.bins = Some(PROPOSED_BINS);
            self.lines.push(SpecLine {
                key: "bins",
                items: vec![PROPOSED_BINS.to_string()],
                reason: "the target is real-valued, so its quantiles make the ranks".into(),
            });
        } else if texts.is_empty() {
            if let Err(why) = refuse_outliers(&ranks, has_gains(header)) {
                let missing =
                    self.take_for_missing(why.codes(), "if these are codes for no answer");
                let label = |&rank: &f64| raw.label(header, Cell::Real(rank)).into_owned();
                let order = Vec::from_iter(ranks.iter().map(label));
                let levels = SpecLine::new("levels", &order, "if they are true ranks");
                self.questions
                    .push(Question::new(error(&why), vec![missing, levels]));
            }
        } else if !has_typos
            && further_header(&raw.spellings).is_none()
            && (2..=MAX_RANKS).contains(&labels.len())
        {
            let listed = proposed_order(declared, &labels);
            let known = (order_texts(&labels).ok())
                .or(listed.clone().filter(|_| header.has_written_lists))
                // Two labels rank alike either way round.
                .or((labels.len() == 2).then(|| labels.clone()));
            let order = known.clone().or(listed).unwrap_or(labels.clone());
            self.source.levels = vec![(
                None,
                order.iter().map(|label| vec![label.clone()]).collect(),
            )];
            match known {
                Some(_) => self.lines.push(levels_line(&order)),
                None => {
                    let levels =
                        SpecLine::new("levels", &order, "once they are in order, lowest first");
                    self.questions
                        .push(Question::new(error(&Unranked::NoOrder), vec![levels]));
                }
            }
        }
    }

    fn take_for_missing(&mut self, codes: &[String], reason: &str) -> SpecLine {
        let target = self.source.targets[0].0.clone();
        // A map has a column only once, so an earlier line gives way.
        self.source
            .missing
            .push((Some(target.clone()), codes.to_vec()));
        let all = self
            .source
            .missing
            .iter()
            .flat_map(|(_, codes)| codes.clone());
        self.lines.retain(|line| line.key != "missing");
        SpecLine::missing(&[(target, all.collect())], reason)
    }

    /// Loads the table, and writes down what was inferred and asked.
    fn survey(&mut self) {
        let (loaded, questions) = match load_with_questions(&self.source) {
            Ok(found) => found,
            Err(error) => {
                return self.questions.push(Question {
                    error,
                    answers: Vec::new(),
                    is_clear_for: Vec::new(),
                });
            }
        };
        let (clear, open): (Vec<_>, Vec<_>) = questions
            .into_iter()
            .partition(|one| !one.is_clear_for.is_empty());
        let mut is_regrouped = false;
        for (column, answer) in clear
            .iter()
            .flat_map(|one| one.is_clear_for.iter().zip(one.likeliest()))
        {
            let (role, reason) = match answer.key {
                "group" => (
                    &mut self.source.group,
                    "its values repeat, so no split parts their rows",
                ),
                "query" => (
                    &mut self.source.query,
                    "rows are ranked within each of its values",
                ),
                "user" => (
                    &mut self.source.user,
                    "splits are drawn within each of its values; to test on new ones, add it under `group` too",
                ),
                "item" => (
                    &mut self.source.item,
                    "it crosses the users, so it is what they rate",
                ),
                "counts" => (
                    &mut self.source.counts,
                    "this is a cross table, so a row stands for that many cases",
                ),
                _ => (
                    &mut self.source.weight,
                    "it is named like weights; if it is a feature, list it under `keep`",
                ),
            };
            // A query's rows must agree on their weight, so that waits for the next round.
            if role.is_none() && !is_regrouped {
                is_regrouped = ["group", "query", "item"].contains(&answer.key);
                *role = Some(column.clone());
                self.lines.push(SpecLine {
                    reason: reason.into(),
                    ..answer.clone()
                });
            }
        }
        // Once rows are grouped by their query, the user who asked may prove to hold several.
        if is_regrouped {
            return self.survey();
        }
        self.questions.extend(open);
        self.write_out(&loaded.schema);
    }

    fn write_out(&mut self, schema: &Schema) {
        let is_asked = self
            .questions
            .iter()
            .flat_map(|one| &one.answers)
            .any(|line| line.key == "levels");
        for column in &schema.columns {
            let (name, is_inferred) = ([&column.name], column.source == DecidedBy::Inference);
            let are_numerals = || {
                column
                    .labels
                    .iter()
                    .all(|label| number::value(label).is_some())
            };
            self.lines.push(match (column.role, &column.kind) {
                (Role::Target(_), ColumnKind::Ordered(_))
                    if !is_asked && self.source.levels.is_empty() && !are_numerals() =>
                {
                    levels_line(&column.labels)
                }
                _ if !is_inferred => continue,
                (Role::Unused, _) if let Some(reason) = &column.reason => {
                    SpecLine::new("drop", &name, reason)
                }
                (_, ColumnKind::Empty) => SpecLine::new("drop", &name, "it has no values"),
                (_, ColumnKind::Text) => SpecLine::new("text", &name, "it is read as words"),
                (Role::Feature, ColumnKind::Category) if are_numerals() => {
                    SpecLine::new("categorical", &name, "its numbers are codes")
                }
                (_, ColumnKind::Date(Some(format))) => SpecLine {
                    key: "dates",
                    items: vec![format!("{}: {}", yaml(&column.name), yaml(format))],
                    reason: "only this order of day and month fits its cells".into(),
                },
                _ => continue,
            });
        }
        // A line must not answer a question unasked, nor name a column that has since got a role.
        let asked = self
            .questions
            .iter()
            .flat_map(|one| &one.answers)
            .flat_map(|line| &line.items);
        let roles = [&self.source.weight, &self.source.counts]
            .into_iter()
            .flatten()
            .map(|name| yaml(name));
        let taken = Vec::from_iter(asked.cloned().chain(roles));
        self.lines.retain(|line| {
            !["text", "categorical"].contains(&line.key) || !taken.contains(&line.items[0])
        });
    }
}

fn levels_line(order: &[String]) -> SpecLine {
    SpecLine::new("levels", order, "lowest first; every score depends on it")
}
