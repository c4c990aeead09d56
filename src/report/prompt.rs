//! A unit in words: all that a fresh agent needs.

use std::fmt;

use serde::{Serialize, Serializer};

use super::words;
use super::{AnswerText, Wording, reason, tree, why};
use crate::dispatch::{Context, Unit};
use crate::escape::shorten;
use crate::memory::{Repair, Work};
use crate::queue::{BlockerKind, Queue, Row, State};

/// The `row` of a refill. Scripts depend on every byte.
const REFILL_ORDER: &str = "refill | The queue has no row that can be taken today. Do not stop. \
    (1) Read the goal and the whole queue, dated and blocked rows included. \
    (2) Open at least three rows that can be taken today. \
    (3) Leave the last row undated - a queue whose every row is scheduled is empty tomorrow. \
    (4) Write one line of reasoning in the decision log, and commit.";
const PROBE: &str = "This is only a test that you are available. Reply with the one word OK. \
    Use no tool, and change nothing.";

/// How many other rows a prompt lists, and how many characters of each.
const MOST_ROWS: usize = 5;
const MOST_LOST_ROWS: usize = 50;
const LISTED_CHARS: usize = 200;
/// A date without a year that is read as more days past than this may have meant the coming one.
const LONG_PAST: i32 = 60;

/// What an agent is told. It prints in full.
#[derive(Debug, Default)]
pub struct Prompt {
    /// Each paragraph: our own words, which are never cut, and then the user's, which may be.
    paragraphs: Vec<(String, String)>,
}

/// The row's text, or the one-line order that stands for it.
pub fn order(unit: &Unit, queue: &Queue, wording: &Wording) -> String {
    if let Some(index) = unit.row {
        return queue.rows()[index].text.to_string();
    }
    match unit.work {
        Work::Row | Work::Refill => wording.refill_order.unwrap_or(REFILL_ORDER).to_owned(),
        Work::Repair(Repair::Conflict) => format!(
            "repair | Take no row: {}. Fix the queue so that it keeps every row and every tick \
             of both sides once, with no conflict marker left, and commit.",
            why::unit(unit, queue)
        ),
        Work::Repair(Repair::Wipe) => format!(
            "repair | Take no row: {}. Restore them from git history, each in its place and with its markers \
             and details, unless they are finished or were removed on purpose. Keep every tick, and commit.",
            why::unit(unit, queue)
        ),
        Work::Repair(Repair::Check) => {
            "repair | Take no row: the project's check passed before, and now \
            fails. Fix the cause without weakening the check, and commit."
                .to_owned()
        }
        Work::Repair(Repair::Tree) => format!(
            "repair | Take no row: {}. Finish or abort what the last unit began, so that the project is on its \
             branch with no conflict, and no commit or uncommitted edit is lost.",
            why::unit(unit, queue)
        ),
        Work::Repair(Repair::Uncommitted) => {
            "repair | Take no row: the last row is ticked, but its work is not committed. Commit that work, and \
             delete only what was scratch."
                .to_owned()
        }
        Work::Review => "review | Check that the work of the finished rows is really done. Change no code.".to_owned(),
        Work::Probe => format!("probe | {PROBE}"),
    }
}

impl Prompt {
    pub(super) fn new(unit: &Unit, text: &AnswerText, queue: &Queue, wording: &Wording) -> Self {
        let mut prompt = Self::default();
        let (file, order) = (shorten(wording.file, 1000), text.row.clone().unwrap_or_default());
        match (&unit.work, text.lineno) {
            (Work::Probe, _) => prompt.say(PROBE),
            (_, Some(line)) => prompt.quote(format!("Your task is the row on line {line} of the queue, {file}:\n\n"), order),
            (Work::Refill, _) if wording.refill_order.is_none() => prompt.say(format!(
                "Your task is about the queue, {file}:\n\nIt has no row that can be taken today, so plan the next work."
            )),
            _ => prompt.quote(format!("Your task is about the queue, {file}:\n\n"), order),
        }
        prompt.quote("Its details:\n", text.details.clone());
        prompt.quote("It stands under: ", text.context.join(" > "));
        let context = &*unit.context;
        let Context { lost, after, .. } = context;
        match (unit.work, unit.row) {
            (Work::Row, Some(index)) => prompt.for_row(queue, index, &unit.context),
            (_, Some(index)) => {
                prompt.parents(queue, &queue.rows()[index]);
                prompt.say(
                    "This row is the queue's generator. It stays open and undated: do not tick it.",
                );
                prompt.for_refill(queue);
            }
            (Work::Refill, _) => prompt.for_refill(queue),
            (Work::Repair(Repair::Wipe), _) => {
                let shown = lost
                    .iter()
                    .take(MOST_LOST_ROWS)
                    .map(|text| format!("- {}", shorten(text, LISTED_CHARS)));
                let more = lost
                    .len()
                    .checked_sub(MOST_LOST_ROWS + 1)
                    .map(|more| format!("- and {} more", more + 1));
                prompt.quote("The lost rows:\n", shown.chain(more).collect::<Vec<_>>().join("\n"));
            }
            (Work::Repair(_), _) => {
                if let Some(before) = &context.before {
                    prompt.quote("The last row was: ", before.text.clone());
                    prompt.quote("Its commits: ", tree::commit_ids(&before.left.commits));
                    prompt.quote(
                        "Its unfinished work was taken out of the project. This brings it back:\n",
                        before.left.saved.last().map(tree::restore_command).unwrap_or_default(),
                    );
                }
            }
            (Work::Review, _) => {
                let rows = context.finished.iter().map(|row| {
                    format!(
                        "- {} ({})",
                        shorten(&row.text, LISTED_CHARS),
                        tree::commit_ids(&row.commits)
                    )
                });
                prompt
                    .quote("The rows, with their commits:\n", rows.collect::<Vec<_>>().join("\n"));
                prompt.say("For work that is missing, wrong or faked, weakened tests included, open a row ahead of the other open rows, and commit the queue.");
            }
            (Work::Probe, _) => return prompt,
            _ => {}
        }
        if let Some(last) = &context.earlier.last {
            prompt.say(format!("The last try {}.", words::exit(last.exit)));
            prompt.quote("Its last message:\n", last.message.clone().unwrap_or_default());
            prompt.quote(
                "Its log: ",
                wording.last_log.map(|log| log.display().to_string()).unwrap_or_default(),
            );
        }
        prompt.quote("The commits of earlier tries: ", tree::commit_ids(&context.earlier.commits));
        prompt.quote(
            "These uncommitted files are from earlier work on this task:\n",
            tree::file_list(&context.own_files),
        );
        prompt.quote("These uncommitted files are not this task's. Leave them alone, and out of your commit:\n", tree::file_list(&context.other_files));
        prompt.quote(
            "Earlier work on it was taken out of the project. This brings it back:\n",
            context.earlier.saved.last().map(tree::restore_command).unwrap_or_default(),
        );
        prompt.quote(
            "The project's check is this shell command: ",
            context.check_command.clone().unwrap_or_default(),
        );
        prompt.quote(
            "It fails now. The end of its output:\n",
            context.check_output.clone().unwrap_or_default(),
        );
        if let Some(exit) = *after {
            prompt.say(format!(
                "The unit before this one {}, so uncommitted work may be lying about. Use it if it belongs to \
                 this task, and otherwise keep it out of your commit.",
                words::exit(exit)
            ));
        }
        prompt
    }

    fn say(&mut self, ours: impl Into<String>) {
        self.paragraphs.push((ours.into(), String::new()));
    }

    /// Adds nothing if the user's text is empty.
    fn quote(&mut self, ours: impl Into<String>, users: String) {
        if !users.is_empty() || self.paragraphs.is_empty() {
            self.paragraphs.push((ours.into(), users));
        }
    }

    fn parents(&mut self, queue: &Queue, row: &Row) {
        let parents = queue
            .parent_details(row)
            .into_iter()
            .map(|(text, details)| format!("{text}\n{details}"));
        self.quote("The details of the items above it:\n", parents.collect::<Vec<_>>().join("\n"));
    }

    fn for_row(&mut self, queue: &Queue, index: usize, context: &Context) {
        let (row, tomorrow) = (&queue.rows()[index], queue.day().plus(1));
        self.parents(queue, row);
        self.say("First read the top of the queue, and the text around the row, for the goal and the standing rules.");
        let mut above: Vec<_> =
            (0..index).rev().filter(|&above| was_passed_over(&queue.rows()[above])).collect();
        above.sort_by_key(|&above| queue.rows()[above].is_set_aside());
        above.truncate(MOST_ROWS);
        if !above.is_empty() {
            above.sort();
            self.quote(
                "These rows above it are still open, and were passed over:\n",
                list(queue, above),
            );
            self.say(format!(
                "If this row needs one of them first, do nothing but date it tomorrow: add (not before {tomorrow}) to it."
            ));
        }
        if let Some(date) =
            row.date.filter(|&date| row.year_is_guessed && queue.day().days_after(date) > LONG_PAST)
        {
            self.say(format!(
                "Its date has no year, and was read as {date}, which is long past. If the coming one was meant, \
                 only add the year to the date, and leave the row open."
            ));
        }
        if row.in_progress {
            self.say(
                "Its box says that work on it has begun, so look for that work first. Finish the row, or mark it \
                 (cancelled) if it is not to be done.",
            );
        }
        if let Context { tries: tries @ 1.., max_tries, retry, .. } = *context {
            let number = tries + 1;
            let which = match retry {
                Some(_) => "a retry of a stuck row".to_owned(),
                None => format!("of {max_tries} before it is passed over"),
            };
            self.say(format!(
                "This is try {number} ({which}). The row is still open after earlier tries, so look for their work first. \
                 If it is too big, split it into indented sub-rows."
            ));
        }
        self.say(format!(
            "Do this one row. When it is done, tick its box on line {} (make it [x]) and commit. \
             If only a person can take it further, add (wait: the reason) to the row and leave it open.",
            row.line
        ));
        if queue.last_row() == Some(index) {
            self.say(
                "This is the last open row. If its job is to write new rows, do not tick it: put (generator) at the \
                 start of its text, and go on as one. That is, open rows above it only for what the goal still needs. \
                 If there is nothing, add one \"- [ ] (wait: the reason) what to decide\" row. Then commit.",
            );
        }
    }

    fn for_refill(&mut self, queue: &Queue) {
        if queue.has_text_but_no_rows() {
            self.say(
                "The file has text but no rows. If it lists its work in another form, such as a table, headings or \
                 plain bullets, rewrite that work as rows, ticked if it is finished, and invent none.",
            );
        }
        self.say(
            "The goal is at the top of the queue, or else in the README. Read it and the whole queue, check the \
             project against it, and open rows only for what is unmet. If the goal is met, or all that is left needs \
             a person or a later day, invent nothing. Instead add one row that says so, unless it is there already, \
             as in \"- [ ] (wait: the goal is met) Set the next goal\". Either way, commit.",
        );
        self.say(format!(
            "Write each new row unindented, on a line of its own, as \"- [ ] (kind) what to do\". The kind is routine \
             (a script can do it), judgment (someone has to decide) or upstream (the plan is in question). \
             Put the new rows {}: under a heading such as Done, Deferred or Blocked they would never be taken. \
             Leave the dates and wait markers of other rows as they are. Today is {}, and a date needs its year.",
            queue.insertion_point(),
            queue.day()
        ));
        let stuck =
            (0..queue.rows().len()).filter(|&index| queue.rows()[index].state() == State::Stuck);
        self.quote(
            "These rows are stuck, so do not write them again:\n",
            list(queue, stuck.take(2 * MOST_ROWS)),
        );
        for blocker in queue.unreadable().iter().take(MOST_ROWS) {
            let (cause, fix) = (reason::cause(blocker), reason::fix(blocker));
            self.say(format!("A row is kept back because {cause}. If its meaning is plain: {fix}"));
        }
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
            let prompt = paragraphs.collect::<Vec<_>>().join("\n\n");
            if size(&prompt) < limit || most == 0 {
                return prompt;
            }
            most = most / 8 * 7;
        }
    }
}

/// Parents, and rows that name no work, are nothing that another row could need.
fn was_passed_over(row: &Row) -> bool {
    let kind = row.blocker().map(|blocker| &blocker.kind);
    !matches!(kind, None | Some(BlockerKind::SubRows(_) | BlockerKind::Placeholder))
}

fn list(queue: &Queue, indexes: impl IntoIterator<Item = usize>) -> String {
    let lines = indexes.into_iter().map(|index| {
        let row = &queue.rows()[index];
        let why = match (row.state(), row.date) {
            (State::Postponed, Some(date)) => format!("postponed to {date}"),
            (state, _) => format!("{state}: {}", reason::reason(queue, index)),
        };
        format!("- line {} ({why}): {}", row.line, shorten(&row.text, LISTED_CHARS))
    });
    lines.collect::<Vec<_>>().join("\n")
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
