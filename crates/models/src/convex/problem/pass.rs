//! One pass over the rows, for all tasks and on all threads.
//!
//! A chunk stays in cache while all its tasks use it. Many rows are cut into stripes, whose sums
//! are added up in a fixed tree; threads that outnumber the stripes divide the tasks as well.
//! The stripes depend only on the data, so the sums do not depend on the number of threads.

use std::ops::Range;

use rayon::prelude::*;

use super::derivatives::{Curvature, TaskDerivatives, Workspace, add_several};
use super::options::Loss;
use super::tasks::Tasks;
use crate::convex::kernels::CHUNK_QUADS;
use crate::math::simd::{LANES, Quad, flat, flat_mut, vectorized};
use crate::math::{Panel, add_dots, combine};

/// Below this many multiplications, a job is quicker on one thread.
pub const WORK_FOR_THREADS: usize = 1 << 20;

/// The fewest rows that are worth sums of their own.
const STRIPE_ROWS: usize = 4096;

/// A larger chunk leaves the cache between its tasks, so several read it at once.
const CACHED_BYTES: usize = 1 << 18;

/// Evaluates every task at `model`, which is coefficients by tasks.
pub fn evaluate(tasks: &Tasks, loss: Loss, model: &Panel, derivatives: &mut [TaskDerivatives]) {
    let size = model.rows();
    let mut coefficients = Panel::zeros(tasks.count, size);
    model.transpose_into(&mut coefficients);
    derivatives.iter_mut().for_each(TaskDerivatives::reset);
    let row_costs: usize = derivatives.iter().map(|sums| sums.row_cost(size)).sum();
    let threads = threads_for(row_costs * (tasks.visited_rows() / tasks.count));
    let stripes = stripes(tasks, size);
    let pass = Pass {
        tasks,
        loss,
        coefficients,
        threads_per_stripe: threads.div_ceil(stripes),
    };
    pass.add_stripes(0..tasks.chunk_count(), stripes, derivatives);
}

/// A power of two, and so few that their Hessians take at most a quarter of the rows' memory.
pub(crate) fn stripes(tasks: &Tasks, size: usize) -> usize {
    let rows = STRIPE_ROWS.max(4 * tasks.count * size);
    1 << (tasks.distinct_rows() / rows).max(1).ilog2()
}

struct Pass<'a> {
    tasks: &'a Tasks,
    loss: Loss,
    /// Tasks by coefficients.
    coefficients: Panel,
    threads_per_stripe: usize,
}

impl Pass<'_> {
    fn add_stripes(
        &self,
        chunks: Range<usize>,
        stripes: usize,
        derivatives: &mut [TaskDerivatives],
    ) {
        if stripes == 1 {
            return self.add_stripe(chunks, derivatives);
        }
        let size = self.coefficients.columns();
        let middle = chunks.start.midpoint(chunks.end);
        let mut later: Vec<_> = derivatives.iter().map(|sums| sums.blank(size)).collect();
        rayon::join(
            || self.add_stripes(chunks.start..middle, stripes / 2, derivatives),
            || self.add_stripes(middle..chunks.end, stripes / 2, &mut later),
        );
        for (sums, later) in derivatives.iter_mut().zip(&later) {
            sums.merge(later);
        }
    }

    fn add_stripe(&self, stripe: Range<usize>, derivatives: &mut [TaskDerivatives]) {
        let size = self.coefficients.columns();
        let work = |first: usize, derivatives: &mut [TaskDerivatives]| {
            let (mut workspace, wanted) = (Workspace::EMPTY, first..first + derivatives.len());
            let of_task = |task: usize| &flat(self.coefficients.row(task))[..size];
            for (chunk, uses) in self.tasks.uses_in(stripe.clone(), wanted) {
                if size_of_val(chunk.design()) <= CACHED_BYTES || uses.len() == 1 {
                    for &(task, sign) in uses {
                        derivatives[task - first].add(
                            chunk,
                            sign,
                            of_task(task),
                            self.loss,
                            &mut workspace,
                        );
                    }
                    continue;
                }
                let mut all = (first..).zip(derivatives.iter_mut());
                for uses in uses.chunks(LANES) {
                    let visit = |&(task, sign): &(usize, f64)| {
                        let (_, sums) = all.find(|one| one.0 == task).expect("the uses ascend");
                        (sums, sign, of_task(task))
                    };
                    add_several(
                        uses.iter().map(visit).collect(),
                        chunk,
                        self.loss,
                        &mut workspace,
                    );
                }
            }
        };
        let (threads, row_cost) = (self.threads_per_stripe, |sums: &TaskDerivatives| {
            sums.row_cost(size)
        });
        partition_tasks(
            self.tasks,
            stripe.clone(),
            threads,
            derivatives,
            row_cost,
            &work,
        );
    }
}

/// Each task's Hessian times its row of `directions`, from the rows' curvatures.
pub fn hessian_products(
    tasks: &Tasks,
    derivatives: &[TaskDerivatives],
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
    let threads = threads_for(4 * size * tasks.visited_rows());
    let work = |first: usize, parts: &mut [(&mut [Quad], &[Quad])]| {
        let mut workspace = [Quad::ZERO; CHUNK_QUADS];
        for (chunk, task, _) in tasks.visits(first..first + parts.len()) {
            let (product, unread) = &mut parts[task - first];
            let changes = &mut workspace[..chunk.length()];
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
    };
    partition_tasks(
        tasks,
        0..tasks.chunk_count(),
        threads,
        &mut parts,
        |_| 1,
        &work,
    );
}

fn threads_for(multiplications: usize) -> usize {
    match multiplications < WORK_FOR_THREADS {
        true => 1,
        false => rayon::current_num_threads(),
    }
}

/// `items` has one for each task. Calls `work` on a run of them for each thread, with its offset.
/// The runs cost about the same within `stripe`.
fn partition_tasks<T: Send>(
    tasks: &Tasks,
    stripe: Range<usize>,
    threads: usize,
    items: &mut [T],
    row_cost: impl Fn(&T) -> usize,
    work: &(dyn Fn(usize, &mut [T]) + Sync),
) {
    if threads == 1 {
        return work(0, items);
    }
    let mut costs = vec![0; tasks.count];
    for (chunk, task, _) in tasks.visits_in(stripe, 0..tasks.count) {
        costs[task] += chunk.rows() * row_cost(&items[task]);
    }
    let total: usize = costs.iter().sum();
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
