//! Hears an agent: what it is doing, its last message, what it cost and why it is down.
//!
//! ```text
//! bytes -> lines -> an agent's reader -> StreamEvent -> Listener -> Heard
//!                                                    -> the transcript of a log
//! ```
//!
//! To add an agent, write a file like `gemini.rs`, and list its reader in `parser.rs`.

mod claude;
mod clipped;
mod codex;
mod dollars;
mod down;
mod facts;
mod gemini;
mod heard;
mod json;
mod listener;
mod parser;
mod plan;
mod reader;
#[cfg(test)]
pub mod samples;
mod spending;
mod tail;
#[cfg(test)]
mod tests;
pub mod tidy;

pub use clipped::LineSplitter;
pub use dollars::Dollars;
pub use down::DownCause;
pub use heard::Heard;
pub use listener::{Channel, Listener};
pub use parser::StreamParser;
pub use plan::{PlanUsage, PlanWindow};
pub use reader::{StreamEvent, TurnUsage};
pub use spending::Spending;
pub use tail::OutputTail;
