//! A table of every open row, and why it is or isn't taken.

use std::io::{self, Write};

use tabwriter::TabWriter;

use super::Report;
use super::escape::cell;

/// Columns are lined up over this many rows at a time, so that the table is never all in memory.
const PAGE: usize = 1000;

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let mut table = TabWriter::new(out);
    writeln!(table, "line\tstate\tkind\tdate\treason\ttext")?;
    for (count, (row, reason)) in (1..).zip(report.queue.standings(report.stuck)) {
        let date = row.date.map_or_else(|| "-".to_owned(), |date| date.to_string());
        let (state, why) = (reason.state(), reason.to_string());
        writeln!(
            table,
            "{}\t{state}\t{}\t{date}\t{}\t{}",
            row.line,
            row.kind,
            cell(&why),
            cell(&row.text)
        )?;
        if count % PAGE == 0 {
            table.flush()?;
        }
    }
    table.flush()
}
