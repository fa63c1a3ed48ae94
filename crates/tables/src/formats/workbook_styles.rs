//! Dates in the built-in number formats of East Asia and Thailand.
//!
//! calamine takes them for plain numbers, and does not say which format a cell has. So it gets the
//! archive with a copy of the styles appended, in which these formats are one that it knows.

use std::io::{BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::path::Path;

use flate2::read::DeflateDecoder;

use super::file::{open_file, unreadable};
use super::reading::Reading;
use crate::fault::InputError;

/// ECMA-376, part 1, 18.8.30.
const DATE_FORMATS: [RangeInclusive<u8>; 3] = [27..=36, 50..=58, 71..=81];
const DATE_AND_TIME: &str = r#"numFmtId="22""#;
const STYLES: &[u8] = b"xl/styles.xml";
const MOST_STYLE_BYTES: u64 = 1 << 26;

/// The fixed parts of a ZIP file's records, in bytes.
const LOCAL_HEADER: usize = 30;
const DIRECTORY_ENTRY: usize = 46;
const END_RECORD: usize = 22;

pub trait Archive: Read + Seek {}
impl<T: Read + Seek> Archive for T {}

pub fn open(path: &Path, reading: &Reading) -> Result<Box<dyn Archive>, InputError> {
    let mut file = BufReader::new(open_file(path)?);
    // What is wrong with a damaged archive is for calamine to say.
    if !reading.as_format_3
        && let Some(bytes) = with_known_formats(&mut file)
    {
        return Ok(Box::new(Cursor::new(bytes)));
    }
    file.rewind().map_err(|error| unreadable(path, &error))?;
    Ok(Box::new(file))
}

/// `None` if the styles use none of the formats.
fn rewritten(styles: &str) -> Option<String> {
    // A workbook may define a format under one of these numbers.
    let (defined, used) = styles.split_at(styles.find("cellXfs")?);
    let ids = DATE_FORMATS.into_iter().flatten();
    let built_in = (ids.map(|id| format!(r#"numFmtId="{id}""#))).filter(|id| {
        !defined
            .split_once("numFmts>")
            .is_some_and(|(formats, _)| formats.contains(id))
    });
    let known = built_in.fold(used.to_owned(), |used, id| used.replace(&id, DATE_AND_TIME));
    (known != used).then(|| defined.to_owned() + &known)
}

fn with_known_formats(file: &mut impl Archive) -> Option<Vec<u8>> {
    let length = file.seek(SeekFrom::End(0)).ok()? as usize;
    let longest_end = END_RECORD + usize::from(u16::MAX);
    let tail = bytes_at(file, length.saturating_sub(longest_end), longest_end)?;
    let end = &tail[memchr::memmem::rfind(&tail, b"PK\x05\x06")?..];
    let directory_at = field::<4>(end, 16)?;
    let mut directory = bytes_at(file, directory_at, field::<4>(end, 12)?)?;
    let entry_at = memchr::memmem::find(&directory, STYLES)?.checked_sub(DIRECTORY_ENTRY)?;
    let entry = &mut directory[entry_at..];
    let styles = rewritten(&unpack(file, entry)?)?;

    // The entry now says that the styles are stored, uncompressed, where the directory was.
    let mut checksum = flate2::Crc::new();
    checksum.update(styles.as_bytes());
    let size = u32::try_from(styles.len()).ok()?.to_le_bytes();
    entry[8..12].fill(0);
    entry[16..28].copy_from_slice(&[checksum.sum().to_le_bytes(), size, size].concat());
    entry[42..46].copy_from_slice(&u32::try_from(directory_at).ok()?.to_le_bytes());
    let mut archive = bytes_at(file, 0, directory_at)?;
    archive.extend(
        [
            b"PK\x03\x04",
            &entry[6..30],
            &[0, 0],
            STYLES,
            styles.as_bytes(),
        ]
        .concat(),
    );
    let moved_to = u32::try_from(archive.len()).ok()?.to_le_bytes();
    archive.extend([&directory, &end[..16], &moved_to, &[0, 0]].concat());
    Some(archive)
}

/// The text that an `entry` of the directory points to.
fn unpack(file: &mut impl Archive, entry: &[u8]) -> Option<String> {
    let header_at = field::<4>(entry, 42)?;
    let header = bytes_at(file, header_at, LOCAL_HEADER)?;
    let start = header_at + LOCAL_HEADER + field::<2>(&header, 26)? + field::<2>(&header, 28)?;
    let packed = bytes_at(file, start, field::<4>(entry, 20)?)?;
    match field::<2>(entry, 10)? {
        0 => String::from_utf8(packed).ok(),
        _ => std::io::read_to_string(DeflateDecoder::new(&packed[..]).take(MOST_STYLE_BYTES)).ok(),
    }
}

/// A little-endian number of `N` bytes.
fn field<const N: usize>(record: &[u8], at: usize) -> Option<usize> {
    let bytes = record.get(at..at + N)?.iter().rev();
    Some(bytes.fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

fn bytes_at(file: &mut impl Archive, start: usize, most: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start as u64)).ok()?;
    file.take(most as u64).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
