//! From one morning to the next: dates come, and the loop takes rows in its order.
//!
//! A row is looked at again only when something about it changes, so a year of mornings costs
//! little more than one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::calendar::Day;
use crate::queue::{Counts, Queue, State, Turn, Unmet, Waits};

/// The work that one day has.
#[derive(Clone, Copy)]
pub struct Supply {
    pub day: Day,
    /// The rows in the morning.
    pub counts: Counts,
    /// Whether a marked generator is among the actionable ones.
    pub has_generator: bool,
    /// How many others the loop can close, up to its pace. That includes rows which earlier ones free.
    pub closable: usize,
    /// How many rows it is left wanting, which new rows would go to first.
    pub owed: usize,
}

/// Each morning's supply. Unless the loop `uses_rows_up`, each finds the queue as it is now.
pub fn mornings(queue: &Queue, days: u32, pace: usize, uses_rows_up: bool) -> Vec<Supply> {
    let rows = queue.rows();
    let mut simulation = Simulation {
        queue,
        day: queue.day(),
        counts: Counts::default(),
        states: vec![None; rows.len()],
        sub_rows: rows.iter().map(|row| row.sub_rows).collect(),
        is_behind: rows.iter().map(|row| row.is_behind()).collect(),
        unmet: Unmet::new(queue),
        waiting_for: BTreeMap::new(),
        postponed: BTreeMap::new(),
        actionable: BinaryHeap::new(),
    };
    (0..rows.len()).for_each(|index| simulation.follow_dependency(index));
    let mornings = (0..days).map(|later| {
        simulation.advance_to(queue.day().plus(later as i32));
        let (day, counts) = (simulation.day, simulation.counts);
        let has_generator =
            queue.generator().is_some_and(|it| simulation.states[it] == Some(State::Actionable));
        let closable = match uses_rows_up {
            true => simulation.take(pace),
            false if simulation.actionable.len() >= pace => pace,
            false => simulation.clone().take(pace),
        };
        Supply {
            day,
            counts,
            has_generator,
            closable,
            owed: if uses_rows_up { pace - closable } else { 0 },
        }
    });
    mornings.collect()
}

#[derive(Clone)]
struct Simulation<'q> {
    queue: &'q Queue<'q>,
    day: Day,
    counts: Counts,
    /// For each row: the state that it is counted in, how many of its sub-rows are left, and whether
    /// an earlier row holds it under `(in order)`.
    states: Vec<Option<State>>,
    sub_rows: Vec<u32>,
    is_behind: Vec<bool>,
    unmet: Unmet<'q>,
    /// The rows to look at again when a row closes, and when a day comes.
    waiting_for: BTreeMap<usize, Vec<usize>>,
    postponed: BTreeMap<Day, Vec<usize>>,
    /// Without a marked generator, which is never used up.
    actionable: BinaryHeap<Reverse<(Turn, usize)>>,
}

impl Simulation<'_> {
    /// Notes the row that this one waits for next, and updates it.
    fn follow_dependency(&mut self, index: usize) {
        if let Some((awaited, _)) = self.unmet.awaited(index) {
            self.waiting_for.entry(awaited).or_default().push(index);
        }
        self.update(index);
    }

    /// Brings the state of a row up to date, and those of the later rows that it no longer holds.
    fn update(&mut self, mut index: usize) {
        loop {
            let row = &self.queue.rows()[index];
            let waits = Waits {
                sub_rows: self.sub_rows[index] > 0,
                dependency: self.unmet.awaited(index).is_some(),
                earlier_row: self.is_behind[index],
            };
            self.set_state(index, row.state_on(self.day, waits));
            let is_freed = |&next: &usize| {
                self.is_behind[next] && !waits.earlier_row && !row.holds_later_rows(self.day, waits)
            };
            let Some(next) = row.next_in_order.map(|it| it as usize).filter(is_freed) else {
                return;
            };
            (self.is_behind[next], index) = (false, next);
        }
    }

    /// Counts a row, and puts it where its state says.
    fn set_state(&mut self, index: usize, state: State) {
        match self.states[index].replace(state) {
            Some(old) if old == state => return,
            Some(old) => self.counts[old] -= 1,
            None => {}
        }
        self.counts[state] += 1;
        match (state, self.queue.rows()[index].date) {
            (State::Postponed, Some(date)) => self.postponed.entry(date).or_default().push(index),
            (State::Actionable, _) if self.queue.generator() != Some(index) => {
                self.actionable.push(Reverse(self.queue.order(index)))
            }
            _ => {}
        }
    }

    fn advance_to(&mut self, day: Day) {
        self.day = day;
        for index in self.postponed.remove(&day).unwrap_or_default() {
            self.update(index);
        }
        self.counts.next = self.postponed.keys().next().copied();
    }

    /// Closes up to `pace` rows, each of which may free others, and tells how many.
    fn take(&mut self, pace: usize) -> usize {
        for taken in 0..pace {
            let Some(Reverse((_, index))) = self.actionable.pop() else { return taken };
            self.counts[State::Actionable] -= 1;
            self.unmet.close(index);
            if let Some(parent) = self.queue.rows()[index].parent {
                self.sub_rows[parent as usize] -= 1;
                self.update(parent as usize);
            }
            for waiting in self.waiting_for.remove(&index).unwrap_or_default() {
                self.follow_dependency(waiting);
            }
        }
        pace
    }
}
