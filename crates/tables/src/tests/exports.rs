//! What survey tools, WEKA and LightGBM write, and new rows in batches.

use super::*;
use crate::dataset::{NewRows, read_batches, read_new_rows};
use crate::formats::Reading;

fn answers(above: &str) -> Case {
    let row = |row: usize| {
        format!(
            "{},{},{}\n",
            ["yes", "no"][row % 2],
            ["red", "blue", "green"][row % 3],
            ["low", "high"][row / 15]
        )
    };
    let case = Case::csv(format!(
        "Q1,Q2,grade\n{above}{}",
        String::from_iter((0..30).map(row))
    ));
    case.with(|source| source.targets[0].1 = TargetKind::Class)
}

#[test]
fn questions_under_the_names_are_no_answers() {
    let clean = content(&answers("").data());
    let ids = r#""{""ImportId"":""QID1""}",b,c"#;
    for (above, rows) in [
        (format!("Car,Colour,Visit\n{ids}\n"), "2 rows"),
        ("Do you drive?,Which colour?,How was it?\n".into(), "1 row"),
        ("Response,Response,Response\n".into(), "1 row"),
    ] {
        assert_eq!(content(&answers(&above).warns(&["skipped", rows])), clean);
    }
    answers("Car,Colour,Visit\n").fails(&["line 2", "further header row"]);
    assert_eq!(answers("maybe,pink,low\n").data().rows(), 31);
}

#[test]
fn an_arff_date_is_read_by_its_declared_format() {
    let arff = |kind: &str, cell: &str| {
        Case::named(
            "t.arff",
            format!(
                "@relation t\n@attribute a {kind}\n@attribute grade real\n@data\n{cell},1\n?,2\n"
            ),
        )
    };
    for (kind, cell, iso) in [
        ("date", "2024-01-31T06:00:00", "2024-01-31 06:00"),
        ("DATE \"yyyyMMdd\"", "20240131", "2024-01-31"),
        (
            "date 'MM/dd/yy hh:mm a'",
            "'01/02/24 06:00 PM'",
            "2024-01-02 18:00",
        ),
        (
            "date \"d MMM yyyy 'at' HH\"",
            "'5 Jan 2021 at 12'",
            "2021-01-05 12:00",
        ),
    ] {
        assert_eq!(
            content(&arff(kind, cell).data()),
            content(&Case::csv(format!("a,grade\n{iso},1\n,2\n")).data())
        );
    }
    arff("date yyyyMMdd", "20241331").fails(&["line 5", "not a date"]);
}

fn libsvm(train: &str, test: &str) -> Case {
    let case = Case::named("a.svm", train);
    let path = case.folder.path().join("b.svm");
    std::fs::write(&path, test).unwrap();
    case.with(|source| {
        (source.targets[0].0, source.test) = ("label".into(), Some(Origin::File(path)))
    })
}

#[test]
fn two_libsvm_files_must_count_their_features_alike() {
    let (from_one, from_zero) = ("1 1:5 2:6\n2 1:7 2:8\n", "1 0:5 1:6\n2 0:7 1:8\n");
    libsvm(from_one, from_zero).fails(&["b.svm", "count from 0"]);
    libsvm(from_zero, from_one).fails(&["b.svm", "count from 1"]);
    let data = libsvm(from_zero, "1 1:6\n").data();
    let new = Case::named("c.svm", from_one);
    let read = read_new_rows(
        &new.source.origin,
        &data.frame.columns,
        &data.conventions,
        &Reading::default(),
    );
    mentions(&read.err().unwrap().cause, &["count from 1"]);
}

#[test]
fn queries_that_are_counted_anew_are_others_and_named_ones_are_the_same() {
    let both = |train: [u8; 2], test: [u8; 2]| {
        let [train, test] = [train, test].map(|[a, b]| format!("1 qid:{a} 1:1\n2 qid:{b} 1:2\n"));
        libsvm(&train, &test).with(|source| source.query = Some("qid".into()))
    };
    assert_eq!(
        both([1, 2], [1, 2]).data().queries.unwrap().of_row,
        [0, 1, 2, 3]
    );
    assert_eq!(
        both([0, 1], [0, 0]).data().queries.unwrap().of_row,
        [0, 1, 2, 2]
    );
    both([17, 40], [40, 52]).fails(&["'40'", "parted"]);
}

#[test]
fn weights_beside_a_libsvm_file_are_used_unless_they_are_dropped() {
    let case = libsvm("1 1:5\n2 1:7\n", "1 1:6\n");
    let file = case.folder.path().join("a.svm.weight");
    std::fs::write(&file, "0.5\n").unwrap();
    case.fails(&["a.svm.weight", "1 weight", "2 rows"]);
    std::fs::write(&file, "0.5\n3\n").unwrap();
    let data = case.data();
    assert_eq!(
        (data.weights, data.frame.columns.len()),
        (Some(vec![0.5, 3.0, 1.0]), 1)
    );
    assert_eq!(
        case.with(|source| source.drop = vec!["weight".into()])
            .data()
            .weights,
        None
    );
}

#[test]
fn batches_add_up_to_the_whole_or_stop_where_a_late_row_changes_how_early_ones_are_read() {
    let data = Case::csv("size,kind,grade\n1,5,1\n2.5,a,2\n3+,b,1\n").data();
    let read = |text: &str, bytes| {
        let new = Case::csv(text);
        let (mut rows, mut warnings) = (Vec::new(), Vec::new());
        let mut visit = |batch: NewRows| {
            for (at, cells) in batch.frame.cells.rows().into_iter().enumerate() {
                rows.push(format!(
                    "{:?} {:?}",
                    cells.to_vec(),
                    Vec::from_iter(batch.others.iter().map(|other| &other.1[at]))
                ));
            }
            warnings = Vec::from_iter(
                batch
                    .warnings
                    .iter()
                    .map(|w| w.replace(batch.path.to_str().unwrap(), "")),
            );
            Ok(())
        };
        read_batches(
            &new.source.origin,
            &data.frame.columns,
            &data.conventions,
            &Reading::default(),
            bytes,
            &mut visit,
        )
        .map(|()| (rows, warnings))
        .map_err(|error| error.to_string())
    };
    let early = "size;;kind\n1;w;5,000\n;;\n3+;;c\n2,5;x;a\n;;\n";
    let (rows, warnings) = read(early, usize::MAX).unwrap();
    assert_eq!(
        rows,
        [
            r#"[1.0, 0.0, 0.0] ["w"]"#,
            r#"[NaN, NaN, NaN] [""]"#,
            r#"[3.0, NaN, 1.0] [""]"#,
            r#"[2.5, 1.0, 0.0] ["x"]"#
        ]
    );
    assert_eq!(warnings.len(), 2);
    assert_eq!(read(early, 1), Ok((rows, warnings)));
    mentions(
        &read(&early.replace(';', "\t"), 1).unwrap_err(),
        &["--decimal ,"],
    );
    mentions(
        &read(&early.replace('w', ""), 1).unwrap_err(),
        &["line 5", "has no name"],
    );
}
