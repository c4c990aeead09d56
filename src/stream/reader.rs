//! What every agent's stream is turned into.

use std::borrow::Cow;

use super::json::RawJson;
use super::{Dollars, DownCause, PlanUsage};

/// Takes the events of a line.
pub type Emit<'e> = &'e mut dyn FnMut(StreamEvent);

/// All that is particular to one agent.
#[derive(Debug)]
pub struct AgentReader {
    /// Whether this event, of this `type`, is the one that opens the agent's stream.
    pub opens: fn(&str, RawJson) -> bool,
    pub read_event: fn(RawJson, Emit),
    /// For a line that is no event. The agent may tell of its retries only there.
    pub read_other_line: fn(&str) -> Option<AgentError>,
    /// How the lines start that it prints on standard error with nothing to tell.
    pub noise: &'static [&'static str],
}

/// Something that a stream tells. Its text is as the agent gave it, and not yet masked.
#[derive(Debug)]
pub enum StreamEvent<'a> {
    Message(Cow<'a, str>),
    /// It continues the message, if the last event was one too.
    MessagePart(Cow<'a, str>),
    /// It shows that the model answers, though nothing is said yet.
    Thinking,
    /// As in `$ cargo test` or `Edit src/cart.rs`.
    ToolCall(&'a str),
    ToolResult {
        /// Left as JSON, since it is most of a stream and only a transcript needs it.
        output: RawJson<'a>,
        failed: bool,
    },
    /// A tool call that was not permitted.
    Refused(&'a str),
    /// An error that the agent may yet get over.
    Error(AgentError),
    Plan {
        plan: PlanUsage,
        /// Whether requests are refused for it.
        is_exhausted: bool,
    },
    /// The end of a turn, with its error if it failed.
    End(Option<AgentError>, TurnUsage<'a>),
}

#[derive(Debug)]
pub struct AgentError {
    pub text: String,
    pub cause: Option<DownCause>,
}

impl AgentError {
    /// For the text of an error event. An agent's own messages must never be matched so.
    pub fn from_error_text(text: &str) -> Self {
        let lines: Vec<_> = text.lines().map(super::tidy::without_json).collect();
        Self { text: lines.join("\n"), cause: DownCause::from_error_text(text) }
    }
}

#[derive(Debug, Default)]
pub struct TurnUsage<'a> {
    /// All input, cached or not, and all output.
    pub tokens: Option<u64>,
    pub cost: Option<Dollars>,
    /// If there is one, the figures are its totals so far and not the turn's.
    pub session: &'a str,
}

/// Names a tool call by the argument that says most about it.
pub fn tool_call(name: &str, input: RawJson) -> String {
    let [command, others @ ..] = input.fields([
        "command",
        "file_path",
        "notebook_path",
        "pattern",
        "url",
        "query",
        "description",
        "path",
        "dir_path",
    ]);
    match (command.text(), others.iter().find(|argument| !argument.tag().is_empty())) {
        (command, _) if !command.is_empty() => ["$ ", &command].concat(),
        (_, Some(argument)) => [name, " ", &argument.text()].concat(),
        (_, None) => name.to_owned(),
    }
}
