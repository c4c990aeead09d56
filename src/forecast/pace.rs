//! From one morning to the next: dates come, and the loop takes rows from the top.
//!
//! A row is looked at again only when something about it changes, so a year of mornings costs
//! little more than one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::Outlook;
use crate::calendar::Day;
use crate::queue::{Hindrances, Queue, State, Tally};

/// Each morning, its rows, and how many of them that day takes.
pub fn mornings(queue: &Queue, stuck: &Hindrances, outlook: &Outlook) -> Vec<(Day, Tally, usize)> {
    let first = queue.day();
    if outlook.days == 1 {
        return vec![(first, queue.standings(stuck).map(|(_, reason)| reason).collect(), 0)];
    }
    let mut stock = Stock {
        queue,
        stuck,
        day: first,
        tally: Tally::default(),
        sub_rows: queue.rows().iter().map(|row| row.sub_rows).collect(),
        postponed: BTreeMap::new(),
        actionable: BinaryHeap::new(),
    };
    (0..queue.rows().len()).for_each(|index| stock.shelve(index));
    let mornings = (0..outlook.days).map(|later| {
        stock.dawn(first.plus(later as i32));
        let tally = stock.tally;
        let taken = (0..outlook.pace.unwrap_or(0)).map_while(|_| stock.take()).count();
        (stock.day, tally, taken)
    });
    mornings.collect()
}

struct Stock<'q> {
    queue: &'q Queue<'q>,
    stuck: &'q Hindrances,
    day: Day,
    tally: Tally,
    /// For each row, how many of its sub-rows are left.
    sub_rows: Vec<u32>,
    postponed: BTreeMap<Day, Vec<usize>>,
    /// Without a marked generator, which is never used up.
    actionable: BinaryHeap<Reverse<usize>>,
}

impl Stock<'_> {
    /// Counts a row, and puts it where its state says.
    fn shelve(&mut self, index: usize) {
        let state = self.queue.reason(index, self.day, self.sub_rows[index], self.stuck).state();
        self.tally[state] += 1;
        match (state, self.queue.rows()[index].date) {
            (State::Postponed, Some(date)) => self.postponed.entry(date).or_default().push(index),
            (State::Actionable, _) if self.queue.generator() != Some(index) => {
                self.actionable.push(Reverse(index))
            }
            _ => {}
        }
    }

    fn dawn(&mut self, day: Day) {
        self.day = day;
        for index in self.postponed.remove(&day).unwrap_or_default() {
            self.tally[State::Postponed] -= 1;
            self.shelve(index);
        }
        self.tally.next = self.postponed.keys().next().copied();
    }

    /// Closes the first actionable row, which may free its parent.
    fn take(&mut self) -> Option<()> {
        let Reverse(index) = self.actionable.pop()?;
        self.tally[State::Actionable] -= 1;
        if let Some(parent) = self.queue.rows()[index].parent {
            self.tally[State::Held] -= 1;
            self.sub_rows[parent as usize] -= 1;
            self.shelve(parent as usize);
        }
        Some(())
    }
}
