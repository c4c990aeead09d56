//! A replay, for people and as JSON.

use std::fmt;
use std::io::{self, Write};

use serde::Serialize;
use tabwriter::TabWriter;

use super::json_line;
use super::words::{count, join, non_empty};
use crate::calendar::Day;
use crate::evidence::replay::{Caveat, PastMorning, Replay};
use crate::forecast::Finding;

const LIMITS: &str = "A day with nothing closed may have been a holiday, or its work was never committed.\n\
                      Only committed versions are seen, and a warning is no proof that the day was lost.";

#[derive(Serialize)]
struct Totals {
    mornings: usize,
    warned: usize,
    idle: usize,
    idle_and_warned: usize,
}

fn totals(replay: &Replay) -> Totals {
    let is_warned = |morning: &&PastMorning| morning.findings().next().is_some();
    let idle = || replay.mornings.iter().filter(|morning| morning.closed == 0);
    Totals {
        mornings: replay.mornings.len(),
        warned: replay.mornings.iter().filter(is_warned).count(),
        idle: idle().count(),
        idle_and_warned: idle().filter(is_warned).count(),
    }
}

pub fn text(out: &mut impl Write, replay: &Replay) -> io::Result<()> {
    let mut table = TabWriter::new(&mut *out);
    writeln!(table, "morning\topen\tactionable\twarned at 23:00\tclosed that day")?;
    for morning in &replay.mornings {
        let counts =
            morning.counts.map_or("?\t?".into(), |(open, ready)| format!("{open}\t{ready}"));
        let mut codes: Vec<_> = morning.findings().map(|finding| finding.code).collect();
        codes.dedup();
        let codes =
            non_empty(join(codes.iter().map(ToString::to_string), " ")).unwrap_or("-".into());
        let idle = if morning.closed == 0 { "  idle" } else { "" };
        writeln!(table, "{}\t{counts}\t{codes}\t{}{idle}", morning.date, morning.closed)?;
    }
    table.flush()?;
    let Totals { mornings, warned, idle, idle_and_warned } = totals(replay);
    if mornings == 0 {
        let cause = match replay.notes.iter().any(|note| matches!(note, Caveat::Merged { .. })) {
            true => "the file's versions came by a merge, and the warning says how to see them",
            false => "the file's versions do not reach across a night",
        };
        return writeln!(out, "\nNo morning to replay: {cause}.");
    }
    writeln!(
        out,
        "\nmornings {mornings}, warned {warned}, idle {idle}, idle and warned {idle_and_warned}\n{LIMITS}"
    )
}

pub fn json(out: &mut impl Write, replay: &Replay) -> io::Result<()> {
    #[derive(Serialize)]
    struct Json<'a> {
        mornings: Vec<Morning<'a>>,
        totals: Totals,
        shallow: bool,
        notes: Vec<String>,
        limits: &'a str,
    }
    #[derive(Serialize)]
    struct Morning<'a> {
        date: Day,
        open: Option<usize>,
        actionable: Option<usize>,
        findings: Vec<&'a Finding>,
        closed: usize,
    }
    let mornings = replay.mornings.iter().map(|morning| {
        let (open, actionable) = morning.counts.unzip();
        let findings = morning.findings().collect();
        Morning { date: morning.date, open, actionable, findings, closed: morning.closed }
    });
    let (mornings, totals) = (mornings.collect(), totals(replay));
    let shallow = replay.notes.iter().any(|note| matches!(note, Caveat::Shallow));
    let notes = replay.notes.iter().map(Caveat::to_string).collect();
    json_line(out, &Json { mornings, totals, shallow, notes, limits: LIMITS })
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let note: &str = match self {
            Self::Shallow => {
                "the clone is shallow, so older mornings are missing; \"git fetch --unshallow\" brings them"
            }
            Self::Deleted => "it has since been deleted, so the replay ends with its last version",
            Self::Renamed(name) => {
                &format!("it has been renamed to {name}, and the replay follows it")
            }
            Self::WrongTimes(times) => &format!(
                "commit times are impossible or out of order: {times} moved to a neighbour's"
            ),
            Self::Merged { versions, tip } => &format!(
                "{} came by a merge, and count on its day; to see a branch's own nights, replay a checkout of it, \
                 as made by \"git worktree add --detach ../branch {tip:.12}\"",
                count(*versions, "version")
            ),
            Self::LongPause { from, to } => &format!(
                "it stood unchanged for over a year, so the mornings from {from} to {to} are left out"
            ),
            Self::PassedOver { commit, day, cause } => {
                &format!("commit {commit:.8} of {day} is passed over: {cause}")
            }
        };
        f.write_str(note)
    }
}
