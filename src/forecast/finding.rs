//! Findings: plain data, each with its fix.

use std::fmt;

use serde::Serialize;

use super::Health;
use crate::calendar::Day;
use crate::queue::{Conflict, Fault, Hindrance, Hindrances, Queue, State};

/// The kinds of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[value(rename_all = "UPPER")]
pub enum Code {
    /// No row is actionable
    F1,
    /// The row that writes new rows is dated, blocked, set aside or ticked
    F2,
    /// Fewer rows are actionable than --pace
    F3,
    /// A row is unreadable, or the file has a merge conflict
    F4,
    /// A row is stuck
    F5,
    /// The loop is silent or stopped
    F6,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Something that a person should put right before the morning.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// Its kind.
    pub code: Code,
    /// The line to look at, if one line is to blame.
    #[serde(rename = "lineno")]
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
    /// One line that clears it.
    pub fix: String,
}

impl Finding {
    pub(super) fn damaged(conflict: Conflict) -> Self {
        let Conflict { first_line, last_line } = conflict;
        Self {
            code: Code::F4,
            line: Some(first_line),
            message: format!("{conflict}. The loop will be sent to repair it."),
            fix: format!(
                "Resolve the conflict on lines {first_line} to {last_line}, and delete its marker lines."
            ),
        }
    }

    pub(super) fn unreadable(fault: &Fault) -> Self {
        Self {
            code: Code::F4,
            line: Some(fault.line),
            message: format!("{fault}. The loop takes no row that it can't read."),
            fix: fault.fix(),
        }
    }

    pub(super) fn stuck_rows<'q>(
        queue: &'q Queue,
        stuck: &'q Hindrances,
    ) -> impl Iterator<Item = Self> {
        stuck.iter().filter_map(move |(&index, &hindrance)| {
            let row = &queue.rows()[index];
            let state = queue.reason(index, queue.day(), row.sub_rows, stuck).state();
            let (State::Stuck, Hindrance::Stuck(tries)) = (state, hindrance) else { return None };
            let line = row.line;
            Some(Self {
                code: Code::F5,
                line: Some(line),
                message: format!(
                    "the row on line {line} is stuck: it is still open after try {tries}."
                ),
                fix: format!(
                    "Rewrite line {line} in new words (adding to it is not enough), split it into sub-rows, or mark it (wait)."
                ),
            })
        })
    }

    pub(super) fn silent_loop(health: &Health, morning: Day) -> Option<Self> {
        let (message, fix) = match &health.last_call {
            None => (
                "the loop has never called with this state folder.".to_owned(),
                "Start the driver, and give both programs the same --state folder.",
            ),
            Some(last) if i64::from(morning.days_after(last.day)) > health.max_silence.into() => (
                format!("the loop has been silent since {}.", last.day),
                "Start the driver again, and read its log to see why it ended.",
            ),
            Some(last) => {
                let worker = last.idle.as_ref()?;
                (
                    format!("{worker} stands stopped by --max-idle: its last units closed no row."),
                    "Get the agent working (login, usage limit, model): the first row that it closes lifts the stop.",
                )
            }
        };
        Some(Self { code: Code::F6, line: None, message, fix: fix.to_owned() })
    }
}
