//! The fixture holds optimal objectives on all rows of bundled data sets, from an independent
//! solver: see scripts/build_optima.py.

use super::{bundled, fit, settings};
use crate::contract::Settings;
use crate::control::Status;

fn optima() -> Vec<(String, Settings, f64)> {
    let table = include_str!("../../../tests/fixtures/optima.csv");
    let row = |line: &'static str| {
        let cells: Vec<&'static str> = line.split(',').collect();
        let number = |at: usize| cells[at].parse::<f64>().unwrap();
        let settings = settings(cells[2]).with("decomposition", cells[1]);
        let settings = settings.with("loss", cells[3]).with("gamma", number(4));
        (cells[0].to_owned(), settings, number(5))
    };
    table.lines().skip(1).map(row).collect()
}

#[test]
fn newton_meets_every_known_optimum_within_its_own_gap() {
    let optima = optima();
    assert_eq!(optima.len(), 78);
    for rows in optima.chunk_by(|a, b| a.0 == b.0) {
        let data = bundled(&rows[0].0);
        for (name, settings, optimum) in rows {
            let report = fit(&data, settings).report;
            let (excess, gap) = (
                1.0 - optimum / report.objective.unwrap(),
                report.gap.unwrap(),
            );
            let context = format!("{name} {settings:?} {report:?}");
            assert_eq!(report.status, Status::Converged, "{context}");
            assert!(excess.abs() <= 1e-5 && gap <= 1e-5, "{context}");
            // The fixture has eight or nine digits.
            assert!(excess <= gap + 1e-7, "{context}");
        }
    }
}

#[test]
fn alternating_with_decaying_epsilon_meets_them_too() {
    let data = bundled("lev");
    let cases = optima().into_iter().filter(|row| row.0 == "lev");
    for (_, settings, optimum) in cases.filter(|row| row.1.gamma() == Some(1.0)) {
        let settings = settings
            .with("solver", "alternating")
            .with("epsilon", "decay")
            .with("tol", 1e-7);
        let objective = fit(&data, &settings).report.objective.unwrap();
        let excess = objective / optimum - 1.0;
        assert!(excess.abs() <= 1e-5, "{settings:?} is off by {excess}");
    }
}
