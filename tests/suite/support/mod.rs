//! Helpers for running the programs and the library.

pub mod invariants;
mod project;
mod rig;
pub mod world;

pub use project::{Project, Run};
pub use rig::{Rig, rows};

use refill_loop::{Queue, Text};

pub const DAY: &str = "2026-09-15";
pub const INCIDENT: &str = include_str!("../../../samples/sample_QUEUE_broken.md");
pub const HEALTHY: &str = include_str!("../../../samples/sample_QUEUE.md");
pub const JAPANESE: &str = include_str!("../../../samples/sample_QUEUE.ja.md");

pub fn on_day<T>(markdown: &str, day: &str, look: impl FnOnce(&Queue) -> T) -> T {
    let text = Text::decode(markdown.as_bytes()).unwrap();
    look(&Queue::read(&text, day.parse().unwrap()).unwrap())
}

pub fn with_queue<T>(markdown: &str, look: impl FnOnce(&Queue) -> T) -> T {
    on_day(markdown, DAY, look)
}

/// Each open row as `LINE STATE`, joined by commas.
pub fn states(markdown: &str) -> String {
    with_queue(markdown, |queue| {
        let rows = queue.rows().iter().map(|row| format!("{} {}", row.line, row.state()));
        rows.collect::<Vec<_>>().join(", ")
    })
}

/// Each open row as `STATE KIND`, and its date if it has one.
pub fn verdicts(queue: &Queue) -> Vec<String> {
    let rows = queue.rows().iter().map(|row| {
        let date = row.date.map(|date| format!(" {date}")).unwrap_or_default();
        format!("{} {}{date}", row.state(), row.kind)
    });
    rows.collect()
}

/// Checks a whole table, and reports every line of it that fails.
#[track_caller]
pub fn check_table<'a>(
    table: impl IntoIterator<Item = (&'a str, &'a str)>,
    actual: impl Fn(&str) -> String,
) {
    let results = table.into_iter().map(|(input, wanted)| (input, wanted, actual(input)));
    let wrong = results.filter(|(_, wanted, got)| got != wanted);
    let wrong: Vec<_> = wrong
        .map(|(input, wanted, got)| format!("{input:?}\n  want {wanted:?}\n  got  {got:?}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
