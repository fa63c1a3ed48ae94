//! `blend`: weighted sums of the predicted targets, by which the items of a query are ranked.

use rankbench_models::data::Dataset;
use rankbench_models::metrics;
use rankbench_models::metrics::Metric;
use rankbench_tables::fault::InputError;

use crate::spec::Node;

/// Each is scored on every test row of every fit.
const MOST_BLENDS: usize = 200;
/// The volume under a front takes the number of blends to the power of this.
const MOST_TARGETS: usize = 4;

/// The name of the figure that sums up a front.
pub const FRONT: &str = "hypervolume";

#[derive(Debug)]
pub struct Blends {
    pub targets: Vec<String>,
    /// Each has a weight for each of `targets`.
    pub weights: Vec<Vec<f64>>,
    /// At least one. The first gives the front.
    pub metrics: Vec<&'static Metric>,
    /// For each data set that has queries and these targets, their positions in it.
    pub positions: Vec<Option<Vec<usize>>>,
}

impl Blends {
    pub(super) fn read(
        node: &Node,
        datasets: &[&Dataset],
        metrics: &[String],
    ) -> Result<Self, InputError> {
        let ranked = || datasets.iter().filter(|data| data.ranked_lists().is_some());
        if ranked().next().is_none() {
            let error = node.error("`blend` ranks the items of queries, and no data set has any");
            return Err(error.remedy("add `query: COLUMN` or `user: COLUMN` to a data set"));
        }
        let mut known: Vec<&str> = ranked()
            .flat_map(|data| &data.targets)
            .map(|t| &*t.name)
            .collect();
        known.sort_unstable();
        known.dedup();
        let (mut targets, mut weights) = (Vec::new(), vec![Vec::new()]);
        for (target, listed) in node.entries()? {
            targets.push(known[target.choice("target", &known)?].to_owned());
            let mut values = Vec::new();
            for item in listed.some_items()? {
                let value = item.number()?;
                values.extend((!values.contains(&value)).then_some(value));
            }
            if weights.len() * values.len() > MOST_BLENDS || targets.len() > MOST_TARGETS {
                let cause =
                    format!("the limits are {MOST_BLENDS} blends of {MOST_TARGETS} targets");
                return Err(target.error(cause).remedy("list fewer weights or targets"));
            }
            let extend = |blend: Vec<f64>| values.iter().map(move |&v| [&blend[..], &[v]].concat());
            weights = weights.into_iter().flat_map(extend).collect();
        }
        weights.retain(|blend| blend.iter().any(|&weight| weight != 0.0));
        if weights.is_empty() {
            let error = node.error("no blend has a weight other than 0");
            return Err(error.remedy("write it as `blend: {bought: 1, clicks: [0, 0.1, 1]}`"));
        }
        let named = metrics.iter().filter_map(|name| metrics::find(name));
        let mut metrics: Vec<_> = named.filter(|metric| metric.needs_queries()).collect();
        if metrics.is_empty() {
            metrics.extend(metrics::find(metrics::DEFAULT_FOR_QUERIES));
        }
        let positions = datasets.iter().map(|data| {
            let position = |name: &String| data.targets.iter().position(|t| t.name == *name);
            let ranks = |name| position(name).filter(|&target| metrics[0].applies(data, target));
            targets.iter().map(ranks).collect()
        });
        let positions: Vec<Option<Vec<usize>>> = positions.collect();
        if positions.iter().all(Option::is_none) {
            let error =
                node.error("no data set with queries can be ranked by all of these targets");
            return Err(error.remedy("name ranks, two classes or real values of 0 or more"));
        }
        Ok(Self {
            targets,
            weights,
            metrics,
            positions,
        })
    }
}
