//! Loads the data sets of a spec, sweeps them and splits them.

use std::sync::Arc;

use rankbench_models::data;
use rankbench_models::data::{Dataset, Splitter};
use rankbench_tables::dataset;
use rankbench_tables::fault::{InputError, counted};
use rankbench_tables::schema::{Origin, Source, Synthetic};

use super::hash::content_hash;
use super::memory::MemoryBudget;
use super::planned::PlannedDataset;
use super::{leaks, memory, split_file};
use crate::spec::{Entry, MAX_EVALUATIONS, Scheme, costs, relevance};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Score,
    /// To show what a run would do.
    Preview,
    Fit,
}

/// Plans the entries one by one, keeping count so as to stop before a limit is passed.
pub struct Planner {
    purpose: Purpose,
    seed: u64,
    methods: usize,
    evaluations: usize,
    pub budget: MemoryBudget,
    pub warnings: Vec<String>,
}

impl Planner {
    pub fn new(purpose: Purpose, seed: u64, methods: usize, limit: f64) -> Self {
        Self {
            purpose,
            seed,
            methods,
            evaluations: 0,
            budget: MemoryBudget { limit, held: 0.0 },
            warnings: Vec::new(),
        }
    }

    /// For each entry, its data with each value of `bins`.
    pub fn load_all(
        &mut self,
        entries: &[Entry<'_>],
    ) -> Result<Vec<Vec<dataset::Loaded>>, InputError> {
        let of_entry = |entry: &Entry<'_>| {
            entry
                .bins
                .values
                .iter()
                .map(|&bins| self.load(entry, bins))
                .collect()
        };
        let mut all: Vec<Vec<dataset::Loaded>> =
            entries.iter().map(of_entry).collect::<Result<_, _>>()?;
        leaks::share_copies(entries, &mut all);
        Ok(all)
    }

    /// A data set for each point of the entry's sweeps.
    pub fn family(
        &mut self,
        entry: &Entry<'_>,
        loaded: Vec<dataset::Loaded>,
    ) -> Result<Vec<PlannedDataset>, InputError> {
        let (scheme, sizes) = (&entry.sampling.scheme, &entry.sampling.train_size);
        let mut family = Vec::new();
        for (&bins, mut loaded) in entry.bins.values.iter().zip(loaded) {
            let mut validation = given_splits(entry, bins, &mut loaded.data)?;
            let mut data = loaded.data;
            self.admit(entry, &data)?;
            let (drawn, repeats) = self.to_draw(scheme, data.rows());
            let mut whole = drawn.splits(&data, self.seed);
            if let Some(first) = entry.first {
                if first > whole.len() {
                    let splits = counted(whole.len(), "split");
                    let cause = format!("`first` is {first}, and '{}' has {splits}", entry.name);
                    return Err(entry.node.error(cause).remedy("lower it, or remove it"));
                }
                whole.truncate(first);
                validation.truncate(first);
            }
            self.warnings.extend(leaks::check(entry, &data, &whole)?);
            if self.purpose != Purpose::Fit && entry.source.copies.is_none() {
                leaks::follow_given_splits(&mut data);
            }
            let (data, subgroups) = (Arc::new(data), Arc::from(loaded.subgroups));
            let (hash, schema) = (content_hash(&data), Arc::new(loaded.schema));
            for &size in &sizes.values {
                let mut splits = whole.clone();
                if let Some(size) = size {
                    data::cap_training_rows(&data, &mut splits, size, self.seed);
                }
                let points = [
                    ("bins", bins.filter(|_| entry.bins.listed)),
                    ("train_size", size.filter(|_| sizes.listed)),
                ];
                let point = |(key, value): (&str, Option<usize>)| Some((key.to_owned(), value?));
                let sweep: Vec<_> = points.into_iter().filter_map(point).collect();
                let planned = PlannedDataset {
                    name: swept_name(&entry.name, &sweep),
                    family: entry.name.clone(),
                    sweep,
                    data: Arc::clone(&data),
                    subgroups: Arc::clone(&subgroups),
                    hash: hash.clone(),
                    splits,
                    validation: validation.clone(),
                    repeats,
                    table: entry.source.origin.clone(),
                    schema: Arc::clone(&schema),
                    fixed_test: scheme.is_fixed_test()
                        || matches!(scheme, Scheme::File(_)) && whole.len() == 1,
                };
                let rows = planned.most_training_rows();
                if sizes.listed && size.is_some_and(|size| size > rows) {
                    let name = &planned.name;
                    self.warnings
                        .push(format!("{name} has only {rows} training rows"));
                }
                family.push(planned);
            }
        }
        Ok(family)
    }

    /// Where nothing is scored, the first repeat of a large table's splits stands for them all.
    /// Gives the scheme, and how many repeats each of its splits stands for.
    fn to_draw(&self, scheme: &Scheme, rows: usize) -> (Scheme, usize) {
        const LARGE: usize = 50_000;
        let mut drawn = scheme.clone();
        let stands_for = match &mut drawn {
            Scheme::Holdout { repeats, .. } | Scheme::Folds { repeats, .. }
                if self.purpose != Purpose::Score && rows >= LARGE =>
            {
                std::mem::replace(repeats, 1)
            }
            _ => 1,
        };
        (drawn, stands_for)
    }

    fn load(
        &mut self,
        entry: &Entry<'_>,
        bins: Option<usize>,
    ) -> Result<dataset::Loaded, InputError> {
        if let Some(download) = entry.download.as_ref().filter(|one| !one.path().is_file()) {
            let error = entry
                .node
                .error(format!("{} has not been fetched", download.url));
            return Err(error.remedy("`rankbench run` fetches it"));
        }
        let generated = match entry.source.origin {
            Origin::Synthetic(Synthetic::Subspace {
                rows,
                features,
                dimensions,
                ..
            }) => memory::of_table(rows + dimensions, features + dimensions),
            Origin::Synthetic(Synthetic::Shop { rows, .. }) => memory::of_table(rows, 16),
            Origin::Synthetic(Synthetic::Ratings(ref all)) => {
                memory::of_table(all.rows + all.items, 6 + all.features)
                    + memory::of_table(all.items, 2 * all.dimensions)
            }
            _ => 0.0,
        };
        self.reserve(entry, generated, "generate fewer rows or features")?;
        let source = Source {
            bins,
            ..entry.source.clone()
        };
        let mut loaded = dataset::load(&source).map_err(|error| match source.origin {
            Origin::Frame(_) => error,
            Origin::File(_) | Origin::Partitions(_) => {
                let origin = entry.node.error("");
                let (spec, line) = (origin.file.display(), entry.node.place());
                let cause = format!("{} (the data set of {spec}, {line})", error.cause);
                InputError { cause, ..error }
            }
            // Such data is sound, so the fault lies with the spec.
            _ => InputError {
                remedy: error.remedy,
                ..entry.node.error(format!("{}: {}", entry.name, error.cause))
            },
        })?;
        if let Some((given, node)) = &entry.costs {
            costs::check(node, given, &loaded.data)?;
            loaded.data.costs = Some(given.clone());
        }
        if let Scheme::Time { gap, .. } = entry.sampling.scheme {
            loaded.data.gap = gap;
        }
        loaded.data.relevance = relevance::read(entry.node, &loaded.data)?;
        self.warnings.append(&mut loaded.warnings);
        let is_drawn = matches!(
            entry.sampling.scheme,
            Scheme::Holdout { .. } | Scheme::Folds { .. }
        );
        let recurring = loaded
            .recurring
            .iter()
            .filter(|_| is_drawn && self.purpose != Purpose::Fit);
        self.warnings.extend(recurring.map(InputError::to_string));
        leaks::check_gap(entry, &loaded)?;
        self.budget.held += memory::of_table(loaded.data.rows(), loaded.data.frame.columns.len());
        Ok(loaded)
    }

    /// Refuses splits that the data cannot give, or that would be too many, before any is made.
    fn admit(&mut self, entry: &Entry<'_>, data: &Dataset) -> Result<(), InputError> {
        let (name, rows, sampling) = (&entry.name, data.rows(), &entry.sampling);
        let node = sampling.scheme_node.unwrap_or(entry.node);
        let needed = sampling.scheme.folds_needed();
        let most =
            match data.split_groups().is_some() || data.times.is_some() || data.copies.is_some() {
                true => Splitter::new(data, &Vec::from_iter(0..rows)).most_folds(),
                false => rows,
            };
        if needed > most {
            let units = match (&data.times, data.split_groups()) {
                (Some(_), _) => counted(most + 1, "distinct time"),
                (_, Some(groups)) => format!(
                    "{} of '{}'",
                    counted(groups.names.len(), "group"),
                    groups.column
                ),
                _ if data.copies.is_some() => counted(most.max(1), "distinct row"),
                _ => counted(rows, "row"),
            };
            let wanted = if needed > 1 {
                format!("{needed} folds")
            } else {
                "a split".to_owned()
            };
            let error = node.error(format!("'{name}' has {units}, too few for {wanted}"));
            return Err(error.remedy(match most {
                0 | 1 => "check that this is the right column".to_owned(),
                _ => format!("use at most {most} folds"),
            }));
        }
        let (splits, variants) = (
            sampling.scheme.count(data),
            sampling.train_size.values.len(),
        );
        let evaluations = splits.saturating_mul(variants).saturating_mul(self.methods);
        self.evaluations = self.evaluations.saturating_add(evaluations);
        if self.evaluations > MAX_EVALUATIONS {
            let cause = format!(
                "with '{name}', methods times splits come to {} jobs; the limit is {MAX_EVALUATIONS}",
                self.evaluations
            );
            let remedy = "use fewer repeats, methods or sweep values, or several specs";
            return Err(node.error(cause).remedy(remedy));
        }
        let tested = sampling.scheme.tested_rows(data);
        let records = memory::of_results(data, splits, tested, self.methods);
        let results = variants as f64 * (records + memory::of_table(rows, splits));
        self.reserve(
            entry,
            results,
            "use fewer repeats or methods, or several specs",
        )?;
        self.budget.held += results;
        Ok(())
    }

    fn reserve(&self, entry: &Entry<'_>, bytes: f64, remedy: &str) -> Result<(), InputError> {
        let what = format!("with '{}', the data and the results", entry.name);
        self.budget.check(bytes, entry.node, &what, remedy)
    }
}

/// Reads a file of splits into `data`. Gives the validation rows of each split, if there are any.
fn given_splits(
    entry: &Entry<'_>,
    bins: Option<usize>,
    data: &mut Dataset,
) -> Result<Vec<Vec<usize>>, InputError> {
    if let Scheme::File(path) = &entry.sampling.scheme {
        let sweep = Vec::from_iter(bins.map(|bins| ("bins".to_owned(), bins)));
        let names = [&*swept_name(&entry.name, &sweep), &*entry.name];
        let (splits, validation) = split_file::read(path, names, data)?;
        data.given_splits = Some(splits);
        return Ok(validation);
    }
    let source = &entry.source;
    let has_validation = source.validation.is_some() || !source.validation_values.is_empty();
    let splits = data
        .given_splits
        .iter()
        .flatten()
        .filter(|_| has_validation);
    let validation = Vec::from_iter(splits.map(|split| split.unused(data.rows())));
    if validation.iter().any(Vec::is_empty) {
        let cause = format!("'{}' has no validation row with a target", entry.name);
        return Err(entry
            .node
            .error(cause)
            .remedy("add some, or remove `validation`"));
    }
    Ok(validation)
}

fn swept_name(family: &str, sweep: &[(String, usize)]) -> String {
    let point = |(key, value): &(String, usize)| format!("{key}={value}");
    let points: Vec<String> = sweep.iter().map(point).collect();
    match points.is_empty() {
        true => family.to_owned(),
        false => format!("{family}[{}]", points.join(",")),
    }
}
