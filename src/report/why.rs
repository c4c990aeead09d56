//! The reason for an answer. A stop or a wait also says what ends it, and when.

use super::tree;
use super::words::{self, optional, when};
use crate::dispatch::{Answer, Unit};
use crate::forecast::Fix;
use crate::memory::{Repair, RestCause, Retry, Stop, Wait, Work, Worker};
use crate::queue::Queue;

/// Headlines that a stop and a finding share.
pub const GOAL_MET: &str = "the goal is met, and the loop needs the next";
pub const NO_GOAL: &str = "the goal is not written yet";
pub const NEEDS_ANSWER: &str = "the loop waits for your answer";

/// `worker` is `None` where nothing is remembered.
pub fn answer(answer: &Answer, queue: &Queue, worker: Option<&Worker>) -> String {
    match answer {
        Answer::Unit(it) => unit(it, queue),
        // Scripts depend on every byte of this one.
        Answer::Stop(Stop::SameRowLimit { count, repair, .. }) if worker.is_none() => {
            let unit = if repair.is_some() { "repair" } else { "refill" };
            let result = if repair.is_some() { "is still damaged" } else { "still has nothing" };
            format!("{unit} handed out {count} times and the queue {result} - a human has to look")
        }
        Answer::Stop(it) => stop(it),
        Answer::Wait(it) => wait(it),
    }
}

pub fn unit(unit: &Unit, queue: &Queue) -> String {
    let counts = || {
        let counts = queue.counts();
        format!("({counts}{})", optional("; next one frees up ", counts.next, ""))
    };
    let open = queue.rows().len();
    let why: &str = match unit.work {
        Work::Row => match unit.context.retry {
            None => "first actionable row",
            Some(Retry::AfterDone) => {
                "a stuck row is retried, since the agent has just finished another"
            }
            Some(Retry::BeforeRefill) => "a stuck row is retried, since no other row is actionable",
        },
        Work::Refill if unit.row.is_some() => {
            &format!("of {open} open rows only the generator is actionable {}", counts())
        }
        Work::Refill => &format!("0 of {open} open rows are actionable {}", counts()),
        Work::Repair(Repair::Conflict) => &optional("", queue.conflict(), ""),
        Work::Repair(Repair::Wipe) => &wiped(unit.context.lost.len()),
        Work::Repair(Repair::Check) => "the check fails, and no row goes out until it passes",
        Work::Repair(Repair::Tree) => {
            &String::from_iter(unit.context.fault.iter().map(tree::fault))
        }
        Work::Repair(Repair::Uncommitted) => {
            "the last row is ticked, but its work is not committed"
        }
        Work::Review => "finished rows are due for a review",
        Work::Probe => "a unit failed, so this asks whether the agent works at all",
    };
    why.to_owned()
}

pub fn wiped(lost: usize) -> String {
    format!("the queue is wiped: {lost} open rows went without a tick")
}

pub fn stop(stop: &Stop) -> String {
    format!("{}. {}", stop_cause(stop), way_on(stop))
}

/// In a few words, for a first line.
pub fn stop_headline(stop: &Stop) -> &'static str {
    match stop {
        Stop::SameRowLimit { repair: None, .. } => "the agent's plans lead to no finished row",
        Stop::SameRowLimit { repair: Some(Repair::Check), .. } => "the check still fails",
        Stop::SameRowLimit { repair: Some(Repair::Conflict | Repair::Wipe), .. } => {
            "the queue is still damaged"
        }
        Stop::SameRowLimit { .. } | Stop::Tree { .. } => {
            "the loop waits for you to put git in order"
        }
        Stop::MaxIdle { .. } => "the agent has stopped finishing rows",
        Stop::MaxUnits { .. } | Stop::MaxCost { .. } | Stop::MaxTokens { .. } => {
            "the day's cap was reached"
        }
        Stop::NoFigure { .. } => "the cap on spending can't be kept",
        Stop::Rest { cause: RestCause::GoalMet, .. } => GOAL_MET,
        Stop::Rest { cause: RestCause::Question, .. } => NEEDS_ANSWER,
        Stop::Rest { .. } => "no row is ready",
        Stop::NoQueue { finished: true } => "the plan is finished, and the loop needs the next",
        Stop::NoQueue { .. } => "the queue's file is gone",
        Stop::NoGoal => NO_GOAL,
        Stop::LostWait { .. } => "a row has lost its wait",
    }
}

/// A clause.
pub fn stop_cause(stop: &Stop) -> String {
    let times = |count: &u32| words::count(*count as usize, "time");
    match stop {
        Stop::SameRowLimit { count: 0, repair: None, .. } => {
            "no row is ready, and --same-row-limit 0 lets the agent plan none".to_owned()
        }
        Stop::SameRowLimit { count, repair, .. } => {
            let (task, result) = match repair {
                None => ("plan", "no row got finished"),
                Some(Repair::Check) => ("repair", "the check still fails"),
                Some(Repair::Tree) => ("repair", "git is still not in order"),
                Some(Repair::Uncommitted) => ("repair", "the last row's work is not committed"),
                Some(Repair::Conflict | Repair::Wipe) => ("repair", "the queue is still damaged"),
            };
            format!("the agent was sent to {task} {}, and {result}", times(count))
        }
        Stop::MaxIdle { count, .. } => {
            format!("the agent ran {} in a row and finished nothing (--max-idle)", times(count))
        }
        Stop::MaxUnits { count, .. } => {
            format!("the agent ran {} in 24 hours, which reaches --max-units", times(count))
        }
        Stop::MaxCost { spent, .. } => {
            format!("the agent cost {spent} in 24 hours, which reaches --max-cost")
        }
        Stop::MaxTokens { tokens, .. } => format!(
            "the agent used {} in 24 hours, which reaches --max-tokens",
            words::tokens(*tokens)
        ),
        Stop::NoFigure { money } => {
            let figure = if *money { "what it costs" } else { "how many tokens it uses" };
            let flag = if *money { "--max-cost" } else { "--max-tokens" };
            format!("the agent does not say {figure}, so {flag} would cap nothing")
        }
        Stop::NoQueue { finished: true } => {
            "the plan is finished: the agent did its last row, and put the file away".to_owned()
        }
        Stop::NoQueue { .. } => {
            "the queue's file is gone, and a repair did not bring it back".to_owned()
        }
        Stop::NoGoal => NO_GOAL.to_owned(),
        Stop::Tree { fault } => tree::fault(fault),
        Stop::LostWait { row } => format!(
            "the row \"{row}\" was meant to wait, but uncommitted edits to the queue were undone \
             while the agent worked"
        ),
        Stop::Rest { line, cause } => match cause {
            RestCause::Question => format!("the loop rests: the row on line {line} waits for you"),
            RestCause::GoalMet => "the loop rests: the goal is met".to_owned(),
            RestCause::Row(line) => format!(
                "the loop rests: the rows that are left need you, first the one on line {line}"
            ),
            RestCause::Date(day) => format!("the loop rests: the next row frees up on {day}"),
        },
    }
}

/// What ends a stop, without a full stop.
pub fn way_on(stop: &Stop) -> String {
    let fix = |fix: Fix| fix.to_string().trim_end_matches('.').to_owned();
    let again = |advice: &str, until: Option<_>| {
        let time = until.map(|time| when(time, None));
        advice.to_owned() + &optional(". The agent runs again at ", time, "")
    };
    match *stop {
        Stop::SameRowLimit { repair: None, until, .. } => again("Add a row that it can do", until),
        Stop::SameRowLimit { until, .. } => {
            again("Put that right, and the loop goes on by itself", until)
        }
        Stop::MaxIdle { until, .. } => {
            again("Put right what holds it up, and then use --resume", until)
        }
        Stop::MaxUnits { until, .. }
        | Stop::MaxCost { until, .. }
        | Stop::MaxTokens { until, .. } => {
            again("Wait, or start the loop again with a higher cap", until)
        }
        Stop::NoFigure { .. } => fix(Fix::GiveFigures),
        Stop::NoQueue { .. } => "A queue in its place lets the loop go on".to_owned(),
        Stop::NoGoal => fix(Fix::WriteGoal),
        Stop::Tree { ref fault } => {
            format!("The loop goes on by itself once that is over. {}", tree::way_back(fault))
        }
        Stop::LostWait { .. } => fix(Fix::RestoreWait),
        Stop::Rest { line, cause: RestCause::GoalMet } => fix(Fix::NextGoal(line)),
        Stop::Rest { .. } => {
            "It goes on as soon as a row is ready, and looks for new work once a day".to_owned()
        }
    }
}

/// A clause, and a sentence without its full stop.
pub fn wait(wait: &Wait) -> String {
    let at = |time: &_| when(*time, None);
    match wait {
        Wait::Worker { other, until } => format!(
            "no row is free while {other} is at work. This one goes on when that is done, or at {}",
            at(until)
        ),
        Wait::AgentDown { until, cause, .. } => {
            let (state, time) = (words::down(*cause), at(until));
            format!("the agent {state}. It is tried again at {time}, or at once after --resume")
        }
        Wait::Usage { percent, until } => format!(
            "{percent}% of the agent's plan is used (--max-usage). Work goes on when that resets, at {}",
            at(until)
        ),
        Wait::Hours { until } => format!("it is outside --hours. Work goes on at {}", at(until)),
        Wait::Suspended { .. } => "the loop is suspended. Work goes on after --resume".to_owned(),
    }
}
