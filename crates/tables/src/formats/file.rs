//! Opening a file, and saying why that failed.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::fault::InputError;

/// How many bytes are read at a time.
pub const BLOCK: usize = 1 << 16;

pub fn open_file(path: &Path) -> Result<File, InputError> {
    // Opening a pipe can wait for ever, and the readers go through a file more than once.
    let metadata = path.metadata().map_err(|error| unreadable(path, &error))?;
    if !metadata.is_file() {
        return Err(InputError::new(path, "this is not a regular file")
            .remedy("name a table; a folder of train and test files goes under `partitions`"));
    }
    // On macOS, all who open a /dev/fd/N share one position in the file.
    let rewound = File::open(path).and_then(|mut file| file.rewind().map(|()| file));
    rewound.map_err(|error| unreadable(path, &error))
}

/// Enough to tell its format.
pub fn first_bytes(path: &Path) -> Result<Vec<u8>, InputError> {
    let mut start = Vec::new();
    let read = open_file(path)?.take(4).read_to_end(&mut start);
    read.map(|_| start)
        .map_err(|error| unreadable(path, &error))
}

/// The file's bytes, or what they unpack to if it is gzipped.
pub fn unpacked(path: &Path) -> Result<BufReader<Box<dyn Read>>, InputError> {
    let mut plain = BufReader::with_capacity(BLOCK, open_file(path)?);
    let file: Box<dyn Read> = match plain.fill_buf().map_err(|e| unreadable(path, &e))? {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(plain)),
        _ => Box::new(plain),
    };
    Ok(BufReader::with_capacity(BLOCK, file))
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
