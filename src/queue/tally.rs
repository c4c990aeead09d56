//! How many rows are in each state.

use std::fmt;
use std::ops::{Index, IndexMut};

use super::state::Ground;
use super::{Reason, State};
use crate::calendar::Day;

/// A count for each [`State`], by index. It prints as the rows that are not actionable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    counts: [usize; 7],
    /// The first day on which a postponed row frees up.
    pub next: Option<Day>,
}

impl Tally {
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

impl<'q> FromIterator<Reason<'q>> for Tally {
    fn from_iter<T: IntoIterator<Item = Reason<'q>>>(reasons: T) -> Self {
        let mut tally = Self::default();
        for reason in reasons {
            tally[reason.state()] += 1;
            if let Ground::Date(date) = reason.ground {
                tally.next = Some(tally.next.map_or(date, |next| next.min(date)));
            }
        }
        tally
    }
}

impl Index<State> for Tally {
    type Output = usize;

    fn index(&self, state: State) -> &usize {
        &self.counts[state as usize]
    }
}

impl IndexMut<State> for Tally {
    fn index_mut(&mut self, state: State) -> &mut usize {
        &mut self.counts[state as usize]
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} blocked on a human, {} postponed",
            self[State::Blocked],
            self[State::Postponed]
        )?;
        self.rarer_states().try_for_each(|(state, count)| write!(f, ", {count} {state}"))
    }
}
