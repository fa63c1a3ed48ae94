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
            *cell = intern(&mut kept, &texts[*cell as usize]);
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

/// The position of `text` among `texts`, which gain it if it is new.
pub(super) fn intern(texts: &mut Vec<String>, text: &str) -> f64 {
    let position = texts.iter().position(|other| other == text);
    texts.extend(position.is_none().then(|| text.to_owned()));
    position.unwrap_or(texts.len() - 1) as f64
}
