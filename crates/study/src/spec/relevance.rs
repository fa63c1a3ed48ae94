//! Reads a data set's `gains` and `relevant`, and holds them against its targets.

use rankbench_models::data::{Dataset, Relevance, Target, TargetKind};
use rankbench_tables::fault::{InputError, counted, listed, quoted};

use super::yaml::{Node, Value};

const KEYS: [&str; 2] = ["gains", "relevant"];

/// Each is for the only target with ranks, or is a map from targets.
fn given(entry: &Node) -> [Option<&Node>; 2] {
    KEYS.map(|key| entry.any_fields().ok()?.get(key))
}

/// For each target of the data set's `entry`, or none if it says nothing.
pub fn read(entry: &Node, data: &Dataset) -> Result<Vec<Relevance>, InputError> {
    let [of_ranks, relevant] = given(entry);
    let Some(first) = of_ranks.or(relevant) else {
        return Ok(Vec::new());
    };
    if data.ranked_lists().is_none() {
        let error =
            first.error("`gains` and `relevant` are for rows that are ranked within queries");
        return Err(error.remedy("name the column of the queries under `query`, or of the users under `user`, or remove them"));
    }
    let mut all = vec![Relevance::default(); data.targets.len()];
    for (at, node) in by_target(of_ranks, "gains", data)? {
        all[at].gains = Some(gains(node, &data.targets[at])?);
    }
    for (at, node) in by_target(relevant, "relevant", data)? {
        all[at].least = Some(least(node, &data.targets[at])?);
    }
    Ok(all)
}

/// For the manifest.
pub fn resolved(entry: &Node) -> impl Iterator<Item = (String, serde_json::Value)> {
    let keys = KEYS.into_iter().zip(given(entry));
    keys.filter_map(|(key, node)| Some((key.to_owned(), as_written(node?))))
}

fn as_written(node: &Node) -> serde_json::Value {
    match node.value() {
        Value::List(items) => items.iter().map(as_written).collect(),
        Value::Map(entries) => (entries
            .iter()
            .map(|(key, value)| (key.scalar().unwrap_or_default(), as_written(value))))
        .collect(),
        _ => node.scalar().into(),
    }
}

fn by_target<'a>(
    node: Option<&'a Node>,
    key: &str,
    data: &Dataset,
) -> Result<Vec<(usize, &'a Node)>, InputError> {
    let Some(node) = node else {
        return Ok(Vec::new());
    };
    let names = Vec::from_iter(data.targets.iter().map(|target| &*target.name));
    if let Value::Map(entries) = node.value() {
        let entry = |(name, value): &'a (Node, Node)| Ok((name.choice("target", &names)?, value));
        return entries.iter().map(entry).collect();
    }
    let ranked =
        Vec::from_iter((0..names.len()).filter(|&at| data.targets[at].kind == TargetKind::Ordinal));
    match (names.len(), &ranked[..]) {
        (1, _) => Ok(vec![(0, node)]),
        (_, &[only]) => Ok(vec![(only, node)]),
        _ => Err(
            (node.error(format!("`{key}` does not say which target it is for"))).remedy(format!(
                "write `{key}: {{TARGET: ...}}`, with one of {}",
                listed(&names)
            )),
        ),
    }
}

fn check_order(node: &Node, target: &Target) -> Result<(), InputError> {
    match target.kind == TargetKind::Class && target.labels.len() > 2 {
        true => Err((node.error(format!(
            "the classes of {} have no order",
            quoted(&target.name)
        )))
        .remedy("make it an ordinal target, and list its ranks under `levels`")),
        false => Ok(()),
    }
}

fn gains(list: &Node, target: &Target) -> Result<Vec<f64>, InputError> {
    check_order(list, target)?;
    let (name, labels) = (quoted(&target.name), &target.labels);
    if labels.is_empty() {
        let error = list.error(format!("{name} is real, so its values are its gains"));
        return Err(error.remedy("remove `gains`, or cut the target into ranks with `edges`"));
    }
    // The bound keeps the sums of gains finite.
    let gain = |node: &Node| {
        node.number_where("a gain from 0 to 1e100", |gain| {
            (0.0..=1e100).contains(&gain)
        })
    };
    let gains: Vec<f64> = list.items().iter().map(gain).collect::<Result<_, _>>()?;
    let cause = if gains.len() != labels.len() {
        format!(
            "`gains` has {}, and {name} has {}",
            counted(gains.len(), "number"),
            counted(labels.len(), "rank")
        )
    } else if !gains.is_sorted() {
        "a higher rank has a lower gain".to_owned()
    } else if gains.first() == gains.last() {
        "all gains are equal, so every order is as good as any other".to_owned()
    } else {
        return Ok(gains);
    };
    Err(list.error(cause).remedy(format!(
        "give a gain for each of {}, rising in that order; `levels` lists ranks that no row has",
        listed(labels)
    )))
}

fn least(node: &Node, target: &Target) -> Result<f64, InputError> {
    check_order(node, target)?;
    let least = match &target.labels[..] {
        [] => node.number()?,
        labels => {
            let (text, number) = (node.text()?, node.number().ok());
            let same = |label: &String| number.is_some() && label.parse().ok() == number;
            let names = Vec::from_iter(labels.iter().map(String::as_str));
            let found =
                (names.iter().position(|&name| name == text)).or(labels.iter().position(same));
            found.map_or_else(|| node.choice("rank", &names), Ok)? as f64
        }
    };
    let known = target.values.iter().filter(|value| !value.is_nan());
    let (which, way) = match known.clone().filter(|&&value| value >= least).count() {
        0 => ("no", "lower"),
        count if count == known.count() => ("every", "higher"),
        _ => return Ok(least),
    };
    let cause = format!(
        "with this, {which} row of {} is relevant, so no order is better than another",
        quoted(&target.name)
    );
    Err(node.error(cause).remedy(format!(
        "name a {way} value: `relevant` is the lowest that counts"
    )))
}
