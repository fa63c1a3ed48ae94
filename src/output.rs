//! The columns that `predict` gives, for the command, the library and Python.

use std::borrow::Cow;

use ndarray::Array2;
use rankbench_models::contract::Unsupported;
use rankbench_models::data::{Frame, Grouping, TargetKind};
use rankbench_models::explain::Background;
use rankbench_models::metrics::Prediction;
use rankbench_models::model::Model;
use rankbench_models::ordinal::distribution::expectation;
use rankbench_report::exact;
use rankbench_tables::dataset::{self, NewRows};
use rankbench_tables::fault::InputError;
use rankbench_tables::formats::Reading;
use rankbench_tables::schema::Origin;
use rankbench_tables::write::shield;

/// `--score`, `--coverage`, `--each-rank` and `--why`, checked against a model.
#[derive(Default)]
pub struct OutputOptions {
    /// Targets' positions, each with its weight.
    weights: Vec<(usize, f64)>,
    /// From [`Model::limits`], or empty for no ranges.
    limits: Vec<Option<f64>>,
    /// From [`Model::limits_by_rank`], in their place, or empty.
    rank_limits: Vec<Vec<f64>>,
    background: Option<Background>,
}

/// The table's other columns, and then the model's.
pub struct OutputTable<'a> {
    pub columns: Vec<OutputColumn<'a>>,
    /// The input's rows, in the order in which they are given out.
    pub order: Vec<usize>,
}

pub struct OutputColumn<'a> {
    pub name: String,
    pub cells: OutputCells<'a>,
}

/// One for each row of the input.
pub enum OutputCells<'a> {
    /// With the column's name in the input.
    Passed(&'a str, &'a [String]),
    /// The labels, and positions among them.
    Labels(&'a [String], Vec<f64>),
    Numbers(Vec<f64>),
    /// Counted from 1.
    Places(Vec<usize>),
}

impl OutputOptions {
    pub fn new(
        model: &Model,
        score: &[(String, f64)],
        coverage: Option<f64>,
        each_rank: bool,
    ) -> Result<Self, Unsupported> {
        let rank_limits = match (each_rank, coverage) {
            (false, _) => Vec::new(),
            (true, Some(share)) => model.limits_by_rank(share)?,
            (true, None) => Err(Unsupported::new(
                "ranges for each rank need a coverage",
                "give one too, such as 0.9",
            ))?,
        };
        Ok(Self {
            rank_limits,
            weights: target_weights(model, score)?,
            limits: coverage.map_or(Ok(Vec::new()), |share| model.limits(share))?,
            background: None,
        })
    }

    /// Asks for reasons, against these rows. Gives the warnings.
    pub fn read_background(
        &mut self,
        model: &Model,
        origin: &Origin,
        reading: &Reading,
    ) -> Result<Vec<String>, InputError> {
        let scores = |predictions| self.scores(model, predictions);
        let (background, warnings) = dataset::read_background(model, &scores, origin, reading)?;
        self.background = Some(background);
        Ok(warnings)
    }

    pub fn sorts(&self) -> bool {
        !self.weights.is_empty()
    }

    /// How to read the rows to predict. Sorted rows lose their places, so they keep their ids,
    /// except that a model file of format 1 to 3 gives the columns that it always gave.
    pub fn reading(&self, model: &Model, given: &Reading) -> Reading {
        Reading {
            keeps_ids: self.sorts() && !model.conventions.reads_as_format_3,
            ..given.clone()
        }
    }

    /// What ends the names of a target's columns.
    fn suffix(&self, model: &Model, target: usize) -> String {
        match model.targets.len() > 1 || self.sorts() {
            true => format!(":{}", model.targets[target].name),
            false => String::new(),
        }
    }

    /// The names and values of `low` and `high`, if the target has a range.
    pub fn range(
        &self,
        model: &Model,
        target: usize,
        prediction: &Prediction,
    ) -> Vec<(String, Vec<f64>)> {
        let Some(&Some(limit)) = self.limits.get(target) else {
            return Vec::new();
        };
        let by_rank = self.rank_limits.get(target).map_or(&[][..], Vec::as_slice);
        let limit = |rank: usize| by_rank.get(rank).copied().unwrap_or(limit);
        let ends = (0..prediction.values.len()).map(|row| prediction.range_by_rank(row, limit));
        let (lows, highs) = ends.map(|[low, high]| (low, high)).unzip();
        let suffix = self.suffix(model, target);
        vec![
            (format!("low{suffix}"), lows),
            (format!("high{suffix}"), highs),
        ]
    }

    /// For each score, its base, and the rows by the parts of the input's columns. With weights,
    /// the only score is their sum.
    pub fn contributions(&self, model: &Model, rows: &Frame) -> Vec<(f64, Array2<f64>)> {
        let Some(background) = &self.background else {
            return Vec::new();
        };
        let scores = |predictions| self.scores(model, predictions);
        let all = background.contributions(model, &scores, rows);
        background.bases().iter().copied().zip(all).collect()
    }

    /// What reasons are given for.
    fn scores(&self, model: &Model, predictions: Vec<Prediction>) -> Vec<Vec<f64>> {
        match self.sorts() {
            true => vec![self.weighted_sums(model, &predictions)],
            false => predictions.into_iter().map(|one| one.scores).collect(),
        }
    }

    /// A model of queries adds the targets' expected gains. Any other adds a real value, the
    /// probability of the later of two classes, or the expected rank's position.
    fn weighted_sums(&self, model: &Model, predictions: &[Prediction]) -> Vec<f64> {
        let value = |one: &Prediction, row: usize| match &one.probabilities {
            _ if model.conventions.query.is_some() => one.scores[row],
            Some(all) => expectation(all.row(row).iter().copied()),
            None => one.values[row],
        };
        let sum = |row| {
            let terms = self.weights.iter();
            let terms = terms.map(|&(target, weight)| weight * value(&predictions[target], row));
            terms.sum::<f64>() + 0.0
        };
        (0..predictions[0].values.len()).map(sum).collect()
    }
}

fn target_weights(
    model: &Model,
    score: &[(String, f64)],
) -> Result<Vec<(usize, f64)>, Unsupported> {
    let names = Vec::from_iter(model.targets.iter().map(|target| &*target.name));
    let mut weights: Vec<(usize, f64)> = Vec::new();
    for (name, weight) in score {
        let refuse = |cause: &str, remedy: &str| {
            Err(Unsupported::new(
                format!("the score names '{name}'{cause}"),
                remedy,
            ))
        };
        let exact = names.iter().position(|other| other == name);
        let alike = (names.iter()).position(|other| other.to_lowercase() == name.to_lowercase());
        let Some(target) = exact.or(alike) else {
            let remedy = format!("its targets are {}", names.join(", "));
            return refuse(", which the model does not predict", &remedy);
        };
        let shape = model.pipeline.targets[target];
        if shape.kind == TargetKind::Class && shape.labels > 2 {
            let remedy = "leave it out, or fit it as an ordinal target";
            return refuse(", whose classes have no order", remedy);
        }
        if weights.iter().any(|&(other, _)| other == target) {
            return refuse(" twice", "give each target one weight");
        }
        if !weight.is_finite() {
            return refuse(
                &format!(" with the weight {weight}"),
                "give a finite number",
            );
        }
        weights.push((target, *weight));
    }
    Ok(weights)
}

impl<'a> OutputTable<'a> {
    /// With weights, the rows are sorted by that sum, highest first. A model of queries or users ranks, and
    /// sorts, within each.
    pub fn new(
        model: &'a Model,
        rows: &'a NewRows,
        predictions: &[Prediction],
        options: &OutputOptions,
    ) -> Self {
        let count = predictions[0].values.len();
        let (mut order, mut own) = (Vec::from_iter(0..count), Vec::new());
        let mut add = |name: String, cells| own.push(OutputColumn { name, cells });
        let (has_queries, queries) = (
            model.conventions.ranked_within().is_some(),
            rows.queries.as_ref(),
        );
        if options.sorts() {
            let (sums, places);
            sums = options.weighted_sums(model, predictions);
            (order, places) = match has_queries {
                true => rank_within(queries, &sums),
                false => rank_with_ties(&sums),
            };
            add("row".into(), OutputCells::Places((1..=count).collect()));
            add("rank".into(), OutputCells::Places(places));
            add("score".into(), OutputCells::Numbers(sums));
        } else if has_queries {
            let (_, places) = rank_within(queries, &predictions[0].scores);
            add("rank".into(), OutputCells::Places(places));
        }
        for (at, prediction) in predictions.iter().enumerate() {
            let (labels, suffix) = (&model.targets[at].labels, options.suffix(model, at));
            let values = |values| match labels.is_empty() {
                true => OutputCells::Numbers(values),
                false => OutputCells::Labels(labels, values),
            };
            add(
                format!("prediction{suffix}"),
                values(prediction.values.clone()),
            );
            add(
                format!("score{suffix}"),
                OutputCells::Numbers(prediction.scores.clone()),
            );
            let probabilities = prediction.probabilities.iter().flat_map(Array2::columns);
            for (label, column) in labels.iter().zip(probabilities) {
                add(
                    format!("p{suffix}:{label}"),
                    OutputCells::Numbers(column.to_vec()),
                );
            }
            for (name, ends) in options.range(model, at, prediction) {
                add(name, values(ends));
            }
        }
        let contributions = options.contributions(model, &rows.frame);
        for (at, (base, parts)) in contributions.into_iter().enumerate() {
            let why = match options.sorts() {
                true => "why".to_owned(),
                false => format!("why{}", options.suffix(model, at)),
            };
            add(
                format!("{why}:base"),
                OutputCells::Numbers(vec![base; count]),
            );
            let sets = model.conventions.by_source(&rows.frame.columns);
            for (set, parts) in sets.iter().zip(parts.columns()) {
                let name = &rows.frame.columns[set[0]].name;
                let is_taken = name.trim_start_matches("input:") == "base";
                let prefix = if is_taken { "input:" } else { "" };
                add(
                    format!("{why}:{prefix}{name}"),
                    OutputCells::Numbers(parts.to_vec()),
                );
            }
        }
        let passed = rows.others.iter().map(|(given, cells)| {
            let mut name = given.clone();
            while own.iter().any(|column| column.name == name)
                || (name != *given && rows.others.iter().any(|other| other.0 == name))
            {
                name.insert_str(0, "input:");
            }
            let cells = OutputCells::Passed(given, cells);
            OutputColumn { name, cells }
        });
        let mut columns = Vec::from_iter(passed);
        columns.extend(own);
        Self { columns, order }
    }

    /// Text that a spreadsheet would run as a formula is shielded.
    pub fn csv(&self, has_header: bool) -> Vec<u8> {
        const IN_MEMORY: &str = "memory takes any write";
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |cells: &mut dyn Iterator<Item = Cow<str>>| {
            for cell in cells {
                writer.write_field(&*cell).expect(IN_MEMORY);
            }
            writer.write_record(None::<&str>).expect(IN_MEMORY);
        };
        if has_header {
            write(&mut self.columns.iter().map(|column| shield(&column.name)));
        }
        for &row in &self.order {
            write(&mut self.columns.iter().map(|column| match &column.cells {
                OutputCells::Passed(_, texts) => shield(&texts[row]),
                OutputCells::Labels(labels, positions) => shield(&labels[positions[row] as usize]),
                OutputCells::Numbers(numbers) => exact(numbers[row]).into(),
                OutputCells::Places(places) => places[row].to_string().into(),
            }));
        }
        writer.into_inner().expect(IN_MEMORY)
    }
}

/// The rows from the best down, and each one's place from 1. Equal scores share a place.
fn rank_with_ties(scores: &[f64]) -> (Vec<usize>, Vec<usize>) {
    let (order, _) = rank_within(None, scores);
    let place = |score: &f64| 1 + order.partition_point(|&other| scores[other] > *score);
    let places = scores.iter().map(place).collect();
    (order, places)
}

/// The same within each query, where a list has no ties: the earlier row goes first.
pub fn rank_within(queries: Option<&Grouping>, scores: &[f64]) -> (Vec<usize>, Vec<usize>) {
    let query = |row: usize| queries.map_or(0, |queries| queries.of_row[row]);
    let mut first_row = vec![usize::MAX; queries.map_or(1, |queries| queries.names.len())];
    (0..scores.len())
        .rev()
        .for_each(|row| first_row[query(row)] = row);
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| {
        (first_row[query(a)].cmp(&first_row[query(b)])).then(scores[b].total_cmp(&scores[a]))
    });
    let mut places = vec![0; scores.len()];
    for list in order.chunk_by(|&a, &b| query(a) == query(b)) {
        (list.iter().zip(1..)).for_each(|(&row, place)| places[row] = place);
    }
    (order, places)
}
