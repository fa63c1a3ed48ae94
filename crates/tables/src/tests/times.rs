//! Times and their clocks, in each format.

use super::*;
use crate::dataset::read_new_rows;
use crate::formats::Reading;
use crate::parse::date::read_iso;

const NIGHTS: [&str; 2] = ["2024-01-31 22:00", "2024-07-31 22:00"];
const NIGHTS_OF_PARIS_IN_UTC: [&str; 2] = ["2024-01-31 21:00", "2024-07-31 20:00"];

#[track_caller]
fn are(cells: &[f64], times: &[&str]) {
    assert_eq!(cells.len(), times.len());
    for (days, time) in cells.iter().zip(times) {
        assert!(
            (days - read_iso(time).unwrap()).abs() < 1e-9,
            "{days} is not {time}"
        );
    }
}

fn column(name: &str, at: usize) -> Vec<f64> {
    Case::fixture(name).data().frame.cells.column(at).to_vec()
}

#[test]
fn a_feature_is_on_its_own_clock_and_a_split_and_an_earlier_model_in_utc() {
    let text = "paris,delhi,grade\n2024-01-31T22:00+01:00,2024-01-31 22:00 GMT+5:30,1\n\
                2024-07-31 10:00 PM CEST,2024-07-31 22:00 +0530,2\n";
    for case in [Case::csv(text), Case::fixture("zones.parquet")] {
        let mut data = case.data();
        are(&data.frame.cells.column(0).to_vec(), &NIGHTS);
        are(&data.frame.cells.column(1).to_vec(), &NIGHTS);
        for (is_earlier, times) in [(false, NIGHTS), (true, NIGHTS_OF_PARIS_IN_UTC)] {
            data.conventions.reads_as_format_3 = is_earlier;
            let (origin, reading) = (&case.source.origin, Reading::default());
            let rows = read_new_rows(origin, &data.frame.columns, &data.conventions, &reading);
            are(&rows.unwrap().frame.cells.column(0).to_vec(), &times);
        }
        let split = case
            .with(|source| source.time = Some("paris".into()))
            .data();
        are(&split.times.unwrap(), &NIGHTS_OF_PARIS_IN_UTC);
    }
}

#[test]
fn a_workbook_keeps_its_seconds_in_any_built_in_format() {
    are(&column("nights.xlsx", 0), &NIGHTS);
}

#[test]
fn statas_periods_are_their_first_days() {
    are(&column("periods.dta.gz", 0), &["2024-01-29", "2024-07-29"]);
    are(&column("periods.dta.gz", 1), &["2024-01-01", "2024-07-01"]);
    are(&column("periods.dta.gz", 2), &["2024-01-01", "2024-07-01"]);
}

#[test]
fn int96_holds_any_year() {
    let years = ["0001-01-01", "1970-01-01", "2000-01-01", "9000-01-01"];
    are(&column("int96.parquet", 0), &years);
}
