//! A table of every open row, and why it is or isn't taken.

use std::io::{self, Write};

use foldhash::HashMap;
use tabwriter::TabWriter;

use super::Report;
use super::escape::cell;

/// Most rows share their middle columns with many others, so each such set is laid out once.
pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let mut table = TabWriter::new(Vec::new());
    writeln!(table, "state\tkind\tdate\treason\t")?;
    let mut places = HashMap::default();
    let mut place_of_row = Vec::new();
    for (row, reason) in report.queue.standings(report.stuck) {
        let fresh = places.len() + 1;
        let place = *places.entry((reason.ground, row.kind, row.date)).or_insert(fresh);
        if place == fresh {
            let date = row.date.map_or_else(|| "-".to_owned(), |date| date.to_string());
            writeln!(
                table,
                "{}\t{}\t{date}\t{}\t",
                reason.state(),
                row.kind,
                cell(&reason.to_string())
            )?;
        }
        place_of_row.push(place);
    }
    let table = table.into_inner().map_err(|error| error.error().kind())?;
    let middles: Vec<_> = table.split(|&byte| byte == b'\n').collect();

    let rows = report.queue.rows();
    let margin = " ".repeat(rows.last().map_or(0, |row| row.line.to_string().len()).max(4) + 2);
    let mut line = |number: &str, middle: &[u8], text: &str| {
        let parts =
            [number.as_bytes(), &margin.as_bytes()[number.len()..], middle, text.as_bytes(), b"\n"];
        parts.iter().try_for_each(|part| out.write_all(part))
    };
    line("line", middles[0], "text")?;
    let mut digits = itoa::Buffer::new();
    rows.iter().zip(place_of_row).try_for_each(|(row, place)| {
        line(digits.format(row.line), middles[place], &cell(&row.text))
    })
}
