//! What kind a column is taken for, and that new rows are read alike.

use rankbench_models::data::Kind;

use super::*;
use crate::dataset::{NewRows, read_new_rows};
use crate::formats::Reading;

/// A table with the one feature `a`.
fn column(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Case {
    let rows = cells
        .into_iter()
        .zip(0..)
        .map(|(cell, row)| format!("\"{}\",{}\n", cell.as_ref(), row % 2));
    Case::csv(format!("a,grade\n{}", rows.collect::<String>()))
}

/// As text, so that NaN equals NaN.
fn cells(data: &Dataset) -> String {
    format!("{:?}", Vec::from_iter(&data.frame.cells))
}

fn labels(data: &Dataset, column: usize) -> &[String] {
    data.frame.columns[column].labels().unwrap()
}

fn new_rows(data: &Dataset, cells: &[&str]) -> Result<NewRows, InputError> {
    let origin = &column(cells);
    read_new_rows(
        &origin.source.origin,
        &data.frame.columns,
        &data.conventions,
        &Reading::default(),
    )
}

fn new_cells(data: &Dataset, cells: &[&str]) -> String {
    format!(
        "{:?}",
        Vec::from_iter(new_rows(data, cells).unwrap().frame.cells)
    )
}

#[test]
fn names_and_prose_are_texts_and_new_rows_keep_their_own() {
    let kind = |count: usize, cell: fn(usize) -> String| {
        column((0..6000).map(|row| cell(row % count)))
            .data()
            .frame
            .columns
            .remove(0)
            .kind
    };
    assert!(
        matches!(kind(5500, |at| format!("The tale of {at} cats")), Kind::Text(texts) if texts.len() == 5500)
    );
    assert!(matches!(
        kind(300, |at| format!("这件衣服很好看{at}")),
        Kind::Text(_)
    ));
    assert!(matches!(
        kind(30, |at| format!("tag{at}|drama")),
        Kind::Text(_)
    ));
    assert!(matches!(
        kind(300, |at| format!("c{at}")),
        Kind::Category(_)
    ));
    assert!(matches!(
        kind(5, |at| format!("I agree with it, in part {at}")),
        Kind::Category(_)
    ));

    let data = column(["good", "#NAME?"])
        .with(|source| source.text = vec!["a".into()])
        .data();
    let new = new_rows(&data, &["so so", "", "1984"]).unwrap();
    assert_eq!(
        new.frame.columns[0].kind,
        Kind::Text(vec!["so so".into(), "1984".into()])
    );
    assert!(new.warnings.is_empty());
    let unseen = |count| {
        new_rows(
            &column((0..900).map(|row| format!("c{}", row % count))).data(),
            &["new"],
        )
        .unwrap()
        .warnings
        .len()
    };
    assert_eq!((unseen(3), unseen(90)), (1, 0));
}

#[test]
fn a_numeral_among_labels_keeps_its_spelling() {
    let data = column(["9E3445", "007", "12", "1e5", "5a3f", "c0de", "77b1"]).data();
    assert_eq!(
        labels(&data, 0),
        ["007", "12", "1e5", "5a3f", "77b1", "9E3445", "c0de"]
    );
    assert_eq!(
        labels(&column(["1,000", "1", "Up", "It", "Us"]).data(), 0),
        ["1", "1,000", "It", "Up", "Us"]
    );
    assert_eq!(
        cells(&column(["1", "true", "FALSE"]).data()),
        "[1.0, 1.0, 0.0]"
    );
    let versions = column(["1.10", "1.1", "1.2.3", "1.2.4", "2.0.1"]).data();
    assert_eq!(
        labels(&versions, 0),
        ["1.1", "1.10", "1.2.3", "1.2.4", "2.0.1"]
    );
    assert_eq!(
        cells(&column(["007", "1e3", "1.10", "."]).data()),
        "[7.0, 1000.0, 1.1, NaN]"
    );
    column(["1", "2", "9E3445"]).fails(&["line 4", "infinite"]);
}

#[test]
fn amounts_in_one_unit_are_numbers() {
    for (written, values) in [
        (["45%", "7.5 %", "0"], "[45.0, 7.5, 0.0]"),
        (["$1,200", "$950", "-$3"], "[1200.0, 950.0, -3.0]"),
        (["1.200 €", "9,50 €", "4"], "[1200.0, 9.5, 4.0]"),
        (["1 room", "3 rooms", ""], "[1.0, 3.0, NaN]"),
        (["950", "1.5k", "2M"], "[950.0, 1500.0, 2000000.0]"),
    ] {
        let data = column(written).data();
        assert_eq!(
            (cells(&data), new_cells(&data, &written)),
            (values.into(), values.into())
        );
    }
    assert_eq!(
        new_cells(&column(["1.200 €", "9,50 €"]).data(), &["3.500 €"]),
        "[3500.0]"
    );
    column(["$5", "€5", "$7"]).fails(&["line 3", "'€5' is not in '$'", "categorical: [a]"]);
    column(["5 kg", "200 g", "7 kg"]).fails(&["line 3", "one unit"]);
    column(["5%", "0.5", "7%"]).fails(&["line 3", "'0.5'"]);
    column(["1.200 €", "950 €"]).fails(&["thousands", "decimal"]);
    assert_eq!(
        labels(&column(["1 week", "2 weeks", "1 month"]).data(), 0).len(),
        3
    );
    let shares = column(["5%", "7%"]).data();
    assert!(
        ["0.5", "$5", "many"]
            .iter()
            .all(|cell| new_rows(&shares, &[cell]).is_err())
    );
}

#[test]
fn words_and_bounds_among_numbers_lose_neither() {
    let data = column(["1", "2.5", "5+", "other", "", "3-4"]).data();
    assert_eq!(labels(&data, 1), ["a number", "3-4", "5+", "other"]);
    assert_eq!(
        cells(&data),
        "[1.0, 0.0, 2.5, 0.0, 5.0, 2.0, NaN, 3.0, NaN, NaN, 3.5, 1.0]"
    );
    assert_eq!(
        new_cells(&data, &["Other", "9", "5+"]),
        "[NaN, 3.0, 9.0, 0.0, 5.0, 2.0]"
    );
    assert_eq!(new_cells(&data, &["9"]), "[9.0, 0.0]");

    let with = |stray: &'static str| {
        column((0..99).map(move |row| {
            if row == 90 {
                stray.into()
            } else {
                format!("{}", row * 37 % 101)
            }
        }))
    };
    assert_eq!(
        labels(&with("ask Ann").warns(&["line 92", "'ask Ann'"]), 1),
        ["a number", "rare words"]
    );
    for slip in ["1.2.3", "1O", "--1", "2.5x", "2024-01-05"] {
        with(slip).fails(&["line 92", slip, "not a number"]);
    }
    with("12 kg").fails(&["line 92", "has a unit"]);
}

#[test]
fn a_column_s_dates_settle_their_format_for_new_rows_too() {
    let iso = column(["2021-01-23", "2021-02-03", "2021-03-04"]).data();
    for written in [
        ["23/01/2021", "03/02/2021", "04/03/2021"],
        ["1/23/21", "2/3/21", "3/4/21"],
        ["23.01.21", "03.02.21", "04.03.21"],
        ["23 Jan 2021", "Feb 3, 2021", "2021-03-04"],
    ] {
        let data = column(written).data();
        assert_eq!(content(&data), content(&iso));
        assert_eq!(
            new_cells(&data, &written[1..2]),
            new_cells(&iso, &["2021-02-03"])
        );
    }
    let open = column(["01.02.2021", "03.04.2021"]);
    open.fails(&[
        "line 2",
        r#"`dates: {a: "%d.%m.%Y"}` or `dates: {a: "%m.%d.%Y"}`"#,
    ]);
    let told = open.with(|source| source.dates = vec![("a".into(), "%m.%d.%Y".into())]);
    assert_eq!(
        cells(&told.data()),
        cells(&column(["2021-01-02", "2021-03-04"]).data())
    );
    column(["23/01/2021", "24/01/2021", "01/25/2021"]).fails(&["line 4", "not a date"]);
    column(["23/01/2021 8h30", "24/01/2021 9h15"]).fails(&["line 2", "`dates: {a:"]);
    column(["23/01/38", "24/01/41", "25/02/41"]).fails(&["century"]);
    assert!(
        column(["2010-11", "2011-12", "2012-13"])
            .data()
            .frame
            .columns[0]
            .labels()
            .is_some()
    );
}

#[test]
fn letter_case_counts_where_each_spelling_is_common_and_accents_never_do() {
    let repeated = |counts: &[(&'static str, usize)]| {
        column(counts.iter().flat_map(|&(cell, count)| vec![cell; count]))
    };
    assert_eq!(
        labels(&repeated(&[("AA", 81), ("Aa", 18), ("aa", 1)]).data(), 0),
        ["AA", "Aa", "aa"]
    );
    let slips =
        repeated(&[("red", 40), ("Red", 2), ("blue", 9)]).warns(&["line 42", "one category"]);
    assert_eq!(labels(&slips, 0), ["blue", "red"]);
    let accents = repeated(&[("caf\u{e9}", 9), ("cafe\u{301}", 9), ("tea", 9)]).data();
    assert_eq!(labels(&accents, 0), ["caf\u{e9}", "tea"]);
}

#[test]
fn brackets_make_a_negative_among_numbers_and_else_a_label() {
    let amounts = column(["12.5", "(127.52)", "3", "(4)"]).data();
    assert_eq!(
        amounts.frame.cells.column(0).to_vec(),
        [12.5, -127.52, 3.0, -4.0]
    );
    assert_eq!(
        labels(&column(["(1)", "(2)", "(1)"]).data(), 0),
        ["(1)", "(2)"]
    );
}
