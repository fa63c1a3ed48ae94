//! Identifiers, leaks and weights among the features.

use super::*;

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

/// The message with which loading stops.
#[track_caller]
fn question(case: &Case) -> String {
    case.load().expect_err("a question").to_string()
}

fn grade(row: usize) -> usize {
    noise(row, 2) % 4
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
        let schema = case.load().unwrap().schema;
        assert_eq!(
            schema
                .with_role(crate::schema::Role::Unused)
                .next()
                .unwrap()
                .name,
            name
        );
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
    let visits = || table("patient_id", 1, |row| row / 4);
    visits().fails(&["`group: patient_id`", "`categorical: [patient_id]`"]);
    table("qid", 1, |row| row / 4).fails(&["`query: qid`"]);
    table("id", 1, |row| row - usize::from(row % 25 == 1)).fails(&["`group: id`"]);
    table("firm", 4, |row| firm(row / 4)).fails(&["`group: firm`"]);
    table("family", 1, |row| row % 7).data();
    let names = || vec!["patient_id".to_owned()];
    visits().with(|source| source.categorical = names()).data();
    visits().with(|source| source.group = names().pop()).data();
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
        case.with(|source| source.group = Some(group.into()))
    };
    nested("visit").fails(&["`group: patient_id`"]);
    nested("clinic").data();

    let unlike = table("firm", 1, |row| firm(row / 4)).load().unwrap();
    mentions(&unlike.recurring.unwrap().to_string(), &["`group: firm`"]);
}

#[test]
fn a_copy_of_the_target_is_named_in_any_units() {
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
    let around = |mean: f64| move |row: usize| mean * (0.5 + (row % 5) as f64 / 4.0);
    table("SurveyWeight", 1, around(3000.0))
        .fails(&["`weight: SurveyWeight`", "`keep: [SurveyWeight]`"]);
    table("weight", 1, around(1.0)).fails(&["`weight: weight`"]);
    table("weight", 1, around(70.0)).data();
    table("count", 1, |row| noise(row, 3)).data();
    Case::csv("Freq,sex,grade\n30,f,1\n12,f,2\n7,m,1\n21,m,2\n").fails(&["`counts: Freq`"]);
}

/// Under any other name, a column that predicts is read alike, or the run stops to ask.
#[test]
fn no_name_silently_decides_of_a_column_that_predicts() {
    let income = |row| (10_000 * grade(row) + 37 * noise(row, 3) + row).to_string();
    let search = |row| {
        format!(
            "{} model x{row}",
            ["refund", "broken", "manual", "buy"][grade(row)]
        )
    };
    let columns: [&dyn Fn(usize) -> String; 2] = [&income, &search];
    for cell in columns {
        let plain = table("plain", 1, cell).data();
        for name in [
            "household",
            "query",
            "customer_id",
            "id_type",
            "index",
            "final_weight",
            "n",
            "year",
        ] {
            match table(name, 1, cell).load() {
                Ok(loaded) => assert_eq!(loaded.data.frame.cells, plain.frame.cells, "{name}"),
                Err(error) => mentions(&error.to_string(), &[&format!("`keep: [{name}]`")]),
            }
        }
    }
}

#[test]
fn a_counter_that_predicts_is_a_question_unless_its_name_says_that_it_counts() {
    let sorted = |name: &str| {
        let line = |row: usize| format!("{row},{},{}\n", noise(row, 1), row / 50);
        Case::csv(format!(
            "{name},dose,grade\n{}",
            String::from_iter((0..ROWS).map(line))
        ))
    };
    sorted("depth_cm").fails(&["`drop: [depth_cm]`", "`keep: [depth_cm]`"]);
    assert_eq!(sorted("id").data().frame.columns.len(), 1);
}

#[test]
fn the_numbers_of_an_identifier_are_codes_and_its_words_are_categories() {
    let data = table("shop_id", 1, |row| row % 6).data();
    assert_eq!(data.frame.columns[0].labels().unwrap().len(), 6);
    table("type_id", 1, |row| 2 * grade(row) + row % 2).fails(&["`categorical: [type_id]`"]);
    table("clinic_id", 1, |row| firm(2 * grade(row) + row % 2)).data();
}

#[test]
fn a_code_among_the_values_is_a_question_where_it_changes_what_they_say() {
    for code in ["99", "-9", "9", "-1", "999", "-999"] {
        let answer = |row: usize| match row % 10 {
            0 => code.to_owned(),
            _ => (1 + grade(row) + noise(row, 3) % 2).to_string(),
        };
        let asked = question(&table("trust", 1, answer));
        mentions(
            &asked,
            &[
                &format!("`missing: {{trust: [\"{code}\"]}}`"),
                "`keep: [trust]`",
            ],
        );
        let coded = table("trust", 1, answer).with(|s| s.missing = vec![(None, vec![code.into()])]);
        assert!(coded.data().frame.cells[(0, 0)].is_nan());
    }
    // The values of a scale around zero, and those that merely end in 99.
    table("change", 1, |row| {
        (grade(row) + noise(row, 3) % 3) as i32 - 1
    })
    .data();
    table("age", 1, |row| 60 + 10 * grade(row) + noise(row, 3) % 10).data();

    let end = |row: usize| match row % 20 {
        0 => "31/12/9999".to_owned(),
        _ => format!(
            "{}/{}/2021",
            1 + noise(row, 3) % 28,
            1 + 3 * grade(row) + row % 3
        ),
    };
    table("ends", 1, end).fails(&["`missing: {ends: [\"9999-12-31\"]}`"]);
    let coded = table("ends", 1, end).with(|s| s.missing = vec![(None, vec!["9999-12-31".into()])]);
    assert!(coded.data().frame.cells[(0, 0)].is_nan());
}

#[test]
fn versions_are_a_question_and_worded_points_are_numbers() {
    table("release", 1, |row| ["3.1", "3.9", "3.10"][row % 3])
        .fails(&["'3.10'", "`categorical: [release]`"]);
    table("price", 1, |row| ["3.15", "3.90", "3.10"][row % 3]).data();
    let liking = table("liking", 1, |row| {
        ["1 - Not at all", "2", "3", "Very much (4)"][row % 4]
    })
    .data();
    assert_eq!(liking.frame.columns.len(), 2);
    assert!((0..ROWS).all(|row| liking.frame.cells[(row, 0)] == (1 + row % 4) as f64));
}

#[test]
fn rows_that_sum_up_the_table_are_refused_by_their_name_or_by_their_numbers() {
    let rows = String::from_iter(
        (0..20).map(|row| format!("{},{},{},{}\n", firm(row), row % 5, row % 2, row % 4)),
    );
    let with = |last: &str| Case::csv(format!("pupil,a,b,grade\n{rows}{last}"));
    with("Mean,2,0.5,1\nSD,1.4,0.5,1\n").fails(&["line 22", "'Mean'"]);
    with(",2,0.5,1.5\n").fails(&["line 22", "means"]);
    with("all,40,10,30\n").fails(&["line 22", "totals"]);
    with("Max,2,1,1\n").data();
}

#[test]
fn the_cells_alone_can_show_panels_cross_tables_postcodes_and_zeros_for_no_answer() {
    let csv = |header: &str, rows: usize, line: &dyn Fn(usize) -> String| {
        Case::csv(format!(
            "{header}\n{}",
            String::from_iter((0..rows).map(|row| line(row) + "\n"))
        ))
    };
    let person = |row: usize| 1_000_000 + 1000 * noise(row / 5, 4) + row / 5;
    let panel = |row| {
        format!(
            "{},{},{}",
            person(row),
            noise(row, 1),
            grade(row / 5) + noise(row, 3) % 2
        )
    };
    csv("xwave,dose,grade", ROWS, &panel).fails(&["`group: xwave`"]);
    let cell = |row: usize| format!("{},{},{},{}", row / 6, row / 3 % 2, noise(row, 1), row % 3);
    csv("dose,sex,patients,grade", 24, &cell).fails(&["`counts: patients`"]);
    let data = table("PLZ", 1, |row| ["01234", "10115", "80331"][row % 3]).data();
    assert_eq!(
        data.frame.columns[0].labels().unwrap(),
        ["01234", "10115", "80331"]
    );
    let level = |row| 180 + 15 * grade(row) + noise(row, 3) % 20;
    table("chol", 1, |row| if row % 8 == 0 { 0 } else { level(row) })
        .fails(&["`missing: {chol: [\"0\"]}`"]);
    table("visits", 1, |row| grade(row) + noise(row, 3) % 3).data();
}

#[test]
fn the_time_of_an_export_does_not_hide_copies() {
    let stamp = |row: usize| format!("2024-05-01 00:{:02}:{:02}", row / 60, row % 60);
    assert!(table("loaded_at", 2, stamp).data().copies.is_some());
}
