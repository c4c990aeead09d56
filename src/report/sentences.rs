//! The parts that mails, alerts and the status build their paragraphs from.

use super::layout::{BOLD, Paragraph, RED, clip};
use super::{ProjectNames, ROW_CHARS, Report, reason, tree, words};
use crate::forecast::to_read::{Notice, ToRead};
use crate::forecast::workers::last_words;
use crate::forecast::{Fix, Trouble};
use crate::memory::{Check, Memory, RowId, TreeEvent, Worker};
use crate::queue::{Queue, State};

/// So many lines of a failing check's output are shown.
const CHECK_LINES: usize = 4;

impl Paragraph {
    /// It opens with what is wrong.
    pub fn cause(clause: &str) -> Self {
        Self::new(RED, words::sentence(clause))
    }

    /// The command that shows the log of the unit with this `number`, if there is one.
    pub fn log(self, report: &Report, number: Option<u64>) -> Self {
        let Some(number) = number.filter(|&it| (report.log)(it).is_some()) else { return self };
        let command = report.names.command(&format!("--log --unit {number}"));
        self.command("To see its log: ", Some(command))
    }

    /// The blocked row at `index`, whole. If it gives no reason, the agent's last message may.
    pub fn question(self, queue: &Queue, index: usize, memory: &Memory, id: Option<RowId>) -> Self {
        let (line, text) = (queue.rows()[index].line, queue.identity(index));
        let message = || {
            memory.earlier.get(&id?)?.last.as_ref()?.message.as_deref().map(words::quoted_message)
        };
        match words::non_empty(queue.reason_given(index)) {
            Some(whole) if whole.contains(text) => {
                self.styled(BOLD, format!("Question on line {line}:")).say([whole])
            }
            reason => self
                .styled(BOLD, format!("Question on line {line}, \"{text}\":"))
                .say([reason.or_else(message).unwrap_or("It waits for you.".into())]),
        }
    }

    pub fn how_to_answer(self, queue: &Queue, index: usize) -> Self {
        let row = &queue.rows()[index];
        if row.takes_answer() {
            let form = words::answer_form(queue.language(row));
            return self.say([format!("To answer, write \"{form}\" under that row.")]);
        }
        let waits = row.blockers.iter().filter(|blocker| blocker.kind.state() == State::Blocked);
        self.say([format!("To let it go on: {}", reason::how_to_remove(row.line, waits))])
    }

    /// What the agent or the check last said of this `trouble`.
    pub fn evidence(self, memory: &Memory, worker: &Worker, trouble: &Trouble) -> Self {
        let end = memory.units_of(worker).rev().find_map(|unit| Some((unit, unit.end.as_ref()?)));
        match (trouble, end) {
            (Trouble::CheckFails, _) => {
                let check = memory.workers.get(worker).and_then(|call| call.check.as_ref());
                check.into_iter().fold(self, Self::check)
            }
            (Trouble::AgentDown(outage), _) => {
                let exit = last_words(memory, worker).exit;
                self.say(words::last_words(exit, outage.message.as_deref(), &[]))
            }
            (Trouble::Idle, Some((unit, end))) => {
                let name = clip(words::unit_name(&unit.handout), ROW_CHARS);
                let exit = end.outcome().came_to_nothing().then_some(end.ending.exit);
                let heard = end.ending.heard();
                let said = words::last_words(exit, heard.message.as_deref(), &heard.refused);
                self.say([format!("Its last task was: {name}")]).say(said)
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
                let files = tree::few_files(&saved.files);
                let label = format!("Its unfinished work ({files}) was saved. To bring it back: ");
                paragraph.command(&label, Some(tree::restore_command(saved)))
            }
            Notice::Tree(TreeEvent::Stayed { row, files, .. }) if *row == id => {
                paragraph.say([tree::stayed("its unfinished work", files)])
            }
            _ => paragraph,
        })
    }

    pub fn fix(self, fix: &Fix, names: &ProjectNames) -> Self {
        let resume = Some(names.command("--resume"));
        match (fix, &names.start) {
            (Fix::Agent, _) => {
                self.command("Fix: Put right what holds the agent up, and then run: ", resume)
            }
            (Fix::RestoreWait, _) => self.command(
                "Fix: Write its wait or its date again. To let it go out instead: ",
                resume,
            ),
            (Fix::Start | Fix::Restart, Some(start)) => {
                self.command("Fix: Start it with: ", Some(start.clone()))
            }
            (Fix::RewriteRow { line, language, is_answered }, _) => {
                let wait = words::wait_form(*language, *is_answered);
                let add = format!("Add what the agent lacks to the text of line {line}");
                self.styled(BOLD, format!("Fix: {add}, split it into sub-rows, or {wait}."))
            }
            (Fix::Tree(Some(_)), _) => self.command("Fix: ", Some(fix.to_string())),
            _ => self.styled(BOLD, format!("Fix: {fix}")),
        }
    }
}
