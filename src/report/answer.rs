//! The loop's answer, in each of its formats.

use std::io::{self, Write};

use serde::Serialize;

use super::words::optional;
use super::{Prompt, Wording, json_line, prompt, why};
use crate::dispatch::Answer;
use crate::escape::{shell, shorten, visible};
use crate::memory::Work;
use crate::queue::{Kind, Queue};

/// Hosts cut a hook's output at this many characters.
const HOOK_LIMIT: usize = 10_000;

/// An answer in words. It serializes as the loop's JSON.
#[derive(Debug, Default, Serialize)]
pub struct AnswerText {
    /// `unit`, `stop` or `wait`.
    pub action: &'static str,
    /// Which model a unit is for.
    pub kind: Option<Kind>,
    /// The row's text, or the order to refill, repair or reply.
    pub row: Option<String>,
    /// The unit asks for new rows.
    pub refill: bool,
    /// The row's line.
    pub lineno: Option<u32>,
    /// The reason for the answer.
    pub why: String,
    /// The unit is a repair.
    pub repair: bool,
    /// The unit is a probe.
    pub probe: bool,
    /// The unit is a review.
    pub review: bool,
    /// What stands below the row.
    pub details: String,
    /// What stands above it, outermost first.
    pub context: Vec<String>,
    /// All that a fresh agent needs.
    pub prompt: Option<Prompt>,
}

impl AnswerText {
    /// Words an `answer` that was given for `queue`.
    pub fn new(answer: &Answer, queue: &Queue, wording: &Wording) -> Self {
        let why = why::answer(answer, queue, wording.worker);
        let unit = match answer {
            Answer::Unit(unit) => unit,
            Answer::Stop(_) => return Self { action: "stop", why, ..Self::default() },
            Answer::Wait(_) => return Self { action: "wait", why, ..Self::default() },
        };
        let row = unit.row.map(|index| &queue.rows()[index]);
        Self {
            action: "unit",
            kind: Some(unit.kind),
            row: Some(prompt::order(unit, queue, wording)),
            refill: unit.work == Work::Refill,
            lineno: row.map(|row| row.line),
            why,
            repair: matches!(unit.work, Work::Repair(_)),
            probe: unit.work == Work::Probe,
            review: unit.work == Work::Review,
            details: row.map(|row| queue.details(row)).unwrap_or_default(),
            context: row.map(|row| queue.context(row)).unwrap_or_default(),
            prompt: Some(Prompt::new(unit, queue, wording)),
        }
    }

    pub(crate) fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let (action, why) = (self.action, visible(&self.why));
        let (Some(kind), Some(row)) = (self.kind, &self.row) else {
            return writeln!(out, "action : {action}\nkind   : -\nwhy    : {why}");
        };
        let sorts = [
            (self.refill, "  (refill)"),
            (self.repair, "  (repair)"),
            (self.probe, "  (probe)"),
            (self.review, "  (review)"),
        ];
        let sort = sorts.iter().find(|sort| sort.0).map_or("", |sort| sort.1);
        writeln!(out, "action : {action}{sort}\nkind   : {kind}\nwhy    : {why}")?;
        writeln!(out, "row    : {}", visible(row))?;
        self.details.lines().try_for_each(|line| writeln!(out, "detail : {}", visible(line)))
    }

    pub(crate) fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        json_line(out, self)
    }

    /// The `UNIT_*` variables, with the prompt cut to about `most` bytes.
    pub(crate) fn variables(&self, most: usize) -> [(&'static str, String); 9] {
        let prompt = self.prompt.as_ref().map(|prompt| prompt.within(most, str::len));
        [
            ("UNIT_ACTION", self.action.to_owned()),
            ("UNIT_KIND", optional("", self.kind, "")),
            ("UNIT_ROW", shorten(self.row.as_deref().unwrap_or_default(), most / 4).into()),
            ("UNIT_PROMPT", prompt.unwrap_or_default()),
            ("UNIT_LINENO", optional("", self.lineno, "")),
            ("UNIT_WHY", self.why.clone()),
            ("UNIT_REFILL", u8::from(self.refill).to_string()),
            ("UNIT_PROBE", u8::from(self.probe).to_string()),
            ("UNIT_REVIEW", u8::from(self.review).to_string()),
        ]
    }

    pub(crate) fn write_sh(&self, out: &mut impl Write) -> io::Result<()> {
        let variables = self.variables(usize::MAX);
        variables.iter().try_for_each(|(name, value)| writeln!(out, "{name}={}", shell(value)))
    }

    /// Nothing for a stop or a wait, which lets the agent's turn end.
    pub(crate) fn write_hook(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(prompt) = &self.prompt else { return Ok(()) };
        let line = |reason: &str| {
            format!("{}\n", serde_json::json!({"decision": "block", "reason": reason}))
        };
        // Hosts written in JavaScript count UTF-16 units.
        let reason = prompt.within(HOOK_LIMIT, |reason| line(reason).encode_utf16().count());
        out.write_all(line(&reason).as_bytes())
    }
}
