//! Which columns and products of columns a model has, as `free`, `interactions` and `splines` name them.

use serde::Serialize;

use crate::contract::Unsupported;
use crate::data::Column;

/// A product of more could not be read, and its lower products would run into the dozens.
const MAX_FACTORS: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ModelFormula {
    pub free: Vec<String>,
    pub interactions: Vec<Vec<String>>,
    /// Each column with its degrees of freedom.
    pub splines: Vec<(String, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Product {
    pub columns: Vec<usize>,
    /// Whether it has a slope for each threshold.
    pub is_free: bool,
}

impl ModelFormula {
    /// For each column, the degrees of freedom of its spline.
    pub fn spline_df(&self, columns: &[Column]) -> Result<Vec<Option<usize>>, Unsupported> {
        let mut all = vec![None; columns.len()];
        for (name, df) in &self.splines {
            let at = positions([name.as_str()].into_iter(), columns, "splines")?[0];
            if columns[at].labels().is_some() {
                return Err(Unsupported::new(
                    format!("`splines` names '{name}', whose values are categories"),
                    "name a column of numbers, or list its values under `ordered`",
                ));
            }
            all[at] = Some(*df);
        }
        Ok(all)
    }

    /// Each column, and then each interaction after its lower products, as R's
    /// `a * b * c` has them. Without those, the fit would depend on the base categories.
    pub fn products(&self, columns: &[Column]) -> Result<Vec<Product>, Unsupported> {
        let mut all = Vec::from_iter((0..columns.len()).map(|at| vec![at]));
        for names in &self.interactions {
            let named = positions(names.iter().map(String::as_str), columns, "interactions")?;
            let mut distinct = sorted(&named);
            distinct.dedup();
            if distinct.len() < named.len() || !(2..=MAX_FACTORS).contains(&named.len()) {
                return Err(Unsupported::new(
                    format!("[{}] is no interaction", names.join(", ")),
                    format!("name 2 to {MAX_FACTORS} different columns, as in `[[age, sex]]`"),
                ));
            }
            let mut subsets = Vec::from_iter(1_usize..1 << named.len());
            subsets.sort_by_key(|subset| subset.count_ones());
            for subset in subsets {
                let members = (0..named.len()).filter(|i| subset >> i & 1 == 1);
                let product = Vec::from_iter(members.map(|i| named[i]));
                if !all.iter().any(|other| sorted(other) == sorted(&product)) {
                    all.push(product);
                }
            }
        }
        let mut free = Vec::new();
        for name in &self.free {
            let product = positions([name.as_str()].into_iter(), columns, "free")
                .or_else(|error| positions(name.split(':'), columns, "free").map_err(|_| error))?;
            let at = all.iter().position(|one| sorted(one) == sorted(&product));
            free.push(at.ok_or_else(|| {
                let cause = format!("`free` names '{name}', which is not among the `interactions`");
                Unsupported::new(cause, "list its columns there too")
            })?);
        }
        let splines = self.spline_df(columns)?;
        if let Some(&at) = (free.iter().flat_map(|&at| &all[at])).find(|&&at| splines[at].is_some())
        {
            return Err(Unsupported::new(
                format!(
                    "'{}' is both `free` and under `splines`, and a curve for each threshold would \
                     cross the others",
                    columns[at].name
                ),
                "keep one of the two",
            ));
        }
        let product = |(at, columns)| Product {
            columns,
            is_free: free.contains(&at),
        };
        Ok(all.into_iter().enumerate().map(product).collect())
    }
}

fn sorted(columns: &[usize]) -> Vec<usize> {
    let mut sorted = columns.to_vec();
    sorted.sort_unstable();
    sorted
}

/// By the exact name, or else in another letter case.
fn positions<'a>(
    names: impl Iterator<Item = &'a str>,
    columns: &[Column],
    key: &str,
) -> Result<Vec<usize>, Unsupported> {
    /// How many columns a message lists.
    const LISTED: usize = 20;
    let position = |name: &str| {
        let loosely = |column: &Column| column.name.to_lowercase() == name.to_lowercase();
        let exact = columns.iter().position(|column| column.name == name);
        exact
            .or_else(|| columns.iter().position(loosely))
            .ok_or_else(|| {
                let mut known = Vec::from_iter(columns.iter().take(LISTED).map(|c| &*c.name));
                known.extend((columns.len() > LISTED).then_some("..."));
                Unsupported::new(
                    format!("`{key}` names '{name}', which is not a feature"),
                    format!("name some of {}", known.join(", ")),
                )
            })
    };
    names.map(position).collect()
}
