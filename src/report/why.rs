//! The reason for an answer. A stop or a wait also says what ends it, and when.

use super::{tree, words};
use crate::dispatch::{Answer, Unit};
use crate::forecast::Fix;
use crate::memory::{Repair, RestCause, Retry, Stop, Wait, Work, Worker};
use crate::queue::Queue;

/// `worker` is `None` where nothing is remembered. Scripts depend on every byte of those reasons.
pub fn answer(answer: &Answer, queue: &Queue, worker: Option<&Worker>) -> String {
    match answer {
        Answer::Unit(it) => unit(it, queue),
        Answer::Stop(it) => stop(it, worker),
        Answer::Wait(it) => wait(it),
    }
}

pub fn unit(unit: &Unit, queue: &Queue) -> String {
    let counts = || {
        let counts = queue.counts();
        let next = counts.next.map(|day| format!("; next one frees up {day}")).unwrap_or_default();
        format!("({counts}{next})")
    };
    let open = queue.rows().len();
    match unit.work {
        Work::Row => match unit.context.retry {
            None => "first actionable row",
            Some(Retry::AfterDone) => {
                "a stuck row is retried, since the agent has just finished another"
            }
            Some(Retry::BeforeRefill) => "a stuck row is retried, since no other row is actionable",
        }
        .to_owned(),
        Work::Refill if unit.row.is_some() => {
            format!("of {open} open rows only the generator is actionable {}", counts())
        }
        Work::Refill => format!("0 of {open} open rows are actionable {}", counts()),
        Work::Repair(Repair::Conflict) => {
            queue.conflict().iter().map(ToString::to_string).collect()
        }
        Work::Repair(Repair::Wipe) => wiped(unit.context.lost.len()),
        Work::Repair(Repair::Check) => {
            "the check fails, and no row goes out until it passes".to_owned()
        }
        Work::Repair(Repair::Tree) => unit.context.fault.iter().map(tree::fault).collect(),
        Work::Repair(Repair::Uncommitted) => {
            "the last row is ticked, but its work is not committed".to_owned()
        }
        Work::Review => "finished rows are due for a review".to_owned(),
        Work::Probe => "a unit failed, so this asks whether the agent works at all".to_owned(),
    }
}

pub fn wiped(lost: usize) -> String {
    format!("the queue is wiped: {lost} open rows went without a tick")
}

pub fn stop(stop: &Stop, worker: Option<&Worker>) -> String {
    let name = worker.cloned().unwrap_or_default();
    let next_unit =
        |until: &Option<_>| until.map(|time| format!("; one more unit goes out at {time}"));
    match stop {
        Stop::SameRowLimit { count, repair, until } => {
            let (unit, result, cure) = match repair {
                None => ("refill", "the queue still has nothing", "An actionable row"),
                Some(Repair::Check) => ("repair", "the check still fails", "A check that passes"),
                Some(Repair::Tree) => ("repair", "git is still not in order", "Putting that right"),
 Some(Repair::Uncommitted) => ("repair", "the last row's work is not committed", "Committing it"),
                Some(_) => ("repair", "the queue is still damaged", "Fixing the file"),
            };
            let cause =
                format!("{unit} handed out {count} times and {result} - a human has to look");
            match (worker, next_unit(until)) {
                (None, _) => cause,
                (_, None) => format!("{cause}. {cure} ends this stop; it does not lift by itself"),
                (_, Some(next)) => {
                    format!("{cause}. {cure} ends this stop, as do --resume and the next day{next}")
                }
            }
        }
        Stop::MaxIdle { count, until } => format!(
            "{count} units went to {name} and no row closed (--max-idle) - a human has to look at the agent. \
             --resume ends this stop, as do a finished row and the next day{}",
            next_unit(until).unwrap_or_default()
        ),
        Stop::MaxUnits { until, .. } | Stop::MaxCost { until, .. } | Stop::MaxTokens { until, .. } => {
            cap(stop, &name) + &next_unit(until).unwrap_or_default()
        }
        Stop::NoFigure { money } => format!("{}. {}", no_figure(*money), Fix::GiveFigures.to_string().trim_end_matches('.')),
        Stop::NoQueue { finished: true } => {
            "the plan is finished: its last unit put the file away. A new file in its place ends this stop".to_owned()
        }
        Stop::NoQueue { finished: false } => {
            "the queue's file is gone, and a repair did not bring it back. A file in its place ends this stop".to_owned()
        }
        Stop::Tree { fault } => format!(
            "{}. The loop goes on by itself once that is over, or with --resume as the project is. {}",
            tree::fault(fault),
            tree::way_back(fault)
        ),
        Stop::LostWait { row } => format!(
            "the row \"{row}\" was meant to wait, but uncommitted edits to the queue were undone while the agent \
             worked. Writing its wait or date again ends this stop, and --resume lets the row go out"
        ),
        Stop::Rest { line, cause } => {
            let cause = match cause {
                RestCause::Question => format!("the row on line {line} waits for you"),
                RestCause::GoalMet => format!("the goal is met, so line {line} asks for the next"),
                RestCause::Row(line) => format!("the rows that are left need you, first the one on line {line}"),
                RestCause::Date(day) => format!("the next row frees up on {day}"),
            };
            format!(
                "the loop rests: {cause}. An actionable row ends this stop; until then there is one refill a day"
            )
        }
    }
}

/// How a cap was reached.
pub fn cap(stop: &Stop, worker: &Worker) -> String {
    match stop {
        Stop::MaxCost { spent, .. } => {
            format!("the agent has cost {spent} in 24 hours, which reaches --max-cost")
        }
        Stop::MaxTokens { tokens, .. } => format!(
            "the agent has used {} in 24 hours, which reaches --max-tokens",
            words::tokens(*tokens)
        ),
        Stop::MaxUnits { count, .. } => {
            format!("{worker} has had {count} units in 24 hours, the cap of --max-units")
        }
        _ => String::new(),
    }
}

pub fn no_figure(money: bool) -> &'static str {
    match money {
        true => "the agent does not say what it costs, so --max-cost would cap nothing",
        false => {
            "the agent does not say how many tokens it uses, so --max-tokens would cap nothing"
        }
    }
}

pub fn wait(wait: &Wait) -> String {
    match wait {
        Wait::Worker { other, until } => format!(
            "no row can go out, and {other} holds a unit. This wait ends when a row frees up or the other \
             workers finish, or when their leases run out at {until}"
        ),
        Wait::AgentDown { since, until, cause } => format!(
            "the agent {} since {since}. A probe that succeeds ends this wait, \
             as does --resume; the next probe goes out at {until}",
            words::down(*cause)
        ),
        Wait::Usage { percent, until } => format!(
            "{percent}% of the agent's plan is used, which reaches --max-usage. This wait ends when the plan resets, at {until}"
        ),
    }
}
