//! Identifiers, leaks and weights among the features.

use super::*;
use crate::schema::infer::Findings;

const ROWS: usize = 200;

/// From 0 to 999, with no pattern.
fn noise(row: usize, salt: usize) -> usize {
    let mixed = ((row * 31 + salt + 1) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as usize % 1000
}

/// A column under test, beside a feature and a target that are the same for each `run` of rows.
fn table<T: std::fmt::Display>(name: &str, run: usize, cell: impl Fn(usize) -> T) -> Case {
    let line = |row| {
        format!(
            "{},{},{}\n",
            cell(row),
            noise(row / run, 1),
            noise(row / run, 2) % 4
        )
    };
    Case::csv(format!(
        "{name},dose,grade\n{}",
        String::from_iter((0..ROWS).map(line))
    ))
}

fn findings(case: &Case) -> Findings {
    case.load().unwrap().findings
}

fn firm(number: usize) -> String {
    let letter = |at: usize| char::from(b'a' + (at % 26) as u8);
    format!("{}{}tex", letter(number), letter(number / 26))
}

#[test]
fn identifiers_and_counters_are_no_features_unless_kept() {
    let shuffled = |row: usize| row * 7 % ROWS;
    for (name, case) in [
        (
            "PatientID",
            table("PatientID", 1, |row| shuffled(row) * 1009),
        ),
        ("uuid", table("uuid", 1, firm)),
        ("index", table("index", 1, shuffled)),
        ("k", table("k", 1, |row| 501 + row + row / 9)),
        ("left", table("left", 1, |row| ROWS - row)),
        ("tube", table("tube", 1, |row| format!("S{row}"))),
    ] {
        assert_eq!(findings(&case).left_out[0].0, name);
        let data = case.data();
        assert_eq!(data.frame.columns[0].name, "dose");
        assert!((0..ROWS).all(|row| data.frame.cells.row(row).to_vec() == [noise(row, 1) as f64]));
        let kept = case.with(|source| source.keep = vec![name.into()]);
        assert_eq!(kept.data().frame.columns.len(), 2);
    }
    for case in [
        table("price", 1, |row| shuffled(row) * 1009),
        table("index", 1, |row| shuffled(row) * 1009),
        table("year", 1, |row| 1800 + row),
        table("title", 1, firm),
    ] {
        assert_eq!(case.data().frame.columns.len(), 2);
    }
}

#[test]
fn an_identifier_that_repeats_is_known_by_its_name_or_by_its_rows() {
    let repeated = |case: Case| findings(&case).repeated.map(|one| (one.key, one.column));
    let visits = || table("patient_id", 1, |row| row / 4);
    assert_eq!(repeated(visits()), Some(("group", "patient_id".into())));
    assert_eq!(repeated(table("qid", 1, |row| row / 4)).unwrap().0, "query");
    assert!(repeated(table("id", 1, |row| row - usize::from(row % 25 == 1))).is_some());
    assert!(repeated(table("firm", 4, |row| firm(row / 4))).is_some());
    assert_eq!(repeated(table("family", 1, |row| row % 7)), None);
    let names = || vec!["patient_id".to_owned()];
    assert_eq!(
        repeated(visits().with(|source| source.categorical = names())),
        None
    );
    assert_eq!(
        repeated(visits().with(|source| source.group = names().pop())),
        None
    );
    visits()
        .with(|source| source.drop = names())
        .warns(&["`group: patient_id`"]);

    let nested = |group: &str| {
        let line = |row| {
            format!(
                "{},{},{},{}\n",
                row / 40,
                row / 8,
                row / 2,
                noise(row, 2) % 4
            )
        };
        let rows = String::from_iter((0..ROWS).map(line));
        let case = Case::csv(format!("clinic,patient_id,visit,grade\n{rows}"));
        repeated(case.with(|source| source.group = Some(group.into())))
    };
    assert_eq!(nested("visit").unwrap().1, "patient_id");
    assert_eq!(nested("clinic"), None);

    let unlike = findings(&table("firm", 1, |row| firm(row / 4)));
    assert!(unlike.repeated.is_none());
    mentions(&unlike.recurring.unwrap().to_string(), &["`group: firm`"]);
}

#[test]
fn a_copy_of_the_target_is_named_in_any_units() {
    let grade = |row| noise(row, 2) % 4;
    for case in [
        table("a", 1, |row| 100 - 10 * grade(row)),
        table("a", 1, |row| ["x", "b", "k", "c"][grade(row)]),
        table("a", 1, |row| 1000 * grade(row) + noise(row, 3)),
        table("a", 1, |row| if row % 100 == 0 { 0 } else { grade(row) }),
    ] {
        case.warns(&["column 'a'", "gives the target 'grade' away", "`drop: [a]`"]);
    }
    let useful = table("a", 1, |row| 700 * grade(row) + noise(row, 3));
    assert_eq!(useful.load().unwrap().warnings, [""; 0]);
}

#[test]
fn weights_are_told_from_the_weight_of_a_body() {
    let key = |case: Case| findings(&case).weights.map(|found| found.0);
    let around = |mean: f64| move |row: usize| mean * (0.5 + (row % 5) as f64 / 4.0);
    assert_eq!(
        key(table("SurveyWeight", 1, around(3000.0))),
        Some("weight")
    );
    assert_eq!(key(table("weight", 1, around(1.0))), Some("weight"));
    assert_eq!(key(table("weight", 1, around(70.0))), None);
    assert_eq!(key(table("count", 1, |row| noise(row, 3))), None);
    let cross = "Freq,sex,grade\n30,f,1\n12,f,2\n7,m,1\n21,m,2\n";
    assert_eq!(key(Case::csv(cross)), Some("counts"));
}
