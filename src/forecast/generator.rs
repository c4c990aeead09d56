//! F2: whether the queue can still refill itself.

use super::{Finding, Fix, GeneratorProblem, Problem};
use crate::queue::{Blocker, BlockerKind, Queue, Row, State, Waits};

pub fn finding(queue: &Queue) -> Option<Finding> {
    if let Some(index) = queue.generator() {
        let row = &queue.rows()[index];
        let problem = match row.state_on(queue.day(), Waits::NONE) {
            State::Blocked => GeneratorProblem::Blocked,
            State::Held => GeneratorProblem::SetAside,
            _ => GeneratorProblem::Dated(row.date?),
        };
        return Some(Finding::new(
            Some(row.line),
            Problem::Generator(problem),
            remove(row, |_| true),
        ));
    }
    if let Some(line) = queue.ticked_generator() {
        let problem = Problem::Generator(GeneratorProblem::Ticked);
        return Some(Finding::new(Some(line), problem, Fix::OpenBox(line)));
    }
    let row = &queue.rows()[queue.last_row()?];
    let fix = remove(row, |blocker| matches!(blocker.kind, BlockerKind::Date(_)));
    Some(Finding::new(Some(row.line), Problem::LastRowDated(row.date?), fix))
}

/// The fix that takes from `row` each blocker that is `in_the_way`.
pub fn remove(row: &Row, in_the_way: impl Fn(&Blocker) -> bool) -> Fix {
    let blockers = row.blockers.iter().filter(|blocker| in_the_way(blocker)).cloned().collect();
    Fix::Remove { line: row.line, blockers }
}
