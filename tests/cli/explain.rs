//! What `explain` says of any learner, and of `pom`.

use crate::support::{Sandbox, csv_of, number};

#[test]
fn poms_coefficients_and_standard_errors_are_those_of_polr() {
    // R: summary(MASS::polr(ordered(out) ~ ., read.csv("datasets/lev.csv"), Hess = TRUE))
    let polr = [
        (0.89452812, 0.056128311),
        (1.44543703, 0.068723332),
        (0.50898043, 0.047957554),
        (0.53168479, 0.049772069),
        (2.44000504, 0.223703822),
        (5.55798121, 0.277635364),
        (8.91646646, 0.368687383),
        (12.09647413, 0.458468462),
    ];
    let explained = |gamma: f64| {
        let sandbox = Sandbox::new();
        sandbox.write(
            "s.yaml",
            format!("{{datasets: [lev], methods: [{{learner: pom, gamma: {gamma}}}]}}"),
        );
        sandbox.succeeds("fit s.yaml --out m.json");
        sandbox.succeeds("explain m.json --out out");
        sandbox.table("out/coefficients.csv")
    };
    let terms = explained(0.0);
    assert_eq!(terms.len(), polr.len());
    for (term, (estimate, se)) in terms.iter().zip(polr) {
        assert!(
            (number(term, "estimate") - estimate).abs() < 1e-4,
            "{term:?}"
        );
        assert!((number(term, "se") - se).abs() < 1e-5, "{term:?}");
    }
    assert!(explained(1.0).iter().all(|term| term["se"].is_empty()));
}

#[test]
fn the_column_that_decides_the_rank_is_the_important_one() {
    let sandbox = Sandbox::new();
    let row = |i: usize| format!("{},{},{}", i * 7 % 11, ["a", "b", "c"][i % 3], i % 3);
    sandbox.write("d.csv", csv_of("noise,kind,y", 150, row));
    for learner in ["mtl-feat", "pom", "network", "boost", "auto"] {
        let spec = format!(
            "{{datasets: [{{path: d.csv, target: y}}], methods: [{{learner: {learner}}}]}}"
        );
        sandbox.write("s.yaml", spec);
        sandbox.succeeds("fit s.yaml --out m.json");
        sandbox.succeeds("explain m.json --data d.csv --out out");
        let rows = sandbox.table("out/importance.csv");
        assert_eq!(
            (&*rows[0]["column"], &*rows[1]["column"]),
            ("kind", "noise")
        );
        // Two ranks of three, drawn apart, differ by 8/9 on average.
        assert!(
            (number(&rows[0], "importance") - 8.0 / 9.0).abs() < 0.1,
            "{learner}"
        );
        assert!(number(&rows[1], "importance").abs() < 0.02, "{learner}");
        assert!(sandbox.path("out/plots/importance.svg").exists());
    }
}
