//! Rows that take each of the table's columns from one row or another. Those rows are encoded once,
//! and mixing them only copies numbers.

use std::collections::BTreeSet;

use ndarray::{Array2, Axis, s};
use rayon::prelude::*;

use crate::contract::{BATCH_ROWS, Change, Walk};
use crate::data::Frame;
use crate::metrics::Prediction;
use crate::model::Model;
use crate::prepare::encode::Summand;

/// About how many mixed rows are predicted at once: enough to share the trees' nodes, and few
/// enough to stay in the cache.
pub(super) const ROWS_AT_ONCE: usize = 1 << 13;

/// An encoded row has a slot for each encoded column, and then one for each of the `extras`.
pub(super) struct Mixer {
    /// The number of encoded columns.
    width: usize,
    extras: Vec<Extra>,
    /// For each of the table's own columns, the slots that follow from it alone and that matter.
    slots: Vec<Vec<usize>>,
    /// For each of those columns, positions in `joint`.
    feeds: Vec<Vec<usize>>,
    joint: Vec<Joint>,
    /// The slot of the task column.
    task: Option<usize>,
}

enum Extra {
    /// Of the frame, as it is.
    Cell(usize),
    Summand(Summand),
    /// One of the two columns of a summand.
    Side(Summand, usize),
}

/// An encoded column that follows from several of the table's.
struct Joint {
    column: usize,
    /// Those of the summands that read one column.
    slots: Vec<usize>,
    /// The other summands, each with the slots of its two sides.
    pairs: Vec<(Summand, [usize; 2])>,
}

/// A walk through mixed rows, while it is made.
pub(super) struct MixedWalk<'a> {
    mixer: &'a Mixer,
    model: &'a Model,
    current: Vec<f64>,
    walk: Walk,
    tasks: Vec<usize>,
}

impl Mixer {
    pub fn new(model: &Model) -> Self {
        let (inputs, encoders) = (model.inputs(), &model.pipeline.encoders);
        let (sources, summands) = (model.conventions.by_source(&inputs), encoders.summands());
        let mut source_of = vec![0; inputs.len()];
        for (source, columns) in sources.iter().enumerate() {
            columns.iter().for_each(|&at| source_of[at] = source);
        }
        let own = model.columns.len();
        let mut is_read = vec![false; own + summands.len()];
        model.pipeline.mark_read(&mut is_read);
        let mut mixer = Self {
            width: is_read.len(),
            extras: Vec::new(),
            slots: vec![Vec::new(); sources.len()],
            feeds: vec![Vec::new(); sources.len()],
            joint: Vec::new(),
            task: None,
        };
        for column in (0..mixer.width).filter(|&column| is_read[column]) {
            let Some(summands) = column.checked_sub(own).map(|at| &summands[at]) else {
                mixer.slots[source_of[column]].push(column);
                continue;
            };
            let read = summands.iter().flat_map(|one| one.columns(encoders));
            let read = BTreeSet::from_iter(read.map(|at| source_of[at]));
            if read.len() <= 1 {
                read.iter().for_each(|&at| mixer.slots[at].push(column));
                continue;
            }
            let (mut slots, mut pairs) = (Vec::new(), Vec::new());
            for &summand in summands {
                match summand.columns(encoders) {
                    [a, b] if a == b => {
                        slots.push(mixer.add(source_of[a], Extra::Summand(summand)))
                    }
                    both => {
                        let side =
                            |at: usize| mixer.add(source_of[both[at]], Extra::Side(summand, at));
                        pairs.push((summand, [0, 1].map(side)));
                    }
                }
            }
            (read.iter()).for_each(|&at| mixer.feeds[at].push(mixer.joint.len()));
            mixer.joint.push(Joint {
                column,
                slots,
                pairs,
            });
        }
        mixer.task = (model.task.is_some()).then(|| mixer.add(source_of[own], Extra::Cell(own)));
        mixer
    }

    fn add(&mut self, source: usize, extra: Extra) -> usize {
        let slot = self.width + self.extras.len();
        self.extras.push(extra);
        self.slots[source].push(slot);
        slot
    }

    /// The number of the table's own columns.
    pub fn sources(&self) -> usize {
        self.slots.len()
    }

    /// Those of them that can change a prediction.
    pub fn read_sources(&self) -> Vec<usize> {
        (0..self.sources())
            .filter(|&at| !self.slots[at].is_empty())
            .collect()
    }

    /// Rows by slots, row-major, for a frame that has the model's inputs.
    pub fn encode(&self, model: &Model, frame: &Frame) -> Array2<f64> {
        let (encoders, own) = (&model.pipeline.encoders, model.columns.len());
        let without_task = self.task.map(|_| Frame {
            columns: frame.columns[..own].to_vec(),
            cells: frame.cells.slice(s![.., ..own]).to_owned(),
        });
        let mut all = Array2::zeros((frame.rows(), self.width + self.extras.len()));
        let batches = Vec::from_iter(all.axis_chunks_iter_mut(Axis(0), BATCH_ROWS));
        batches
            .into_par_iter()
            .enumerate()
            .for_each(|(batch, mut slots)| {
                let rows = Vec::from_iter((batch * BATCH_ROWS..).take(slots.nrows()));
                let encoded = encoders.transform(without_task.as_ref().unwrap_or(frame), &rows);
                slots.slice_mut(s![.., ..self.width]).assign(&encoded);
                for ((row, at), slot) in slots.slice_mut(s![.., self.width..]).indexed_iter_mut() {
                    *slot = match self.extras[at] {
                        Extra::Cell(column) => frame.cells[(rows[row], column)],
                        Extra::Summand(summand) => summand.value(encoders, frame, rows[row]),
                        Extra::Side(summand, at) => summand.side(at, encoders, frame, rows[row]),
                    };
                }
            });
        all
    }

    /// Whether the model can tell two encoded rows apart by one of the table's columns.
    pub fn differ(&self, source: usize, a: &[f64], b: &[f64]) -> bool {
        (self.slots[source].iter()).any(|&slot| a[slot].to_bits() != b[slot].to_bits())
    }

    /// A walk that has no rows yet.
    pub fn start<'a>(&'a self, model: &'a Model, encoded: &[f64]) -> MixedWalk<'a> {
        MixedWalk {
            mixer: self,
            model,
            current: encoded.to_vec(),
            walk: Walk {
                start: encoded[..self.width].to_vec(),
                changes: Vec::new(),
                rows: 0,
            },
            tasks: Vec::new(),
        }
    }
}

impl MixedWalk<'_> {
    /// From the next row on, one of the table's columns is that of this encoded row.
    pub fn take(&mut self, source: usize, encoded: &[f64]) {
        let (mixer, encoders) = (self.mixer, &self.model.pipeline.encoders);
        (mixer.slots[source].iter()).for_each(|&slot| self.set(slot, encoded[slot]));
        for joint in mixer.feeds[source].iter().map(|&at| &mixer.joint[at]) {
            let mut sum = (joint.slots.iter()).fold(0.0, |sum, &slot| sum + self.current[slot]);
            for (summand, slots) in &joint.pairs {
                sum += summand.of_sides(encoders, slots.map(|slot| self.current[slot]));
            }
            let derived = &encoders.derived[joint.column - self.model.columns.len()];
            self.set(joint.column, derived.value_of(sum));
        }
    }

    fn set(&mut self, slot: usize, value: f64) {
        let old = std::mem::replace(&mut self.current[slot], value);
        if slot < self.mixer.width && old.to_bits() != value.to_bits() {
            let (row, column) = (self.walk.rows, slot);
            self.walk.changes.push(Change { row, column, value });
        }
    }

    /// Adds the row as it is now.
    pub fn push_row(&mut self) {
        self.walk.rows += 1;
        let task = self.mixer.task.map(|slot| self.current[slot]);
        self.tasks.extend(task.map(|cell| self.model.task_of(cell)));
    }
}

/// For each target, a prediction of the rows of the walks, of which there is at least one.
pub(super) fn predict<'a>(
    model: &Model,
    walks: impl Iterator<Item = MixedWalk<'a>>,
) -> Vec<Prediction> {
    let (walks, tasks): (Vec<_>, Vec<_>) = walks.map(|one| (one.walk, one.tasks)).unzip();
    model.with_costs_and_gains(model.pipeline.predict_walks(&walks, &tasks.concat()))
}

pub(super) fn row_of(encoded: &Array2<f64>, row: usize) -> &[f64] {
    encoded.row(row).to_slice().expect("it is row-major")
}
