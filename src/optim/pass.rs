//! One pass over the rows: each task's loss, gradient and, where asked, curvature.
//!
//! A chunk stays in cache while all its tasks use it. Threads share out the tasks, and each task
//! adds up its chunks in their order, so the sums do not depend on the number of threads.

use rayon::prelude::*;

use super::kernels::{GRAM_STRIP, add_dots, add_weighted_gram, combine};
use super::loss::{Totals, differentiate};
use super::panel::Panel;
use super::problem::Loss;
use super::simd::{Isa, LANES, Quad, flat, flat_mut, vectorized};
use super::tasks::{CHUNK_ROWS, Chunk, Tasks};

const CHUNK_QUADS: usize = CHUNK_ROWS / LANES;

/// Below this many multiplications, a job is quicker on one thread.
pub const WORK_FOR_THREADS: usize = 1 << 20;

/// The rows of one label in one task.
#[derive(Clone, Debug)]
pub struct Side {
    pub totals: Totals,
    /// The sum of slope times row; the intercept's entry is the sum of the slopes.
    pub pull: Vec<Quad>,
}

#[derive(Clone, Debug)]
pub enum Curvature {
    /// The lower triangle of the Hessian.
    Hessian(Panel),
    /// Each row's second derivative, in the order of the chunks, for Hessian-free steps.
    Rows(Vec<Quad>),
}

/// What a pass learns about one task.
#[derive(Clone, Debug)]
pub struct Derivatives {
    /// The negative side, then the positive.
    pub sides: [Side; 2],
    pub curvature: Curvature,
    /// Whether the next pass renews the curvature.
    pub renew: bool,
    /// This task's weights and intercept.
    coefficients: Vec<f64>,
}

impl Derivatives {
    /// For `size` coefficients.
    pub fn new(size: usize, with_hessian: bool) -> Self {
        let side = Side {
            totals: Totals::default(),
            pull: vec![Quad::ZERO; size.div_ceil(LANES)],
        };
        Self {
            sides: [side.clone(), side],
            curvature: match with_hessian {
                true => Curvature::Hessian(Panel::zeros(size, size)),
                false => Curvature::Rows(Vec::new()),
            },
            renew: true,
            coefficients: vec![0.0; size],
        }
    }

    /// Minus the gradient of the loss in one coefficient.
    pub fn descent(&self, coefficient: usize) -> f64 {
        flat(&self.sides[1].pull)[coefficient] - flat(&self.sides[0].pull)[coefficient]
    }

    pub fn total_curvature(&self) -> f64 {
        self.sides[0].totals.curvature + self.sides[1].totals.curvature
    }

    fn reset(&mut self, model: &Panel, task: usize) {
        for (row, coefficient) in self.coefficients.iter_mut().enumerate() {
            *coefficient = model[(row, task)];
        }
        for side in &mut self.sides {
            side.totals = Totals::default();
            side.pull.fill(Quad::ZERO);
        }
        match &mut self.curvature {
            Curvature::Hessian(hessian) if self.renew => hessian.quads.fill(Quad::ZERO),
            Curvature::Rows(rows) if self.renew => rows.clear(),
            _ => {}
        }
    }

    fn add(&mut self, chunk: &Chunk, sign: f64, loss: Loss, room: &mut Room) {
        let slopes = &mut room.slopes[..chunk.length()];
        let curvatures = &mut room.curvatures[..chunk.length()];
        let side = &mut self.sides[usize::from(sign > 0.0)];
        vectorized!(isa => {
            combine(isa, slopes, &self.coefficients, chunk.design());
            for margin in slopes.iter_mut() {
                *margin = (isa.load(*margin) * sign).quad();
            }
            differentiate(isa, loss, chunk, slopes, curvatures, &mut side.totals);
            add_dots(isa, &mut side.pull, slopes, chunk.design(), self.coefficients.len());
        });
        match &mut self.curvature {
            Curvature::Hessian(hessian) if self.renew => {
                add_weighted_gram(hessian, chunk.design(), curvatures, &mut room.strip);
            }
            Curvature::Rows(rows) if self.renew => rows.extend_from_slice(curvatures),
            _ => {}
        }
    }
}

/// One thread's working memory.
struct Room {
    slopes: [Quad; CHUNK_QUADS],
    curvatures: [Quad; CHUNK_QUADS],
    strip: [Quad; GRAM_STRIP * CHUNK_QUADS],
}

/// Evaluates every task at `model`, which is coefficients by tasks.
pub fn evaluate(tasks: &Tasks, loss: Loss, model: &Panel, derivatives: &mut [Derivatives]) {
    for (task, sums) in derivatives.iter_mut().enumerate() {
        sums.reset(model, task);
    }
    let row_cost = |sums: &Derivatives| {
        let hessian = sums.renew && matches!(sums.curvature, Curvature::Hessian(_));
        40 + model.rows() * (4 + if hessian { model.rows() / 2 } else { 0 })
    };
    let costs = tasks.rows_by_task().into_iter().zip(&*derivatives);
    let costs: Vec<usize> = costs.map(|(rows, sums)| rows * row_cost(sums)).collect();
    share_out(derivatives, &costs, &|first, derivatives| {
        let mut room = Room {
            slopes: [Quad::ZERO; CHUNK_QUADS],
            curvatures: [Quad::ZERO; CHUNK_QUADS],
            strip: [Quad::ZERO; GRAM_STRIP * CHUNK_QUADS],
        };
        for (chunk, task, sign) in tasks.visits(first..first + derivatives.len()) {
            derivatives[task - first].add(chunk, sign, loss, &mut room);
        }
    });
}

/// Each task's Hessian times its row of `directions`, from the rows' curvatures.
pub fn hessian_products(
    tasks: &Tasks,
    derivatives: &[Derivatives],
    directions: &Panel,
    products: &mut Panel,
) {
    let (size, stride) = (directions.columns(), directions.stride());
    products.quads.fill(Quad::ZERO);
    let unread = derivatives.iter().map(|sums| match &sums.curvature {
        Curvature::Rows(rows) => rows.as_slice(),
        Curvature::Hessian(_) => unreachable!("explicit Hessians are factorised"),
    });
    let mut parts: Vec<_> = products.quads.chunks_mut(stride).zip(unread).collect();
    let costs: Vec<usize> = tasks
        .rows_by_task()
        .iter()
        .map(|rows| 4 * rows * size)
        .collect();
    share_out(&mut parts, &costs, &|first, parts| {
        let mut room = [Quad::ZERO; CHUNK_QUADS];
        for (chunk, task, _) in tasks.visits(first..first + parts.len()) {
            let (product, unread) = &mut parts[task - first];
            let changes = &mut room[..chunk.length()];
            let (curvatures, rest) = unread.split_at(chunk.length());
            *unread = rest;
            vectorized!(isa => {
                combine(isa, changes, &flat(directions.row(task))[..size], chunk.design());
                for (change, curvature) in flat_mut(changes).iter_mut().zip(flat(curvatures)) {
                    *change *= curvature;
                }
                add_dots(isa, product, changes, chunk.design(), size);
            });
        }
    });
}

/// Calls `work` on runs of items of about equal cost, one for each thread, with their offsets.
fn share_out<T: Send>(items: &mut [T], costs: &[usize], work: &(dyn Fn(usize, &mut [T]) + Sync)) {
    let total: usize = costs.iter().sum();
    let threads = if total < WORK_FOR_THREADS {
        1
    } else {
        rayon::current_num_threads()
    };
    if threads == 1 {
        return work(0, items);
    }
    let (mut runs, mut rest, mut first, mut spent) = (Vec::new(), items, 0, 0);
    for thread in 1..=threads {
        let mut end = first;
        while end < costs.len() && spent + costs[end] / 2 <= total * thread / threads {
            spent += costs[end];
            end += 1;
        }
        let (run, later) = rest.split_at_mut(end - first);
        runs.push((first, run));
        (rest, first) = (later, end);
    }
    runs.into_par_iter()
        .for_each(|(first, run)| work(first, run));
}
