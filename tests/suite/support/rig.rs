//! The loop with its memory, run in this process on a clock that the test moves.

use std::time::Duration;

use refill_loop::{
    AnswerText, Call, Check, Exit, Finding, Health, History, Limits, Memory, Outlook, Queue,
    Record, Text, Timestamp, Wording, Worker, answer_from_memory, forecast,
};
use serde_json::Value;

pub struct Rig {
    pub queue: String,
    pub limits: Limits,
    /// `--today`.
    pub today: Option<&'static str>,
    pub same_row: u32,
    pub check: Option<Check>,
    pub now: Timestamp,
    /// Whether each call checks that the journal holds all that the loop knows.
    pub checks_journal: bool,
    memory: Memory,
    rebuilt: Memory,
    records: Vec<Record>,
    /// The last call's answer, and how many alerts it raised.
    pub text: AnswerText,
    pub alerts: usize,
}

/// What the night's check would send.
pub struct Mail {
    pub findings: Vec<Finding>,
    pub has_something_to_read: bool,
}

impl Mail {
    pub fn codes(&self) -> String {
        self.findings.iter().map(|finding| finding.code.to_string()).collect::<Vec<_>>().join(" ")
    }
}

/// `count` open rows that read `row 0.`, `row 1.` and so on.
pub fn rows(count: usize) -> String {
    (0..count).map(|row| format!("- [ ] row {row}.\n")).collect()
}

impl Rig {
    /// At midnight, as 2026-09-15 starts.
    pub fn new(queue: &str) -> Self {
        Self {
            queue: queue.to_owned(),
            limits: Limits::DEFAULT,
            today: None,
            same_row: 0,
            check: None,
            now: "2026-09-15T00:00:00Z".parse().unwrap(),
            checks_journal: true,
            memory: Memory::default(),
            rebuilt: Memory::default(),
            records: Vec::new(),
            text: AnswerText::default(),
            alerts: 0,
        }
    }

    pub fn pass(&mut self, minutes: u64) {
        self.now = self.now.plus(Duration::from_secs(60 * minutes));
    }

    pub fn next_day(&mut self) {
        self.pass(24 * 60);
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

    /// The row's line, or `refill`, `repair`, `probe`, `stop` or `wait`.
    pub fn call(&mut self) -> String {
        self.exit(0)
    }

    /// A call after the agent exited with `status`.
    pub fn exit(&mut self, status: i32) -> String {
        self.call_as(None, Exit { status, ..Exit::default() })
    }

    pub fn worker(&mut self, name: &str) -> String {
        self.call_as(Some(name), Exit::default())
    }

    /// The answers to `count` calls in which the agent does nothing.
    pub fn calls(&mut self, count: usize) -> String {
        (0..count).map(|_| self.call()).collect::<Vec<_>>().join(" ")
    }

    /// The answers to `count` calls, in which the agent ticks each row that `is_possible`.
    pub fn work(&mut self, count: usize, is_possible: fn(&str) -> bool) -> String {
        let answers = (0..count).map(|_| {
            let answer = self.call();
            let row = self
                .text
                .row
                .clone()
                .filter(|row| answer.parse::<u32>().is_ok() && is_possible(row));
            row.inspect(|row| self.tick(row));
            answer
        });
        answers.collect::<Vec<_>>().join(" ")
    }

    pub fn prompt(&self) -> String {
        self.text.prompt.as_ref().unwrap().to_string()
    }

    /// The last call's record.
    pub fn record(&self) -> Value {
        serde_json::to_value(self.records.last()).unwrap()
    }

    /// That of the unit which the last call ended.
    pub fn outcome(&self) -> String {
        self.record()["ended"]["outcome"].as_str().unwrap_or("none").to_owned()
    }

    /// `TEXT=VALUE` for each row in one of the last record's lists.
    pub fn changed(&self, list: &str, key: &str) -> String {
        let record = self.record();
        let rows = record["changes"][list].as_array().into_iter().flatten();
        let rows = rows.map(|row| format!("{}={}", row["text"], row[key]).replace('"', ""));
        rows.collect::<Vec<_>>().join(", ")
    }

    pub fn call_as(&mut self, name: Option<&str>, exit: Exit) -> String {
        let worker = Worker(name.map(str::to_owned));
        let (same_row, limits, check) = (self.same_row, self.limits, self.check.clone());
        let call = Call { now: self.now, worker, exit, check, same_row, limits };
        let text = Text::decode(self.queue.as_bytes()).unwrap();
        let day = self.today.map_or(self.now.day(), |day| day.parse().unwrap());
        let mut queue = Queue::read(&text, day).unwrap();
        let reply = answer_from_memory(&mut self.memory, &mut queue, &call);
        if self.checks_journal {
            let stored = serde_json::to_vec(&reply.record).unwrap();
            self.rebuilt.apply(&Record::parse(&stored).unwrap().unwrap());
            assert_eq!(self.rebuilt, self.memory, "the journal holds all that the loop knows");
        }
        let wording = Wording { file: "QUEUE.md", refill_order: None, worker: Some(&call.worker) };
        self.text = AnswerText::new(&reply.answer, &queue, &wording);
        self.alerts = reply.alerts.len();
        self.records.push(reply.record);
        match &self.text {
            AnswerText { refill: true, .. } => "refill".to_owned(),
            AnswerText { repair: true, .. } => "repair".to_owned(),
            AnswerText { probe: true, .. } => "probe".to_owned(),
            AnswerText { lineno: Some(line), .. } => line.to_string(),
            AnswerText { action, .. } => (*action).to_owned(),
        }
    }

    /// The forecast for tomorrow, as of now.
    pub fn mail(&mut self) -> Mail {
        let old = self
            .records
            .iter()
            .filter(|record| record.time().plus(Duration::from_secs(2 * 86_400)) < self.now);
        self.records.drain(..old.count().saturating_sub(1));
        let history = History {
            memory: self.memory.clone(),
            records: self.records.clone(),
            live_runners: Default::default(),
            now: self.now,
            max_silence: 1,
        };
        let text = Text::decode(self.queue.as_bytes()).unwrap();
        let mut queue = Queue::read(&text, self.now.day().plus(1)).unwrap();
        let health = Health::new(history, &mut queue);
        let findings = forecast(&queue, &Outlook::default(), Some(&health)).remove(0).findings;
        Mail { findings, has_something_to_read: health.has_something_to_read() }
    }
}
