//! Small events in the shapes of the three agents' streams, for tests.

use serde_json::{Value, json};

pub fn lines(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

/// serde_json sorts the keys, so `type` is seldom the first.
pub mod claude {
    use super::*;

    pub fn init() -> Value {
        json!({"type": "system", "subtype": "init", "session_id": "s-1"})
    }

    fn block(role: &str, block: Value) -> Value {
        json!({"type": role, "message": {"content": [block]}, "parent_tool_use_id": null})
    }

    pub fn says(text: &str) -> Value {
        block("assistant", json!({"type": "text", "text": text}))
    }

    pub fn calls(name: &str, input: Value) -> Value {
        block("assistant", json!({"type": "tool_use", "name": name, "input": input}))
    }

    pub fn gets(content: Value, is_error: bool) -> Value {
        block("user", json!({"type": "tool_result", "content": content, "is_error": is_error}))
    }

    pub fn retries(status: u16, error: &str) -> Value {
        json!({"type": "system", "subtype": "api_retry", "error_status": status, "error": error})
    }

    pub fn plan(info: Value) -> Value {
        json!({"type": "rate_limit_event", "rate_limit_info": info})
    }

    pub fn result(text: &str) -> Value {
        let usage = json!({
            "input_tokens": 1000, "cache_creation_input_tokens": 200,
            "cache_read_input_tokens": 30, "output_tokens": 4,
        });
        json!({
            "type": "result", "subtype": "success", "is_error": false, "result": text,
            "session_id": "s-1", "total_cost_usd": 1.25, "usage": usage,
        })
    }

    pub fn fails(status: u16, text: &str) -> Value {
        with(result(text), json!({"is_error": true, "api_error_status": status}))
    }
}

pub mod codex {
    use super::*;

    pub fn init() -> Value {
        json!({"type": "thread.started", "thread_id": "t-1"})
    }

    pub fn starts(command: &str) -> Value {
        json!({"type": "item.started", "item": {"type": "command_execution", "command": command}})
    }

    pub fn completes(item: Value) -> Value {
        json!({"type": "item.completed", "item": item})
    }

    pub fn says(text: &str) -> Value {
        completes(json!({"type": "agent_message", "text": text}))
    }

    pub fn error(text: &str) -> Value {
        json!({"type": "error", "message": text})
    }

    pub fn result() -> Value {
        let usage = json!({"input_tokens": 1230, "cached_input_tokens": 30, "output_tokens": 4});
        json!({"type": "turn.completed", "usage": usage})
    }

    pub fn fails(text: &str) -> Value {
        json!({"type": "turn.failed", "error": {"message": text}})
    }
}

pub mod gemini {
    use super::*;

    pub fn init() -> Value {
        json!({"type": "init", "session_id": "s-1", "model": "auto"})
    }

    pub fn says(part: &str) -> Value {
        json!({"type": "message", "role": "assistant", "content": part, "delta": true})
    }

    pub fn calls(name: &str, parameters: Value) -> Value {
        json!({"type": "tool_use", "tool_name": name, "parameters": parameters})
    }

    pub fn result() -> Value {
        json!({"type": "result", "status": "success", "stats": {"total_tokens": 1234}})
    }

    pub fn fails(text: &str) -> Value {
        with(result(), json!({"status": "error", "error": {"type": "Error", "message": text}}))
    }
}

/// `event`, with more or other fields.
pub fn with(mut event: Value, fields: Value) -> Value {
    event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    event
}
