//! The loop with its memory, run in this process on a clock that the test moves.

use std::time::Duration;

use refill_loop::{Answer, Call, Limits, Memory, Moment, Record, Work, Worker, answer_from_memory};
use serde_json::Value;

use super::{DAY, on_day};

pub struct Rig {
    pub queue: String,
    pub limits: Limits,
    pub day: String,
    pub same_row: u32,
    now: Moment,
    memory: Memory,
    /// The same memory, built from the records as they are stored.
    rebuilt: Memory,
    /// The last call's record, and its reason.
    pub record: Value,
    pub why: String,
}

impl Rig {
    /// At midnight, as the day starts.
    pub fn new(queue: &str) -> Self {
        Self {
            queue: queue.to_owned(),
            limits: Limits::DEFAULT,
            day: DAY.to_owned(),
            same_row: 0,
            now: "2026-09-15T00:00:00Z".parse().unwrap(),
            memory: Memory::default(),
            rebuilt: Memory::default(),
            record: Value::Null,
            why: String::new(),
        }
    }

    pub fn pass(&mut self, minutes: u64) {
        self.now = self.now.plus(Duration::from_secs(60 * minutes));
    }

    #[track_caller]
    pub fn edit(&mut self, old: &str, new: &str) {
        assert!(self.queue.contains(old), "{old:?} is not in {:?}", self.queue);
        self.queue = self.queue.replacen(old, new, 1);
    }

    #[track_caller]
    pub fn tick(&mut self, text: &str) {
        self.edit(&format!("[ ] {text}"), &format!("[x] {text}"));
    }

    /// The row's line, or `refill`, `repair`, `stop` or `wait`.
    pub fn call(&mut self) -> String {
        self.call_as(None)
    }

    pub fn worker(&mut self, name: &str) -> String {
        self.call_as(Some(name))
    }

    /// The answers to `count` calls in which the agent does nothing.
    pub fn calls(&mut self, count: usize) -> String {
        (0..count).map(|_| self.call()).collect::<Vec<_>>().join(" ")
    }

    /// `TEXT=VALUE` for each row in one of the last record's lists.
    pub fn changed(&self, list: &str, key: &str) -> String {
        let rows = self.record["changes"][list].as_array().into_iter().flatten();
        let rows = rows.map(|row| format!("{}={}", row["text"], row[key]).replace('"', ""));
        rows.collect::<Vec<_>>().join(", ")
    }

    pub fn progressed(&self) -> bool {
        self.record["changes"]["progress"] == true
    }

    fn call_as(&mut self, name: Option<&str>) -> String {
        let worker = Worker(name.map(str::to_owned));
        let call = Call { now: self.now, worker, same_row: self.same_row, limits: self.limits };
        on_day(&self.queue, &self.day, |queue| {
            let (answer, record) = answer_from_memory(&mut self.memory, queue, &call);
            let stored = serde_json::to_vec(&record).unwrap();
            self.rebuilt.apply(&Record::parse(&stored).unwrap().unwrap());
            assert_eq!(self.rebuilt, self.memory, "the journal holds all that the loop knows");
            self.record = serde_json::from_slice(&stored).unwrap();
            self.why = answer.why().to_owned();
            match answer {
                Answer::Unit(unit) => match unit.work {
                    Work::Row(index) => queue.rows()[index].line.to_string(),
                    Work::Generator(_) | Work::Refill => "refill".to_owned(),
                    Work::Repair(_) => "repair".to_owned(),
                },
                other => other.action().to_string(),
            }
        })
    }
}
