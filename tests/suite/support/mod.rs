//! Helpers for running the programs and the library.

pub mod invariants;
#[cfg(unix)]
pub mod machine;
mod project;
mod rig;
mod table;
pub mod world;

pub use project::{Project, Run};
pub use rig::{Rig, rows};
pub use table::check_table;

use refill_loop::{Queue, Text};

pub const DAY: &str = "2026-09-15";
pub const INCIDENT: &str = include_str!("../../../samples/sample_QUEUE_broken.md");
pub const HEALTHY: &str = include_str!("../../../samples/sample_QUEUE.md");
pub const JAPANESE: &str = include_str!("../../../samples/sample_QUEUE.ja.md");

/// Asserts that `text` has each of `parts`, however its lines are wrapped.
#[track_caller]
pub fn says(text: &str, parts: &[&str]) {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    parts.iter().for_each(|part| assert!(words.contains(part), "no {part:?} in:\n{text}"));
}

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
