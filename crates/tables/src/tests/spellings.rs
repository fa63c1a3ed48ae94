//! One table, saved and typed in many ways.

use super::*;

#[test]
fn the_clean_table_is_read_as_written() {
    let Loaded { data, warnings, .. } = Case::csv(CLEAN).load().unwrap();
    assert_eq!(warnings, [""; 0]);
    assert_eq!(
        format!("{:?}", data.frame.cells.as_slice().unwrap()),
        "[1.5, 1200.0, 1.0, -2.25, NaN, 0.0, 0.125, 30.0, 1.0, 4.0, 7.0, NaN]"
    );
    assert_eq!(data.frame.columns[1].labels(), None);
    assert_eq!(
        data.frame.columns[2].labels().unwrap(),
        ["dark blue", "red"]
    );
    assert_eq!(data.targets[0].values, [0.0, 2.0, 1.0, 2.0]);
}

#[test]
fn separators_line_ends_and_padding_change_nothing() {
    let quoted = format!("\"{}", CLEAN.replace(',', "\",\"").replace('\n', "\"\n\""));
    let quoted = quoted.trim_end_matches('"');
    for variant in [
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n \n,,,\n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replacen('\n', ",\n", 1),
        CLEAN.trim_end().to_owned(),
        quoted.to_owned(),
        quoted.replace(',', ", "),
        format!("\u{feff}{CLEAN}"),
    ] {
        println!("{variant}");
        Case::csv(variant).is_clean();
    }
}

#[test]
fn aligned_columns_may_mix_spaces_and_tabs() {
    let table = "# size weight  colour grade\n 1.5   1200 red\t1\n-2.25 NA \"dark blue\" 3 \n\
                 0.125 30 red 2\n4 7 ? 3\n";
    Case::named("table.txt", table).is_clean();
}

#[test]
fn titles_are_passed_over_even_when_they_name_the_target() {
    for title in [
        "Marks\n\n",
        "grade\n",
        "The grade of each item in stock\n",
        "target,grade\nrows,4\n",
        "grade,,,\n",
        "sep=,\n",
    ] {
        println!("{title}");
        Case::csv(format!("{title}{CLEAN}")).is_clean();
    }
}

#[test]
fn cells_may_be_spelled_in_other_ways() {
    for (old, new) in [
        (",,", ",NA,"),
        (",,", ",?,"),
        (",3\n", ",3.0\n"),
        ("1200", "1.2e3"),
        ("1200", "\"1,200.0\""),
        ("-2.25", "\u{2212}2.25"),
        ("grade", "GRADE"),
        ("30,red", "30,Red"),
    ] {
        println!("{new}");
        Case::csv(CLEAN.replace(old, new)).is_clean();
    }
}

#[test]
fn a_byte_order_mark_or_the_spec_names_the_encoding() {
    let marked = format!("\u{feff}{}", CLEAN.replace(',', "\t").replace('\n', "\r\n"));
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        Case::csv(marked.encode_utf16().flat_map(order).collect::<Vec<_>>()).is_clean();
    }
    let unmarked = Case::csv(
        CLEAN
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    unmarked.fails(&["line 1", "encoding: utf-16le"]);
    unmarked
        .with(|source| source.encoding = Some("utf-16le".into()))
        .is_clean();

    let latin = Case::csv(b"kind,grade\ntea,1\ncaf\xe9,2\n");
    latin.fails(&["line 3", "encoding: windows-1252"]);
    let data = latin
        .with(|source| source.encoding = Some("windows-1252".into()))
        .data();
    assert_eq!(data.frame.columns[0].labels().unwrap(), ["café", "tea"]);
}

#[test]
fn a_mark_that_could_group_thousands_needs_the_spec() {
    for (table, decimal, value) in [
        ("a,grade\n\"1,234\",1\n5,2\n", '.', 1234.0),
        ("a\tgrade\n1,234\t1\n5\t2\n", ',', 1.234),
        ("a,grade\n\"1,234\",1\n0.5,2\n", '.', 1234.0),
        ("a;grade\n1.234;1\n5;2\n", ',', 1234.0),
        ("a;grade\n1.234;1\n0,5;2\n", ',', 1234.0),
    ] {
        let case = Case::csv(table);
        case.fails(&["line 2, column 'a'", "thousands", "decimal:"]);
        assert_eq!(
            case.with(|source| source.decimal = Some(decimal))
                .data()
                .frame
                .cells[[0, 0]],
            value
        );
    }
    assert_eq!(
        Case::csv("a;grade\n1,234;1\n5;2\n").data().frame.cells[[0, 0]],
        1.234
    );
    Case::csv("a;b;grade\n1.5;2;1\n5;2,5;2\n").fails(&["line 3, column 'b'", "'1.5' (line 2)"]);
    Case::csv(CLEAN)
        .with(|source| source.decimal = Some(','))
        .fails(&["line 2", "'1.5'"]);
}

#[test]
fn row_labels_without_a_name_are_left_out() {
    let lines = CLEAN.lines().zip(["", "0", "1", "2", "3"]);
    let case = Case::csv(
        lines
            .map(|(line, label)| format!("{label},{line}\n"))
            .collect::<String>(),
    );
    case.is_clean();
    case.warns(&["column 1", "left out"]);
}

#[test]
fn listed_categories_keep_their_spelling() {
    let case = Case::csv("code,grade\n01,1\n1,2\n1.0,1\nA,2\na,1\n");
    let data = case
        .with(|source| source.categorical = vec!["CODE".into()])
        .warns(&["two categories"]);
    assert_eq!(
        data.frame.columns[0].labels().unwrap(),
        ["01", "1", "A", "a"]
    );
}

#[test]
fn a_table_too_wide_for_polars_is_read_by_the_same_rules() {
    let names: Vec<_> = (0..300).map(|column| format!("unused{column}")).collect();
    let wide = CLEAN.replace('\n', &format!("{}\n", ",0".repeat(300)));
    let wide = wide.replacen(&",0".repeat(300), &format!(",{}", names.join(",")), 1);
    Case::csv(wide)
        .with(|source| source.drop = names)
        .is_clean();
}

#[test]
fn a_quote_inside_a_cell_is_text() {
    let data = Case::csv("disk,grade\n5\" disk,1\n\"a,\n\"\"b\"\"\",2\n5\" disk,1\n").data();
    assert_eq!(
        data.frame.columns[0].labels().unwrap(),
        ["5\" disk", "a,\n\"b\""]
    );
}
