//! Packing and verifying a study, for the command and Python.

use std::path::Path;

use rankbench_models::control::cancel;
use rankbench_report::pack::{self, Draft, PackRequest, Refit, Verification};
use rankbench_study::outside::Scratch;
use rankbench_study::plan::{self, Plan};
use rankbench_study::runner::{self, Cache, EvaluationResult, Observer, RunEvent, local};
use rankbench_study::spec::read_text;
use rankbench_tables::fault::InputError;
use rankbench_tables::write::{spare_inputs, write_output};

use crate::experiment;

pub struct PackOptions<'a> {
    pub out: &'a Path,
    pub seed: Option<u64>,
    pub reference: Option<&'a str>,
    pub cache: Option<&'a Cache>,
    pub without_data: bool,
}

/// Fits what the cache lacks, and writes the study. Gives a message for each cause of a failed fit.
pub fn pack(
    spec: &Path,
    options: &PackOptions,
    observer: Observer,
) -> Result<Vec<String>, InputError> {
    let text = &read_text(spec)?;
    let (mut plan, warnings) = plan::load_text(spec, text, &[], options.seed)?;
    warnings
        .into_iter()
        .map(RunEvent::Warning)
        .for_each(observer);
    let reference = experiment::reference(&plan, options.reference, spec)?;
    let data = &plan.inputs.clone();
    plan.find_code(spec)?;
    spare_inputs(options.out, &plan.inputs)?;
    if options.out.is_dir() {
        let error = InputError::new(options.out, "this is a folder, and a study is one file");
        return Err(error.remedy("name a file, such as study.zip"));
    }
    let request = PackRequest {
        spec,
        text,
        plan: &plan,
        data,
        reference,
        without_data: options.without_data,
    };
    let draft = Draft::new(request, scratch()?.path())?;
    let outcomes = fit(&plan, options.cache, observer);
    write_output(options.out, &draft.finish(&outcomes)?)?;
    Ok(runner::failures(&plan, &outcomes))
}

pub fn verify(study: &Path, refit: bool, observer: Observer) -> Result<Verification, InputError> {
    let anew: Refit = &|plan| fit(plan, None, observer);
    pack::verify(study, scratch()?.path(), refit.then_some(anew))
}

fn fit(plan: &Plan, cache: Option<&Cache>, observer: Observer) -> Vec<EvaluationResult> {
    let mut state = experiment::resume(plan, cache, observer);
    local::run(&mut state, cache, observer);
    // Jobs that were cancelled count as failed, and must not be taken for results.
    cancel::checkpoint();
    state.into_outcomes()
}

fn scratch() -> Result<Scratch, InputError> {
    Scratch::new().map_err(|error| {
        InputError::new(
            std::env::temp_dir(),
            format!("cannot make a folder here: {error}"),
        )
        .remedy("name a folder with room for the study in TMPDIR")
    })
}
