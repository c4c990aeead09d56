//! F1 and F3: whether a morning has enough to take.

use std::cell::OnceCell;

use super::generator::remove;
use super::pace::Supply;
use super::{Finding, Fix, Health, Problem};
use crate::calendar::Day;
use crate::dispatch::rest::asks_for_goal;
use crate::memory::FileState;
use crate::queue::{BlockerKind, Counts, InsertionPoint, Queue, Row, State};

/// Judges the mornings in order.
pub struct Shortage<'q> {
    queue: &'q Queue<'q>,
    file: FileState,
    pub agent_is_suspect: bool,
    /// The index of the row that a stalled loop waits on.
    question: Option<usize>,
    /// That of the first row with an agent's question.
    asked: Option<usize>,
    pace: Option<usize>,
    /// Rows that earlier days would have taken if they were there. New rows go to those days first.
    owed: usize,
    /// Refills have stopped finding work, and no morning so far has had a row.
    is_stalled: bool,
    insertion_point: OnceCell<InsertionPoint>,
    nearest_to_free: OnceCell<Option<&'q Row<'q>>>,
}

impl<'q> Shortage<'q> {
    pub fn new(queue: &'q Queue, health: Option<&'q Health>, pace: Option<usize>) -> Self {
        let stalled = health.and_then(|health| health.stalled_refills(queue));
        let (is_stalled, question) = (stalled.is_some(), stalled.flatten());
        let asked = health.and_then(|health| {
            let mut rows = queue.rows().iter().zip(&health.seen.ids).enumerate();
            rows.position(|(index, (row, id))| {
                row.takes_answer()
                    && health.memory.marked.contains_key(id)
                    && !asks_for_goal(queue, index)
            })
        });
        let file = health.map(|health| health.memory.file).unwrap_or_default();
        let (owed, agent_is_suspect, insertion_point, nearest_to_free) = Default::default();
        Self {
            queue,
            file,
            agent_is_suspect,
            question,
            asked,
            pace,
            owed,
            is_stalled,
            insertion_point,
            nearest_to_free,
        }
    }

    /// The finding for the next morning.
    pub fn finding(&mut self, supply: Supply) -> Option<Finding> {
        let Supply { day, counts, has_generator, closable, owed } = supply;
        let actionable = counts[State::Actionable];
        self.is_stalled &= actionable == usize::from(has_generator);
        let available = actionable.max(closable + usize::from(has_generator));
        let short = self.pace.unwrap_or(1).saturating_sub(available);
        let needed = (self.owed + short).max(1);
        self.owed += owed;

        if self.file == FileState::Finished {
            return Some(Finding::new(None, Problem::PlanFinished, Fix::NextPlan));
        }
        let problem = match self.pace {
            _ if actionable == 0 => Problem::NothingToTake { day, counts },
            _ if self.is_stalled => Problem::OnlyGenerator { day },
            Some(pace) if short > 0 => Problem::TooFew { day, counts, pace },
            _ => return None,
        };
        // One freed row clears F1, unless an earlier day would use it up.
        let one_will_do = !matches!(problem, Problem::TooFew { .. })
            && (self.pace.is_none() || day == self.queue.day());
        let (line, fix) =
            self.fix_for_loop(&counts).unwrap_or_else(|| self.fix(day, needed, one_will_do));
        Some(Finding::new(line, problem, fix))
    }

    /// Where the cause lies in what the loop did, the fix is not to write more rows.
    fn fix_for_loop(&self, counts: &Counts) -> Option<(Option<u32>, Fix)> {
        if self.file != FileState::Sound {
            return Some((None, Fix::RestoreRows));
        }
        if self.agent_is_suspect && counts[State::Stuck] > 0 {
            return Some((None, Fix::Agent));
        }
        let is_empty = counts[State::Actionable] == 0 && counts[State::Postponed] == 0;
        let index =
            self.question.filter(|_| self.is_stalled).or(self.asked.filter(|_| is_empty))?;
        let (row, question) = (&self.queue.rows()[index], self.queue.with_reason(index));
        let (line, language) = (row.line, self.queue.language(row));
        let fix = match asks_for_goal(self.queue, index) {
            true => Fix::NextGoal(line),
            false if row.takes_answer() => Fix::Answer { line, question, language },
            false => remove(row, |_| true),
        };
        Some((Some(line), fix))
    }

    fn fix(&self, day: Day, count: usize, one_will_do: bool) -> (Option<u32>, Fix) {
        if self.queue.goal_is_unwritten() {
            return (None, Fix::WriteGoal);
        }
        if self.queue.has_text_but_no_rows() {
            return (None, Fix::RewriteAsRows);
        }
        let to_free = self.nearest_to_free.get_or_init(|| nearest_to_free(self.queue));
        if let Some(row) = to_free.filter(|_| one_will_do) {
            let has_come =
                |kind: &BlockerKind| matches!(*kind, BlockerKind::Date(date) if date <= day);
            return (Some(row.line), remove(row, |blocker| !has_come(&blocker.kind)));
        }
        let at = self.insertion_point();
        let line = if let InsertionPoint::Above(line) = at { Some(line) } else { None };
        (line, Fix::AddRows { count, at })
    }

    fn insertion_point(&self) -> InsertionPoint {
        *self.insertion_point.get_or_init(|| self.queue.insertion_point())
    }
}

/// The postponed row whose day is nearest, or else the first blocked one, with nothing else
/// against it. Failing those, it is a row that is set aside while another waits for it.
fn nearest_to_free<'q>(queue: &'q Queue) -> Option<&'q Row<'q>> {
    let rows = queue.rows();
    let would_be_free = |row: &&Row| row.sub_rows == 0 && !row.waits_for_another();
    let with_work =
        (0..rows.len()).filter(|&index| !asks_for_goal(queue, index)).map(|index| &rows[index]);
    let candidates = with_work.filter(would_be_free).filter_map(|row| match row.state() {
        State::Postponed => Some(((false, row.date), row)),
        State::Blocked => Some(((true, None), row)),
        _ => None,
    });
    let awaited = rows.iter().filter_map(|row| {
        let BlockerKind::After { line } = row.blocker()?.kind else { return None };
        rows.get(rows.partition_point(|row| row.line < line))
    });
    let nearest = candidates.min_by_key(|(order, _)| *order).map(|(_, row)| row);
    nearest.or_else(|| awaited.filter(would_be_free).find(|row| row.is_set_aside()))
}
