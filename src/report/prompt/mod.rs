//! A unit in words: all that a fresh agent needs, and only what is true of this unit. Each sort of
//! unit has a file, in which its prompt reads from top to bottom.

mod refill;
mod repair;
mod review;
mod row;

use std::fmt;

use serde::{Serialize, Serializer};

use super::words::{self, bullets, join};
use super::{reason, tree};
use crate::dispatch::{Context, Unit};
use crate::escape::shorten;
use crate::memory::{Work, Worker};
use crate::queue::{Queue, Row, State};

const PROBE: &str = "This is only a test that you are available. Reply with the one word OK. Use \
    no tool, and change nothing.";
const ENDING: &str =
    "Background work ends with your turn. End with a short summary, in the queue's language.";
/// So many characters of another row are shown.
const LISTED_CHARS: usize = 200;

/// What the words of an answer depend on, besides the queue.
#[derive(Clone, Copy, Debug)]
pub struct Wording<'a> {
    /// What the prompt calls the queue.
    pub file: &'a str,
    /// The user's own order to refill.
    pub refill_order: Option<&'a str>,
    /// Who called, if the call is remembered.
    pub worker: Option<&'a Worker>,
    /// The log of the row's last try, if that is still there.
    pub last_log: Option<&'a std::path::Path>,
}

/// What an agent is told. It prints in full.
#[derive(Debug, Default)]
pub struct Prompt {
    /// Each paragraph: our own words, which are never cut, and then the user's, which may be.
    paragraphs: Vec<(String, String)>,
}

/// The row's text, or the one-line order that stands for it.
pub fn order(unit: &Unit, queue: &Queue, wording: &Wording) -> String {
    match (unit.work, unit.row) {
        (_, Some(index)) => queue.rows()[index].text.to_string(),
        (Work::Row | Work::Refill, _) => wording.refill_order.unwrap_or(refill::ORDER).to_owned(),
        (Work::Repair(repair), _) => format!("repair | {}", repair::order(repair, unit, queue)),
        (Work::Review, _) => format!("review | {}", review::ORDER),
        (Work::Probe, _) => format!("probe | {PROBE}"),
    }
}

impl Prompt {
    pub(super) fn new(unit: &Unit, queue: &Queue, wording: &Wording) -> Self {
        let (mut prompt, file) = (Self::default(), &*shorten(wording.file, 1000));
        match (unit.work, unit.row) {
            (Work::Probe, _) => prompt.say(PROBE),
            (Work::Row, Some(index)) => {
                prompt.show_row(file, queue, &queue.rows()[index]);
                prompt.for_row(queue, index, &unit.context, wording.last_log);
            }
            (Work::Row | Work::Refill, _) => {
                prompt.for_refill(file, queue, unit, wording.refill_order)
            }
            (Work::Repair(repair), _) => prompt.for_repair(file, queue, unit, repair),
            (Work::Review, _) => prompt.for_review(file, queue, &unit.context),
        }
        prompt
    }

    fn say(&mut self, ours: impl Into<String>) {
        self.paragraphs.push((ours.into(), String::new()));
    }

    /// Adds nothing if the user's text is absent.
    fn quote_any(&mut self, ours: &str, users: Option<impl Into<String>>) {
        self.quote(ours, users.map(Into::into).unwrap_or_default());
    }

    /// Adds nothing if the user's text is empty.
    fn quote(&mut self, ours: impl Into<String>, users: impl Into<String>) {
        let users = users.into();
        if !users.is_empty() {
            self.paragraphs.push((ours.into(), users));
        }
    }

    /// Scripts depend on every byte of the first sentence.
    fn show_row(&mut self, file: &str, queue: &Queue, row: &Row) {
        let first = format!("Your task is the row on line {} of the queue, {file}:\n\n", row.line);
        self.paragraphs.push((first, row.text.to_string()));
        self.quote("Its details:\n", queue.details(row));
        self.quote("It stands under: ", queue.context(row).join(" > "));
        let parents = queue.parent_details(row).into_iter();
        let parents = parents.map(|(text, details)| format!("{text}\n{details}"));
        self.quote("The details of the items above it:\n", join(parents, "\n"));
    }

    /// What every unit is told of the project's files and its check.
    fn show_project(&mut self, context: &Context) {
        if let Some(exit) = context.after {
            self.say(format!(
                "The unit before this one {}, so uncommitted work may be lying about. Use it if it \
                 belongs to this task, and otherwise keep it out of your commit.",
                words::exit(exit)
            ));
        }
        let own = tree::file_list(&context.own_files);
        self.quote("These uncommitted files are from earlier work on this task:\n", own);
        let others = match context.after {
            Some(_) => "These files are uncommitted, and some may be somebody else's:\n",
            None => {
                "These uncommitted files are not this task's. Leave them alone, and out of your \
                 commit:\n"
            }
        };
        self.quote(others, tree::file_list(&context.other_files));
        if context.queue_is_edited {
            self.say("Commit the queue with the edits that it has already.");
        }
        self.quote_any("The project's check, which must pass: ", context.check_command.as_ref());
        self.quote_any("It fails now. The end of its output:\n", context.check_output.as_ref());
    }

    /// The prompt, with the user's own texts cut until its `size` is under `limit`.
    pub fn within(&self, limit: usize, size: impl Fn(&str) -> usize) -> String {
        let mut most = limit;
        loop {
            let paragraphs =
                self.paragraphs.iter().map(|(ours, users)| match shorten(users, most) {
                    whole if whole == *users => format!("{ours}{whole}"),
                    part => format!("{ours}{part} [cut short: read the rest in the file]"),
                });
            let prompt = join(paragraphs, "\n\n");
            if size(&prompt) < limit || most == 0 {
                return prompt;
            }
            most = most / 8 * 7;
        }
    }
}

/// Each row with why it can't be taken.
fn list(queue: &Queue, indexes: impl IntoIterator<Item = usize>) -> String {
    bullets(indexes.into_iter().map(|index| {
        let row = &queue.rows()[index];
        let why = match (row.state(), row.date) {
            (State::Postponed, Some(date)) => format!("postponed to {date}"),
            (state, _) => format!("{state}: {}", reason::reason(queue, index)),
        };
        format!("line {} ({why}): {}", row.line, shorten(&row.text, LISTED_CHARS))
    }))
}

impl fmt::Display for Prompt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.within(usize::MAX, str::len))
    }
}

impl Serialize for Prompt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
