//! The forecast as a line for each morning and each finding. Scripts depend on every byte.

use std::io::{self, Write};

use super::Report;
use crate::escape::visible;
use crate::forecast::Morning;
use crate::queue::State::{Actionable, Blocked, Postponed};

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for Morning { day, counts, findings } in report.mornings {
        write!(out, "{day}  open {} / actionable {}  ", counts.open(), counts[Actionable])?;
        write!(out, "(blocked {}, postponed {}, ", counts[Blocked], counts[Postponed])?;
        for (state, count) in counts.rarer_states() {
            write!(out, "{state} {count}, ")?;
        }
        match counts.next {
            Some(next) => writeln!(out, "next {next})")?,
            None => writeln!(out, "next -)")?,
        }
        for finding in findings {
            writeln!(out, "  {}  {}", finding.code, visible(&finding.to_string()))?;
        }
    }
    Ok(())
}
