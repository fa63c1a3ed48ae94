//! Parquet, workbooks, ARFF, partition folders, and rows to predict.

use rankbench_models::data::Split;

use super::*;
use crate::dataset::read_new_rows;
use crate::formats::Reading;

const ARFF: &str = "\
% A comment
@RELATION 'the items'
@attribute size real [-9, 9]
@Attribute 'weight'\tNUMERIC
@attribute colour{red, 'dark blue'}
@attribute grade {3,2,1}

@data
";

#[test]
fn parquet_of_any_plain_type_equals_the_csv() {
    Case::fixture("plain.parquet").is_clean();
    let dropping = |names: &str| {
        Case::fixture("typed.parquet")
            .with(|s| s.drop = names.split(',').map(String::from).collect())
    };
    dropping("id,sold,day,at,tags").is_clean();
    dropping("at").fails(&["column 'tags'", "List", "drop: [tags]"]);
    let data = dropping("id,at,tags").data();
    assert_eq!(data.frame.columns[3].labels().unwrap(), ["false", "true"]);
    // 2024-02-29, in days since 1970.
    assert_eq!(
        (&data.frame.columns[4].labels(), data.frame.cells[(0, 4)]),
        (&None, 19782.0)
    );
}

#[test]
fn a_cut_off_file_is_an_error() {
    for name in ["plain.parquet", "titled.xlsx"] {
        let bytes = std::fs::read(fixture(name)).unwrap();
        Case::named(name, &bytes[..bytes.len() / 2]).fails(&["cannot read it as"]);
    }
}

#[test]
fn a_workbook_is_searched_for_its_table() {
    Case::fixture("titled.xlsx").is_clean();
    let sheet = |name: &str| Case::fixture("sheets.xlsx").with(|s| s.sheet = Some(name.into()));
    Case::fixture("sheets.xlsx").fails(&["'Items', 'Broken', 'Far'", "sheet: Items"]);
    sheet("items").is_clean();
    sheet("Broken").fails(&["sheet 'Broken', row 7, column 'size'", "#DIV/0!"]);
    sheet("Far").fails(&["row 1048576", "beside the table"]);
    sheet("Other").fails(&["no sheet 'Other'", "'Items'"]);
}

#[test]
fn arff_may_be_dense_or_sparse() {
    let dense =
        "1.5,1200,red,1\n-2.25, ?, 'dark blue', 3 % late\n% skipped\n.125,30,\"red\",2\n4,7,?,3";
    Case::named("items.arff", format!("{ARFF}{dense}")).is_clean();
    let sparse =
        "{0 1.5, 1 1200, 3 1}\n{0 -2.25,1 ?,2 'dark blue'}\n{0 .125, 1 30, 3 2}\n{0 4, 1 7, 2 ?}";
    Case::named("items.dat", format!("{ARFF}{sparse}")).is_clean();
    for (row, fault) in [
        ("1,2,red", "3 cells"),
        ("1,2,'red,1", "quote"),
        ("{9 1}", "sparse"),
        ("{0 1", "sparse"),
    ] {
        Case::named("items.arff", format!("{ARFF}{row}")).fails(&["line 9", fault]);
    }
    Case::named("items.arff", CLEAN).fails(&["line 1", "@attribute"]);
}

fn partitions(files: &[(&str, &str)]) -> Case {
    let case = Case::named("README", "");
    for (name, rows) in files {
        std::fs::write(case.folder.path().join(name), rows).unwrap();
    }
    let source = Source::new(Origin::Partitions(case.folder.path().to_owned()));
    Case { source, ..case }
}

#[test]
fn partitions_share_their_rows_and_follow_their_numbers() {
    let data = partitions(&[
        ("train_toy.2", "0.5 1\n0.5 1\n"),
        ("test_toy.2", " 7  2 \r\n"),
        ("train_toy.10", "7 2\n0.5 1\n"),
        ("test_toy.10", "0.5 1\n9 3"),
    ])
    .data();
    assert_eq!(data.frame.cells.as_slice().unwrap(), [0.5, 0.5, 7.0, 9.0]);
    assert_eq!(data.targets[0].values, [0.0, 0.0, 1.0, 2.0]);
    assert_eq!(
        data.given_splits.unwrap(),
        [
            Split {
                train: vec![0, 1],
                test: vec![2]
            },
            Split {
                train: vec![0, 2],
                test: vec![1, 3]
            }
        ]
    );
}

#[test]
fn a_broken_partition_names_its_file() {
    let with_test = |rows| partitions(&[("train_a.0", "1 1\n2 2\n"), ("test_a.0", rows)]);
    with_test("\n1 2 1\n").fails(&["test_a.0, line 2", "3 cells"]);
    with_test("1.2.3 1\n").fails(&["test_a.0, line 1, column 'x1'"]);
    with_test("3 ?\n").fails(&["test_a.0, line 1", "label is missing"]);
    with_test("").fails(&["test_a.0", "empty"]);
    partitions(&[("train_a.0", "1 1\n")]).fails(&["test_a.0", "missing"]);
    partitions(&[("train_a.0", ""), ("test_b.0", "")]).fails(&["'a.0' and 'b.0'"]);
    partitions(&[]).fails(&["no partitions"]);
}

#[test]
fn rows_to_predict_are_matched_by_name_and_keep_their_other_cells() {
    let columns = Case::csv(CLEAN).data().frame.columns;
    let read = |table: &str| {
        let case = Case::csv(table);
        read_new_rows(
            &Origin::File(case.folder.path().join("table.csv")),
            &columns,
            &Default::default(),
            &Reading::default(),
        )
    };
    let features = read("id;Colour;weight;size\n007;RED;1,5;2\n008;green;;3\n").unwrap();
    assert_eq!(
        format!("{:?}", features.frame.cells.as_slice().unwrap()),
        "[2.0, 1.5, 1.0, 3.0, NaN, NaN]"
    );
    assert_eq!(
        features.others,
        [("id".to_owned(), vec!["007".to_owned(), "008".to_owned()])]
    );
    mentions(&features.warnings[0], &["column 'Colour'", "'green'"]);
    mentions(
        &read("size,colour\n1,red\n").err().unwrap().cause,
        &["no column 'weight'"],
    );
    let stray = read("size,weight,colour\nbig,1,red\n").err().unwrap();
    mentions(&stray.to_string(), &["line 2, column 'size'", "'big'"]);

    let features = read_new_rows(
        &Origin::File(fixture("typed.parquet")),
        &columns,
        &Default::default(),
        &Reading::default(),
    )
    .unwrap();
    assert_eq!(features.others[1].1[1], "1152921504606846977");
}
