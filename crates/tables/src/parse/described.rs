//! What was decided about a column, in words for `check`.

use rankbench_models::data::{Column, Conventions, Kind};

use crate::fault::{fold, listed, quoted};

/// How a feature's cells were read, unless that goes without saying.
pub fn how_read(column: &Column, conventions: &Conventions) -> Option<String> {
    let name = &column.name;
    let labels = column.labels().unwrap_or_default();
    if let Some(source) = conventions.words.get(name) {
        return Some(format!(
            "{} among the numbers of {}, each a value of its own",
            listed(&labels[1..]),
            quoted(source)
        ));
    } else if let Some(format) = conventions.dates.get(name) {
        return Some(format!("dates of the form {format}"));
    } else if let Some((unit, _)) = conventions.units.get(name) {
        let words = conventions.words.iter().find(|(_, source)| *source == name);
        let unit = (!unit.is_empty()).then(|| format!("in {unit}"));
        let words = words.map(|(words, _)| {
            format!(
                "a bound counts as its number, and words and bounds are kept in {}",
                quoted(words)
            )
        });
        return Some(Vec::from_iter(unit.into_iter().chain(words)).join("; "))
            .filter(|how| !how.is_empty());
    }
    let twins = labels
        .windows(2)
        .filter(|_| matches!(column.kind, Kind::Category(_)))
        .find(|pair| fold(&pair[0]) == fold(&pair[1]))?;
    Some(format!(
        "{}; {} and {} are kept apart",
        listed(labels),
        quoted(&twins[0]),
        quoted(&twins[1])
    ))
}
