//! One table means the same, whichever way it comes in.

use std::sync::Arc;

use polars::prelude::{Column, DataFrame, DataType, FrozenCategories, IpcWriter, SerWriter};
use rankbench_models::data::Kind;

use super::*;
use crate::dataset::{NewRows, read_new_rows};
use crate::formats::{Declared, NamedFrame, Reading};

fn named(columns: Vec<Column>) -> NamedFrame {
    NamedFrame::new("X", DataFrame::new_infer_height(columns).unwrap()).unwrap()
}

fn frame(columns: Vec<Column>) -> Origin {
    Origin::Frame(Arc::new(named(columns)))
}

/// Three rows with the feature `a`.
fn with_feature(a: Column) -> Dataset {
    let origin = frame(vec![a, Column::new("grade".into(), [1, 2, 3])]);
    Case::csv("").with(|source| source.origin = origin).data()
}

fn new_rows(data: &Dataset, origin: &Origin) -> Result<NewRows, InputError> {
    read_new_rows(
        origin,
        &data.frame.columns,
        &data.conventions,
        &Reading::default(),
    )
}

/// As text, so that NaN equals NaN.
fn new_cells(data: &Dataset, origin: &Origin) -> String {
    format!(
        "{:?}",
        Vec::from_iter(new_rows(data, origin).unwrap().frame.cells)
    )
}

fn cells(data: &Dataset) -> Vec<f64> {
    data.frame.cells.iter().copied().collect()
}

/// 2024-02-29 is day 19782.
#[test]
fn typed_cells_have_the_values_of_their_spelling_and_a_row_of_nulls_is_a_row() {
    let parquet = Case::fixture("kinds.parquet");
    let csv = Case::csv(
        "span,at,price,sold,grade\n1.5,2024-02-29 21:00+09,0.1,true,1\n,,,,\n\n-1.5,2024-02-28 09:00+09,1.25,false,2\n",
    );
    let data = parquet.warns(&["row 2", "the target is missing"]);
    assert_eq!(content(&data), content(&csv.data()));
    for case in [parquet, csv] {
        assert_eq!(
            new_cells(&data, &case.source.origin),
            "[1.5, 19782.875, 0.1, 1.0, NaN, NaN, NaN, NaN, -1.5, 19781.375, 1.25, 0.0]"
        );
    }
}

#[test]
fn empty_rows_at_the_end_of_a_text_file_are_left_out_with_a_warning() {
    let data = with_feature(Column::new("a".into(), [1.0, 2.0, 3.0]));
    let rows = new_rows(&data, &Case::csv("id,a\nx,5\n,\ny,6\n,\n,\n").source.origin).unwrap();
    assert_eq!(rows.frame.rows(), 3);
    assert_eq!(rows.others[0].1, ["x", "", "y"]);
    mentions(&rows.warnings[0], &["left out 2 empty rows"]);
}

#[test]
fn a_flag_is_the_same_as_a_number_and_as_a_word() {
    let files = ["a,grade\n1,1\n0,2\n", "a,grade\nTRUE,1\nFalse,2\n"].map(Case::csv);
    for train in &files {
        let flags = frame(vec![Column::new("a".into(), [true, false])]);
        assert_eq!(new_cells(&train.data(), &flags), "[1.0, 0.0]");
        for test in files.iter().map(|case| &case.source.origin) {
            assert_eq!(new_cells(&train.data(), test), "[1.0, 0.0]");
            let both = load(&Source {
                test: Some(test.clone()),
                ..train.source.clone()
            })
            .unwrap();
            assert_eq!(
                (cells(&both.data), both.warnings),
                (vec![1.0, 0.0, 1.0, 0.0], vec![])
            );
        }
    }
}

#[test]
fn value_labels_belong_to_their_own_file() {
    let later = Some(Origin::File(fixture("later.dta.gz")));
    let stata = Case::fixture("regions.dta.gz").with(|s| s.test = later.clone());
    let csv = Case::csv("region,grade\neast,1\nsüd,2\nnorth,4\n").with(|s| s.test = later);
    for data in [stata.data(), csv.data()] {
        assert_eq!(
            data.frame.columns[0].labels().unwrap(),
            ["east", "north", "süd", "west"]
        );
        assert_eq!(cells(&data), [0.0, 2.0, 1.0, 2.0, 3.0, 1.0]);
    }
    let mut coded = named(vec![
        Column::new("a".into(), [0.0]),
        Column::new("grade".into(), [1.0]),
    ]);
    coded.declared[0] = Declared::coded(&[0.0], [(0.0, "30".into())].into_iter(), None);
    let named_by_numbers = Origin::Frame(Arc::new(coded));
    let numbers = Case::csv("a,grade\n10,1\n20,2\n").with(|s| s.test = Some(named_by_numbers));
    assert_eq!(cells(&numbers.data()), [10.0, 20.0, 30.0]);
    // The byte of a Western ü is a Cyrillic ь.
    let data = Case::fixture("regions.dta.gz")
        .with(|s| s.encoding = Some("windows-1251".into()))
        .data();
    assert_eq!(data.frame.columns[0].labels().unwrap()[2], "sьd");
}

#[test]
fn a_named_point_inside_a_scale_is_a_rank_unless_it_is_missing() {
    let data = Case::fixture("scale.sav").warns(&["no row has 'often'"]);
    assert_eq!(
        data.targets[0].labels,
        ["never", "rarely", "often", "always"]
    );
    assert_eq!(data.targets[0].values, [0.0, 1.0, 3.0]);
}

#[test]
fn typed_text_is_numbers_where_a_cell_shows_that_it_holds_amounts() {
    let read = |texts: [&str; 3]| with_feature(Column::new("a".into(), texts));
    assert_eq!(
        format!("{:?}", cells(&read(["0.5", "?", "10"]))),
        "[0.5, NaN, 10.0]"
    );
    for texts in [["01", "1", "2"], ["1", "2", "3"], ["1", "NA", "x"]] {
        assert_eq!(read(texts).frame.columns[0].labels().unwrap(), texts);
    }
}

#[test]
fn a_declared_order_is_kept() {
    let order =
        DataType::from_frozen_categories(FrozenCategories::new(["low", "mid", "high"]).unwrap());
    let data = with_feature(
        Column::new("a".into(), ["high", "low", "high"])
            .cast(&order)
            .unwrap(),
    );
    assert_eq!(
        (&data.frame.columns[0].kind, cells(&data)),
        (&Kind::Number, vec![2.0, 0.0, 2.0])
    );
    assert_eq!(
        new_cells(&data, &Case::csv("a\nmid\n").source.origin),
        "[1.0]"
    );
}

#[test]
fn a_column_that_was_empty_may_hold_anything_later() {
    let data = with_feature(Column::new("a".into(), [f64::NAN; 3]));
    assert_eq!(
        new_cells(&data, &Case::csv("a\nlate\n7\n").source.origin),
        "[NaN, NaN]"
    );
}

#[test]
fn a_matrix_is_read_as_its_columns_would_be() {
    let matrix = |names: [&'static str; 2], cells: [f64; 4]| {
        let frame = NamedFrame::from_matrix("X", names.map(String::from).into(), cells.into());
        Origin::Frame(Arc::new(frame.unwrap()))
    };
    let case = Case::csv("a,b,grade\n1,2,1\n3,4,2\n");
    let (data, given) = (case.data(), [-0.0, 9.0, f64::NAN, 4.0]);
    assert_eq!(
        new_cells(&data, &matrix(["a", "b"], given)),
        "[0.0, 9.0, NaN, 4.0]"
    );
    assert_eq!(
        new_cells(&data, &matrix(["b", "a"], given)),
        "[9.0, 0.0, 4.0, NaN]"
    );
    let infinite = new_rows(&data, &matrix(["a", "b"], [1.0, 2.0, 3.0, f64::INFINITY]));
    mentions(
        &infinite.err().unwrap().to_string(),
        &["row 2, column 'b'", "infinite"],
    );
    let coded = case
        .with(|s| s.missing = vec![(None, vec!["9".into()])])
        .data();
    assert_eq!(
        new_cells(&coded, &matrix(["a", "b"], given)),
        "[0.0, NaN, NaN, 4.0]"
    );
}

#[test]
fn a_name_may_repeat_only_where_it_is_not_read() {
    let twice = || Case::csv("note,a,note,grade\nx,5,y,1\nx,6,y,2\n");
    twice().fails(&["line 1", "columns 1 and 3 are both named 'note'"]);
    assert_eq!(
        cells(&twice().with(|s| s.drop = vec!["note".into()]).data()),
        [5.0, 6.0]
    );
    let needs_it = Case::csv("note,grade\nx,1\ny,2\n").data();
    mentions(
        &new_rows(&needs_it, &twice().source.origin)
            .err()
            .unwrap()
            .cause,
        &["both named"],
    );
}

#[test]
fn a_folder_s_parts_are_known_by_their_content() {
    let case = Case::named("README", "Two parts");
    let folder = case.folder.path().to_owned();
    std::fs::create_dir(folder.join("late")).unwrap();
    for name in ["000000_0", "late/1.parq", "_metadata"] {
        std::fs::copy(fixture("plain.parquet"), folder.join(name)).unwrap();
    }
    assert_eq!(
        case.with(|s| s.origin = Origin::File(folder)).data().rows(),
        8
    );
}

#[test]
fn a_test_file_without_a_target_is_pointed_to_predict() {
    let (train, test) = (Case::csv("a,grade\n1,1\n2,2\n"), Case::csv("a\n3\n"));
    let error = train
        .with(|s| s.test = Some(test.source.origin.clone()))
        .load()
        .unwrap_err();
    mentions(
        &error.to_string(),
        &["no column 'grade'", "rankbench predict"],
    );
}

#[test]
fn json_lines_and_feather_are_read_as_their_csv_twin() {
    let lines = r#"{"size": 1.5, "weight": 1200, "colour": "red", "grade": 1}
{"size": -2.25, "colour": "dark blue", "grade": 3}

{"grade": 2, "size": 0.125, "weight": 30.0, "colour": "red"}
{"size": 4, "weight": 7, "colour": null, "grade": 3}"#;
    Case::named("table.jsonl", lines).is_clean();
    Case::named("table.json", lines.replacen("}\n", "},\n", 1)).fails(&["line 1", "lines=True"]);
    let mut frame = polars::df!(
        "size" => [1.5, -2.25, 0.125, 4.0],
        "weight" => [Some(1200i16), None, Some(30), Some(7)],
        "colour" => [Some("red"), Some("dark blue"), Some("red"), None],
        "grade" => [1u8, 3, 2, 3],
    )
    .unwrap();
    let mut bytes = Vec::new();
    IpcWriter::new(&mut bytes).finish(&mut frame).unwrap();
    Case::named("table.feather", &bytes).is_clean();
    Case::named("table.feather", &bytes[..bytes.len() / 2]).fails(&["Feather"]);
}

#[test]
fn other_programs_files_are_refused_with_the_line_that_exports_them() {
    Case::named("table.rds", b"X\n\0\0\0\x03").fails(&["R object", "readRDS"]);
    Case::named("table.db", b"SQLite format 3\0").fails(&["SQLite", "-header -csv"]);
    Case::named("table.xpt", b"HEADER RECORD*******LIBRARY").fails(&["SAS", "read_sas"]);
}

#[test]
fn use_names_the_only_features_and_the_others_are_not_parsed() {
    let table = || Case::csv("a,b,c,grade\n1,inf,x,1\n2,1.2.3,y,2\n");
    let used =
        |names: &[&str]| table().with(|s| s.used = names.iter().map(|&n| n.into()).collect());
    let loaded = used(&["c", "a"]).load().unwrap();
    assert_eq!(cells(&loaded.data), [1.0, 0.0, 2.0, 1.0]);
    let described = loaded.schema.columns.iter().map(|column| {
        [
            &*column.name,
            column.role.name(),
            column.kind_name(),
            column.source.name(),
        ]
        .join(",")
    });
    assert_eq!(
        Vec::from_iter(described),
        [
            "grade,target,ordinal,inferred",
            "a,feature,numeric,inferred",
            "b,unused,,spec",
            "c,feature,categorical,inferred"
        ]
    );
    used(&["grade"]).fails(&["under `target` and again under `use`"]);
    used(&["d"]).fails(&["no column 'd' for `use`"]);
}
