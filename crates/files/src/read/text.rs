//! A file's bytes as text, a piece at a time.

use std::hash::{DefaultHasher, Hasher};
use std::io::Read;

use encoding_rs::{Decoder, DecoderResult, Encoding};
use toolkit::ToolError;

use super::{damaged, undecodable, unreadable};

const PIECE_BYTES: usize = 64 << 10;

pub struct Text<R> {
    file: R,
    /// A byte order mark, as on Excel's "Unicode text", overrides the encoding that it was made for.
    decoder: Decoder,
    read: DefaultHasher,
    is_at_start: bool,
    pub is_at_end: bool,
}

impl<R: Read> Text<R> {
    pub fn new(file: R, encoding: &'static Encoding) -> Self {
        Self { file, decoder: encoding.new_decoder(), read: DefaultHasher::new(), is_at_start: true, is_at_end: false }
    }

    /// Adds to `text` until that has `length` bytes or the file ends.
    pub fn fill(&mut self, text: &mut String, length: usize) -> Result<(), ToolError> {
        let (mut bytes, mut piece) = (Vec::with_capacity(PIECE_BYTES), String::new());
        while !self.is_at_end && text.len() < length {
            bytes.clear();
            self.file.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
            self.read.write(&bytes);
            self.is_at_end = bytes.len() < PIECE_BYTES;
            let is_first = std::mem::take(&mut self.is_at_start);
            if is_first && bytes.starts_with(b"PK\x03\x04") {
                let advice = "If it is a workbook, name it .xlsx";
                return Err(damaged("It is a workbook or an archive, not text").context(advice));
            }
            piece.clear();
            piece.reserve(self.decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or_default());
            let (outcome, _) = self.decoder.decode_to_string_without_replacement(&bytes, &mut piece, self.is_at_end);
            // UTF-16 with no byte order mark is valid UTF-8, with a NUL beside every letter.
            let is_wide = is_first && piece.bytes().take(16).filter(|byte| *byte == 0).count() > 3;
            if outcome != DecoderResult::InputEmpty || is_wide {
                return Err(undecodable(self.decoder.encoding().name()));
            }
            text.push_str(&piece);
        }
        Ok(())
    }

    /// A hash of the bytes read so far.
    pub fn digest(&self) -> u64 {
        self.read.finish()
    }
}
