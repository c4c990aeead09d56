//! Claude Code, with `--output-format stream-json --verbose` or `--output-format json`.

use super::json::RawJson;
use super::reader::{AgentError, AgentReader, Emit, StreamEvent, TurnUsage, tool_call};
use super::{DownCause, PlanUsage, PlanWindow};

pub const READER: AgentReader =
    AgentReader { opens, read_event, read_other_line: |_| None, noise: &[] };

/// The counts that make up a total, as `usage` names them and as `modelUsage` does.
const USAGE_TOKENS: [&str; 4] =
    ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];
const MODEL_TOKENS: [&str; 4] =
    ["inputTokens", "cacheCreationInputTokens", "cacheReadInputTokens", "outputTokens"];

fn opens(kind: &str, event: RawJson) -> bool {
    match kind {
        "system" => event.has(["session_id", "subtype"]),
        // It is all that `--output-format json` prints.
        "result" => event.has(["session_id", "total_cost_usd"]),
        _ => false,
    }
}

fn read_event(event: RawJson, emit: Emit) {
    let [kind, subtype, message, error, parent] =
        event.fields(["type", "subtype", "message", "error", "parent_tool_use_id"]);
    match (kind.tag(), subtype.tag()) {
        ("assistant" | "user", _) => {
            let is_own = kind.tag() == "assistant" && !parent.is_present();
            message.get("content").each(|_, block| read_block(block, is_own, error, emit));
        }
        ("system", "api_retry") => {
            let status = event.get("error_status").number::<u16>();
            let status = status.map(|status| format!(" (status {status})")).unwrap_or_default();
            let text = format!("API error: {}{status}. Retrying.", error.tag());
            emit(StreamEvent::Error(AgentError::from_error_text(&text.replace('_', " "))));
        }
        ("rate_limit_event", _) => read_plan(event.get("rate_limit_info"), emit),
        ("result", subtype) => read_result(event, subtype, emit),
        _ => {}
    }
}

/// `is_own` is false for the words of the user and of a subagent.
fn read_block(block: RawJson, is_own: bool, error: RawJson, emit: Emit) {
    let [kind, text, name, input, content, is_error] =
        block.fields(["type", "text", "name", "input", "content", "is_error"]);
    match kind.tag() {
        // An API error comes dressed as a message.
        "text" if is_own && error.is_present() => {
            let mut failure = AgentError::from_error_text(&text.text());
            failure.cause = DownCause::from_error_text(error.tag()).or(failure.cause);
            emit(StreamEvent::Error(failure));
        }
        "text" if is_own => emit(StreamEvent::Message(text.text())),
        "thinking" | "redacted_thinking" => emit(StreamEvent::Thinking),
        "tool_use" => emit(StreamEvent::ToolCall(&tool_call(name.tag(), input))),
        "tool_result" => {
            emit(StreamEvent::ToolResult { output: content, failed: is_error.is_true() });
        }
        _ => {}
    }
}

fn read_plan(info: RawJson, emit: Emit) {
    let window = |window: RawJson| {
        let [share, resets] = window.fields(["utilization", "resetsAt"]);
        Some(PlanWindow::new(share.number()?, resets.number()))
    };
    let [status, resets, is_paid, unified] =
        info.fields(["status", "resetsAt", "isUsingOverage", "unifiedWindows"]);
    let mut plan = PlanUsage::default();
    unified.each(|_, unified| plan.extend(window(unified)));
    plan.extend(window(info));
    let full = PlanWindow::new(1.0, resets.number());
    let is_rejected = status.tag() == "rejected";
    plan.extend(is_rejected.then_some(full));
    plan.paid = is_paid.is_true().then_some(full);
    emit(StreamEvent::Plan { plan, is_exhausted: is_rejected && !is_paid.is_true() });
}

fn read_result(event: RawJson, subtype: &str, emit: Emit) {
    let [result, is_error, errors, status, denials] =
        event.fields(["result", "is_error", "errors", "api_error_status", "permission_denials"]);
    denials.each(|_, denial| {
        let [name, input] = denial.fields(["tool_name", "tool_input"]);
        emit(StreamEvent::Refused(&tool_call(name.tag(), input)));
    });
    if !is_error.is_true() && !subtype.starts_with("error") {
        emit(StreamEvent::Message(result.text()));
        return emit(StreamEvent::End(None, spending(event)));
    }
    let mut text = result.text().into_owned();
    errors.each(|_, error| text.extend(["\n", &error.text()]));
    if text.is_empty() {
        text = subtype.replace('_', " ");
    }
    let mut failure = AgentError::from_error_text(&text);
    // A limit on turns or money is the user's own. The subtype of an API error is `success`.
    let said = failure.cause.filter(|_| !subtype.starts_with("error_max"));
    failure.cause = status.number().and_then(DownCause::from_http_status).or(said);
    emit(StreamEvent::End(Some(failure), spending(event)));
}

fn spending(result: RawJson) -> TurnUsage {
    let [usage, models, cost, session] =
        result.fields(["usage", "modelUsage", "total_cost_usd", "session_id"]);
    // `usage` leaves out subagents and earlier turns, which the cost includes.
    let mut all = 0_u64;
    models.each(|_, model| all = all.saturating_add(model.sum(MODEL_TOKENS).unwrap_or(0)));
    let tokens = usage.sum(USAGE_TOKENS).map(|own| own.max(all));
    TurnUsage { tokens, cost: cost.number(), session: session.tag() }
}
