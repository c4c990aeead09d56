//! The parts that mails, alerts and the status build their paragraphs from.

use super::layout::{BOLD, Paragraph, clip};
use super::{ProjectNames, ROW_CHARS, reason, tree, words};
use crate::forecast::to_read::{Notice, ToRead};
use crate::forecast::workers::last_words;
use crate::forecast::{Fix, Trouble};
use crate::memory::{Check, Memory, RowId, TreeEvent, Worker};
use crate::queue::{Queue, State};

/// So many lines of a failing check's output are shown.
const CHECK_LINES: usize = 4;

impl Paragraph {
    /// The blocked row at `index`, whole. If it gives no reason, the agent's last message may.
    pub fn question(self, queue: &Queue, index: usize, memory: &Memory, id: Option<RowId>) -> Self {
        let (line, text) = (queue.rows()[index].line, queue.identity(index));
        let message = || {
            memory.earlier.get(&id?)?.last.as_ref()?.message.as_deref().map(words::quoted_message)
        };
        let reason = Some(queue.reason_given(index)).filter(|reason| !reason.is_empty());
        match reason {
            Some(whole) if whole.contains(text) => {
                self.styled(BOLD, format!("Question on line {line}:")).say([whole])
            }
            _ => self
                .styled(BOLD, format!("Question on line {line}, \"{text}\":"))
                .say([reason.or_else(message).unwrap_or("It waits for you.".into())]),
        }
    }

    pub fn how_to_answer(self, queue: &Queue, index: usize) -> Self {
        let row = &queue.rows()[index];
        let waits = row.blockers.iter().filter(|blocker| blocker.kind.state() == State::Blocked);
        self.say([match row.takes_answer() {
            true => format!(
                "To answer, write \"{}\" under that row.",
                words::answer_form(queue.language(row))
            ),
            false => format!(
                "To let it go on: {}",
                reason::how_to_remove(row.line, &Vec::from_iter(waits.cloned()))
            ),
        }])
    }

    /// What the agent or the check last said of this `trouble`.
    pub fn evidence(self, memory: &Memory, worker: &Worker, trouble: &Trouble) -> Self {
        let end = memory.units_of(worker).rev().find_map(|unit| Some((unit, unit.end.as_ref()?)));
        match (trouble, end) {
            (Trouble::CheckFails, _) => memory
                .workers
                .get(worker)
                .iter()
                .flat_map(|call| &call.check)
                .fold(self, Self::check),
            (Trouble::AgentDown(outage), _) => self.say(words::last_words(
                last_words(memory, worker).exit,
                outage.message.as_deref(),
                &[],
            )),
            (Trouble::Idle, Some((unit, end))) => {
                let (heard, name) =
                    (end.ending.heard(), clip(words::unit_name(&unit.handout), ROW_CHARS));
                let exit = end.outcome().came_to_nothing().then_some(end.ending.exit);
                self.say([format!("Its last task was: {name}")]).say(words::last_words(
                    exit,
                    heard.message.as_deref(),
                    &heard.refused,
                ))
            }
            _ => self,
        }
    }

    pub fn check(self, check: &Check) -> Self {
        let lines: Vec<_> = check.output.lines().filter(|line| !line.trim().is_empty()).collect();
        let end = &lines[lines.len().saturating_sub(CHECK_LINES)..];
        let ending = if end.is_empty() { "printed nothing." } else { "ends with:" };
        self.say([format!("The check, {}, {ending}", clip(&check.command, ROW_CHARS))])
            .say(end.iter().map(|line| format!("  {}", clip(line, ROW_CHARS))))
    }

    /// What became of the files that the row with this `id` left.
    pub fn leftovers(self, to_read: &ToRead, id: RowId) -> Self {
        to_read.notices.iter().fold(self, |paragraph, notice| match notice {
            Notice::Tree(TreeEvent::PutAway { row, saved, .. }) if *row == id => {
                let label = format!("Its unfinished work ({}) was saved. To bring it back: ", tree::few_files(&saved.files));
                paragraph.command(&label, Some(tree::restore_command(saved)))
            }
            Notice::Tree(TreeEvent::Stayed { row, files, .. }) if *row == id => {
                paragraph.say([format!("Files that may hold its unfinished work could not safely be moved, and are still in the project: {}.", tree::few_files(files))])
            }
            _ => paragraph,
        })
    }

    pub fn fix(self, fix: &Fix, names: &ProjectNames) -> Self {
        match (fix, &names.start) {
            (Fix::Agent, _) => self.command(
                "Fix: Put right what holds the agent up, and then run: ",
                Some(names.command("--resume")),
            ),
            (Fix::RestoreWait, _) => self.command(
                "Fix: Write its wait or its date again. To let it go out instead: ",
                Some(names.command("--resume")),
            ),
            (Fix::Start | Fix::Restart, Some(start)) => {
                self.command("Fix: Start it with: ", Some(start.clone()))
            }
            (Fix::RewriteRow { line, language, is_answered }, _) => {
                let wait = words::wait_form(*language, *is_answered);
                self.styled(BOLD, format!("Fix: Add what the agent lacks to the text of line {line}, split it into sub-rows, or {wait}."))
            }
            (Fix::Tree(Some(_)), _) => self.command("Fix: ", Some(fix.to_string())),
            _ => self.styled(BOLD, format!("Fix: {fix}")),
        }
    }
}
