//! Times the solver's kernels against this machine's peak: `cargo bench --bench kernels`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use rankbench_models::convex::{CHUNK_ROWS, Loss, TaskDerivatives, Tasks, evaluate};
use rankbench_models::math::Lanes;
use rankbench_models::math::simd::{Isa, LANES, Quad, vectorized};
use rankbench_models::math::{GRAM_STRIP, Panel, Random, add_weighted_gram};

/// The quickest of many calls, in nanoseconds: other programs can only slow a call down.
fn quickest(mut call: impl FnMut()) -> f64 {
    let (begun, mut best) = (Instant::now(), Duration::MAX);
    while begun.elapsed() < Duration::from_millis(400) {
        let start = Instant::now();
        call();
        best = best.min(start.elapsed());
    }
    best.as_secs_f64() * 1e9
}

/// Multiply-adds that wait for neither memory nor each other, in GFLOP/s.
fn peak() -> f64 {
    const CHAINS: usize = 12;
    const ROUNDS: usize = 100_000;
    let time = quickest(|| {
        vectorized!(isa => {
            let mut chains = [isa.splat(0.0); CHAINS];
            for chain in &mut chains {
                *chain = isa.splat(black_box(1.0));
            }
            let half = isa.splat(black_box(0.5));
            for _ in 0..ROUNDS {
                for chain in &mut chains {
                    *chain = chain.mul_add(half, half);
                }
            }
            for chain in chains {
                black_box(chain.quad());
            }
        })
    });
    (2 * LANES * CHAINS * ROUNDS) as f64 / time
}

/// Counts only the lower triangle as useful work.
fn hessian(size: usize, random: &mut Random) -> f64 {
    const CALLS: usize = 16;
    let mut draw = |vectors: usize| -> Vec<Quad> {
        let quads = 0..vectors * CHUNK_ROWS / LANES;
        quads
            .map(|_| Lanes([(); LANES].map(|()| random.normal())))
            .collect()
    };
    let (matrix, weights, mut strip) = (draw(size), draw(1), draw(GRAM_STRIP));
    let mut gram = Panel::zeros(size, size);
    let time = quickest(|| {
        (0..CALLS).for_each(|_| add_weighted_gram(&mut gram, &matrix, &weights, &mut strip))
    });
    (CALLS * CHUNK_ROWS * size * (size + 1)) as f64 / time
}

/// Nanoseconds a row for one logistic task, without and with its Hessian.
fn pass(features: usize, random: &mut Random) -> [f64; 2] {
    const ROWS: usize = 2048;
    let cells: Vec<f64> = (0..ROWS * features).map(|_| random.normal()).collect();
    let labels: Vec<f64> = (0..ROWS)
        .map(|row| if row % 2 == 0 { 1.0 } else { -1.0 })
        .collect();
    let fill =
        |row: usize, out: &mut [f64]| out.copy_from_slice(&cells[row * features..][..features]);
    let tasks = Tasks::from_rows(ROWS, features, fill, &[0; ROWS], 1, &labels, None);
    let model = Panel::from_fn(features + 1, 1, |_, _| 0.1);
    [false, true].map(|refresh| {
        let mut derivatives = [TaskDerivatives::new(features + 1, true)];
        derivatives[0].is_stale = refresh;
        quickest(|| evaluate(&tasks, Loss::Logistic, &model, &mut derivatives)) / ROWS as f64
    })
}

fn main() {
    let one_thread = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread();
    one_thread.build_global().expect("the first pool");
    let (peak, mut random) = (peak(), Random::new(1));
    println!("Peak of one core: {peak:.1} GFLOP/s\n");
    println!("| Features | Hessian, GFLOP/s | Share of peak | Pass, ns a row | With the Hessian |");
    println!("|---:|---:|---:|---:|---:|");
    for features in [4, 11, 50, 99] {
        let (rate, [plain, full]) = (
            hessian(features + 1, &mut random),
            pass(features, &mut random),
        );
        let share = 100.0 * rate / peak;
        println!("| {features} | {rate:.1} | {share:.0}% | {plain:.1} | {full:.1} |");
    }
}
