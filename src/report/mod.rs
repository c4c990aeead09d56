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
pub mod message;
pub mod progress;
mod prompt;
pub mod reason;
pub mod replay;
pub mod rows;
mod sentences;
pub mod status;
pub mod status_json;
pub mod text;
mod tree;
mod why;
pub mod words;

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

pub use answer::AnswerText;
use prompt::Prompt;
pub use prompt::Wording;

use crate::calendar::Timestamp;
use crate::escape::shell_word;
use crate::forecast::to_read::ToRead;
use crate::forecast::{Health, Morning};
use crate::memory::{RowId, Worker};
use crate::queue::{Queue, State, Warning};

/// A message shows so many characters of a row.
const ROW_CHARS: usize = 200;

/// How a message names a project, and the commands for it.
#[derive(Clone, Debug, Default)]
pub struct ProjectNames {
    pub project: String,
    /// The queue and any `--state`, as words of a command.
    pub arguments: Vec<String>,
    /// The command that starts its loop, if that is known.
    pub start: Option<String>,
}

impl ProjectNames {
    fn command(&self, flags: &str) -> String {
        let arguments = self.arguments.iter().map(|word| format!(" {}", shell_word(word)));
        format!("refill-loop{} {flags}", String::from_iter(arguments))
    }
}

/// A forecast, with what its renderers need beside it.
pub struct Report<'a> {
    pub names: &'a ProjectNames,
    pub file: &'a str,
    pub queue: &'a Queue<'a>,
    pub mornings: &'a [Morning],
    pub health: Option<&'a Health>,
    pub to_read: &'a ToRead,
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
    /// The index of the open row on `line`, and its id if that is known.
    fn row_on(&self, line: u32) -> Option<(usize, Option<RowId>)> {
        let index = self.queue.rows().binary_search_by_key(&line, |row| row.line).ok()?;
        Some((index, self.health.and_then(|health| health.seen.ids.get(index).copied())))
    }

    /// The number of the latest unit that `worker` has ended.
    fn last_unit_of(&self, worker: &Worker) -> Option<u64> {
        Some(self.health?.memory.units_of(worker).rfind(|unit| unit.end.is_some())?.number)
    }

    /// The indexes of the rows that wait for a person.
    fn blocked(&self) -> Vec<usize> {
        let rows = self.queue.rows();
        (0..rows.len()).filter(|&index| rows[index].state() == State::Blocked).collect()
    }

    /// The row at `index`, whole, with its line and the reason that it gives.
    fn with_reason(&self, index: usize) -> String {
        format!("Line {}: {}", self.queue.rows()[index].line, self.queue.with_reason(index))
    }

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
