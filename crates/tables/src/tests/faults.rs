//! Broken and doubtful tables.

use super::*;

/// A table with one feature, whose cell in row i is `cell(i)`.
fn column(rows: usize, cell: impl Fn(usize) -> String) -> Case {
    let rows = (0..rows).map(|row| format!("{},{}\n", cell(row), row % 2));
    Case::csv(format!("a,grade\n{}", rows.collect::<String>()))
}

#[test]
fn a_bad_row_is_named_by_its_line_whatever_comes_before_it() {
    for line_end in ["\n", "\r\n", "\r"] {
        let start = "Title\n\na,b,grade\n1,\"x\ny\",1\n\n".replace('\n', line_end);
        let case = |row: &str| Case::csv(format!("{start}{row}{line_end}1,x,1{line_end}"));
        case("1,x").fails(&["line 7, column 'grade'", "2 cells", "3 columns"]);
        case("1,x,2,4").fails(&["line 7", "4 cells", "3 columns"]);
        case("1,5,2,").fails(&["line 7", "4 cells"]);
        case("1,x,\"2").fails(&["line 7", "never closes"]);
        case("1.2.3,x,2").fails(&["line 7, column 'a'", "'1.2.3'", "categorical: [a]"]);
        case("-inf,x,2").fails(&["line 7, column 'a'", "infinite"]);
        case("1e999,x,2").fails(&["line 7, column 'a'", "infinite"]);
        case("1e305,x,2").fails(&["line 7, column 'a'", "too large"]);
        case("1,x,two").fails(&["line 7, column 'grade'", "'two'"]);
    }
}

#[test]
fn stray_text_is_found_far_down_a_long_file() {
    let cell = |row| {
        if row == 19_000 {
            "1..5".into()
        } else {
            format!("{row}")
        }
    };
    column(20_000, cell).fails(&["line 19002, column 'a'", "not a number"]);
}

#[test]
fn faults_of_the_whole_file_are_named() {
    Case::csv("").fails(&["empty"]);
    Case::csv("\u{feff}\n \n").fails(&["empty"]);
    Case::csv("a, b, grade\n1,5, 2,5, 1\n3,5, 4,5, 2\n").fails(&["line 2", "5 cells"]);
    Case::csv("a,grade\n").fails(&["no rows"]);
    Case::csv("grade\n1\n2\n").fails(&["no column is left"]);
    Case::csv("a,b,a,grade\n1,2,3,4\n").fails(&["line 1", "columns 1 and 3", "'a'"]);
    Case::csv("a,,b,grade\n1,2,3,4\n").fails(&["line 2, column 2", "no name"]);
    Case::csv("a;grades\n1;2\n").fails(&["no column 'grade'", "did you mean 'grades'"]);
    Case::csv("n,a,grade\nx,1,1\ny,2,2\nTotal,3,3\n").fails(&["line 4", "totals"]);
    Case::csv(b"\x1f\x8b\x08\x00").fails(&["cannot unpack"]);
    Case::csv(b"BZh9").fails(&["compressed"]);
    Case::csv(CLEAN)
        .with(|source| source.encoding = Some("klingon".into()))
        .fails(&["'klingon'"]);
    Case::csv(CLEAN)
        .with(|source| source.drop = vec!["color".into()])
        .fails(&["`drop`", "'colour'"]);
    Case::csv(CLEAN)
        .with(|source| source.drop = vec!["grade".into()])
        .fails(&["one role"]);
}

#[test]
fn a_missing_file_or_a_folder_is_named() {
    let case = Case::csv("");
    let folder = case.folder.path().to_owned();
    let case = case.with(|source| source.origin = Origin::File(folder.join("absent.csv")));
    case.fails(&["absent.csv", "cannot read"]);
    case.with(|source| source.origin = Origin::File(folder))
        .fails(&["`partitions`"]);
}

#[test]
fn doubtful_columns_get_one_warning_each() {
    column(30, |_| "NA".into()).warns(&["no values"]);
    for twin in ["dark red.", "dark  red", "ｄａｒｋ red"] {
        column(30, |row| ["dark red", twin, "blue"][row % 3].into())
            .warns(&["line 3", "two categories"]);
    }
}

#[test]
fn rows_without_a_target_are_left_out_with_their_categories() {
    let case = Case::csv(format!("{CLEAN}9,9,green,\n9,9,red,NA\n"));
    case.is_clean();
    case.warns(&["line 6", "2 rows"]);
}

#[test]
fn limits_are_kept() {
    let ranks = |count| {
        (0..1000)
            .map(|row| format!("1,{}\n", row % count))
            .collect::<String>()
    };
    assert_eq!(
        Case::csv(format!("a,grade\n{}", ranks(100))).data().targets[0]
            .labels
            .len(),
        100
    );
    let many = Case::csv(format!("a,grade\n{}", ranks(101)));
    many.fails(&["bins"]);
    many.with(|source| source.targets[0].1 = TargetKind::Class)
        .fails(&["limit is 100"]);

    let error = crate::fault::limits::check_cells(Path::new("a.csv"), 1 << 20, 5_000).unwrap_err();
    mentions(&error.cause, &["39.06 GiB", "16 GiB"]);
}
