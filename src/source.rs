//! From a file, or standard input, to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, ensure};

const SIZE_LIMIT: usize = 64 << 20;

/// Text that decoded cleanly and is within the size limit, so that any offset in it fits a `u32`.
#[derive(Debug)]
pub struct Text<'a>(Cow<'a, str>);

impl<'a> Text<'a> {
    /// Reads UTF-8, or UTF-16 with a byte-order mark.
    ///
    /// # Errors
    /// Anything else is refused: a marker that lost its meaning would let its row be handed out.
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        ensure!(bytes.len() <= SIZE_LIMIT, "larger than the limit of 64 MiB");
        let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
        ensure!(!malformed, "not valid {}; save it as UTF-8", encoding.name());
        ensure!(
            memchr::memchr(0, text.as_bytes()).is_none(),
            "holds a NUL byte, so it is not text; save it as UTF-8"
        );
        Ok(Self(text))
    }

    /// The text, without a byte-order mark.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Whether `path` is `-`.
pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The bytes at `path`, which is `-` for standard input.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if is_stdin(path) {
        read_within_limit(io::stdin(), &mut bytes)?;
    } else {
        let file = File::open(path)?;
        bytes.reserve(file.metadata()?.len().min(SIZE_LIMIT as u64) as usize);
        read_within_limit(file, &mut bytes)?;
    }
    Ok(bytes)
}

/// Reads up to one byte past the size limit, so that endless input ends and is then refused.
pub fn read_within_limit(input: impl Read, bytes: &mut Vec<u8>) -> io::Result<usize> {
    input.take(SIZE_LIMIT as u64 + 1).read_to_end(bytes)
}
