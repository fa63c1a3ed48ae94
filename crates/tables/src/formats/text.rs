//! A text file, which may be gzipped, as a stream of UTF-8 in which every line, the last one
//! too, ends in a line feed.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Decoder, DecoderResult, Encoding};
use flate2::bufread::MultiGzDecoder;
use memchr::{memchr, memchr_iter};

use super::file::{open_file, unreadable};
use super::reading::Reading;
use crate::fault::{InputError, quoted};

const BLOCK: usize = 1 << 16;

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
        let name = reading.encoding.as_deref().unwrap_or("utf-8");
        let encoding = Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
            InputError::new(path, format!("{} is not a known encoding", quoted(name)))
                .remedy("use a name such as windows-1252, latin1, utf-16le, shift_jis or gbk")
        })?;
        let mut plain = BufReader::with_capacity(BLOCK, open_file(path)?);
        let file: Box<dyn Read> = match plain.fill_buf().map_err(|e| unreadable(path, &e))? {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(plain)),
            _ => Box::new(plain),
        };
        Ok(Self {
            path: path.to_owned(),
            file: BufReader::with_capacity(BLOCK, file),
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
