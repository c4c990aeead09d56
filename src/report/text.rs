//! The forecast as a line for each morning and each finding. Scripts depend on every byte.

use std::io::{self, Write};

use super::Report;
use super::escape::visible;
use crate::forecast::Morning;
use crate::queue::State::{Actionable, Blocked, Postponed};

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for Morning { day, tally, findings } in report.mornings {
        write!(out, "{day}  open {} / actionable {}  ", tally.open(), tally[Actionable])?;
        write!(out, "(blocked {}, postponed {}, ", tally[Blocked], tally[Postponed])?;
        for (state, count) in tally.rarer_states() {
            write!(out, "{state} {count}, ")?;
        }
        match tally.next {
            Some(next) => writeln!(out, "next {next})")?,
            None => writeln!(out, "next -)")?,
        }
        for finding in findings {
            writeln!(out, "  {}  {}", finding.code, visible(&finding.message))?;
        }
    }
    Ok(())
}
