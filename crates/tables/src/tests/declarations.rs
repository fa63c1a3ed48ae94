//! The orders, categories, weights and names that files declare.

use super::*;
use crate::dataset::read_new_rows;
use crate::formats::{Declared, Reading};
use crate::schema::{DecidedBy, Role};

fn cells(data: &Dataset, column: usize) -> Vec<f64> {
    data.frame.cells.column(column).to_vec()
}

#[test]
fn a_parquet_dictionary_gives_an_order_or_a_base() {
    let data = Case::fixture("dictionaries.parquet").data();
    assert_eq!(cells(&data, 0), [2.0, 0.0, 1.0, 0.0]);
    assert_eq!(data.conventions.ordered["stage"], ranks("seed,sprout,bud"));
    assert_eq!(data.conventions.bases["arm"], ["seed", "sprout", "bud"]);
}

#[test]
fn a_hive_key_named_na_is_a_label() {
    let case = Case::csv("");
    let folder = case.folder.path().join("parts");
    for key in ["region=EU/year=2020", "region=NA/year=2021"] {
        std::fs::create_dir_all(folder.join(key)).unwrap();
        std::fs::copy(fixture("plain.parquet"), folder.join(key).join("0.parquet")).unwrap();
    }
    let data = case
        .with(|source| source.origin = Origin::File(folder))
        .data();
    assert_eq!(data.frame.columns[3].labels().unwrap(), ["EU", "NA"]);
    assert_eq!(data.frame.columns[4].labels(), None);
}

#[test]
fn spss_measures_labels_and_encoding_are_obeyed() {
    let case = Case::fixture("measures.sav").with(|s| s.encoding = Some("windows-1251".into()));
    let data = case.data();
    let labels = |column: usize| data.frame.columns[column].labels();
    assert_eq!((labels(0), labels(1)), (None, None));
    assert_eq!(
        data.conventions.ordered["ordinal"],
        ranks("seed,sprout,bud")
    );
    assert_eq!(labels(2).unwrap(), ["0", "1", "2"]);
    assert_eq!(data.conventions.bases["letter"], ["zero", "half", "весь"]);
    for code in ["B", "half"] {
        let missing = vec![(Some("letter".into()), vec![code.into()])];
        let data = Case::fixture("measures.sav")
            .with(|s| s.missing = missing)
            .data();
        assert!(cells(&data, 3)[2].is_nan(), "{code}");
    }
}

#[test]
fn an_earlier_model_reads_the_codes_of_spss_strings() {
    let columns = [rankbench_models::data::Column::category(
        "letter",
        ["A", "B", "C"].map(String::from).into(),
    )];
    let conventions = rankbench_models::data::Conventions {
        reads_as_format_3: true,
        ..Default::default()
    };
    let origin = Origin::File(fixture("measures.sav"));
    let rows = read_new_rows(&origin, &columns, &conventions, &Reading::default()).unwrap();
    assert_eq!(rows.frame.cells.column(0).to_vec(), [2.0, 0.0, 1.0, 0.0]);
}

#[test]
fn weight_by_weighs_the_rows_unless_the_spec_says_otherwise() {
    let case = || Case::fixture("measures.sav");
    let Loaded { data, schema, .. } = case().load().unwrap();
    assert_eq!(data.weights.unwrap(), [0.5, 1.5, 1.0, 2.0]);
    let weight = schema.with_role(Role::Weight).next().unwrap();
    assert_eq!((&*weight.name, weight.source), ("v", DecidedBy::File));
    assert!(
        case()
            .with(|s| s.used = vec!["scale".into()])
            .data()
            .weights
            .is_some()
    );
    assert_eq!(
        case().with(|s| s.drop = vec!["v".into()]).data().weights,
        None
    );
    let kept = case().with(|s| s.keep = vec!["v".into()]).data();
    assert_eq!((kept.weights, kept.frame.columns.len()), (None, 5));
}

#[test]
fn codes_without_a_measure_are_categories_if_most_have_words() {
    let are_labels = |labels: &str| {
        let labels = (1..)
            .map(f64::from)
            .zip(labels.split(',').map(String::from));
        Declared::coded(&[1.0, 2.0, 3.0, 4.0, 5.0], labels, None).holds_labels()
    };
    assert!(are_labels("bus,car,tram,ferry,"));
    assert!(!are_labels("poor,,fair,,superb"));
    assert!(!are_labels("poor,2,3,4,superb"));
}

#[test]
fn a_question_may_span_columns() {
    let table = "Age,How do you travel?,,Job,,Rate us,\nResponse,Tram,Bike,Response,Other,Food,Price\n\
                 30,Tram,,cook,,1,2\n41,,Bike,,pilot,2,2\n52,Tram,Bike,cook,,2,1\n";
    let case = Case::csv(table).with(|source| source.targets[0].0 = "Rate us - Food".into());
    let data = case.data();
    assert_eq!(data.targets[0].values, [0.0, 1.0, 1.0]);
    let names = Vec::from_iter(data.frame.columns.iter().map(|column| &*column.name));
    let travel = ["How do you travel? - Tram", "How do you travel? - Bike"];
    assert_eq!(
        names,
        [
            "Age",
            travel[0],
            travel[1],
            "Job",
            "Job - Other",
            "Rate us - Price"
        ]
    );
    // A title above the names is no question.
    Case::csv(format!("Stock,,,May\n{CLEAN}")).is_clean();
}
