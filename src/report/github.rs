//! The forecast as annotations for GitHub Actions.

use std::io::{self, Write};

use super::Report;
use crate::escape::{github_message, github_property};

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let file = github_property(report.file);
    for morning in report.mornings {
        for finding in &morning.findings {
            let (code, line, day) = (finding.code, finding.line.unwrap_or(1), morning.day);
            let message = github_message(&format!("{finding} Fix: {}", finding.fix));
            writeln!(out, "::error file={file},line={line},title={code} on {day}::{message}")?;
        }
    }
    Ok(())
}
