//! How many rows are in each state.

use std::ops::{Index, IndexMut};

use super::State;
use crate::calendar::Day;

/// A count for each [`State`], by index. It prints as the rows that are not actionable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    counts: [usize; State::COUNT],
    /// The first day on which a postponed row frees up.
    pub next: Option<Day>,
}

impl Counts {
    /// All open rows.
    pub fn open(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The states that are named only when some row is in them.
    pub(crate) fn rarer_states(&self) -> impl Iterator<Item = (State, usize)> {
        let states = [State::Held, State::Unreadable, State::Stuck, State::Claimed];
        states.map(|state| (state, self[state])).into_iter().filter(|&(_, count)| count > 0)
    }
}

impl Index<State> for Counts {
    type Output = usize;

    fn index(&self, state: State) -> &usize {
        &self.counts[state as usize]
    }
}

impl IndexMut<State> for Counts {
    fn index_mut(&mut self, state: State) -> &mut usize {
        &mut self.counts[state as usize]
    }
}
