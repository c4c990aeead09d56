//! The loop with its memory, run in this process on a clock that the test moves.

use std::time::Duration;

use refill_loop::internals::{
    AnswerText, Call, Check, Doing, Exit, Health, Heard, Heartbeat, Limits, Memory, Record,
    Timestamp, ToRead, Wording, Worker, choose, end_unit,
};
use refill_loop::{Finding, Head, Outlook, Queue, Text, forecast};
use serde_json::{Value, json};

pub struct Rig {
    pub queue: String,
    pub limits: Limits,
    /// `--today`.
    pub today: Option<&'static str>,
    pub same_row: u32,
    pub review: u32,
    pub has_fallback: bool,
    /// What the next call has heard of the agent.
    pub heard: Option<Heard>,
    pub check: Option<Check>,
    pub now: Timestamp,
    /// The commit that the project is on, and whether the queue's file is gone.
    pub head: Option<String>,
    pub is_missing: bool,
    /// What only a runner tells: the last unit's commits, and the work tree.
    pub runner: Call,
    /// When the runner last went on, if one is alive.
    pub heartbeat: Option<Timestamp>,
    /// Whether each call checks that the journal holds all that the loop knows.
    pub checks_journal: bool,
    memory: Memory,
    rebuilt: Memory,
    pub record: Option<Record>,
    /// The last call's answer, and how many alerts it raised.
    pub text: AnswerText,
    pub alerts: usize,
}

/// What the night's check would send.
pub struct Mail {
    pub findings: Vec<Finding>,
    pub has_something_to_read: bool,
    /// The texts of the rows that it tells of.
    pub rows: Vec<String>,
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
            limits: Limits::default(),
            today: None,
            same_row: 0,
            review: 0,
            has_fallback: false,
            heard: None,
            check: None,
            now: "2026-09-15T00:00:00Z".parse().unwrap(),
            head: None,
            is_missing: false,
            runner: Call::default(),
            heartbeat: None,
            checks_journal: true,
            memory: Memory::default(),
            rebuilt: Memory::default(),
            record: None,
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
        self.call_as(None, Exit::from_status(status))
    }

    pub fn worker(&mut self, name: &str) -> String {
        self.call_as(Some(name), Exit::SUCCESS)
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

    /// The same, with each row named by its text.
    pub fn rows_given(&mut self, count: usize, is_possible: fn(&str) -> bool) -> String {
        let names = (0..count).map(|_| match self.work(1, is_possible) {
            line if line.parse::<u32>().is_ok() => self.text.row.clone().unwrap(),
            other => other,
        });
        names.collect::<Vec<_>>().join(", ")
    }

    /// `--resume`.
    pub fn resume(&mut self) {
        self.note(json!({"action": "resume"}));
    }

    /// The runner ends, with no unit out.
    pub fn end_runner(&mut self) {
        self.note(json!({"action": "exit", "terminated": false}));
    }

    /// Adds a record that has only this answer.
    fn note(&mut self, answer: Value) {
        let record = Record {
            time: self.now,
            changes: None,
            ended: None,
            answer: serde_json::from_value(answer).unwrap(),
            ..self.record.clone().unwrap()
        };
        self.memory.apply(&record);
        self.rebuilt.apply(&record);
    }

    pub fn prompt(&self) -> String {
        self.text.prompt.as_ref().unwrap().to_string()
    }

    /// A call after an agent whose stream gave these facts, in the journal's words.
    pub fn hear(&mut self, status: i32, mut facts: Value) -> String {
        facts["is_stream"] = true.into();
        self.heard = Some(serde_json::from_value(facts).unwrap());
        self.exit(status)
    }

    pub fn went_to_fallback(&self) -> bool {
        self.record()["answer"]["agent"] == "fallback"
    }

    /// The last call's record.
    pub fn record(&self) -> Value {
        serde_json::to_value(&self.record).unwrap()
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

    fn facts(&self) -> Call {
        let (same_row, limits, check, head) = (
            self.same_row,
            self.limits,
            self.check.clone(),
            Head { commit: self.head.clone(), branch: None },
        );
        Call {
            check_command: check.as_ref().map(|check| check.command.clone()),
            check,
            review: self.review,
            has_fallback: self.has_fallback,
            command: Some(1),
            same_row,
            limits,
            head,
            queue_is_missing: self.is_missing,
            now: self.now,
            ..self.runner.clone()
        }
    }

    pub fn call_as(&mut self, name: Option<&str>, exit: Exit) -> String {
        let call = Call {
            worker: Worker(name.map(str::to_owned)),
            exit,
            heard: self.heard.take().map(Box::new),
            ..self.facts()
        };
        let text = Text::decode(if self.is_missing { b"" } else { self.queue.as_bytes() }).unwrap();
        let day = self.today.map_or(self.now.day(), |day| day.parse().unwrap());
        let mut queue = Queue::read(&text, day).unwrap();
        let mut step = end_unit(&mut self.memory, &mut queue, &call);
        let answer = choose(&self.memory, &mut queue, &step.seen, &call);
        step.start(&mut self.memory, &queue, &call, &answer);
        if self.checks_journal {
            let stored = serde_json::to_vec(&step.record).unwrap();
            self.rebuilt.apply(&Record::parse(&stored).unwrap().unwrap());
            let [rebuilt, memory] =
                [&self.rebuilt, &self.memory].map(|it| rmp_serde::to_vec(it).unwrap());
            assert!(rebuilt == memory, "the journal holds all that the loop knows");
        }
        let wording = Wording {
            file: "QUEUE.md",
            refill_order: None,
            worker: Some(&call.worker),
            last_log: None,
        };
        self.text = AnswerText::new(&answer, &queue, &wording);
        (self.alerts, self.record) = (step.alerts.len(), Some(step.record));
        match &self.text {
            AnswerText { refill: true, .. } => "refill".to_owned(),
            AnswerText { repair: true, .. } => "repair".to_owned(),
            AnswerText { review: true, .. } => "review".to_owned(),
            AnswerText { probe: true, .. } => "probe".to_owned(),
            AnswerText { lineno: Some(line), .. } => line.to_string(),
            AnswerText { action, .. } => (*action).to_owned(),
        }
    }

    /// The forecast for tomorrow, as of now.
    pub fn mail(&self) -> Mail {
        let text = Text::decode(if self.is_missing { b"" } else { self.queue.as_bytes() }).unwrap();
        let mut queue = Queue::read(&text, self.now.day().plus(1)).unwrap();
        let beats = self
            .heartbeat
            .iter()
            .map(|&time| (Worker::default(), Heartbeat { time, doing: Doing::Unknown }));
        let health = Health::new(self.memory.clone(), &mut queue, self.facts(), beats.collect());
        let findings = forecast(&queue, &Outlook::default(), Some(&health)).remove(0).findings;
        let to_read = ToRead::new(&health, &queue);
        let rows = to_read.rows.values().map(|row| row.text.clone()).collect();
        Mail { findings, has_something_to_read: to_read != ToRead::default(), rows }
    }
}
