//! How `init` proposes to read a table.

use std::path::Path;

use rankbench_models::data::{Dataset, MAX_RANKS, TargetKind};

use crate::column::{RawColumn, ReadAs};
use crate::fault::InputError;
use crate::formats::{self, Declared, Header, Reading};
use crate::parse::codes::is_non_answer;
use crate::schema::infer::ranks::{
    Unranked, further_header, has_gains, order_texts, refuse_non_answers, refuse_outliers,
};
use crate::schema::infer::{Findings, distinct, is_unnamed, looks_real, proposed_order};
use crate::schema::{Origin, Source};

const PROPOSED_BINS: usize = 5;
/// Text that stands less often than this among numbers is a typo, for `load` to refuse.
const FEWEST_USES: usize = 3;

pub struct Proposal {
    /// It can be loaded, with a stand-in for the answer to any open `question`.
    pub source: Source,
    /// Why each column in `source.drop` is there.
    pub reasons_to_drop: Vec<&'static str>,
    /// What only the user can say of the target, with the cause in words.
    pub question: Option<(Unranked, String)>,
    /// Its labels, less those that stand for no answer.
    pub labels: Vec<String>,
}

impl Proposal {
    /// Reads the target, which must be settled before the table can be loaded.
    pub fn new(path: &Path, target: &str, reading: &Reading) -> Result<Self, InputError> {
        let table = formats::open(path, reading, &[target])?;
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
        let mut labels = raw.clone();
        if distinct(raw.numbers()).len() <= 2 * MAX_RANKS {
            labels.convert_to_labels(header);
        }
        let mut source = Source::new(Origin::File(path.to_owned()));
        (source.encoding, source.sheet) = (reading.encoding.clone(), reading.sheet.clone());
        (source.decimal, source.format, source.headerless) =
            (reading.decimal, reading.format, reading.headerless);
        source.targets = vec![(header.names[column].clone(), TargetKind::Ordinal)];
        let mut proposal = Self {
            source,
            reasons_to_drop: Vec::new(),
            question: None,
            labels: labels
                .spellings
                .sorted(header.declared[column].tells_case())
                .labels,
        };
        proposal.rank(header, &raw, raw.numbers().collect());
        for (name, declared) in header.names.iter().zip(&header.declared) {
            if matches!(declared, Declared::Unreadable(_)) && !is_unnamed(name) {
                proposal.leave_out(name, "is neither numbers nor text");
            }
        }
        Ok(proposal)
    }

    fn rank(&mut self, header: &Header, raw: &RawColumn, mut numbers: Vec<f64>) {
        let declared = &header.declared[raw.index];
        if let Err(unranked) = refuse_non_answers(&self.labels) {
            self.take_for_missing(unranked.codes());
            let codes = Vec::from_iter(
                unranked
                    .codes()
                    .iter()
                    .filter_map(|label| declared.code_of(label)),
            );
            numbers.retain(|number| !codes.contains(number));
        }
        let texts = Vec::from_iter(
            raw.spellings
                .all
                .iter()
                .filter(|text| !is_non_answer(&text.text)),
        );
        if matches!(declared, Declared::Ordered(_)) {
            return;
        } else if texts.is_empty() {
            let ranks = distinct(numbers.iter().copied());
            if looks_real(&ranks, numbers.len()) {
                self.source.bins = Some(PROPOSED_BINS);
            } else if let Err(unranked) = refuse_outliers(&ranks, has_gains(header)) {
                let labels = self.labels.clone();
                self.take_for_missing(unranked.codes());
                self.labels = labels;
                self.ask(unranked);
            }
            return;
        }
        let has_typos = !numbers.is_empty() && texts.iter().any(|text| text.count < FEWEST_USES);
        if has_typos
            || further_header(&raw.spellings).is_some()
            || !(2..=MAX_RANKS).contains(&self.labels.len())
        {
            return;
        }
        let order =
            (order_texts(&self.labels).ok()).or_else(|| proposed_order(declared, &self.labels));
        if order.is_none() && self.labels.len() > 2 {
            self.ask(Unranked::NoOrder);
        }
        let levels = order.unwrap_or_else(|| self.labels.clone()).into_iter();
        self.source.levels = vec![(None, levels.map(|label| vec![label]).collect())];
    }

    fn ask(&mut self, unranked: Unranked) {
        let cause = unranked.cause(&self.labels);
        self.question = Some((unranked, cause));
    }

    fn take_for_missing(&mut self, codes: &[String]) {
        self.labels.retain(|label| !codes.contains(label));
        match &mut self.source.missing[..] {
            [(_, earlier)] => earlier.extend_from_slice(codes),
            _ => {
                self.source.missing = vec![(Some(self.source.targets[0].0.clone()), codes.to_vec())]
            }
        }
    }

    fn leave_out(&mut self, name: &str, reason: &'static str) {
        self.source.drop.push(name.to_owned());
        self.reasons_to_drop.push(reason);
    }

    /// Writes down what the survey did, and does what it advised, once the table has been loaded.
    pub fn adopt(&mut self, data: &Dataset, findings: &Findings) {
        if let Some(repeated) = &findings.repeated {
            let is_query = repeated.key == "query";
            let role = if is_query {
                &mut self.source.query
            } else {
                &mut self.source.group
            };
            *role = Some(repeated.column.clone());
        }
        for (name, reason) in &findings.left_out {
            if findings
                .repeated
                .as_ref()
                .is_none_or(|other| other.column != *name)
            {
                self.leave_out(name, reason);
            }
        }
        for (column, cells) in data.frame.columns.iter().zip(data.frame.cells.columns()) {
            if cells.iter().all(|cell| cell.is_nan()) {
                self.leave_out(&column.name, "has no values");
            }
        }
        match findings.weights.clone() {
            Some(("counts", name)) => self.source.counts = Some(name),
            // A query's rows must agree on their weight.
            Some((_, name)) if self.source.query.is_none() => self.source.weight = Some(name),
            _ => {}
        }
    }
}
