//! Reads the model files that a spec's methods name.

use rankbench_tables::fault::InputError;
use serde_json::json;

use super::datasets::Purpose;
use super::hash::content_hash;
use super::planned::Plan;
use crate::saved;
use crate::spec::{Entry, UnnamedMethod};

/// `drafts` are the plan's methods, and `entries` its families of data sets. Gives the warnings.
pub fn read(
    plan: &mut Plan,
    purpose: Purpose,
    drafts: &[UnnamedMethod<'_>],
    entries: &[Entry<'_>],
) -> Result<Vec<String>, InputError> {
    let mut warnings = Vec::new();
    let saved = drafts.iter().enumerate();
    for (at, draft) in saved.filter(|(_, draft)| saved::is_within(&draft.candidates)) {
        let file = saved::file(&draft.candidates).ok_or_else(|| {
            let cause = "a saved model is never fitted again, so it cannot be tuned or stacked";
            (draft.entry.error(cause)).remedy("give it an entry of its own under `methods`")
        })?;
        plan.inputs.push(file.clone());
        if purpose == Purpose::Fit {
            continue;
        }
        let datasets = plan.datasets.iter().map(|dataset| {
            let entry = entries.iter().find(|entry| entry.name == dataset.family);
            let source = &entry.expect("a family is named after its entry").source;
            (&*dataset.name, source, &*dataset.data)
        });
        let error = |cause: String| draft.entry.error(cause);
        warnings.extend(
            plan.saved
                .add((at, &file), &error, datasets, content_hash)?,
        );
        let hash = plan.saved.hashes(at, 0).map(|[of_model, _]| of_model);
        plan.resolved["methods"][at]["hash"] = json!(hash);
    }
    warnings.extend(plan.caveats());
    Ok(warnings)
}
