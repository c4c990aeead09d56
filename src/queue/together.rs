//! The rows that one unit closes together: those of a `Task N` section, and their parents.

use foldhash::HashMap;

use super::{Kind, Queue, State, Waits};

impl Queue<'_> {
    /// The other actionable rows of the `Task N` section of the row at `index`, from the top. There
    /// are none outside such a section, and the generator is never part of one.
    pub fn rest_of_task(&self, index: usize) -> Vec<usize> {
        let Some(task) = self.rows[index].task else { return Vec::new() };
        let rows = self.rows.iter().enumerate().filter(|&(other, row)| {
            other != index && row.task == Some(task) && row.state() == State::Actionable
        });
        rows.map(|(other, _)| other).collect()
    }

    /// The dearest kind among the row at `index` and the [rest of its task](Self::rest_of_task).
    pub fn task_kind(&self, index: usize) -> Kind {
        let others = self.rest_of_task(index).into_iter().map(|other| self.rows[other].kind);
        others.fold(self.rows[index].kind, Kind::max)
    }

    /// The parents that have nothing left to wait for once the rows at `ticked` are done, each
    /// before its own parent. The generator stays open, and is not among them.
    pub fn parents_finished_by(&self, ticked: &[usize]) -> Vec<usize> {
        let (mut finished, mut left) = (Vec::new(), HashMap::default());
        for mut index in ticked.iter().copied().filter(|&it| !self.rows[it].is_set_aside()) {
            while let Some(parent) = self.rows[index].parent.map(|it| it as usize) {
                let row = &self.rows[parent];
                let left = left.entry(parent).or_insert(row.sub_rows);
                *left = left.saturating_sub(1);
                let waits = Waits { sub_rows: *left > 0, ..Waits::ALL };
                if row.state_on(self.day, waits) != State::Actionable
                    || self.generator == Some(parent)
                {
                    break;
                }
                finished.push(parent);
                index = parent;
            }
        }
        finished
    }
}
