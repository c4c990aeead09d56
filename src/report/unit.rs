//! The loop's answer, in each of its formats.

use std::io::{self, Write};

use serde::Serialize;

use super::escape::{shell, visible};
use super::json_line;
use crate::dispatch::{Action, Answer, Briefing};
use crate::queue::Kind;

/// Hosts cut a hook's output at this many characters.
const HOOK_LIMIT: usize = 10_000;
const UNCUT: usize = usize::MAX;

/// An answer, with its briefing if it is a unit.
pub struct Reply<'a> {
    pub answer: &'a Answer,
    pub unit: Option<&'a Briefing<'a>>,
}

impl Reply<'_> {
    pub fn text(&self, out: &mut impl Write) -> io::Result<()> {
        let (action, why) = (self.answer.action(), visible(self.answer.why()));
        let Some(unit) = self.unit else {
            return writeln!(out, "action : {action}\nkind   : -\nwhy    : {why}");
        };
        let sort = match (unit.is_refill(), unit.is_repair()) {
            (true, _) => "  (refill)",
            (_, true) => "  (repair)",
            _ => "",
        };
        writeln!(out, "action : {action}{sort}\nkind   : {}\nwhy    : {why}", unit.kind)?;
        writeln!(out, "row    : {}", visible(&unit.row))?;
        unit.details.lines().try_for_each(|line| writeln!(out, "detail : {}", visible(line)))
    }

    pub fn json(&self, out: &mut impl Write) -> io::Result<()> {
        json_line(out, &self.fields())
    }

    pub fn sh(&self, out: &mut impl Write) -> io::Result<()> {
        let fields = self.fields();
        let variables = [
            ("ACTION", fields.action.to_string()),
            ("KIND", fields.kind.map(|kind| kind.to_string()).unwrap_or_default()),
            ("ROW", fields.row.unwrap_or_default().to_owned()),
            ("PROMPT", fields.prompt.unwrap_or_default()),
            ("LINENO", fields.lineno.map(|line| line.to_string()).unwrap_or_default()),
            ("WHY", fields.why.to_owned()),
            ("REFILL", u8::from(fields.refill).to_string()),
        ];
        variables.iter().try_for_each(|(name, value)| writeln!(out, "UNIT_{name}={}", shell(value)))
    }

    /// Nothing for a stop or a wait, which lets the agent's turn end.
    pub fn hook(&self, out: &mut impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Decision {
            decision: &'static str,
            reason: String,
        }
        let Some(unit) = self.unit else { return Ok(()) };
        let mut most = HOOK_LIMIT;
        loop {
            let line =
                serde_json::to_string(&Decision { decision: "block", reason: unit.prompt(most) })?
                    + "\n";
            // Hosts written in JavaScript count UTF-16 units.
            if line.encode_utf16().count() < HOOK_LIMIT || most == 0 {
                return out.write_all(line.as_bytes());
            }
            most = most * 7 / 8;
        }
    }

    fn fields(&self) -> Fields<'_> {
        Fields {
            action: self.answer.action(),
            kind: self.unit.map(|unit| unit.kind),
            row: self.unit.map(|unit| &*unit.row),
            refill: self.unit.is_some_and(Briefing::is_refill),
            lineno: self.unit.and_then(|unit| unit.line),
            why: self.answer.why(),
            repair: self.unit.is_some_and(Briefing::is_repair),
            details: self.unit.map_or("", |unit| &unit.details),
            context: self.unit.map_or(&[], |unit| &unit.context),
            prompt: self.unit.map(|unit| unit.prompt(UNCUT)),
        }
    }
}

#[derive(Serialize)]
struct Fields<'a> {
    action: Action,
    kind: Option<Kind>,
    row: Option<&'a str>,
    refill: bool,
    lineno: Option<u32>,
    why: &'a str,
    repair: bool,
    details: &'a str,
    context: &'a [String],
    prompt: Option<String>,
}
