//! The model card: how a saved model does on new rows, and how far those have moved.

mod about;
mod drift;
mod ranks;
mod scores;

use rankbench_models::drift::FEWEST_ROWS;
use rankbench_models::model::Model;
use rankbench_tables::dataset::{self, LabelledRows};
use rankbench_tables::fault::{InputError, counted};
use rankbench_tables::formats::Reading;
use rankbench_tables::schema::Origin;
use rankbench_tables::write::File;

use crate::findings::subgroups::SubgroupAnalysis;
use crate::pages::answer::Answer;
use crate::pages::page::{Page, Section};
use crate::pages::subgroups;
use crate::scores::PooledTestSet;
use crate::text::{listed, printable};
use scores::TargetScores;

pub const PAGE: &str = "evaluation.html";

pub struct ModelCard {
    pub files: Vec<File>,
    pub terminal: String,
    pub warnings: Vec<String>,
}

/// `origin` has the model's columns, and its targets if the model is to be scored. `by` names the
/// columns whose values are subgroups.
pub fn evaluate(
    model: &Model,
    origin: &Origin,
    reading: &Reading,
    by: &[String],
) -> Result<ModelCard, InputError> {
    let mut rows = dataset::read_labelled(model, origin, reading)?;
    rows.unknown_label.take().map_or(Ok(()), Err)?;
    let scored = scored_targets(&rows, by)?;
    let by = dataset::read_subgroups(model, origin, reading, (by, rows.data.rows()))?;
    let mut counts = model.drift_counts();
    counts.add(&rows.data.frame, |at| rows.unseen[at]);
    rows.data.find_copies(None);
    (rows.data.copies.iter()).for_each(|sets| counts.allow_for_copies(sets));
    let drift = counts.drift();

    let predictions = rows.predict(model)?;
    let tested = PooledTestSet::of_all(&rows.data, by, model);
    let has_subgroups = !tested.subgroups.is_empty() && !scored.is_empty();
    let measured = Vec::from_iter(scored.iter().map(|&at| scores::measured(&rows.data, at)));
    let table = rows.path.file_name().unwrap_or_default().to_string_lossy();
    let analyses = Vec::from_iter(scored.iter().zip(&measured).map(|(&target, measured)| {
        let predictions = vec![vec![predictions[target].clone()]];
        let name = &model.targets[target].name;
        SubgroupAnalysis::of_predictions(
            name,
            &tested,
            target,
            measured.iter().collect(),
            predictions,
            1,
        )
    }));
    let targets = Vec::from_iter(
        analyses
            .iter()
            .map(|one| TargetScores::new(model, one, analyses.len())),
    );

    let mut sentences = Vec::from_iter(targets.iter().map(TargetScores::sentence));
    let target_names = listed(model.targets.iter().map(|target| &target.name));
    sentences.extend(
        targets.is_empty().then(|| {
            format!("No row has a value of {target_names}, so the model cannot be scored.")
        }),
    );
    sentences.extend(subgroups::users::of_one_model(&tested).filter(|_| !targets.is_empty()));
    sentences.extend(drift::sentences(model, &drift));
    let mut sections = vec![about::section(model), scores::section(&targets)];
    let [mut calibration, mut coverage, mut by_subgroup] =
        ["Calibration", "Coverage by rank", "Subgroups"]
            .map(|title| Section::of_plots(title, Vec::new()));
    for (at, analysis) in analyses.iter().enumerate() {
        let number = (analyses.len() > 1).then_some(at + 1);
        let prediction = &predictions[analysis.target()];
        calibration
            .tables
            .extend(ranks::calibration_table(analysis));
        calibration.plots.extend(ranks::calibration_plot(
            &rows.data,
            analysis.target(),
            prediction,
        ));
        coverage.tables.extend(ranks::coverage(
            model,
            &rows.data,
            analysis.target(),
            prediction,
        ));
        if has_subgroups && analysis.whole.scores[0][0].is_some() {
            sentences.extend(subgroups::of_one_model(analysis, number, &mut by_subgroup));
        }
    }
    sentences.extend(
        (!targets.is_empty()).then(|| {
            "The scores mean something only if the model never saw these rows.".to_owned()
        }),
    );
    sections.extend([
        calibration,
        coverage,
        by_subgroup,
        drift::section(model, &drift),
    ]);
    // The page stands alone.
    (sections.iter_mut().flat_map(|section| &mut section.tables)).for_each(|one| one.name.clear());

    let answer = Answer {
        subject: String::new(),
        headline: printable(&format!(
            "{} {}",
            scores::headline(&targets),
            drift::headline(model, &drift)
        )),
        sentences: sentences.iter().map(|text| printable(text)).collect(),
        table: None,
    };
    let shown = sections[1].tables.iter().map(|table| table.terminal());
    let terminal = shown.collect::<String>() + &answer.terminal();
    let page = Page {
        title: format!("Model card: {} for {target_names}", about::name(model)),
        size: format!(
            "Evaluated on {} of {table}",
            counted(rows.data.rows(), "row")
        ),
        answers: vec![answer],
        warnings: &rows.warnings,
        sections,
        ..Page::default()
    };
    let mut files = vec![page.alone(PAGE), drift::file(&drift)];
    files.extend(scores::file(&targets));
    if has_subgroups {
        let methods = [about::name(model)];
        files.push(subgroups::file(
            &methods,
            analyses.iter().map(|one| (&*table, one)),
        ));
    }
    Ok(ModelCard {
        files,
        terminal,
        warnings: rows.warnings.clone(),
    })
}

/// The targets that some row has. Refuses too few rows.
fn scored_targets(rows: &LabelledRows, by: &[String]) -> Result<Vec<usize>, InputError> {
    let (data, mut scored) = (&rows.data, Vec::new());
    let too_few = |what: String| {
        let cause = format!("{what}, too few to judge a model by");
        Err(InputError::new(&rows.path, cause).remedy(format!("give at least {FEWEST_ROWS}")))
    };
    if data.rows() < FEWEST_ROWS {
        return too_few(format!("it has {}", counted(data.rows(), "row")));
    }
    for (at, target) in data.targets.iter().enumerate() {
        let is_scored = |&row: &usize| !target.values[row].is_nan() && data.weight(row) > 0.0;
        match (0..data.rows()).filter(is_scored).count() {
            0 => {}
            count @ ..FEWEST_ROWS => {
                return too_few(format!(
                    "it has {} with a value of '{}'",
                    counted(count, "row"),
                    target.name
                ));
            }
            _ => scored.push(at),
        }
    }
    if scored.is_empty() && !by.is_empty() {
        let cause = format!(
            "no row has a value of '{}', so no subgroup can be scored",
            data.targets[0].name
        );
        return Err(InputError::new(&rows.path, cause).remedy("add the target, or leave out `by`"));
    }
    Ok(scored)
}

/// A share as "12%", or "0.4%" where rounding would hide it.
fn percent(share: f64) -> String {
    let is_extreme = share > 0.0 && share < 1.0 && !(0.01..0.99).contains(&share);
    format!("{:.*}%", usize::from(is_extreme), 100.0 * share)
}
