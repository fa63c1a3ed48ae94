//! Data sets in which each group of rows is a task.

use std::fmt::Write;

use crate::support::Sandbox;

/// Four interleaved groups of 8 to 26 rows.
fn sandbox() -> Sandbox {
    let mut table = String::from("group,a,b,c,score,passed\n");
    for i in 0..60 {
        let group = [0, 1, 2, 0, 3, 0, 1][i as usize % 7];
        let (a, b, c) = (i * 7 % 11 - 5, i * i % 13 - 6, i * 5 % 9 - 4);
        let score: i32 = (group + 1) * a - (2 - group) * b + 3 * group + i * 3 % 17 - 8;
        writeln!(table, "g{group},{a},{b},{c},{score},{}", score > 0).unwrap();
    }
    let sandbox = Sandbox::new();
    sandbox.write("groups.csv", table);
    sandbox
}

/// `optima` are CVXPY's, with Clarabel, for single-task, mtl-feat and mtl-select at gamma 2.
fn assert_optima(target: &str, keys: &str, optima: [f64; 3]) {
    let sandbox = sandbox();
    let spec = format!(
        "datasets: [{{path: groups.csv, task: group, {target}}}]
protocol: {{split: none}}
methods: [{{learner: [single-task, mtl-feat, mtl-select], gamma: 2, tol: 1e-7, {keys}}}]"
    );
    sandbox.write("s.yaml", spec);
    sandbox.succeeds("run s.yaml --out out");
    let fits = sandbox.table("out/fits.csv");
    assert_eq!(fits.len(), 3);
    for (fit, optimum) in fits.iter().zip(optima) {
        let objective: f64 = fit["objective"].parse().unwrap();
        assert!(
            (objective / optimum - 1.0).abs() < 1e-6,
            "{fit:?} against {optimum}"
        );
        assert_eq!(fit["status"], "converged");
    }
}

#[test]
fn the_squared_loss_reaches_the_optimum() {
    let target = "targets: {score: real}, drop: [passed]";
    assert_optima(
        target,
        "loss: squared",
        [1481.688263, 1783.032362, 1856.888915],
    );
    let as_they_are = "loss: squared, standardize: false, intercept: false";
    assert_optima(target, as_they_are, [2088.573144, 2132.220407, 2139.464500]);
}

#[test]
fn the_logistic_loss_reaches_the_optimum() {
    let target = "targets: {passed: class}, drop: [score]";
    assert_optima(target, "loss: logistic", [30.520661, 31.933506, 33.457030]);
}
