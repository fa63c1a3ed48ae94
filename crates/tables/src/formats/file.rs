//! Opening a file, and saying why that failed.

use std::fs::File;
use std::path::Path;

use crate::fault::InputError;

pub fn open_file(path: &Path) -> Result<File, InputError> {
    // Opening a pipe can wait for ever, and the readers go through a file more than once.
    let metadata = path.metadata().map_err(|error| unreadable(path, &error))?;
    if !metadata.is_file() {
        return Err(InputError::new(path, "this is not a regular file")
            .remedy("name a table; a folder of train and test files goes under `partitions`"));
    }
    File::open(path).map_err(|error| unreadable(path, &error))
}

pub fn unreadable(path: &Path, error: &std::io::Error) -> InputError {
    match error
        .get_ref()
        .and_then(|inner| inner.downcast_ref::<InputError>())
    {
        Some(error) => error.clone(),
        None => InputError::new(path, format!("cannot read it: {error}"))
            .remedy("check the path; one in a spec is relative to the spec's folder"),
    }
}

pub fn empty(path: &Path) -> InputError {
    InputError::new(path, "the file is empty")
        .remedy("save the table again, with a header and a row for each example")
}
