//! Which labels of a column lie close together: the same rows rank them high or low.

use ndarray::{Array1, Array2, Axis, s};

use super::predictor::{Embedding, FactorModel};
use crate::contract::{Pipeline, SharedPredictor};
use crate::data::Column;
use crate::learners::Stacked;

/// Only this many of a column's labels are compared: the commonest, whose factors are surest.
const COMPARED: usize = 1000;
const NEAREST: usize = 5;

pub struct Neighbours {
    pub column: String,
    /// The commonest first.
    pub labels: Vec<String>,
    /// For each label, the positions of its nearest others and their similarities, from -1 to 1.
    pub nearest: Vec<Vec<(usize, f64)>>,
}

impl Neighbours {
    /// For each wanted column of many labels, if the pipeline is or holds a factorisation machine.
    pub fn all(
        pipeline: &Pipeline,
        columns: &[Column],
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<Self> {
        let Some(model) = factor_model(&pipeline.predictor) else {
            return Vec::new();
        };
        let (columns, dimensions) = (
            pipeline.encoders.columns(columns),
            model.layout().dimensions,
        );
        let of = |embedding: &Embedding| {
            let column = &columns[embedding.field.many_labels().filter(|_| dimensions > 0)?];
            let labels = Vec::from_iter(
                column
                    .labels()
                    .filter(|_| is_wanted(&column.name))?
                    .iter()
                    .take(COMPARED)
                    .cloned(),
            );
            Some(Self {
                column: column.name.clone(),
                nearest: nearest(directions(embedding, labels.len(), dimensions)),
                labels,
            })
        };
        model.embeddings.iter().filter_map(of).collect()
    }
}

fn factor_model(predictor: &SharedPredictor) -> Option<&FactorModel> {
    let members = predictor
        .of::<Stacked>()
        .into_iter()
        .flat_map(|all| &all.parts);
    // The last model of a member is that of all rows, if there is one.
    let mut nested = members.filter_map(|part| part.models.last());
    (predictor.of()).or_else(|| nested.find_map(|one| factor_model(&one.predictor)))
}

/// Unit vectors, in which each factor counts by how much it moves scores.
fn directions(embedding: &Embedding, labels: usize, dimensions: usize) -> Array2<f64> {
    let scales = Array1::from_iter(embedding.squares[..dimensions].iter().map(|one| one.sqrt()));
    let mut all =
        (&embedding.vectors.slice(s![1..=labels, ..dimensions]) * &scales).mapv(f64::from);
    all -= &all.mean_axis(Axis(0)).expect("there are labels");
    for mut row in all.rows_mut() {
        row /= row.dot(&row).sqrt().max(f64::MIN_POSITIVE);
    }
    all
}

fn nearest(directions: Array2<f64>) -> Vec<Vec<(usize, f64)>> {
    let of_label = |(own, direction): (usize, ndarray::ArrayView1<f64>)| {
        let similarities = directions.dot(&direction).into_iter().enumerate();
        let mut others = Vec::from_iter(similarities.filter(|&(other, _)| other != own));
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        others.truncate(NEAREST);
        others
    };
    directions.outer_iter().enumerate().map(of_label).collect()
}
