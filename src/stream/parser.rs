//! Chooses the reader for an agent's output.

use super::json::RawJson;
use super::reader::{AgentError, AgentReader, Emit};
use super::{claude, codex, gemini};

const READERS: [&AgentReader; 3] = [&claude::READER, &codex::READER, &gemini::READER];

/// Turns the lines of one agent's output into events, once it has seen whose they are.
#[derive(Debug, Default)]
pub struct StreamParser {
    reader: Option<&'static AgentReader>,
}

impl StreamParser {
    /// Whether an event has opened a known stream. No other JSON counts, as a plain agent may print
    /// any.
    pub fn is_stream(&self) -> bool {
        self.reader.is_some()
    }

    /// Says whether the line belongs to a known stream, be it an unknown or a broken event.
    pub fn read(&mut self, line: &str, emit: Emit) -> bool {
        if !line.starts_with('{') {
            return false;
        }
        if self.reader.is_none() {
            let kind = RawJson(line).get("type").tag();
            self.reader = READERS.into_iter().find(|reader| (reader.opens)(kind, RawJson(line)));
        }
        let Some(reader) = self.reader else { return false };
        (reader.read_event)(RawJson(line), emit);
        true
    }

    /// The retry that a line of standard error tells of.
    pub fn read_other_line(&self, line: &str) -> Option<AgentError> {
        (self.reader?.read_other_line)(line)
    }

    pub fn is_noise(&self, line: &str) -> bool {
        self.reader.is_some_and(|reader| reader.noise.iter().any(|start| line.starts_with(start)))
    }
}
