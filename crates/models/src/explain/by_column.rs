//! From numbers for a model's features to numbers for the user's columns.

use ndarray::{Array2, ArrayView2};

use crate::data::Kind;
use crate::model::Model;

/// `matrix` has a row for each feature. A number, a small category or a flag keeps its row. The
/// features that encode one column share a row: the root of their summed squares, with the sign of
/// the largest. `None` if a kernel has mixed the columns.
pub fn by_column(model: &Model, matrix: ArrayView2<f64>) -> Option<(Vec<String>, Array2<f64>)> {
    let encoders = &model.pipeline.encoders;
    let preprocessor = model.pipeline.inputs.preprocessor()?;
    let features = preprocessor.names(&encoders.columns(&model.columns))?;
    let (mut names, mut shared, mut next) = (Vec::new(), Vec::<Vec<usize>>::new(), 0);
    for (column, width) in model.columns.iter().zip(preprocessor.scaling.widths()) {
        let own = next..next + width;
        if matches!(column.kind, Kind::Text(_)) && width > 0 {
            names.push(column.name.clone());
            shared.push(own.collect());
        } else {
            names.extend_from_slice(&features[own.clone()]);
            shared.extend(own.map(|feature| vec![feature]));
        }
        next += width;
    }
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
