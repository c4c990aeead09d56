//! Keeps an unattended coding-agent loop from losing a day.
//!
//! This is the library under the programs `queue-forecast` and `refill-loop`. Data flows one way:
//!
//! ```text
//! bytes -> Text -> Queue -> each row's state on a day -> forecast | answer -> words
//!                                       ^ Memory, from the journal's records
//! ```
//!
//! All but [`cli`], [`Journal`] and [`Timestamp::now`] is pure: text, a day and remembered facts go
//! in, and values come out.
//!
//! ```
//! use refill_loop::{Answer, Code, Outlook, Queue, Text, Unit, Work, answer, forecast};
//!
//! let text = Text::decode(b"- [ ] (routine 09-16) count the shelf")?;
//! let queue = Queue::read(&text, "2026-09-15".parse()?)?;
//!
//! let tomorrow = &forecast(&queue, &Outlook::default(), None)[0];
//! assert_eq!(tomorrow.findings[0].code, Code::F1);
//! assert_eq!(tomorrow.findings[0].fix, "Remove the date from line 1.");
//!
//! assert!(matches!(answer(&queue, 0, 3), Answer::Unit(Unit { work: Work::Refill, .. })));
//! # anyhow::Ok(())
//! ```
//!
//! With a [`Memory`], each call also ends the caller's last unit:
//!
//! ```
//! use refill_loop::{Answer, Call, Exit, Memory, Queue, Text, Unit, Work, answer_from_memory};
//!
//! let text = Text::decode(b"- [ ] count the shelf")?;
//! let (mut memory, call) = (Memory::default(), Call::at("2026-09-15T09:00:00Z".parse()?));
//! answer_from_memory(&mut memory, &mut Queue::read(&text, call.now.day())?, &call);
//!
//! let call = Call { exit: Exit { status: 1, ..Exit::default() }, ..call };
//! let reply = answer_from_memory(&mut memory, &mut Queue::read(&text, call.now.day())?, &call);
//! assert!(matches!(reply.answer, Answer::Unit(Unit { work: Work::Probe, .. })));
//! # anyhow::Ok(())
//! ```

mod calendar;
pub mod cli;
mod dispatch;
mod escape;
mod evidence;
mod forecast;
mod input;
mod memory;
mod normalize;
mod process;
mod queue;
mod report;
mod runner;
mod source;
mod state;
mod work_tree;

pub use calendar::{Day, Timestamp};
pub use dispatch::{
    Alert, Answer, Attempt, Call, Limits, Repair, Reply, Stop, Unit, Wait, Work, answer,
    answer_from_memory,
};
pub use forecast::{
    Code, Finding, Fix, GeneratorProblem, Health, History, LastWords, Morning, Outlook, Problem,
    Trouble, forecast,
};
pub use memory::{
    Check, Damage, Ending, Exit, Memory, Outcome, Record, Retry, RowId, Unfinished, Worker,
};
pub use queue::{
    BadMarker, Blocker, BlockerKind, Conflict, Counts, InsertionPoint, Kind, Language, Queue, Row,
    State, Warning, WarningKind,
};
pub use report::{AnswerText, Prompt, Wording};
pub use source::Text;
pub use state::journal::{Journal, Loaded};
