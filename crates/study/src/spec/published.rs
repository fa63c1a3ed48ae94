//! `published:`, figures from a paper to set beside a run's own.

use rankbench_tables::fault::InputError;

use super::outline::PlanOutline;
use super::yaml::Node;

#[derive(Debug)]
pub struct Published {
    pub source: String,
    /// How the source's protocol differs from this one.
    pub note: Option<String>,
    pub metric: String,
    pub methods: Vec<String>,
    /// For each data set of the plan that the source covers, a figure for each of `methods`.
    pub scores: Vec<Option<Vec<PublishedScore>>>,
}

#[derive(Clone, Debug)]
pub struct PublishedScore {
    pub mean: f64,
    /// The mean and perhaps the standard deviation, with the digits that the spec gives.
    pub written: Vec<String>,
}

impl PublishedScore {
    /// A number, or `[mean, sd]`.
    fn read(node: &Node) -> Result<Self, InputError> {
        let parts = node.items();
        let mean = match parts {
            [] => node.number()?,
            [mean] => mean.number()?,
            [mean, sd] => {
                sd.number_where("a standard deviation of 0 or more", |sd| sd >= 0.0)?;
                mean.number()?
            }
            _ => return Err(node.expected("a number or [mean, sd]")),
        };
        let written = parts.iter().filter_map(Node::scalar).map(str::to_owned);
        Ok(Self {
            mean,
            written: written.collect(),
        })
    }
}

pub(crate) fn read(node: &Node, outline: &PlanOutline) -> Result<Vec<Published>, InputError> {
    let mut tables: Vec<Published> = Vec::new();
    for item in node.items() {
        let table = read_table(item, outline)?;
        if tables.iter().any(|other| other.metric == table.metric) {
            let cause = format!("there are two tables of published '{}'", table.metric);
            return Err(item
                .error(cause)
                .remedy("join them into one, and name both sources in it"));
        }
        tables.push(table);
    }
    Ok(tables)
}

fn read_table(node: &Node, outline: &PlanOutline) -> Result<Published, InputError> {
    let fields = node.fields(&["source", "note", "metric", "methods", "scores"])?;
    let metrics = outline.metric_names();
    let measured = &outline.metrics[fields
        .require("metric", "mae")?
        .choice("metric of this experiment", &metrics)?];

    let mut methods: Vec<String> = Vec::new();
    for item in fields.require("methods", "[SVOR, POM]")?.some_items()? {
        let name = item.text()?;
        if methods
            .iter()
            .chain(outline.methods.iter().map(|m| &m.name))
            .any(|other| other == name)
        {
            let error = item.error(format!("two methods are named '{name}'"));
            return Err(error.remedy("give the published one a name of its own"));
        }
        methods.push(name.to_owned());
    }

    let datasets: Vec<&str> = outline.datasets.iter().map(|d| d.name.as_str()).collect();
    let mut scores = vec![None; datasets.len()];
    for (key, row) in fields.require("scores", "{era: [1.35, 1.29]}")?.entries()? {
        let dataset = key.choice("data set", &datasets)?;
        if !measured.on_dataset[dataset] {
            let cause = format!(
                "'{}' is not measured on '{}'",
                measured.name, datasets[dataset]
            );
            return Err(key.error(cause).remedy("remove this row"));
        }
        let figures: Vec<_> = row
            .items()
            .iter()
            .map(PublishedScore::read)
            .collect::<Result<_, _>>()?;
        if figures.len() != methods.len() {
            let cause = format!(
                "'{}' needs {} figures, not {}",
                datasets[dataset],
                methods.len(),
                figures.len()
            );
            let remedy = format!(
                "give one for each of {}, with a point as the decimal mark; one with its spread is a list of its own, as in [[1.35, 0.08]]",
                methods.join(", ")
            );
            return Err(key.error(cause).remedy(remedy));
        }
        scores[dataset] = Some(figures);
    }
    Ok(Published {
        source: fields
            .require("source", "Author et al. (2016), table 3")?
            .text()?
            .trim()
            .to_owned(),
        note: fields
            .read("note", Node::text)?
            .map(|note| note.trim().to_owned()),
        metric: measured.name.clone(),
        methods,
        scores,
    })
}
