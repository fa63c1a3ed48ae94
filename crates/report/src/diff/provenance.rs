//! What differs in how two sets of results were made.

use crate::folder::manifest::Manifest;

/// In sentences.
pub fn differences(old: &Manifest, new: &Manifest) -> Vec<String> {
    let (was, is) = (&old.program_version, &new.program_version);
    let mut notes = Vec::from_iter(
        (was != is).then(|| format!("the program's version went from {was:?} to {is:?}.")),
    );
    let settings = old.settings.as_object().into_iter().flatten();
    let changed = settings.filter(|(key, value)| new.settings[key] != **value);
    notes.extend(changed.map(|(key, _)| format!("the setting '{key}' differs.")));
    let changed = (old.datasets.iter()).filter(|old| {
        (new.datasets.iter()).any(|new| new.name == old.name && new.hash != old.hash)
    });
    notes.extend(changed.map(|dataset| format!("the data of {:?} differ.", dataset.name)));
    for (package, was) in &old.packages {
        if let Some(is) = new.packages.get(package).filter(|&is| is != was) {
            notes.push(format!(
                "the version of {package} went from {was:?} to {is:?}."
            ));
        }
    }
    for (method, was) in &old.method_files {
        if new.method_files.get(method).is_some_and(|is| is != was) {
            notes.push(format!("the files of the method {method:?} differ."));
        }
    }
    notes
}
