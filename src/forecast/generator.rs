//! F2: whether the queue can still refill itself.

use super::{Code, Finding};
use crate::queue::{Hindrances, Queue, State};

const CONSEQUENCE: &str = "the queue can no longer refill itself.";

pub fn finding(queue: &Queue) -> Option<Finding> {
    let finding = |line, message, fix| Finding { code: Code::F2, line: Some(line), message, fix };
    if let Some(index) = queue.generator() {
        let row = &queue.rows()[index];
        let trouble =
            match (queue.reason(index, queue.day(), 0, &Hindrances::new()).state(), row.date) {
                (State::Blocked, _) => "is blocked".to_owned(),
                (State::Held, _) => "is set aside".to_owned(),
                (_, date) => format!("carries a date ({})", date?),
            };
        let message = format!("the generator (line {}) {trouble}, so {CONSEQUENCE}", row.line);
        return Some(finding(row.line, message, queue.how_to_free(row, None)));
    }
    if let Some(line) = queue.ticked_generator() {
        let message = format!("the generator (line {line}) is ticked, so {CONSEQUENCE}");
        return Some(finding(line, message, format!("Change the box on line {line} to [ ].")));
    }
    let row = &queue.rows()[queue.last_row()?];
    let message = format!(
        "the last open row (line {}) carries a date ({}). The row that generates new rows is postponed, so {CONSEQUENCE}",
        row.line, row.date?
    );
    Some(finding(row.line, message, queue.how_to_undate(row)))
}
