//! A unit in words: all that a fresh agent needs.

use std::borrow::Cow;

use super::{Unit, Work};
use crate::queue::{Kind, Queue};

const REFILL_ORDER: &str = "refill | The queue has no row that can be taken today. Do not stop. \
    (1) Read the goal and the whole queue, dated and blocked rows included. \
    (2) Open at least three rows that can be taken today. \
    (3) Leave the last row undated - a queue whose every row is scheduled is empty tomorrow. \
    (4) Write one line of reasoning in the decision log, and commit.";

/// How many unreadable lines a refill is told of.
const MOST_FAULTS: usize = 5;

/// A unit, with everything that is said about it.
pub struct Briefing<'q> {
    work: Work,
    /// The row's kind, or `upstream` for a refill or a repair.
    pub kind: Kind,
    /// The row's text, or the order to refill or repair.
    pub row: Cow<'q, str>,
    /// The row's line.
    pub line: Option<u32>,
    /// What stands below the row.
    pub details: String,
    /// What stands above it, outermost first.
    pub context: Vec<String>,
    attempt: Option<(u32, u32)>,
    queue: &'q Queue<'q>,
    file: &'q str,
}

impl<'q> Briefing<'q> {
    /// `file` is what the prompt calls the queue, and `refill_order` replaces the built-in one.
    pub fn new(
        unit: &Unit,
        queue: &'q Queue,
        file: &'q str,
        refill_order: Option<&'q str>,
    ) -> Self {
        let (row, text) = match unit.work {
            Work::Row(index) | Work::Generator(index) => {
                let row = &queue.rows()[index];
                (Some(row), Cow::Borrowed(&*row.text))
            }
            Work::Refill => (None, refill_order.unwrap_or(REFILL_ORDER).into()),
            Work::Repair(conflict) => {
                let order = format!(
                    "repair | Take no row: {conflict}. Mend the queue so that it keeps every row and every tick \
                     of both sides once, with no conflict marker left, and commit."
                );
                (None, order.into())
            }
        };
        Self {
            work: unit.work,
            kind: row.map_or(Kind::Upstream, |row| row.kind),
            row: text,
            line: row.map(|row| row.line),
            details: row.map(|row| queue.details(row)).unwrap_or_default(),
            context: row.map(|row| queue.context(row)).unwrap_or_default(),
            attempt: unit.attempt,
            queue,
            file,
        }
    }

    /// Whether it asks for new rows.
    pub fn is_refill(&self) -> bool {
        matches!(self.work, Work::Generator(_) | Work::Refill)
    }

    /// Whether it asks for the file to be mended.
    pub fn is_repair(&self) -> bool {
        matches!(self.work, Work::Repair(_))
    }

    /// The prompt, with each of the user's own texts cut to `most` characters. The orders around
    /// them are never cut.
    pub fn prompt(&self, most: usize) -> String {
        let file = cut(self.file, most);
        let mut parts = vec![match self.line {
            Some(line) => format!("Your task is the row on line {line} of the queue, {file}:"),
            None => format!("Your task is about the queue, {file}:"),
        }];
        parts.push(cut(&self.row, most).into_owned());
        if !self.details.is_empty() {
            parts.push(format!("Its details:\n{}", cut(&self.details, most)));
        }
        if !self.context.is_empty() {
            parts.push(format!("It stands under: {}", cut(&self.context.join(" > "), most)));
        }
        match self.work {
            Work::Row(index) => parts.extend(self.orders_for_row(index)),
            Work::Generator(_) => {
                parts.push(
                    "This row is the queue's generator. It stays open and undated: do not tick it."
                        .to_owned(),
                );
                parts.extend(self.orders_for_new_rows());
            }
            Work::Refill => parts.extend(self.orders_for_new_rows()),
            Work::Repair(_) => {}
        }
        parts.join("\n\n")
    }

    fn orders_for_row(&self, index: usize) -> impl Iterator<Item = String> {
        let retry = self.attempt.filter(|&(attempt, _)| attempt > 1).map(|(attempt, most)| {
            let which = if attempt > most { "today's only one".to_owned() } else { format!("of {most} before it is passed over") };
            format!(
                "This is try {attempt} ({which}). The row is still open after earlier tries, so look for their work first. \
                 If it is too big, split it into indented sub-rows."
            )
        });
        let tick = format!(
            "Do this one row. When it is done, tick its box on line {} (make it [x]) and commit. \
             If only a person can take it further, add (wait: the reason) to the row and leave it open.",
            self.queue.rows()[index].line
        );
        let last = (self.queue.last_row() == Some(index)).then(|| {
            "This is the last open row. If its job is to write new rows, they go above it, and it stays open and undated."
                .to_owned()
        });
        [retry, Some(tick), last].into_iter().flatten()
    }

    fn orders_for_new_rows(&self) -> impl Iterator<Item = String> {
        let how = format!(
            "Write each new row unindented, on a line of its own, as \"- [ ] (kind) what to do\". The kind is routine \
             (a script can do it), judgment (someone has to decide) or upstream (the plan is in question). \
             Put the new rows {}: under a heading such as Done, Deferred or Blocked they would never be taken. \
             Leave the dates and wait markers of other rows as they are.",
            self.queue.room_for_rows()
        );
        let faults = self.queue.faults().iter().take(MOST_FAULTS);
        let faults = faults.map(|fault| {
            format!("A row is kept back because {fault}. If its meaning is plain: {}", fault.fix())
        });
        std::iter::once(how).chain(faults)
    }
}

fn cut(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => {
            format!("{}… [cut short: read the rest in the file]", &text[..end]).into()
        }
        None => text.into(),
    }
}
