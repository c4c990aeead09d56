//! The end of a check's output, or of an agent's that is no known stream.

use super::clipped::Clipped;
use super::tidy;
use crate::secrets::Secrets;

/// Far more than is ever shown, so that a secret is masked whole before the text is cut.
const KEPT_BYTES: usize = 32 << 10;

/// The end of a program's output, which may be of any size and hold anything.
#[derive(Debug, Default)]
pub struct OutputTail(Clipped<0, KEPT_BYTES>);

impl OutputTail {
    /// Takes the next chunk.
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.push(bytes);
    }

    /// About the last `most` bytes, masked, without colour codes or control characters.
    pub fn text(&self, most: usize, secrets: &Secrets) -> String {
        tidy::end_of(self.all(secrets).trim(), most).to_owned()
    }

    /// The last line that has a word on it and is no part of a stack trace, masked and shortened.
    pub fn last_line(&self, secrets: &Secrets) -> Option<String> {
        tidy::last_line(&self.all(secrets))
    }

    pub(super) fn all(&self, secrets: &Secrets) -> String {
        tidy::clean(&self.0.text(), secrets)
    }
}
