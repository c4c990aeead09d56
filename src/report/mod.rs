//! All wording, and one renderer to a format. Each takes plain data and writes it.

pub mod alert;
pub mod answer;
pub mod audit;
pub mod brief;
mod finding;
pub mod github;
pub mod json;
mod layout;
mod ledger;
pub mod progress;
mod prompt;
pub mod reason;
pub mod replay;
pub mod rows;
pub mod status;
pub mod text;
mod tree;
mod why;
pub mod words;

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

pub use answer::{AnswerText, Wording};
use prompt::Prompt;

use crate::calendar::Timestamp;
use crate::forecast::to_read::ToRead;
use crate::forecast::{Health, Morning};
use crate::memory::Worker;
use crate::queue::{Queue, Warning};

/// A forecast, with what its renderers need beside it.
pub struct Report<'a> {
    pub file: &'a str,
    pub queue: &'a Queue<'a>,
    pub mornings: &'a [Morning],
    pub health: Option<&'a Health>,
    pub to_read: ToRead,
    pub now: Timestamp,
    /// The indexes of the rows that workers have now.
    pub out: Vec<(usize, &'a Worker)>,
    pub warnings: &'a [Warning],
    /// How many of the journal's lines were passed over.
    pub skipped: usize,
    /// Finds the log of the unit with this number.
    pub log: &'a dyn Fn(u64) -> Option<std::path::PathBuf>,
}

impl Report<'_> {
    /// Why the row at `index` is in its state, or that a worker has it.
    fn reason(&self, index: usize) -> Cow<'static, str> {
        match self.out.iter().find(|(row, _)| *row == index) {
            Some((_, worker)) => format!("out now with {worker}").into(),
            None => reason::reason(self.queue, index),
        }
    }
}

/// The warnings of a queue, and of a journal with `skipped` lines.
pub fn warnings<'a>(
    file: &str,
    of_queue: impl IntoIterator<Item = &'a Warning>,
    skipped: usize,
) -> Vec<String> {
    let of_journal = (skipped > 0)
        .then(|| format!("passed over lines of the journal that are no record: {skipped}"));
    let of_queue =
        of_queue.into_iter().map(|warning| format!("{file}:{}: {warning}", warning.line));
    of_journal.into_iter().chain(of_queue).collect()
}

/// Writes `value` as one line of JSON.
fn json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
