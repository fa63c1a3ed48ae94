//! The order of each column's categories in a table of coefficients. The first is the base.

use std::collections::BTreeMap;

use rankbench_models::data::{Frame, Kind};

use crate::column::Lookup;
use crate::fault::{InputError, listed, quoted, yaml};
use crate::formats::{Declared, Header};
use crate::schema::Source;

/// By `reference`, and then by the file's codes or its own list. Only where that is not the order
/// of the labels.
pub fn category_orders(
    header: &Header,
    source: &Source,
    frame: &Frame,
) -> Result<BTreeMap<String, Vec<String>>, InputError> {
    let mut chosen = BTreeMap::new();
    for (name, value) in &source.reference {
        let at = header.find(name, "for `reference`")?;
        let fault = |cause: String, remedy: String| header.at_column(at, cause).remedy(remedy);
        let name = &header.names[at];
        let Some(column) = frame.columns.iter().find(|column| column.name == *name) else {
            let cause = "it has a `reference`, but is no feature".to_owned();
            return Err(fault(cause, "remove it from `reference`".to_owned()));
        };
        let Kind::Category(labels) = &column.kind else {
            let cause = "it has a `reference`, but is not read as categories".to_owned();
            return Err(fault(cause, format!("add `categorical: [{}]`", yaml(name))));
        };
        let lookup = Lookup::of(labels);
        let by_code = || header.declared[at].label_of_text(value);
        let found = lookup
            .position(value, None)
            .or_else(|| lookup.position(by_code()?, None));
        let found = found.ok_or_else(|| {
            let cause = format!("no row has its `reference`, {}", quoted(value));
            fault(cause, format!("choose one of {}", listed(labels)))
        })?;
        chosen.insert(name, found);
    }
    let mut bases = BTreeMap::new();
    for column in &frame.columns {
        let (Kind::Category(labels), Some(at)) = (&column.kind, header.position(&column.name))
        else {
            continue;
        };
        let base = chosen.get(&column.name).copied();
        let places = places(&header.declared[at]);
        if places.is_empty() && base.is_none() {
            continue;
        }
        let place = |code: usize| {
            let own = places.get(labels[code].as_str()).copied();
            own.or_else(|| labels[code].parse().ok())
                .unwrap_or(f64::INFINITY)
        };
        let mut order = Vec::from_iter(0..labels.len());
        order.sort_by(|&a, &b| place(a).total_cmp(&place(b)));
        order.sort_by_key(|&code| Some(code) != base);
        if !order.is_sorted() {
            let order = order.into_iter().map(|code| labels[code].clone());
            bases.insert(column.name.clone(), order.collect());
        }
    }
    Ok(bases)
}

/// Each label's code, or its place in the list that came with the column.
fn places(declared: &Declared) -> BTreeMap<&str, f64> {
    let listed = match declared {
        Declared::Coded { labels, .. } => {
            return labels
                .iter()
                .map(|(code, label)| (&**label, *code))
                .collect();
        }
        Declared::CodedText { labels, .. } => {
            let names = labels.iter().map(|(_, label)| &**label);
            return names.zip((0..).map(f64::from)).collect();
        }
        Declared::Categorical(labels) | Declared::Ordered(labels) => &labels[..],
        _ => &[],
    };
    let places = (0..).map(f64::from);
    listed
        .iter()
        .map(|label| label.trim())
        .zip(places)
        .collect()
}
