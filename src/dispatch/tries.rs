//! The caps on one row: when it is stuck, and when it gets a retry.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::calendar::Day;
use crate::memory::{Memory, Miss, Outcome, RecordedUnit, Retry, RowId, Try};
use crate::queue::{BlockerKind, Queue, State};

/// So many units that met an outage, or timed out after a commit, are no try.
pub const FREE_MISSES: u32 = 3;
/// So many stuck rows a day are retried in place of a refill.
const RETRIES_BEFORE_REFILL: usize = 3;

/// The tries of each row, as seen on one day.
pub struct Tries<'m> {
    memory: &'m Memory,
    /// That day's units, by their row and by its text. An unmarked generator's plans are left out.
    by_row: HashMap<RowId, u32>,
    by_text: HashMap<u64, Vec<&'m RecordedUnit>>,
}

impl<'m> Tries<'m> {
    pub fn new(memory: &'m Memory, day: Day) -> Self {
        let mut tries = Self { memory, by_row: HashMap::default(), by_text: HashMap::default() };
        for unit in memory.units.iter().filter(|unit| {
            (unit.started.day == day && memory.is_since_resume(unit.started))
                && !unit.was_turned_away()
                && unit.outcome() != Some(Outcome::Planned { as_generator: true })
        }) {
            let Some(id) = unit.row() else { continue };
            *tries.by_row.entry(id).or_default() += 1;
            tries.by_text.entry(unit.text_hash).or_default().push(unit);
        }
        tries
    }

    /// The units that count as tries of the row, oldest first.
    pub fn of(&self, id: RowId) -> impl Iterator<Item = &'m Try> + use<'m> {
        let mut excused = 0;
        self.memory.rows.tries.get(&id).into_iter().flatten().filter(move |it| {
            excused += u32::from(it.miss != Miss::Fruitless);
            it.miss == Miss::Fruitless || excused > FREE_MISSES
        })
    }

    /// How often the row has gone out today, also before it was ticked and written again.
    fn today(&self, id: RowId, text: &str) -> u32 {
        let same_text = self.by_text.get(&xxh3_64(text.as_bytes())).into_iter().flatten();
        let before = same_text.filter(|unit| unit.last_id < id).count() as u32;
        before + self.by_row.get(&id).unwrap_or(&0)
    }

    /// After how many tries the row is stuck, if it is: it has had `--max-tries`, or has gone out
    /// once more than that today.
    pub fn stuck_after(&self, id: RowId, text: &str) -> Option<u32> {
        let (tries, today) = (self.of(id).count() as u32, self.today(id, text));
        let most = self.memory.max_tries.max(1);
        (tries >= most || today > most).then_some(tries.max(today))
    }

    /// Blocks the stuck rows. `after_done` spares those that have not yet failed such a retry.
    pub fn block_stuck_rows(&self, queue: &mut Queue, ids: &[RowId], after_done: bool) {
        for (index, &id) in ids.iter().enumerate() {
            let text = queue.identity(index);
            let Some(tries) = self.stuck_after(id, text) else { continue };
            let is_retried = after_done
                && self.today(id, text) <= self.memory.max_tries
                && self.of(id).all(|it| it.retry != Some(Retry::AfterDone));
            if !is_retried && queue.generator() != Some(index) {
                queue.block(index, BlockerKind::Stuck { tries });
            }
        }
    }

    /// The index of the stuck row to retry in place of a refill: of those that have not gone out
    /// today, the longest untried.
    pub fn retry_before_refill(&self, queue: &Queue, ids: &[RowId]) -> Option<usize> {
        let units = self.by_text.values().flatten();
        let so_far = units.filter(|unit| unit.handout.retry == Some(Retry::BeforeRefill)).count();
        let due = (0..ids.len()).filter(|&index| {
            queue.rows()[index].state() == State::Stuck
                && self.today(ids[index], queue.identity(index)) == 0
        });
        let oldest = due.min_by_key(|&index| self.of(ids[index]).last().map(|it| it.call));
        oldest.filter(|_| so_far < RETRIES_BEFORE_REFILL)
    }
}
