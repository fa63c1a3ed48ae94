//! Reads a data set's `costs`, and holds them against its targets.

use rankbench_models::data::{Costs, Dataset, TargetKind, TargetShape};
use rankbench_tables::fault::{InputError, counted, listed};

use super::yaml::{Node, Value};

const FORMS: &str = "write `costs: {under: 4, over: 1}`, or a list for each true rank with the \
                     cost of each prediction, as in `costs: [[0, 1], [4, 0]]`";

pub fn read(node: &Node) -> Result<Costs, InputError> {
    let (costs, is_flat) = match node.value() {
        Value::Map(_) => {
            let fields = node.fields(&["under", "over"])?;
            let [under, over] = ["under", "over"].map(|key| cost(fields.require(key, "1")?));
            let (under, over) = (under?, over?);
            (Costs::PerRank { under, over }, under + over == 0.0)
        }
        Value::List(rows) if !rows.is_empty() => {
            let row = |row: &Node| match row.value() {
                Value::List(cells) => cells.iter().map(cost).collect(),
                _ => Err(row.expected("a list of lists").remedy(FORMS)),
            };
            let table: Vec<Vec<f64>> = rows.iter().map(row).collect::<Result<_, _>>()?;
            let is_flat = table.iter().flatten().all(|&cost| cost == 0.0);
            (Costs::Table(table), is_flat)
        }
        _ => return Err(node.expected("a map or a list of lists").remedy(FORMS)),
    };
    match is_flat {
        true => Err(
            (node.error("every cost is 0, so no prediction is cheaper than another")).remedy(FORMS),
        ),
        false => Ok(costs),
    }
}

fn cost(node: &Node) -> Result<f64, InputError> {
    // The bound keeps the sums of costs finite.
    let is_valid = |cost| (0.0..=1e100).contains(&cost);
    let error = node.number_where("a cost from 0 to 1e100", is_valid);
    error.map_err(|error| match node.number() {
        Ok(cost) if cost < 0.0 => node.error(format!("the cost {cost} is negative")).remedy(
            "give costs of 0 or more; adding one number to all of a true rank's costs changes no \
             choice",
        ),
        _ => error,
    })
}

/// They must price every target that has labels, and there must be one.
pub fn check(node: &Node, costs: &Costs, data: &Dataset) -> Result<(), InputError> {
    let targets = data.targets.iter().zip(TargetShape::all(data));
    let labelled: Vec<_> = targets.filter(|t| t.0.kind != TargetKind::Real).collect();
    if labelled.is_empty() {
        let cause = format!(
            "`costs` needs ranks or classes, and '{}' is real",
            data.targets[0].name
        );
        return Err((node.error(cause)).remedy("cut it into ranks with `bins` or `edges`"));
    }
    let Some((target, _)) = labelled
        .iter()
        .find(|(_, shape)| !shape.accepts_costs(costs))
    else {
        return Ok(());
    };
    let (name, count) = (&target.name, target.labels.len());
    let cause = match costs {
        Costs::PerRank { .. } => {
            format!("`under` and `over` need an order, and the classes of '{name}' have none")
        }
        Costs::Table(table) => {
            let has = match table.iter().position(|row| row.len() != count) {
                Some(at) if table.len() == count => {
                    format!(
                        "list {} of `costs` has {}",
                        at + 1,
                        counted(table[at].len(), "cost")
                    )
                }
                _ => format!("`costs` has {}", counted(table.len(), "list")),
            };
            format!("{has}, and '{name}' has {count} labels")
        }
    };
    Err(node.error(cause).remedy(format!(
        "give {count} lists of {count}: one for each true label, with the cost of each \
         prediction, both in the order {}",
        listed(&target.labels)
    )))
}
