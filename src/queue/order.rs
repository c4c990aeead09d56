//! The order in which the loop takes actionable rows.

use super::Queue;

/// All rows of one turn go before any of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    Ordinary,
    Last,
    Generator,
}

impl Queue<'_> {
    /// A key by which the row at `index` sorts into the loop's order.
    pub(crate) fn order(&self, index: usize) -> (Turn, usize) {
        let turn = match self.rows()[index].goes_last {
            _ if self.generator() == Some(index) => Turn::Generator,
            true => Turn::Last,
            false => Turn::Ordinary,
        };
        (turn, index)
    }

    /// Tells of each row whether it goes before the row at `index`, or is under it.
    pub(crate) fn goes_before(&self, index: usize) -> impl Fn(usize) -> bool {
        let sub_rows =
            self.rows[index + 1..].iter().take_while(|row| row.parent >= Some(index as u32));
        let end = (self.order(index).0, index + 1 + sub_rows.count());
        move |other| other != index && self.order(other) < end
    }
}
