//! Shows a log as a person would read it.

use std::io::{self, Write};
use std::path::Path;

use super::reading::{LogPiece, LogReader};
use crate::escape::shorten;
use crate::secrets::{Secrets, is_in_private_key};
use crate::stream::{LineSplitter, StreamEvent, StreamParser, TurnUsage, tidy};

const LINE_CHARS: usize = 10_000;
const TOOL_LINE_CHARS: usize = 200;
const TOOL_CALL_LINES: usize = 10;
const TOOL_RESULT_LINES: usize = 5;

/// Writes the log at `path` to `out`: an agent's stream as its messages, tool calls and result, and
/// any other output as it is. All is masked, and has no control characters.
///
/// Each time it has caught up, it flushes `out` and calls `wait_for_more`. To follow a running log,
/// that should sleep a little and say whether the unit is still running. Otherwise it is `|| false`.
///
/// # Errors
/// If the log can't be read, or `out` can't be written, as when a pager has quit.
pub fn transcript(
    path: &Path,
    secrets: &Secrets,
    out: &mut dyn Write,
    mut wait_for_more: impl FnMut() -> bool,
) -> io::Result<()> {
    let mut log = LogReader::open(path)?;
    let (mut lines, mut parser) = (LineSplitter::default(), StreamParser::default());
    let mut page = TranscriptPage { secrets: secrets.clone(), ..TranscriptPage::default() };
    // A line that a cut has torn is not shown: it may be half an event, or half a secret.
    let mut is_line_torn = false;
    let mut is_running = true;
    loop {
        match log.next_piece()? {
            Some(LogPiece::Bytes(bytes)) => lines.push(&bytes, |line| {
                if !std::mem::take(&mut is_line_torn) {
                    page.add_log_line(line, &mut parser);
                } else if let Some((_, after_return)) = line.split_once('\r') {
                    page.add_log_line(after_return, &mut parser);
                }
            }),
            Some(LogPiece::Gap(bytes)) => {
                (lines, is_line_torn) = (LineSplitter::default(), true);
                page.add_gap(bytes);
            }
            // What came between this read and the unit's end takes one more.
            None if is_running => {
                out.flush()?;
                is_running = wait_for_more();
            }
            None => break,
        }
        out.write_all(std::mem::take(&mut page.text).as_bytes())?;
    }
    if !is_line_torn {
        lines.finish(|line| page.add_log_line(line, &mut parser));
    }
    page.end_message();
    out.write_all(page.text.as_bytes())?;
    out.flush()
}

#[derive(Default)]
struct TranscriptPage {
    secrets: Secrets,
    /// What is ready to be written.
    text: String,
    /// A message that is coming in parts. It is masked in whole lines.
    open_message: Option<LineSplitter>,
    /// Agents tell some things twice in a row, as a message and then as the result.
    previous: String,
    has_paragraph: bool,
    is_in_private_key: bool,
}

impl TranscriptPage {
    fn add_log_line(&mut self, line: &str, parser: &mut StreamParser) {
        let is_event = parser.read(line, &mut |event| self.add_event(event));
        if !parser.is_stream() {
            self.add_line(line);
        } else if !is_event && !parser.is_noise(line) && !tidy::is_stack_frame(line) {
            self.add_line(&tidy::without_json(line));
        }
    }

    fn add_event(&mut self, event: StreamEvent) {
        if !matches!(event, StreamEvent::MessagePart(_) | StreamEvent::Plan { .. }) {
            self.end_message();
        }
        match event {
            StreamEvent::Message(text) => self.add_paragraph("", &text, usize::MAX),
            StreamEvent::MessagePart(text) => {
                if self.open_message.is_none() {
                    self.start_paragraph();
                }
                let mut parts = self.open_message.take().unwrap_or_default();
                parts.push(text.as_bytes(), |line| self.add_line(line));
                self.open_message = Some(parts);
            }
            StreamEvent::ToolCall(call) => self.add_paragraph("> ", call, TOOL_CALL_LINES),
            StreamEvent::ToolResult { output, failed } => {
                let mut text = output.text().into_owned();
                output.each(|_, block| text.extend([&block.get("text").text(), "\n"]));
                self.add_tool_result(&text, failed);
            }
            StreamEvent::Refused(call) => {
                let call = tidy::one_line(&tidy::clean(call, &self.secrets));
                self.text += &format!("Not permitted: {call}\n");
            }
            StreamEvent::Error(failure) => self.add_paragraph("Error: ", &failure.text, usize::MAX),
            StreamEvent::Thinking | StreamEvent::Plan { .. } => {}
            StreamEvent::End(failure, TurnUsage { tokens, cost, .. }) => {
                failure.as_ref().inspect(|it| self.add_paragraph("Error: ", &it.text, usize::MAX));
                self.start_paragraph();
                self.text += if failure.is_some() { "The agent failed" } else { "The agent ended" };
                self.text.extend(tokens.map(|tokens| format!(", {tokens} tokens")));
                self.text.extend(cost.map(|cost| format!(", {cost}")));
                self.text += ".\n";
            }
        }
    }

    fn add_gap(&mut self, bytes: u64) {
        self.end_message();
        self.start_paragraph();
        self.text += &format!("[{bytes} bytes of the log are left out here]\n\n");
    }

    fn end_message(&mut self) {
        if let Some(mut parts) = self.open_message.take() {
            parts.finish(|line| self.add_line(line));
        }
    }

    fn start_paragraph(&mut self) {
        self.previous.clear();
        if std::mem::replace(&mut self.has_paragraph, true) {
            self.text.push('\n');
        }
    }

    fn add_paragraph(&mut self, label: &str, text: &str, most_lines: usize) {
        let text = tidy::clean(text, &self.secrets);
        let text = text.trim();
        if text.is_empty() || text == self.previous {
            return;
        }
        self.start_paragraph();
        text.clone_into(&mut self.previous);
        self.text += label;
        for line in text.lines().take(most_lines) {
            self.text.extend([&shorten(line, LINE_CHARS), "\n"]);
        }
        if let Some(more @ 1..) = text.lines().count().checked_sub(most_lines) {
            self.text += &format!("… ({more} more)\n");
        }
    }

    /// The start of an output says what it is, and the end of a failed one says why.
    fn add_tool_result(&mut self, output: &str, failed: bool) {
        self.previous.clear();
        let output = tidy::clean(output, &self.secrets);
        let lines: Vec<_> = output.lines().filter(|line| !line.trim().is_empty()).collect();
        let left_out = lines.len().saturating_sub(TOOL_RESULT_LINES);
        for line in lines.iter().skip(if failed { left_out } else { 0 }).take(TOOL_RESULT_LINES) {
            self.text.extend(["    ", &shorten(line, TOOL_LINE_CHARS), "\n"]);
        }
        self.text += &match (failed, left_out) {
            (false, 0) => String::new(),
            (false, _) => format!("    ({} lines in all)\n", lines.len()),
            (true, 0) => "    (failed)\n".to_owned(),
            (true, _) => format!("    (failed, {} lines in all)\n", lines.len()),
        };
    }

    fn add_line(&mut self, line: &str) {
        let plain = anstream::adapter::strip_str(line).to_string();
        let was_in_key = self.is_in_private_key;
        self.is_in_private_key = is_in_private_key(&plain, was_in_key);
        self.has_paragraph = true;
        if !(was_in_key && self.is_in_private_key) {
            for line in tidy::clean(line, &self.secrets).split('\n') {
                self.text.extend([&shorten(line, LINE_CHARS), "\n"]);
            }
        }
    }
}
