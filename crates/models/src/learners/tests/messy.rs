//! Every learner on names, words and dates: what it gains, what noise costs, and what it keeps.

use ndarray::{Array2, Axis};
use serde_json::Value;

use super::tables::{grouped, push, push_labels, reviews, saved, words};
use super::{all_rows, every_learner, every_variant, fit_rows, settings};
use crate::contract::Settings;
use crate::control::Progress;
use crate::data::{Dataset, Frame, Kind, Split, Splitter, TargetKind, examples};
use crate::math::{Random, Seed};
use crate::prepare::encode::{Encoders, EncodingMode};
use crate::store;

fn rps(data: &Dataset, split: &Split, learner: &Settings) -> f64 {
    let model = fit_rows(data, &split.train, learner).pipeline;
    let prediction = model.predict_rows(data, &split.test).remove(0);
    let metric = crate::metrics::find("rps").unwrap();
    metric.score(data, 0, &split.test, &prediction).unwrap()
}

fn halves(data: &Dataset) -> Split {
    Splitter::new(data, &all_rows(data))
        .holdout(0.5, &mut Random::new(1))
        .unwrap()
}

#[test]
fn labels_words_and_weekdays_each_help_trees_and_linear_models() {
    let data = reviews(1600);
    for learner in ["boost", "pom"].map(settings) {
        let whole = rps(&data, &halves(&data), &learner);
        for column in 2..5 {
            let mut without = data.clone();
            without.frame.cells.column_mut(column).fill(f64::NAN);
            let worse = rps(&without, &halves(&data), &learner);
            assert!(whole < 0.8 * worse, "{learner:?} {column}: {whole} {worse}");
        }
    }
}

#[test]
fn random_names_and_words_cost_under_three_percent() {
    for (has_groups, has_times) in [(false, false), (true, false), (false, true)] {
        let (random, rows) = (&mut Random::new(5), 3000);
        let mut plain = examples::noisy_ranks(rows, 4, 4);
        // The ten rows of a group have one rank, so a name that they share seems to foretell it.
        let group = |row: usize| {
            if has_groups {
                row / 40 * 4 + row % 4
            } else {
                row
            }
        };
        if has_groups {
            plain = grouped(&plain, group);
        }
        plain.times = has_times.then(|| (0..rows).map(|row| row as f64).collect());
        let mut noisy = plain.clone();
        let names = Vec::from_iter((0..rows).map(|_| words(2, random)));
        push_labels(&mut noisy, "name", Kind::Category, |row| {
            names[group(row)].clone()
        });
        for count in [40, 400] {
            push_labels(
                &mut noisy,
                &format!("one of {count}"),
                Kind::Category,
                |_| format!("c{}", random.below(count)),
            );
        }
        push_labels(&mut noisy, "note", Kind::Text, |_| words(12, random));
        for learner in ["boost", "pom"].map(settings) {
            let [before, after] = [&plain, &noisy].map(|data| rps(data, &halves(&plain), &learner));
            assert!(
                after < 1.03 * before,
                "{learner:?} {has_groups} {has_times}: {before} {after}"
            );
        }
    }
}

#[test]
fn no_encoding_of_a_training_row_depends_on_its_group_or_on_later_targets() {
    let mut data = grouped(&reviews(800), |row| row / 4);
    let rows = all_rows(&data);
    let seen = |data: &Dataset, name: &str| {
        let (_, table) = Encoders::fit_transform(
            data,
            &rows,
            &[],
            &EncodingMode::Trees.into(),
            Seed::default(),
            &Progress::new(None),
        );
        let at = table
            .frame
            .columns
            .iter()
            .position(|column| column.name == name);
        table.frame.cells.column(at.unwrap()).to_vec()
    };
    // Each group has a shop that no other has, but for a hundred groups that share 25.
    let Kind::Category(shops) = &mut data.frame.columns[2].kind else {
        unreachable!()
    };
    *shops = (0..200).map(|shop| format!("s{shop}")).collect();
    for row in 0..800 {
        let shop = if row < 400 { row / 4 % 25 } else { row / 4 };
        (data.frame.cells[(row, 2)], data.targets[0].values[row]) =
            (shop as f64, (shop % 3) as f64);
    }
    let means = seen(&data, "shop (mean y)");
    assert!(means[..400].iter().all(|&mean| mean != 0.0));
    assert!(means[400..].iter().all(|&mean| mean == 0.0));

    // In time, the shops of the last hundred rows are new.
    (data.groups, data.times) = (None, Some(rows.iter().map(|&row| row as f64).collect()));
    let means = seen(&data, "shop (mean y)");
    assert!(means[..100].iter().all(|mean| mean.is_nan()));
    assert!(means[100..400].iter().all(|&mean| mean != 0.0));
    assert!(means[700..].iter().all(|&mean| mean == 0.0));
}

/// Every number in a model file, with each packed array read as doubles.
fn arrays(value: &Value, found: &mut Vec<Vec<f64>>) {
    use base64::Engine;
    match value {
        Value::String(text) => {
            found.extend(base64::prelude::BASE64_STANDARD.decode(text).map(|bytes| {
                bytes
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&bytes| f64::from_le_bytes(bytes))
                    .collect()
            }))
        }
        Value::Number(number) => found.push(Vec::from_iter(number.as_f64())),
        Value::Array(all) => all.iter().for_each(|value| arrays(value, found)),
        Value::Object(all) => all.values().for_each(|value| arrays(value, found)),
        Value::Null | Value::Bool(_) => {}
    }
}

#[test]
fn no_model_file_holds_a_training_row_or_a_rare_cell() {
    let mut data = reviews(210);
    push_labels(&mut data, "size", Kind::Category, |row| match row {
        200.. => "secret of the test rows".into(),
        _ => ["small", "large"][row % 2].into(),
    });
    let rows = Vec::from_iter(0..200);
    // The numbers as they are, and as a model that standardises them would hold them.
    let numbers = data.frame.cells.slice(ndarray::s![..200, ..2]);
    let scaled = (&numbers - &numbers.mean_axis(Axis(0)).unwrap()) / numbers.std_axis(Axis(0), 0.0);
    let mut cells: Vec<f64> = numbers.iter().chain(&scaled).copied().collect();
    cells.sort_by(f64::total_cmp);
    let is_a_cell = |&number: &f64| {
        let next = cells.get(cells.partition_point(|&cell| cell < number - 1e-11));
        next.is_some_and(|cell| (cell - number).abs() <= 1e-11)
    };
    let is_new = |one: &Settings| {
        one.preprocessing()
            .is_some_and(|preprocessing| preprocessing.rbf.is_some())
    };
    let kernels = every_variant(&data).into_iter().filter(is_new);
    let unpenalised = settings("pom").with("gamma", 0.0);
    for learner in every_learner()
        .into_iter()
        .chain(kernels)
        .chain([unpenalised])
    {
        let text =
            String::from_utf8(store::to_bytes(&saved(&data, &rows, &learner)).unwrap()).unwrap();
        assert!(!text.contains("secret"), "{learner:?}");
        let mut found = Vec::new();
        arrays(&serde_json::from_str(&text).unwrap(), &mut found);
        assert!(!found.iter().flatten().any(is_a_cell), "{learner:?}");
    }
}

#[test]
fn no_model_file_holds_what_only_one_group_has_unless_it_is_a_common_category() {
    // Five rows for each patient, and 60 for the first.
    let patient = |row: usize| row.saturating_sub(55) / 5;
    let mut data = grouped(&examples::noisy_ranks(200, 2, 3), patient);
    push_labels(&mut data, "note", Kind::Text, |row| {
        format!("secret{} is ill", patient(row))
    });
    push_labels(&mut data, "ward", Kind::Category, |row| {
        match patient(row) {
            0 => "the first ward".into(),
            1 | 2 => "a secret ward".into(),
            _ => "the second ward".into(),
        }
    });
    let order = Vec::from_iter(
        data.frame.columns[3]
            .labels()
            .unwrap()
            .iter()
            .rev()
            .cloned(),
    );
    data.conventions.bases.insert("ward".into(), order);
    for learner in every_learner() {
        let model = saved(&data, &all_rows(&data), &learner);
        let text = String::from_utf8(store::to_bytes(&model).unwrap()).unwrap();
        assert!(
            !text.contains("secret1") && !text.contains("secret0"),
            "{learner:?}"
        );
        assert!(
            !text.contains("secret ward") && text.contains("first ward"),
            "{learner:?}"
        );
    }
    data.tasks = data.groups.clone();
    assert!(
        data.rare_tasks(&all_rows(&data))
            .into_iter()
            .all(|is_rare| is_rare)
    );
}

#[test]
fn a_bound_among_numbers_keeps_the_constraint_and_a_word_is_still_learned() {
    let random = &mut Random::new(1);
    let rooms = Vec::from_iter((0..700).map(|row| row % 7));
    let heights = [0, 1, 2, 3, 4, 0, 5];
    let ranks = Vec::from_iter(
        rooms
            .iter()
            .map(|&at| (heights[at] + random.below(2)) as f64),
    );
    let numbers = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, f64::NAN];
    let x = Array2::from_shape_fn((700, 1), |(row, _)| numbers[rooms[row]]);
    let mut data = examples::dataset(x, TargetKind::Ordinal, &ranks);
    let labels = ["a number", "5+", "many"].map(String::from).into();
    let cells = rooms.iter().map(|at| at.saturating_sub(4) as f64).collect();
    push(&mut data, "x0 (words)", Kind::Category(labels), cells);
    data.conventions
        .words
        .insert("x0 (words)".into(), "x0".into());
    let rule = crate::contract::Params::default().with([("x0".to_owned(), Value::from("up"))]);
    for learner in every_learner()
        .iter()
        .filter(|one| one.value("monotone").is_some())
    {
        let learner = learner.with("monotone", crate::contract::Value::Params(rule.clone()));
        let model = saved(&data, &all_rows(&data), &learner);
        let loaded = store::from_bytes(store::to_bytes(&model).unwrap()).unwrap();
        let scores = &loaded.scores(&data.frame)[0][..7];
        assert!(scores.is_sorted(), "{learner:?} {scores:?}");
    }
}

#[test]
fn a_saved_model_finds_labels_by_their_spelling_in_any_batch() {
    let data = reviews(700);
    let (rows, new) = (Vec::from_iter(0..400), Vec::from_iter(400..700));
    // Another file numbers its texts in its own way.
    let mut other = Frame {
        columns: data.frame.columns.clone(),
        cells: data.frame.cells.select(Axis(0), &new),
    };
    for at in [2, 3] {
        let labels = Vec::from_iter(other.columns[at].labels().unwrap().iter().rev().cloned());
        other
            .cells
            .column_mut(at)
            .mapv_inplace(|cell| (labels.len() - 1) as f64 - cell);
        other.columns[at].kind = Kind::Text(labels);
    }
    for learner in ["boost", "mtl-feat"].map(settings) {
        let model = saved(&data, &rows, &learner);
        let loaded = store::from_bytes(store::to_bytes(&model).unwrap()).unwrap();
        let expected = model.predict(&data.frame, &[], &new).remove(0);
        assert!(loaded.predict_all(&other)[0] == expected, "{learner:?}");
        assert!(loaded.predict(&other, &[], &[299])[0] == expected.select(&[299]));
    }
    let model = saved(&data, &rows, &settings("mtl-feat"));
    let (names, _) =
        crate::explain::by_column(&model, model.linear().unwrap().task_weights()).unwrap();
    assert_eq!(names, ["x0", "x1", "shop", "day", "review"]);
}

#[test]
fn a_huge_cell_and_one_repeated_word_leave_nothing_behind() {
    let mut data = examples::noisy_ranks(100, 2, 3);
    push_labels(&mut data, "long", Kind::Text, |row| match row {
        7 => "ab é".repeat(2_000_000),
        _ => format!("{row} x"),
    });
    push_labels(&mut data, "same", Kind::Text, |_| "word ".repeat(50));
    let model = saved(&data, &all_rows(&data), &settings("pom"));
    assert!(store::to_bytes(&model).unwrap().len() < 5000);
}

#[test]
fn a_ruled_column_reaches_no_derived_one() {
    let data = reviews(600);
    let rules = crate::contract::Params::default().with([
        ("x0".to_owned(), Value::from("up")),
        ("day".to_owned(), Value::from("up")),
    ]);
    let learner = settings("boost").with("monotone", crate::contract::Value::Params(rules));
    let encoders = saved(&data, &all_rows(&data), &learner).pipeline.encoders;
    let mut raised = data.frame.clone();
    for at in [0, 4] {
        raised.cells.column_mut(at).mapv_inplace(|cell| cell + 1.0);
    }
    let [before, after] =
        [&data.frame, &raised].map(|frame| encoders.transform(frame, &all_rows(&data)));
    assert!(before.ncols() > 8);
    assert_eq!(
        before.slice(ndarray::s![.., 5..]),
        after.slice(ndarray::s![.., 5..])
    );
}

#[test]
fn a_wild_cell_in_an_idle_column_does_not_decide() {
    let data = examples::noisy_ranks(800, 3, 4);
    let mut wild = data.clone();
    wild.frame
        .cells
        .slice_mut(ndarray::s![400.., 2])
        .fill(999.0);
    let split = Split {
        train: (0..400).collect(),
        test: (400..800).collect(),
    };
    // The cell is held at the column's edge, where a lone model has seen few rows.
    for (learner, most) in [
        (settings("auto"), 1.3),
        (settings("network"), 1.5),
        (
            settings("pom").with("kernel", "rbf").with("width", 0.1),
            1.5,
        ),
    ] {
        let [tame, far] = [&data, &wild].map(|data| rps(data, &split, &learner));
        assert!(far < most * tame, "{learner:?}: {tame} {far}");
    }
}
