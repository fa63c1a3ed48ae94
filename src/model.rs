//! `fit` and `predict`, on polars frames.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rankbench_models::model::Model as FittedModel;
use rankbench_tables::fault::InputError;
use rankbench_tables::formats::{NamedFrame, Reading, without_pool};
use rankbench_tables::polars::prelude::{Column, DataFrame, IdxSize, PolarsResult};
use rankbench_tables::schema::Origin;
use rankbench_tables::{dataset, model_file};

use crate::output::{OutputCells, OutputOptions, OutputTable};
use crate::{Error, experiment, progress};

/// A fitted model of any learner, as `rankbench fit` saves it and `rankbench predict` applies it.
///
/// ```
/// use rankbench::Model;
/// use rankbench::polars::df;
///
/// let pupils = df!(
///     "hours" => [1, 2, 3, 11, 12, 13, 21, 22, 23],
///     "track" => ["arts", "law", "arts", "law", "arts", "law", "arts", "law", "arts"],
///     "grade" => ["low", "low", "low", "mid", "mid", "mid", "top", "top", "top"],
/// )?;
/// let model = Model::fit(&pupils, "{target: grade, levels: [low, mid, top]}", "{gamma: 0.01}")?;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("grades.json");
/// model.save(&path)?;
/// let model = Model::load(&path)?;
///
/// let new = df!("id" => [7, 8], "track" => ["law", "arts"], "hours" => [2, 22])?;
/// let predicted = model.predict(&new)?;
/// let names = ["id", "prediction", "score", "p:low", "p:mid", "p:top"];
/// assert_eq!(predicted.get_column_names(), names);
/// assert_eq!(predicted.column("prediction")?.str()?.get(1), Some("top"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// It uses the current rayon pool, so `ThreadPool::install` limits its threads. Many threads may
/// predict with one model at once.
#[derive(Clone, Debug)]
pub struct Model {
    fitted: FittedModel,
    warnings: Vec<String>,
}

/// What [`Model::fit_with`] takes beside the keys.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct FitOptions {
    seed: Option<u64>,
    time_limit: Option<Duration>,
}

impl FitOptions {
    /// Decides the inner folds and all else that is random. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// `auto`, `boost`, `forest` and `network` return the best model that they have by then.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }
}

/// The flags of `rankbench predict`, for [`Model::predict_with`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PredictOptions {
    score: Vec<(String, f64)>,
    coverage: Option<f64>,
    each_rank: bool,
    background: Option<DataFrame>,
}

impl PredictOptions {
    /// Adds a target to the weighted sum by which the rows (of each query) are sorted, best first.
    /// The output gains `row`, `rank` and `score`, and keeps the model's ids, categories and texts.
    pub fn score(mut self, target: &str, weight: f64) -> Self {
        self.score.push((target.to_owned(), weight));
        self
    }

    /// Adds `low` and `high`: a range that holds the truth for this share of new rows, such as 0.9.
    pub fn coverage(mut self, share: f64) -> Self {
        self.coverage = Some(share);
        self
    }

    /// Makes the range hold the truth for the [`coverage`](Self::coverage) share of the rows of
    /// every true rank, rare ones too.
    pub fn each_rank(mut self) -> Self {
        self.each_rank = true;
        self
    }

    /// Adds `why:base` and `why:COLUMN`, which add up to `score`. `background` has the rows to
    /// compare with, such as the training data.
    pub fn why(mut self, background: &DataFrame) -> Self {
        self.background = Some(background.clone());
        self
    }
}

/// What [`Model::predict_with`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Predictions {
    /// The columns that `rankbench predict` writes.
    pub frame: DataFrame,
    /// What it would print beside them, such as that a category was not seen in training.
    pub warnings: Vec<String>,
}

impl Model {
    /// Tunes and trains a model on all rows of `frame`.
    ///
    /// `dataset` and `method` are YAML maps, with the keys of an entry of a spec's `datasets:` and
    /// of its `methods:`, such as `{target: grade, drop: [id]}` and `{learner: boost}`. The method
    /// `{}` is BDMT.
    ///
    /// # Errors
    ///
    /// If a key is wrong, the table does not suit the method, or the fit fails.
    pub fn fit(frame: &DataFrame, dataset: &str, method: &str) -> Result<Self, Error> {
        Self::fit_with(frame, dataset, method, &FitOptions::default())
    }

    /// [`fit`](Self::fit), with a seed or a time limit.
    pub fn fit_with(
        frame: &DataFrame,
        dataset: &str,
        method: &str,
        options: &FitOptions,
    ) -> Result<Self, Error> {
        let progress = progress::start(options.time_limit.map(|limit| limit.as_secs_f64()));
        let [dataset, method] = [dataset, method].map(|keys| match keys.trim() {
            "" => "{}".to_owned(),
            _ => keys.replace('\n', "\n    "),
        });
        let spec = format!(
            "protocol: {{split: none}}\n\
             datasets:\n- frame: frame\n  <<:\n    {dataset}\n\
             methods:\n-\n    {method}\n"
        );
        let (fitted, warnings) =
            experiment::fit_frame(&spec, named("frame", frame)?, options.seed, &progress)?;
        Ok(Self { fitted, warnings })
    }

    /// What `rankbench fit` would have warned of, such as a column that gives the target away. A
    /// model file does not keep them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Reads a model file of this release or an earlier one, from the command, Python or Rust.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or has a newer format.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self {
            fitted: model_file::load_model(path.as_ref())?,
            warnings: Vec::new(),
        })
    }

    /// Writes a model file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(model_file::save_model(path.as_ref(), &self.fitted)?)
    }

    /// The columns that `rankbench predict` writes: those of `frame` that the model does not read,
    /// with their types, and then `prediction`, `score` and `p:LABEL`. Labels are `String`, places
    /// `UInt64`, and other numbers `Float64`. [`predict_with`](Self::predict_with) also gives the
    /// warnings.
    ///
    /// # Errors
    ///
    /// If a column of the model's is absent, or has a cell that cannot be read as in training.
    pub fn predict(&self, frame: &DataFrame) -> Result<DataFrame, Error> {
        Ok(self.predict_with(frame, &PredictOptions::default())?.frame)
    }

    /// [`predict`](Self::predict), with ranges, reasons or a sorting score.
    ///
    /// ```
    /// use rankbench::polars::df;
    /// use rankbench::{Model, PredictOptions};
    ///
    /// let hours = Vec::from_iter((0..90).map(|row| f64::from(row * 7 % 30) / 2.0));
    /// let stars = Vec::from_iter(hours.iter().map(|hours| (hours / 5.0) as i32 + 1));
    /// let pupils = df!("hours" => hours, "stars" => stars)?;
    /// let model = Model::fit(&pupils, "target: stars", "{learner: pom, gamma: 1}")?;
    ///
    /// let options = PredictOptions::default().coverage(0.8).why(&pupils);
    /// let predicted = model.predict_with(&df!("hours" => [14.0])?, &options)?;
    /// assert_eq!(predicted.frame.column("high")?.str()?.get(0), Some("3"));
    /// assert!(predicted.frame.column("why:hours")?.f64()?.get(0) > Some(0.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn predict_with(
        &self,
        frame: &DataFrame,
        options: &PredictOptions,
    ) -> Result<Predictions, Error> {
        let (model, reading) = (&self.fitted, &Reading::default());
        let mut wanted =
            OutputOptions::new(model, &options.score, options.coverage, options.each_rank)?;
        let mut warnings = Vec::new();
        if let Some(background) = &options.background {
            let origin = Origin::Frame(named("background", background)?);
            warnings = wanted.read_background(model, &origin, reading)?;
        }
        let origin = Origin::Frame(named("frame", frame)?);
        let (rows, predictions) =
            dataset::predict_table(model, &origin, &wanted.reading(model, reading))?;
        let output = OutputTable::new(model, &rows, &predictions, &wanted);
        let frame = without_pool(|| data_frame(&output, frame));
        warnings.extend(rows.warnings.iter().cloned());
        Ok(Predictions {
            frame: frame.map_err(|error| Error::Input(error.to_string()))?,
            warnings,
        })
    }
}

/// `input` holds the columns that are passed through.
fn data_frame(output: &OutputTable, input: &DataFrame) -> PolarsResult<DataFrame> {
    let (rows, mut inputs) = (output.order.iter().copied(), input.columns().iter());
    let columns = output.columns.iter().map(|column| {
        let (name, rows) = (column.name.as_str().into(), rows.clone());
        Ok(match &column.cells {
            OutputCells::Passed(own, _) => {
                let found = inputs.find(|other| other.name().trim() == *own);
                let found = found.expect("they are passed in the order of the input");
                let rows = Vec::from_iter(rows.map(|row| row as IdxSize));
                found.take_slice(&rows)?.with_name(name)
            }
            OutputCells::Labels(labels, positions) => {
                let cells = rows.map(|row| labels[positions[row] as usize].as_str());
                Column::new(name, Vec::from_iter(cells))
            }
            OutputCells::Numbers(all) => {
                Column::new(name, Vec::from_iter(rows.map(|row| all[row])))
            }
            OutputCells::Places(all) => {
                Column::new(name, Vec::from_iter(rows.map(|row| all[row] as u64)))
            }
        })
    });
    DataFrame::new(output.order.len(), columns.collect::<PolarsResult<_>>()?)
}

fn named(name: &str, frame: &DataFrame) -> Result<Arc<NamedFrame>, InputError> {
    NamedFrame::new(name, frame.clone()).map(Arc::new)
}
