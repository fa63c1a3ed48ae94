//! Ranks, classes, tasks and folds.

use rankbench_models::data::{Split, Target};

use super::*;

/// A table whose target has these cells.
fn grades(cells: &str) -> Case {
    let rows = cells.split(',').map(|cell| format!("1,{cell}\n"));
    Case::csv(format!("a,grade\n{}", rows.collect::<String>()))
}

#[track_caller]
fn assert_ranks(target: &Target, labels: &str, values: &str) {
    assert_eq!(target.labels.join(","), labels);
    assert_eq!(
        target
            .values
            .iter()
            .map(f64::to_string)
            .collect::<Vec<_>>()
            .join(","),
        values
    );
}

#[test]
fn labels_with_gaps_become_positions_and_keep_their_names() {
    assert_ranks(
        &grades("7,3,10,5.0").data().targets[0],
        "3,5,7,10",
        "2,0,3,1",
    );
    assert_ranks(&grades("1,-1,+1").data().targets[0], "-1,1", "1,0,1");
    assert_ranks(&grades("0,-0.0,0.5").data().targets[0], "0,0.5", "0,0,1");
    assert_ranks(
        &grades("TRUE,FALSE,True,TRUE").data().targets[0],
        "FALSE,TRUE",
        "1,0,1,1",
    );
}

#[test]
fn text_labels_are_never_ranked_by_the_alphabet() {
    let known = grades("low,high,Medium,low").data();
    assert_ranks(&known.targets[0], "low,Medium,high", "0,2,1,0");
    let case = grades("seed,fruit,Bud,seed");
    case.fails(&["'Bud', 'fruit', 'seed'", "`levels: [Bud, fruit, seed]`"]);
    assert_ranks(
        &case.levels("seed,bud,fruit").data().targets[0],
        "seed,bud,fruit",
        "0,2,1,0",
    );
    let asked = Case::csv(format!(
        "a,grade\nWhere?,How was it?\n{}",
        "x,low\nz,mid\nx,high\n".repeat(2)
    ));
    asked.fails(&["line 2", "further header row"]);
}

#[test]
fn a_code_or_a_word_for_no_answer_is_no_rank_until_the_spec_says_so() {
    for (labels, code) in [
        ("1,2,3", "99"),
        ("0,1,2", "-1"),
        ("1,2,3", "Refused"),
        ("Disagree,Neutral,Agree", "Don't know"),
    ] {
        let (case, line) = (
            || grades(&format!("{labels},{code}")),
            crate::fault::yaml(code),
        );
        case().fails(&[&format!("`missing: {{grade: [{line}]}}`")]);
        let masked = case().with(|source| source.missing = vec![(None, vec![code.into()])]);
        assert_ranks(&masked.data().targets[0], labels, "0,1,2");
        let all = format!("{labels},{code}");
        assert_ranks(&case().levels(&all).data().targets[0], &all, "0,1,2,3");
    }
}

#[test]
fn levels_merge_reorder_and_must_cover_the_labels() {
    let merged = grades("1,2.0,3,4,5+").with(|source| {
        source.levels = vec![(
            None,
            vec![
                ranks("1+2").remove(0),
                ranks("4+3.0").remove(0),
                vec!["5+".into()],
            ],
        )];
    });
    assert_ranks(&merged.data().targets[0], "1+2,4+3.0,5+", "0,0,1,1,2");
    assert_ranks(&grades("a,A").levels("A,a").data().targets[0], "A,a", "1,0");
    assert_ranks(
        &grades("a,c")
            .levels("a,b,c")
            .warns(&["no row has 'b'"])
            .targets[0],
        "a,b,c",
        "0,2",
    );
    grades("a,b,c")
        .levels("a,b")
        .fails(&["line 4, column 'grade'", "'c'"]);
    grades("1,2").levels("1,2,2.0").fails(&["twice"]);
    let listed = grades("a,NA,,b").levels("NA,a,b");
    assert_ranks(&listed.data().targets[0], "NA,a,b", "1,0,2");
    listed
        .with(|source| source.missing = vec![(None, vec!["NA".into()])])
        .fails(&["missing cell"]);
    grades("a,b").levels("a+b,c").fails(&["same in every row"]);
}

#[test]
fn a_real_target_needs_bins() {
    let case = grades("0.3,1.7,2.2,0.9,5.5,3.1");
    case.fails(&["real-valued", "bins: 5"]);
    let case = case.with(|source| source.bins = Some(3));
    assert_ranks(
        &case.data().targets[0],
        "0.3..0.9,1.7..2.2,3.1..5.5",
        "0,1,1,0,2,2",
    );
    case.levels("1,2").fails(&["`bins` has no target"]);
    grades("1,2")
        .with(|source| source.bins = Some(1))
        .fails(&["from 2"]);
    let tied_at_the_top = grades("1,5,5,5,5").with(|source| source.bins = Some(2));
    assert_eq!(
        tied_at_the_top.data().targets[0].values,
        [0.0, 1.0, 1.0, 1.0, 1.0]
    );
    grades("NA,?").fails(&["no values"]);
}

#[test]
fn text_among_numbered_classes_is_pointed_out() {
    let case = grades("0,1,o,1.0").with(|source| source.targets[0].1 = TargetKind::Class);
    assert_ranks(
        &case.warns(&["line 4", "'o'"]).targets[0],
        "0,1,o",
        "0,1,2,1",
    );
}

#[test]
fn several_targets_mask_their_missing_cells() {
    let table = "a,bought,seconds,stars\n1,yes,2.5,good\n2,,3,bad\n3,,,\n4,no,NA,\n";
    let case = Case::csv(table).with(|source| {
        let kinds = [TargetKind::Class, TargetKind::Real, TargetKind::Ordinal];
        source.targets = ["bought", "seconds", "stars"]
            .map(String::from)
            .into_iter()
            .zip(kinds)
            .collect();
        source.levels = vec![(Some("Stars".into()), ranks("bad,good"))];
    });
    let data = case.warns(&["line 4", "1 row "]);
    assert_eq!(data.frame.cells.as_slice().unwrap(), [1.0, 2.0, 4.0]);
    assert_ranks(&data.targets[0], "no,yes", "1,NaN,0");
    assert_ranks(&data.targets[1], "", "2.5,3,NaN");
    assert_ranks(&data.targets[2], "bad,good", "1,0,NaN");
    case.with(|source| source.levels[0].0 = Some("bought".into()))
        .fails(&["no ordinal target"]);
}

#[test]
fn task_and_split_columns_group_the_rows_and_are_no_features() {
    let case = |last: &str| {
        Case::csv(format!(
            "school,fold,a,grade\n10,b,1,1\n9,a,2,2\n9,a,3,\n{last},4,1\n"
        ))
        .with(|source| {
            (source.task, source.split_column) = (Some("school".into()), Some("fold".into()));
            source.drop = vec!["fold".into()];
        })
    };
    let data = case("10.0,b").data();
    assert_eq!(data.frame.columns.len(), 1);
    let tasks = data.tasks.unwrap();
    assert_eq!(
        (tasks.names.join(","), tasks.of_row),
        ("9,10".into(), vec![1, 0, 1])
    );
    let (a, b) = (vec![1], vec![0, 2]);
    assert_eq!(
        data.given_splits.unwrap(),
        [
            Split {
                train: b.clone(),
                test: a.clone()
            },
            Split { train: a, test: b }
        ]
    );
    case(",b").fails(&["line 5, column 'school'", "missing"]);
    Case::csv("f,a,grade\n1,1,1\n1,2,2\n")
        .with(|source| source.split_column = Some("f".into()))
        .fails(&["same fold"]);
}
