//! From numbers for a model's features to numbers for the user's columns.

use ndarray::{Array2, ArrayView2};

use crate::model::Model;

/// `matrix` has a row for each feature. A number, a small category or a flag keeps its row. The
/// features that encode one column share a row: the root of their summed squares, with the sign of
/// the largest. `None` if a kernel has mixed the columns.
pub fn by_column(model: &Model, matrix: ArrayView2<f64>) -> Option<(Vec<String>, Array2<f64>)> {
    let encoders = &model.pipeline.encoders;
    let preprocessor = model.pipeline.inputs.preprocessor()?;
    let mut names = preprocessor.names(&encoders.columns(&model.columns))?;
    let widths = preprocessor.scaling.widths().take(model.columns.len());
    names.truncate(widths.sum());
    let mut shared: Vec<Vec<usize>> = (0..names.len()).map(|feature| vec![feature]).collect();
    let mut next = names.len();
    let widths = preprocessor.scaling.widths().skip(model.columns.len());
    for (owner, width) in encoders.owners().zip(widths) {
        let name = &model.columns[owner?].name;
        let row = names
            .iter()
            .position(|other| other == name)
            .unwrap_or_else(|| {
                names.push(name.clone());
                shared.push(Vec::new());
                names.len() - 1
            });
        shared[row].extend(next..next + width);
        next += width;
    }
    let joined = |(row, column): (usize, usize)| {
        let parts = shared[row].iter().map(|&feature| matrix[(feature, column)]);
        let largest = parts.clone().max_by(|a, b| a.abs().total_cmp(&b.abs()));
        parts.fold(0.0, f64::hypot).copysign(largest.unwrap_or(0.0))
    };
    let matrix = Array2::from_shape_fn((names.len(), matrix.ncols()), joined);
    Some((names, matrix))
}
