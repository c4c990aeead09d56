//! From one morning to the next: dates come, and the loop takes rows in its order.
//!
//! A row is looked at again only when something about it changes, so a year of mornings costs
//! little more than one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::calendar::Day;
use crate::queue::{Counts, Queue, State, Turn};

/// Each morning, its rows, and how many of them that day takes.
pub fn mornings(queue: &Queue, days: u32, pace: usize) -> Vec<(Day, Counts, usize)> {
    let mut simulation = Simulation {
        queue,
        day: queue.day(),
        counts: Counts::default(),
        sub_rows: queue.rows().iter().map(|row| row.sub_rows).collect(),
        postponed: BTreeMap::new(),
        actionable: BinaryHeap::new(),
    };
    (0..queue.rows().len()).for_each(|index| simulation.add(index));
    let mornings = (0..days).map(|later| {
        simulation.advance_to(queue.day().plus(later as i32));
        let counts = simulation.counts;
        let taken = (0..pace).map_while(|_| simulation.take()).count();
        (simulation.day, counts, taken)
    });
    mornings.collect()
}

struct Simulation<'q> {
    queue: &'q Queue<'q>,
    day: Day,
    counts: Counts,
    /// For each row, how many of its sub-rows are left.
    sub_rows: Vec<u32>,
    postponed: BTreeMap<Day, Vec<usize>>,
    /// Without a marked generator, which is never used up.
    actionable: BinaryHeap<Reverse<(Turn, usize)>>,
}

impl Simulation<'_> {
    /// Counts a row, and puts it where its state says.
    fn add(&mut self, index: usize) {
        let row = &self.queue.rows()[index];
        let state = row.state_on(self.day, self.sub_rows[index]);
        self.counts[state] += 1;
        match (state, row.date) {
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
            self.counts[State::Postponed] -= 1;
            self.add(index);
        }
        self.counts.next = self.postponed.keys().next().copied();
    }

    /// Closes the next row, which may free its parent.
    fn take(&mut self) -> Option<()> {
        let Reverse((_, index)) = self.actionable.pop()?;
        self.counts[State::Actionable] -= 1;
        if let Some(parent) = self.queue.rows()[index].parent {
            self.counts[State::Held] -= 1;
            self.sub_rows[parent as usize] -= 1;
            self.add(parent as usize);
        }
        Some(())
    }
}
