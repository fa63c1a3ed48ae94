//! The order of a target's labels, as a table's would be found.

use pyo3::prelude::*;
use rankbench_tables::schema::infer;
use rankbench_tables::schema::infer::ranks::{self, Unranked};

/// Why there is no order, and whether that is a label that means no answer.
type OrderProblem = (String, bool);

fn problem(why: &Unranked, labels: &[String]) -> OrderProblem {
    (why.cause(labels), *why != Unranked::NoOrder)
}

/// The distinct `labels` from the lowest, unless they `are_ordered` already or something prevents it.
#[pyfunction]
pub fn order_texts(labels: Vec<String>, are_ordered: bool) -> (Vec<String>, Option<OrderProblem>) {
    let order = match are_ordered {
        true => ranks::refuse_non_answers(&labels).map(|()| labels.clone()),
        false => ranks::order_texts(&labels),
    };
    match order {
        Ok(order) => (order, None),
        Err(why) => (labels.clone(), Some(problem(&why, &labels))),
    }
}

/// `numbers` ascend.
#[pyfunction]
pub fn check_numbers(numbers: Vec<f64>) -> Option<OrderProblem> {
    let why = ranks::refuse_outliers(&numbers, false).err()?;
    Some(problem(
        &why,
        &Vec::from_iter(numbers.iter().map(f64::to_string)),
    ))
}

/// Whether the `distinct` numbers of so many `rows` are measurements, and not ranks.
#[pyfunction]
pub fn looks_real(distinct: Vec<f64>, rows: usize) -> bool {
    infer::looks_real(&distinct, rows)
}
