//! Codex, with `exec --json`.

use super::json::RawJson;
use super::reader::{AgentError, AgentReader, Emit, StreamEvent, TurnUsage};

pub const READER: AgentReader = AgentReader {
    opens: |kind, event| kind == "thread.started" && event.has(["thread_id"]),
    read_event,
    read_other_line: |_| None,
    noise: &["WARNING: ", "- To ", "Reading prompt from stdin"],
};

fn read_event(event: RawJson, emit: Emit) {
    let [kind, item, message, error, usage] =
        event.fields(["type", "item", "message", "error", "usage"]);
    match kind.tag() {
        "item.started" => read_item(item, false, emit),
        "item.completed" => read_item(item, true, emit),
        "error" => emit(StreamEvent::Error(AgentError::from_error_text(&message.text()))),
        "turn.failed" => {
            let failure = AgentError::from_error_text(&error.get("message").text());
            emit(StreamEvent::End(Some(failure), TurnUsage::default()));
        }
        "turn.completed" => {
            // Cached and reasoning tokens are part of these two.
            let tokens = usage.sum(["input_tokens", "output_tokens"]);
            emit(StreamEvent::End(None, TurnUsage { tokens, ..TurnUsage::default() }));
        }
        _ => {}
    }
}

fn read_item(item: RawJson, is_complete: bool, emit: Emit) {
    let [kind, text, command, output, status] =
        item.fields(["type", "text", "command", "aggregated_output", "status"]);
    let call = match kind.tag() {
        "agent_message" if is_complete => return emit(StreamEvent::Message(text.text())),
        "reasoning" | "todo_list" => return emit(StreamEvent::Thinking),
        "command_execution" => ["$ ", without_shell(&command.text())].concat(),
        "file_change" => {
            let mut call = "Edit".to_owned();
            item.get("changes").each(|_, change| call.extend([" ", &change.get("path").text()]));
            call
        }
        "mcp_tool_call" | "collab_tool_call" => item.get("tool").text().into(),
        "web_search" => ["Search ", &item.get("query").text()].concat(),
        _ => return,
    };
    // Some items are told of only when they are complete.
    emit(StreamEvent::ToolCall(&call));
    match (kind.tag(), status.tag()) {
        _ if !is_complete => {}
        ("file_change", "failed") | (_, "declined") => emit(StreamEvent::Refused(&call)),
        (_, status) => emit(StreamEvent::ToolResult { output, failed: status == "failed" }),
    }
}

/// The `ls -l` of `/usr/bin/bash -lc 'ls -l'`.
fn without_shell(command: &str) -> &str {
    let Some((shell, rest)) = command.split_once(' ') else { return command };
    let script = rest.strip_prefix("-lc ").or(rest.strip_prefix("-c "));
    let Some(script) = script.filter(|_| shell.ends_with("sh")) else { return command };
    let unquoted = |quote| script.strip_prefix(quote)?.strip_suffix(quote);
    unquoted('\'').or(unquoted('"')).unwrap_or(script)
}
