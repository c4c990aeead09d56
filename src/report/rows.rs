//! A table of every open row, and why it is or isn't taken.

use std::io::{self, Write};

use super::Report;
use crate::escape::cell;

/// A longer reason goes on a line of its own, below its row, and widens no other line.
const WIDEST_REASON: usize = 40;
const SPACES: &str = "                                          ";

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let titles = ["line", "state", "kind", "date", "reason"];
    let mut widths = titles.map(str::len);
    let mut cells: [String; 5] = Default::default();
    let mut long_reason = String::new();
    let rows = report.queue.rows();
    for index in 0..rows.len() {
        fill(&mut cells, &mut long_reason, report, index);
        widths.iter_mut().zip(&cells).for_each(|(width, cell)| *width = cell.len().max(*width));
    }
    let line = |out: &mut dyn Write, cells: [&str; 5], text: &str| {
        for (cell, width) in cells.iter().zip(widths) {
            out.write_all(cell.as_bytes())?;
            out.write_all(&SPACES.as_bytes()[..width + 2 - cell.len()])?;
        }
        writeln!(out, "{text}")
    };
    line(out, titles, "text")?;
    for (index, row) in rows.iter().enumerate() {
        fill(&mut cells, &mut long_reason, report, index);
        line(out, cells.each_ref().map(String::as_str), &cell(&row.text))?;
        if !long_reason.is_empty() {
            writeln!(out, "{}{}", &SPACES[..widths[0] + 2], cell(&long_reason))?;
        }
    }
    Ok(())
}

/// Writes the cells of the row at `index`, which are all ASCII.
fn fill(cells: &mut [String; 5], long_reason: &mut String, report: &Report, index: usize) {
    use std::fmt::Write;
    let row = &report.queue.rows()[index];
    cells.iter_mut().chain([&mut *long_reason]).for_each(String::clear);
    let [line, state, kind, date, reason] = cells;
    let _ = write!(line, "{}", row.line);
    let _ = write!(state, "{}", row.state());
    let _ = write!(kind, "{}", row.kind);
    let _ = match row.date {
        Some(day) => write!(date, "{day}"),
        None => write!(date, "-"),
    };
    reason.push_str(&report.reason(index));
    if reason.len() > WIDEST_REASON || !reason.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        *long_reason = std::mem::replace(reason, "see below".to_owned());
    }
}
