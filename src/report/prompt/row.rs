//! The prompt for a row. An ordinary one stays under 1,000 bytes.

use std::path::Path;

use super::{ENDING, LISTED_CHARS, Prompt, list};
use crate::dispatch::Context;
use crate::escape::shorten;
use crate::queue::{BlockerKind, Queue, Row};
use crate::report::tree;
use crate::report::words::{self, bullets, join, optional};

/// Left out for the last open row, whose prompt has another paragraph and must stay short.
const MORE_WAYS: &str =
    " In that case also mark any row that needs it with (after: its first few words).";
/// So many of the rows that were passed over are listed.
const MOST_ROWS: usize = 5;
const MOST_SAVED: usize = 3;
/// A date without a year that is read as more days past than this may have meant the coming one.
const LONG_PAST: i32 = 60;

impl Prompt {
    /// What follows the row itself. `log` is that of its last try.
    pub(super) fn for_row(
        &mut self,
        queue: &Queue,
        index: usize,
        context: &Context,
        log: Option<&Path>,
    ) {
        let (rows, others) = (queue.rows(), queue.rest_of_task(index));
        let answer = queue.answer(&rows[index]);
        let section = bullets(others.iter().map(|&it| with_details(queue, &rows[it])));
        self.quote("These rows of its section are part of the task:\n", section);
        self.quote_any("Its question has been answered. Act on this answer:\n", answer.as_ref());
        self.earlier_tries(context, answer.is_some(), log);
        self.special_cases(queue, index);
        self.show_project(context);

        let work = match others.is_empty() {
            true => "Do this one row, tick it ([x]) and commit. Find it by its text",
            false => {
                "Read their section too. Do all these rows in order, tick each ([x]) and commit. \
                 Find them by their text"
            }
        };
        let ask = match answer {
            Some(_) => {
                "To ask anything more, add a sub-bullet \"- (wait: your question)\" below the \
                 answer"
            }
            None => "If only a person can take it further, add (wait: your question) to the row",
        };
        let is_last = queue.last_row() == Some(index);
        let mark = if is_last { "" } else { MORE_WAYS };
        self.say(format!(
            "First read the goal and any rules at the top of the queue. {work}, since lines move. \
             {ask}, leave it open and commit.{mark}"
        ));
        let parents = queue.parents_finished_by(&[&[index], &others[..]].concat());
        self.quote(
            "This finishes what stands above it, so once that is wholly done, tick it too:\n",
            bullets(parents.iter().map(|&it| shorten(&rows[it].text, LISTED_CHARS))),
        );
        self.say(
            "You may split the row into indented sub-rows, add a row for other work that you \
             notice, and leave a note as a bullet under it or a later row. Do not tick other rows, \
             lift a wait, edit the goal or discard others' edits.",
        );
        if is_last && queue.generator().is_none() {
            self.say(
                "No open row follows this one. If its job is to write new rows, do not tick it: \
                 put (generator) at the start of its text, and add rows above it for what the goal \
                 still needs, or else one (wait: why) row.",
            );
        }
        self.say(ENDING);
    }

    fn earlier_tries(&mut self, context: &Context, is_answered: bool, last_log: Option<&Path>) {
        let Context { tries, max_tries, retry, earlier, .. } = context;
        if *tries > 0 {
            let which = match retry {
                Some(_) => "a retry of a stuck row".to_owned(),
                None => format!("of {max_tries} before it is passed over"),
            };
            // An answer lifts the marks above it.
            let mark = match is_answered {
                true => "add \"- (wait: why)\" below the answer",
                false => "mark the row (wait: why)",
            };
            let number = tries + 1;
            self.say(format!(
                "This is try {number} ({which}). If it fails for the same reason again, {mark}."
            ));
        }
        if let Some(last) = &earlier.last {
            if last.outcome.came_to_nothing() {
                let refused = optional(" It was ", words::refused(&last.refused), "");
                self.say(format!("The last try {}.{refused}", words::exit(last.exit)));
            }
            self.quote_any("The last try's last message:\n", last.message.as_ref());
            self.quote_any("Its log: ", last_log.map(Path::to_string_lossy));
        }
        self.quote("Earlier tries committed: ", tree::commit_ids(&earlier.commits));
        let saved = earlier.saved.iter().rev().take(MOST_SAVED);
        let saved = saved.map(|it| tree::few_files(&it.files) + ": " + &tree::restore_command(it));
        self.quote(
            "Unfinished work of theirs was taken out of the project. If you want it, this brings \
             it back, the latest first:\n",
            join(saved, "\n"),
        );
    }

    fn special_cases(&mut self, queue: &Queue, index: usize) {
        let (rows, row) = (queue.rows(), &queue.rows()[index]);
        let mut above: Vec<_> =
            (0..index).rev().filter(|&above| was_passed_over(&rows[above])).collect();
        above.sort_by_key(|&above| rows[above].is_set_aside());
        above.truncate(MOST_ROWS);
        above.sort();
        if !above.is_empty() {
            let above = list(queue, above);
            self.quote("These rows above it are still open, and were passed over:\n", above);
            self.say(
                "If this row needs one of them first, do no work: add (after: that row's first few \
                 words) to this row, and likewise to any other row that needs one, and commit.",
            );
        }
        if queue.is_awaited_by_words(index) {
            self.say(
                "Other rows wait for this one by its first words, so keep those words as they are.",
            );
        }
        if let Some(date) =
            row.date.filter(|&date| row.year_is_guessed && queue.day().days_after(date) > LONG_PAST)
        {
            self.say(format!(
                "Its date has no year, and was read as {date}, which is long past. If the coming \
                 one was meant, only add the year to the date, and leave the row open."
            ));
        }
        if row.in_progress {
            self.say(
                "Its box says that work on it has begun, so look for that work first. Finish the \
                 row, or mark it (cancelled) if it is not to be done.",
            );
        }
    }
}

fn with_details(queue: &Queue, row: &Row) -> String {
    queue.details(row).lines().fold(row.text.to_string(), |text, line| text + "\n  " + line)
}

/// Parents, and rows that name no work, are nothing that another row could need.
fn was_passed_over(row: &Row) -> bool {
    let kind = row.blocker().map(|blocker| &blocker.kind);
    !matches!(kind, None | Some(BlockerKind::SubRows(_) | BlockerKind::Placeholder))
}
