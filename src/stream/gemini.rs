//! Gemini CLI, with `--output-format stream-json`.

use super::json::RawJson;
use super::reader::{AgentError, AgentReader, Emit, StreamEvent, TurnUsage, tool_call};

pub const READER: AgentReader = AgentReader {
    opens: |kind, event| kind == "init" && event.has(["session_id", "model"]),
    read_event,
    read_other_line,
    // The last two are the fields of an error object, as Node prints it.
    noise: &["Warning: ", "YOLO mode", "Ripgrep is not", "[STARTUP]", "Loaded cached", "  ", "}"],
};

const FIELDS: [&str; 9] =
    ["type", "role", "content", "delta", "tool_name", "parameters", "status", "output", "error"];

fn read_event(event: RawJson, emit: Emit) {
    let [kind, role, content, delta, tool_name, parameters, status, output, error] =
        event.fields(FIELDS);
    let [error_kind, error_text] = error.fields(["type", "message"]);
    let failed = status.tag() == "error";
    match kind.tag() {
        "message" if role.tag() != "assistant" => {}
        "message" if delta.is_true() => emit(StreamEvent::MessagePart(content.text())),
        "message" => emit(StreamEvent::Message(content.text())),
        "tool_use" => emit(StreamEvent::ToolCall(&tool_call(tool_name.tag(), parameters))),
        // A tool that is not permitted is not offered: `Tool "replace" not found`.
        "tool_result" if matches!(error_kind.tag(), "tool_not_registered" | "policy_violation") => {
            let text = error_text.text();
            emit(StreamEvent::Refused(text.split('"').nth(1).unwrap_or(&text)));
        }
        "tool_result" => {
            let output = if output.is_present() { output } else { error_text };
            emit(StreamEvent::ToolResult { output, failed });
        }
        "error" => {
            emit(StreamEvent::Error(AgentError::from_error_text(&event.get("message").text())))
        }
        "result" => {
            // Cached and thinking tokens are part of the total.
            let tokens = event.get("stats").get("total_tokens").number();
            let failure = failed.then(|| AgentError::from_error_text(&error_text.text()));
            emit(StreamEvent::End(failure, TurnUsage { tokens, ..TurnUsage::default() }));
        }
        _ => {}
    }
}

/// `Attempt 1 failed with status 429. Retrying with backoff...`
fn read_other_line(line: &str) -> Option<AgentError> {
    let (_, rest) = line.strip_prefix("Attempt ")?.split_once(' ')?;
    rest.starts_with("failed").then(|| AgentError::from_error_text(line))
}
