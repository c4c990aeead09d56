//! A replay, for people and as JSON.

use std::io::{self, Write};

use tabwriter::TabWriter;

use super::json_line;
use crate::evidence::replay::{Replay, Totals};

const LIMITS: &str = "A day with nothing closed may have been a holiday, or its work was never committed.\n\
                      Only committed versions are seen, and a warning is no proof that the day was lost.";

pub fn text(out: &mut impl Write, replay: &Replay) -> io::Result<()> {
    let mut table = TabWriter::new(&mut *out);
    writeln!(table, "morning\topen\tactionable\twarned at 23:00\tclosed that day")?;
    for morning in &replay.mornings {
        let [open, actionable] = [morning.open, morning.actionable]
            .map(|count| count.map_or("?".to_owned(), |n| n.to_string()));
        let mut codes: Vec<_> =
            morning.findings.iter().map(|finding| finding.code.to_string()).collect();
        codes.dedup();
        let codes = if codes.is_empty() { "-".to_owned() } else { codes.join(" ") };
        let idle = if morning.closed == 0 { "  idle" } else { "" };
        writeln!(
            table,
            "{}\t{open}\t{actionable}\t{codes}\t{}{idle}",
            morning.date, morning.closed
        )?;
    }
    table.flush()?;
    let Totals { mornings, warned, idle, idle_and_warned } = replay.totals;
    if mornings == 0 {
        return writeln!(
            out,
            "\nNo morning to replay: the file's versions do not reach across a night."
        );
    }
    writeln!(
        out,
        "\nmornings {mornings}, warned {warned}, idle {idle}, idle and warned {idle_and_warned}\n{LIMITS}"
    )
}

pub fn json(out: &mut impl Write, replay: &Replay) -> io::Result<()> {
    json_line(out, &WithLimits { replay, limits: LIMITS })
}

#[derive(serde::Serialize)]
struct WithLimits<'a> {
    #[serde(flatten)]
    replay: &'a Replay,
    limits: &'a str,
}
