//! A study's files as a zip or a folder. Either may come from a stranger.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use rankbench_tables::fault::InputError;
use rankbench_tables::write::is_inside;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use super::manifest::{self, StudyManifest};
use super::{Files, RESULTS};

const MOST_BYTES: u64 = 2 << 30;
const MOST_FILES: usize = 100_000;

/// Whether it names a place inside the study on any system, and in only one way.
pub fn is_safe(name: &str) -> bool {
    is_inside(name)
        && !name.contains(|c: char| c == '\\' || c.is_control())
        && name.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

/// Refuses files of these sizes before any is read.
pub fn check_size(
    study: &Path,
    sizes: impl IntoIterator<Item = u64>,
    remedy: &str,
) -> Result<(), InputError> {
    let add = |(files, bytes): (usize, u64), size| (files + 1, bytes.saturating_add(size));
    let cause = match sizes.into_iter().fold((0, 0), add) {
        (files, _) if files > MOST_FILES => {
            format!("the study has {files} files; the limit is {MOST_FILES}")
        }
        (_, bytes) if bytes > MOST_BYTES => {
            format!("the study unpacks to {bytes} bytes; the limit is 2 GiB")
        }
        _ => return Ok(()),
    };
    Err(InputError::new(study, cause).remedy(remedy))
}

pub fn unreadable(path: &Path, error: io::Error) -> InputError {
    InputError::new(path, format!("cannot read it: {error}"))
        .remedy("check the path and its permissions")
}

const ASK_FOR_LESS: &str = "ask for a study that was packed with --without-data";

pub fn read(study: &Path) -> Result<(StudyManifest, Files), InputError> {
    let mut files = match study.is_dir() {
        true => from_folder(study, [manifest::FILE.to_owned()].into())?,
        false => from_zip(study)?,
    };
    let manifest = StudyManifest::parse(study, files.remove(manifest::FILE).as_ref())?;
    if study.is_dir() {
        // A reviewer may keep files of their own beside the study, but not among its results.
        let results = files_under(&study.join(RESULTS)).into_iter();
        let results = results.map(|path| name_of(path.strip_prefix(study).unwrap_or(&path)));
        files = from_folder(study, manifest.names().cloned().chain(results).collect())?;
    }
    Ok((manifest, files))
}

/// With `/` between its parts, on any system.
pub fn name_of(relative: &Path) -> String {
    Vec::from_iter(relative.iter().map(|part| part.to_string_lossy())).join("/")
}

/// The file itself, or all but the hidden files under a folder. Links to folders are not followed.
pub fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else {
        return Vec::from_iter(path.is_file().then(|| path.to_owned()));
    };
    let is_wanted = |entry: &fs::DirEntry| {
        !entry.file_name().as_encoded_bytes().starts_with(b".")
            && (entry.path().is_file() || entry.file_type().is_ok_and(|kind| kind.is_dir()))
    };
    let entries = entries.flatten().filter(is_wanted);
    entries
        .flat_map(|entry| files_under(&entry.path()))
        .collect()
}

/// Those of `names` that are there.
fn from_folder(study: &Path, mut names: BTreeSet<String>) -> Result<Files, InputError> {
    names.retain(|name| study.join(name).is_file());
    let sizes = names.iter().flat_map(|name| study.join(name).metadata());
    check_size(study, sizes.map(|found| found.len()), ASK_FOR_LESS)?;
    let top = study
        .canonicalize()
        .map_err(|error| unreadable(study, error))?;
    let read = |name: String| {
        let path = study.join(&name);
        if !path.canonicalize().is_ok_and(|real| real.starts_with(&top)) {
            let error = InputError::new(path, "this links to a place outside the study");
            return Err(error.remedy("put the file itself here"));
        }
        Ok((
            name,
            fs::read(&path).map_err(|error| unreadable(&path, error))?,
        ))
    };
    names.into_iter().map(read).collect()
}

fn from_zip(study: &Path) -> Result<Files, InputError> {
    let refuse = |cause: String| {
        InputError::new(study, cause).remedy("ask for the file that `rankbench pack` wrote")
    };
    let damaged =
        |error: zip::result::ZipError| refuse(format!("this is not a sound zip file: {error}"));
    if study.exists() && !study.is_file() {
        return Err(refuse("this is neither a file nor a folder".to_owned()));
    }
    let file = fs::File::open(study).map_err(|error| unreadable(study, error))?;
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let mut sizes = Vec::new();
    for at in 0..zip.len() {
        let entry = zip.by_index_raw(at).map_err(damaged)?;
        let name = entry.name();
        if entry.is_symlink() || !is_safe(name.strip_suffix('/').unwrap_or(name)) {
            return Err(refuse(format!(
                "{name:?} is a link, or a path outside the study"
            )));
        }
        sizes.push(entry.size());
    }
    check_size(study, sizes.iter().copied(), ASK_FOR_LESS)?;
    let mut files = Files::new();
    for (at, size) in sizes.into_iter().enumerate() {
        let entry = zip.by_index(at).map_err(damaged)?;
        let (name, mut bytes) = (entry.name().to_owned(), Vec::new());
        // The stated size may be a lie.
        (entry.take(size + 1).read_to_end(&mut bytes))
            .map_err(|error| refuse(format!("cannot unpack {name}: {error}")))?;
        if bytes.len() as u64 != size {
            return Err(refuse(format!("{name} does not unpack to its stated size")));
        }
        files.extend((!name.ends_with('/')).then_some((name, bytes)));
    }
    Ok(files)
}

fn mode(is_executable: bool) -> u32 {
    if is_executable { 0o755 } else { 0o644 }
}

/// The same files give the same bytes.
pub fn zip(files: &Files, executable: &BTreeSet<String>) -> Vec<u8> {
    const IN_MEMORY: &str = "the names are distinct, the sizes checked, and memory takes any write";
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .unix_permissions(mode(executable.contains(name)));
        zip.start_file(name, options).expect(IN_MEMORY);
        zip.write_all(bytes).expect(IN_MEMORY);
    }
    zip.finish().expect(IN_MEMORY).into_inner()
}

/// Writes files with safe names into a temporary folder of our own.
pub fn unpack<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = (&'a String, &'a Vec<u8>)>,
    executable: &BTreeSet<String>,
) -> Result<(), InputError> {
    for (name, bytes) in files {
        let (path, mut options) = (folder.join(name), fs::OpenOptions::new());
        options.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode(executable.contains(name)));
        let written = fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| options.open(&path)?.write_all(bytes));
        written.map_err(|error| {
            InputError::new(name, format!("cannot unpack it: {error}"))
                .remedy("name a folder with room for the study in TMPDIR")
        })?;
    }
    Ok(())
}
