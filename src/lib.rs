//! Keeps an unattended coding-agent loop from losing a day.
//!
//! This is the library under the programs `queue-forecast` and `refill-loop`. Data flows one way:
//!
//! ```text
//! bytes -> Text -> Queue -> each row's state on a day -> forecast | answer
//! ```
//!
//! It is pure: text and a day go in, and values come out. What the loop remembers is reached through
//! the programs.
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

#![cfg_attr(feature = "internals", allow(missing_docs))]

mod calendar;
mod caller;
#[doc(hidden)]
pub mod cli;
mod dispatch;
mod escape;
mod evidence;
mod exit;
mod forecast;
mod git;
mod input;
mod log;
mod memory;
mod normalize;
mod process;
mod queue;
mod report;
mod runner;
mod secrets;
mod source;
mod state;
mod stream;
mod tree;

pub use calendar::Day;
pub use dispatch::{Answer, Unit, answer};
pub use forecast::{Code, Finding, Fix, Morning, Outlook, forecast};
pub use memory::{HalfDone, Head, Repair, RestCause, Stop, TreeFault, Wait, Work};
pub use queue::{Blocker, BlockerKind, Counts, Kind, Queue, Row, State, Warning};
pub use source::Text;
pub use stream::{Dollars, DownCause};

/// No part of the API, and absent unless the feature of that name is on.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::calendar::Timestamp;
    pub use crate::dispatch::{Call, Limits, choose, end_unit};
    pub use crate::exit::Exit;
    pub use crate::forecast::Health;
    pub use crate::forecast::to_read::ToRead;
    pub use crate::forecast::workers::{Doing, Heartbeat};
    pub use crate::log::{LogWriter, transcript};
    pub use crate::memory::{Check, Memory, Record, Worker};
    pub use crate::report::{AnswerText, Wording};
    pub use crate::secrets::Secrets;
    pub use crate::state::journal::{Journal, Loaded};
    pub use crate::stream::{Channel, Heard, Listener, OutputTail, Spending};
}
