//! The solvers, held against a plain scalar statement of the objective and its dual.

use ndarray::{Array1, Array2, Axis};

use super::newton::Newton;
use super::problem::stripes as stripes_of;
use super::*;
use crate::control::Status;
use crate::math::linalg::symmetric_eigen;
use crate::math::{Panel, Random};

const LOSSES: [Loss; 3] = [Loss::Logistic, Loss::Svm, Loss::Squared];
const PENALTIES: [Penalty; 3] = [Penalty::Frobenius, Penalty::Trace, Penalty::RowSum];
const GAMMAS: [f64; 4] = [100.0, 1.0, 0.03, 0.001];

fn options(loss: Loss, penalty: Penalty) -> SolverOptions {
    let (solver, epsilon) = (Solver::Newton, Epsilon::Fixed(0.0));
    SolverOptions {
        loss,
        penalty,
        intercept: true,
        solver,
        epsilon,
        tol: 1e-6,
    }
}

/// One-against-one tasks.
#[derive(Clone)]
struct TestProblem {
    x: Array2<f64>,
    ranks: Vec<usize>,
    rank_weights: Vec<f64>,
}

impl TestProblem {
    /// Ranks of the given sizes, whose means lie `spacing` apart along the first feature.
    fn new(sizes: &[usize], features: usize, spacing: f64, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let ranks: Vec<usize> = sizes
            .iter()
            .enumerate()
            .flat_map(|(rank, &n)| vec![rank; n])
            .collect();
        let x = Array2::from_shape_fn((ranks.len(), features), |(row, at)| {
            random.normal()
                + if at == 0 {
                    spacing * (ranks[row] as f64 - 1.0)
                } else {
                    0.0
                }
        });
        Self {
            x,
            ranks,
            rank_weights: vec![1.0; sizes.len()],
        }
    }

    fn code(&self) -> Array2<i8> {
        let count = self.rank_weights.len();
        let pairs: Vec<_> = (0..count)
            .flat_map(|i| (0..i).map(move |j| (i, j)))
            .collect();
        Array2::from_shape_fn((count, pairs.len()), |(rank, task)| {
            i8::from(rank == pairs[task].0) - i8::from(rank == pairs[task].1)
        })
    }

    fn tasks(&self) -> Tasks {
        let fill = |row, out: &mut [f64]| out.copy_from_slice(self.x.row(row).as_slice().unwrap());
        let (rows, width) = self.x.dim();
        Tasks::from_code(
            rows,
            width,
            fill,
            &self.ranks,
            self.code().view(),
            Some(&Vec::from_iter(
                self.ranks.iter().map(|&rank| self.rank_weights[rank]),
            )),
        )
    }

    /// The primal value at the solution, and the dual value at its rescaled slopes.
    fn bounds(&self, options: &SolverOptions, gamma: f64, solution: &Solution) -> (f64, f64) {
        let margins = self.x.dot(&solution.weights) + &solution.intercepts;
        let (mut primal, mut dual, mut correlations) = (0.0, 0.0, &solution.weights * 0.0);
        for (task, signs) in self.code().columns().into_iter().enumerate() {
            let y: Array1<f64> = self
                .ranks
                .iter()
                .map(|&rank| f64::from(signs[rank]))
                .collect();
            let weights =
                y.abs() * Array1::from_iter(self.ranks.iter().map(|&rank| self.rank_weights[rank]));
            let z = &y * &margins.column(task);
            let (losses, mut slopes) = match options.loss {
                Loss::Logistic => (
                    z.mapv(|z| (-z.abs()).exp().ln_1p() + (-z).max(0.0)),
                    z.mapv(|z| 1.0 / (1.0 + z.exp())),
                ),
                Loss::Svm => (
                    z.mapv(|z| (1.0 - z).max(0.0).powi(2)),
                    z.mapv(|z| 2.0 * (1.0 - z).max(0.0)),
                ),
                Loss::Squared => ((1.0 - &z).pow2(), 2.0 * (1.0 - &z)),
            };
            let side = |sign: f64| (&slopes * &weights * y.mapv(|y| f64::from(y == sign))).sum();
            let (up, down) = (side(1.0), side(-1.0));
            if options.intercept && options.loss == Loss::Squared {
                slopes -= &(&y * ((up - down) / weights.sum()));
            } else if options.intercept && up != down {
                let scale = |y: f64| {
                    if (y > 0.0) == (up > down) {
                        up.min(down) / up.max(down)
                    } else {
                        1.0
                    }
                };
                slopes *= &y.mapv(scale);
            }
            let entropy = |p: f64| if p > 0.0 { -p * p.ln() } else { 0.0 };
            primal += losses.dot(&weights);
            dual += weights.dot(&slopes.mapv(|a| match options.loss {
                Loss::Logistic => entropy(a) + entropy(1.0 - a),
                _ => a - a * a / 4.0,
            }));
            correlations
                .column_mut(task)
                .assign(&self.x.t().dot(&(slopes * y * weights)));
        }
        let parts = |matrix: &Array2<f64>| match options.penalty {
            Penalty::Frobenius => Array1::from_elem(1, matrix.pow2().sum().sqrt()),
            Penalty::RowSum => matrix.pow2().sum_axis(Axis(1)).sqrt(),
            Penalty::Trace => {
                // The eigenvalues of [0 M; M' 0] are plus and minus M's singular values.
                let (rows, size) = (matrix.nrows(), matrix.nrows() + matrix.ncols());
                let lower = |(i, j)| {
                    if i >= rows && j < rows {
                        matrix[(j, i - rows)]
                    } else {
                        0.0
                    }
                };
                let doubled = Array2::from_shape_fn((size, size), lower);
                symmetric_eigen(doubled.view())
                    .unwrap()
                    .0
                    .mapv(|value| value.max(0.0))
            }
        };
        let largest = parts(&correlations).fold(0.0, |a: f64, &b| a.max(b));
        (
            primal + gamma * parts(&solution.weights).sum().powi(2),
            dual - largest.powi(2) / (4.0 * gamma),
        )
    }

    fn assert_certified(&self, name: &str, options: &SolverOptions) {
        for (solution, gamma) in solve_path(&self.tasks(), options, &GAMMAS)
            .iter()
            .zip(GAMMAS)
        {
            let (primal, dual) = self.bounds(options, gamma, solution);
            let report = &solution.report;
            let context = format!("{name}, gamma {gamma}, {options:?}: {primal} {dual} {report:?}");
            assert_eq!(report.status, Status::Converged, "{context}");
            assert!(
                (report.objective.unwrap() / primal - 1.0).abs() < 1e-9,
                "{context}"
            );
            assert!(report.gap.unwrap() <= options.tol, "{context}");
            assert!(
                1.0 - dual / primal <= report.gap.unwrap() + 1e-9,
                "{context}"
            );
        }
    }
}

#[test]
fn hard_data_reaches_a_gap_that_a_plain_dual_confirms() {
    let mut redundant = TestProblem::new(&[30, 40, 30], 6, 1.0, 2);
    for mut row in redundant.x.rows_mut() {
        (row[1], row[2], row[3]) = (row[0], 0.0, 5.0);
    }
    let mut unscaled = TestProblem::new(&[30, 40, 30], 4, 1.0, 5);
    unscaled.x *= &ndarray::array![1e-2, 1.0, 1e2, 1e4];
    let mut repeated = TestProblem::new(&[300, 400, 50], 2, 1.0, 6);
    repeated.x.mapv_inplace(f64::round);
    repeated.rank_weights = vec![0.8, 0.6, 5.0];
    let cases = [
        (
            "more features than rows",
            TestProblem::new(&[6, 7, 5, 4], 60, 1.0, 1),
        ),
        ("duplicated and constant columns", redundant),
        (
            "separable ranks",
            TestProblem::new(&[25, 25, 25, 25], 3, 12.0, 3),
        ),
        (
            "ranks of one or two rows",
            TestProblem::new(&[1, 60, 2, 1, 40], 5, 1.0, 4),
        ),
        ("unscaled columns", unscaled),
        ("repeated and weighted rows", repeated),
    ];
    for (name, case) in &cases {
        for (loss, penalty) in LOSSES.into_iter().flat_map(|l| PENALTIES.map(|p| (l, p))) {
            for intercept in [true, false] {
                case.assert_certified(
                    name,
                    &SolverOptions {
                        intercept,
                        ..options(loss, penalty)
                    },
                );
            }
        }
    }
}

#[test]
fn random_shapes_reach_a_gap_that_a_plain_dual_confirms() {
    let mut random = Random::new(7);
    for seed in 0..150 {
        let sizes: Vec<usize> = (0..2 + random.below(5))
            .map(|_| 1 + random.below(30))
            .collect();
        let case = TestProblem::new(&sizes, 1 + random.below(14), 4.0 * random.uniform(), seed);
        let options = options(LOSSES[random.below(3)], PENALTIES[random.below(3)]);
        case.assert_certified(&format!("seed {seed}"), &options);
    }
}

#[test]
fn a_start_from_a_sample_of_sorted_rows_still_reaches_the_optimum() {
    let mut case = TestProblem::new(&[4000, 30, 4000], 2, 1.0, 14);
    for (row, cell) in case.x.column_mut(1).indexed_iter_mut() {
        *cell = row as f64 / 1000.0;
    }
    assert!(case.tasks().subsampled(8).is_some());
    for loss in LOSSES {
        case.assert_certified("sorted rows", &options(loss, Penalty::Trace));
    }
}

#[test]
fn a_nearly_hard_margin_converges_without_a_path() {
    let mut case = TestProblem::new(&[30, 5, 20, 40, 2, 25], 40, 0.5, 15);
    case.x *= &Array1::logspace(10.0, -2.0, 4.0, 40);
    let options = options(Loss::Svm, Penalty::Frobenius);
    let report = solve_path(&case.tasks(), &options, &[1e-3])
        .remove(0)
        .report;
    assert_eq!(report.status, Status::Converged);
    assert!(report.iterations < 30, "{report:?}");
}

#[test]
fn wide_data_is_certified_through_the_factors() {
    let mut case = TestProblem::new(&[70, 60, 70], 200, 1.0, 16);
    for loss in LOSSES {
        case.assert_certified("wide", &options(loss, Penalty::Trace));
    }
    case.x *= &Array1::logspace(10.0, -1.0, 1.0, 200);
    let without_intercepts = SolverOptions {
        intercept: false,
        ..options(Loss::Logistic, Penalty::Trace)
    };
    case.assert_certified("wide and unscaled", &without_intercepts);
}

#[test]
fn columns_that_move_together_cost_a_wide_fit_few_more_passes() {
    let mut case = TestProblem::new(&[150, 150, 150], 200, 0.3, 17);
    let passes = |case: &TestProblem| {
        let options = options(Loss::Logistic, Penalty::Trace);
        case.assert_certified("wide", &options);
        solve_path(&case.tasks(), &options, &[1.0])[0]
            .report
            .iterations
    };
    let (apart, mut random) = (passes(&case), Random::new(18));
    let mut draw = |shape| Array2::from_shape_simple_fn(shape, || random.normal());
    case.x += &draw((450, 5)).dot(&draw((5, 200)));
    let together = passes(&case);
    assert!(together <= 2 * apart, "{together} against {apart}");
}

#[test]
fn hessian_free_steps_reach_the_same_optimum() {
    let tasks = TestProblem::new(&[40, 50, 30], 25, 1.5, 8).tasks();
    for (loss, penalty) in LOSSES.into_iter().flat_map(|l| PENALTIES.map(|p| (l, p))) {
        let [with, without] = [true, false].map(|hessians| {
            Newton::with_system(
                &tasks,
                &options(loss, penalty),
                Panel::zeros(26, 3),
                hessians,
            )
            .solve(0.1)
        });
        assert_eq!(without.status, Status::Converged, "{loss:?} {penalty:?}");
        assert!((with.objective.unwrap() / without.objective.unwrap() - 1.0).abs() < 2e-6);
    }
}

#[test]
fn the_alternating_solver_meets_newton_when_epsilon_decays() {
    let tasks = TestProblem::new(&[30, 40, 30], 6, 1.0, 9).tasks();
    for (loss, penalty) in LOSSES.into_iter().flat_map(|l| PENALTIES.map(|p| (l, p))) {
        let newton = options(loss, penalty);
        let published = SolverOptions {
            solver: Solver::Alternating,
            epsilon: Epsilon::Decay,
            tol: 1e-7,
            ..newton
        };
        let [a, b] = [newton, published]
            .map(|options| solve_path(&tasks, &options, &[1.0]).remove(0).report);
        assert_eq!(b.status, Status::Converged);
        assert!(
            (a.objective.unwrap() / b.objective.unwrap() - 1.0).abs() < 1e-5,
            "{a:?} {b:?}"
        );
    }
}

#[test]
fn without_epsilon_the_alternating_solver_stays_in_its_first_span_and_says_so() {
    let mut case = TestProblem::new(&[20, 20, 20], 12, 1.5, 10);
    case.x
        .rows_mut()
        .into_iter()
        .for_each(|mut row| row[1] += 2.0 * row[0]);
    let newton = options(Loss::Logistic, Penalty::Trace);
    let published = SolverOptions {
        solver: Solver::Alternating,
        ..newton
    };
    let [best, stuck] = [newton, published]
        .map(|options| solve_path(&case.tasks(), &options, &[1.0]).remove(0).report);
    let excess = 1.0 - best.objective.unwrap() / stuck.objective.unwrap();
    assert!(
        excess > 1e-3 && stuck.gap.unwrap() >= excess,
        "{excess} {stuck:?}"
    );
}

#[test]
fn threads_change_no_bit_of_a_large_fit() {
    for (sizes, stripes) in [
        (&[900, 700, 800, 600][..], 1),
        (&[3000, 1500, 2500, 2000], 2),
        (&[30_000, 5000], 8),
    ] {
        let case = TestProblem::new(sizes, 30, 1.0, 11);
        assert_eq!(stripes_of(&case.tasks(), 31), stripes);
        let options = options(Loss::Logistic, Penalty::Trace);
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| solve_path(&case.tasks(), &options, &[1.0]).remove(0))
        });
        assert_eq!((one.weights, one.report), (five.weights, five.report));
    }
}

#[test]
fn stripes_add_up_to_the_whole_with_and_without_hessians() {
    let case = TestProblem::new(&[9000, 300, 9000], 3, 1.0, 16);
    let tasks = case.tasks();
    assert_eq!(stripes_of(&tasks, 4), 4);
    for loss in LOSSES {
        let options = options(loss, Penalty::Frobenius);
        case.assert_certified("stripes", &options);
        for hessians in [true, false] {
            // Wrong curvatures would still converge, but not at Newton's pace.
            let report =
                Newton::with_system(&tasks, &options, Panel::zeros(4, 3), hessians).solve(1.0);
            assert_eq!(report.status, Status::Converged);
            assert!(report.iterations <= 8, "{loss:?} {hessians} {report:?}");
        }
    }
}

#[test]
fn feature_selection_gives_exact_zeros() {
    let tasks = TestProblem::new(&[60, 60, 60], 10, 2.0, 12).tasks();
    let weights = solve_path(&tasks, &options(Loss::Logistic, Penalty::RowSum), &[10.0])
        .remove(0)
        .weights;
    let used = |at: usize| weights.row(at).iter().any(|&weight| weight != 0.0);
    assert_eq!((0..10).filter(|&at| used(at)).collect::<Vec<_>>(), [0]);
}

#[test]
fn tasks_with_next_to_no_penalty_are_least_squares() {
    // y = 1 + 2x in the first task and y = -3x in the second; the third has no rows.
    let (x, y) = ([0.0, 1.0, 2.0, -1.0, 1.0], [1.0, 3.0, 5.0, 3.0, -3.0]);
    let tasks = Tasks::from_rows(
        5,
        1,
        |row, out| out[0] = x[row],
        &[0, 0, 0, 1, 1],
        3,
        &y,
        None,
    );
    let solution = solve_path(
        &tasks,
        &options(Loss::Squared, Penalty::Frobenius),
        &[1e-12],
    )
    .remove(0);
    let found = solution.weights.iter().chain(&solution.intercepts);
    assert!(
        found
            .zip([2.0, -3.0, 0.0, 1.0, 0.0, 0.0])
            .all(|(a, b)| (a - b).abs() < 1e-9),
        "{solution:?}"
    );
}

#[test]
fn an_unreachable_tolerance_or_an_overflow_is_reported() {
    let mut case = TestProblem::new(&[30, 30, 30], 4, 1.0, 13);
    let impossible = SolverOptions {
        tol: -1.0,
        ..options(Loss::Logistic, Penalty::Trace)
    };
    assert_eq!(
        solve_path(&case.tasks(), &impossible, &[1.0])[0]
            .report
            .status,
        Status::MaxIterations
    );
    case.x *= 1e200;
    for (solver, penalty) in [Solver::Newton, Solver::Alternating]
        .into_iter()
        .flat_map(|s| PENALTIES.map(|p| (s, p)))
    {
        let options = SolverOptions {
            solver,
            ..options(Loss::Logistic, penalty)
        };
        assert_ne!(
            solve_path(&case.tasks(), &options, &[1.0])[0].report.status,
            Status::Converged
        );
    }
}
