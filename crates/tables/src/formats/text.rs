//! A text file, which may be gzipped, as a stream of UTF-8 in which every line, the last one
//! too, ends in a line feed.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use memchr::{memchr, memchr_iter};

use super::file::{BLOCK, unpacked, unreadable};
use super::reading::Reading;
use crate::fault::{InputError, quoted};

pub fn named_encoding(
    path: &Path,
    reading: &Reading,
) -> Result<Option<&'static Encoding>, InputError> {
    let find = |name: &str| {
        Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
            InputError::new(path, format!("{} is not a known encoding", quoted(name)))
                .remedy("use a name such as windows-1252, latin1, utf-16le, shift_jis or gbk")
        })
    };
    reading.encoding.as_deref().map(find).transpose()
}

pub struct Text {
    path: PathBuf,
    file: BufReader<Box<dyn Read>>,
    decoder: Decoder,
    block: Cursor<Vec<u8>>,
    line: usize,
    after_return: bool,
    finished: bool,
}

impl Text {
    pub fn open(path: &Path, reading: &Reading) -> Result<Self, InputError> {
        let encoding = named_encoding(path, reading)?.unwrap_or(UTF_8);
        Ok(Self {
            path: path.to_owned(),
            file: unpacked(path)?,
            decoder: encoding.new_decoder(),
            block: Cursor::default(),
            line: 1,
            after_return: false,
            finished: false,
        })
    }

    fn decode_block(&mut self) -> io::Result<()> {
        let bytes = self.file.fill_buf().map_err(|error| match error.kind() {
            // Only the gzip decoder gives these.
            io::ErrorKind::UnexpectedEof
            | io::ErrorKind::InvalidInput
            | io::ErrorKind::InvalidData => {
                let damaged = InputError::new(&self.path, format!("cannot unpack it: {error}"));
                io::Error::other(
                    damaged.remedy("it is cut off or damaged; copy or download it again"),
                )
            }
            _ => error,
        })?;
        self.finished = bytes.is_empty();
        let mut text = String::with_capacity(4 * BLOCK);
        let (result, read) =
            self.decoder
                .decode_to_string_without_replacement(bytes, &mut text, self.finished);
        self.file.consume(read);

        let skipped = usize::from(self.after_return && text.starts_with('\n'));
        if !text.is_empty() {
            self.after_return = text.ends_with('\r');
        }
        if skipped > 0 || memchr(b'\r', text.as_bytes()).is_some() {
            text = text[skipped..].replace("\r\n", "\n").replace('\r', "\n");
        }
        let nul = memchr(0, text.as_bytes());
        let sound = &text[..nul.unwrap_or(text.len())];
        self.line += memchr_iter(b'\n', sound.as_bytes()).count();
        if nul.is_some() || matches!(result, DecoderResult::Malformed(..)) {
            return Err(io::Error::other(self.not_text(nul.is_some())));
        }
        if self.finished {
            text.push('\n');
        }
        self.block = Cursor::new(text.into_bytes());
        Ok(())
    }

    fn not_text(&self, has_nul: bool) -> InputError {
        let (cause, likely) = if has_nul {
            ("a NUL byte is no part of a table".to_owned(), "utf-16le")
        } else {
            let encoding = self.decoder.encoding().name();
            (format!("this is not {encoding} text"), "windows-1252")
        };
        InputError::new(&self.path, cause)
            .at(format!("line {}", self.line))
            .remedy(format!(
                "save the file as UTF-8, or name its encoding, such as `encoding: {likely}`"
            ))
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.fill_buf()?.is_empty() && !self.finished {
            self.decode_block()?;
        }
        self.block.read(buffer)
    }
}

/// Calls `step` with the number and the content of each line that has any before a #, until it gives false.
pub fn each_line(
    path: &Path,
    reading: &Reading,
    mut step: impl FnMut(usize, &str) -> Result<bool, InputError>,
) -> Result<(), InputError> {
    let mut text = BufReader::with_capacity(1 << 16, Text::open(path, reading)?);
    let mut line = String::new();
    for number in 1.. {
        line.clear();
        if text
            .read_line(&mut line)
            .map_err(|e| unreadable(path, &e))?
            == 0
        {
            break;
        }
        let comment = memchr::memchr(b'#', line.as_bytes());
        let content = line[..comment.unwrap_or(line.len())].trim();
        if !content.is_empty() && !step(number, content)? {
            break;
        }
    }
    Ok(())
}
