//! A few rows that stand for a table.

use ndarray::Axis;

use crate::data::{Column, Frame, Kind};
use crate::math::Random;

/// Up to `most` rows, drawn at random and kept in their order, with no texts but their own.
pub(super) fn sample(frame: &Frame, most: usize, random: &mut Random) -> Frame {
    let mut rows = Vec::from_iter(0..frame.rows());
    random.shuffle(&mut rows);
    rows.truncate(most);
    rows.sort_unstable();
    let mut cells = frame.cells.select(Axis(0), &rows);
    let mut columns = Vec::new();
    for (column, mut cells) in frame.columns.iter().zip(cells.columns_mut()) {
        let Kind::Text(texts) = &column.kind else {
            columns.push(column.clone());
            continue;
        };
        let mut kept: Vec<String> = Vec::new();
        for cell in cells.iter_mut().filter(|cell| !cell.is_nan()) {
            let text = &texts[*cell as usize];
            let position = kept.iter().position(|other| other == text);
            *cell = position.unwrap_or(kept.len()) as f64;
            kept.extend(position.is_none().then(|| text.clone()));
        }
        columns.push(Column {
            name: column.name.clone(),
            kind: Kind::Text(kept),
        });
    }
    Frame {
        columns,
        cells: cells.as_standard_layout().into_owned(),
    }
}
