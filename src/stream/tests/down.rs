use serde_json::json;

use super::*;
use crate::stream::DownCause::{self, Login, UsageLimit};
use crate::stream::samples::{claude, codex, gemini, with};

fn in_hours(hours: u64) -> Timestamp {
    now().plus(std::time::Duration::from_secs(hours * 3600))
}

#[test]
fn the_error_that_a_stream_ends_on_says_why_it_is_down() {
    let max_turns = json!({"is_error": true, "subtype": "error_max_turns"});
    let cases = [
        (claude::init(), claude::fails(429, "Rejected"), Some(UsageLimit)),
        (claude::init(), claude::fails(401, "Rejected"), Some(Login)),
        (claude::init(), claude::fails(400, "Credit balance is too low"), Some(UsageLimit)),
        (claude::init(), claude::fails(400, "Prompt is too long (limit 1000000)"), None),
        (claude::init(), claude::fails(529, "Overloaded"), None),
        (claude::init(), with(claude::result("I added a rate limit"), max_turns), None),
        (claude::init(), claude::result("Fixed status 401 and the usage limit"), None),
        (claude::init(), claude::retries(429, "rate_limit"), Some(UsageLimit)),
        (claude::init(), claude::retries(401, "authentication_failed"), Some(Login)),
        (claude::init(), claude::retries(500, "server_error"), None),
        (codex::init(), codex::fails("You’ve hit your usage limit."), Some(UsageLimit)),
        (codex::init(), codex::fails("exceeded retry limit, last status: 503"), None),
        (codex::init(), codex::error("Reconnecting... 1/5 (unexpected status 401)"), Some(Login)),
        (codex::init(), codex::says("You’ve hit your usage limit."), None),
        (
            gemini::init(),
            gemini::fails("Ask for a quota or another /auth method"),
            Some(UsageLimit),
        ),
        (gemini::init(), gemini::fails("[API Error: API key not valid.]"), Some(Login)),
        (gemini::init(), gemini::fails("The token count (429) exceeds the maximum"), None),
    ];
    for (init, last, cause) in cases {
        assert_eq!(hear(&[init, last.clone()]).down, cause, "{last}");
    }
}

#[test]
fn a_retry_that_succeeds_or_fails_otherwise_is_no_limit() {
    let thinks = json!({"type": "assistant", "message": {"content": [{"type": "thinking"}]}});
    for next in [thinks, claude::says("Hi"), claude::result("Done."), claude::fails(500, "No")] {
        assert_eq!(hear(&[claude::init(), claude::retries(429, "rate_limit"), next]).down, None);
    }
}

#[test]
fn gemini_tells_of_its_retries_on_standard_error() {
    let retry =
        "Attempt 1 failed with status 429. Error: {\"error\":{\"message\":\"Slow down\"}}\n";
    let heard = listen(&lines(&[gemini::init()]), retry).finish(true, now());
    assert_eq!(heard.down, Some(UsageLimit));
    assert_eq!(heard.message.unwrap(), "Attempt 1 failed with status 429. Error: Slow down");
    let read_late = listen(&lines(&[gemini::init(), gemini::result()]), retry);
    assert_eq!(read_late.finish(false, now()).down, None);
}

#[test]
fn a_limit_comes_with_its_reset() {
    let rejected = json!({"status": "rejected", "resetsAt": in_hours(2).unix_seconds()});
    let cases = [
        (claude::init(), claude::plan(rejected), Some(2)),
        (codex::init(), codex::fails("Usage limit. Try again at 10:00 PM."), Some(2)),
        (codex::init(), codex::fails("Usage limit. Try again at 12:00 AM."), Some(4)),
        (
            codex::init(),
            codex::fails("Usage limit. Try again at Sep 17th, 2026 8:00 PM."),
            Some(48),
        ),
        (codex::init(), codex::fails("Usage limit. Try again later."), None),
        (gemini::init(), gemini::fails("Your quota will reset after 1h59m60s."), Some(2)),
    ];
    for (init, last, hours) in cases {
        let heard = hear(&[init, last.clone()]);
        assert_eq!((heard.down, heard.resets), (Some(UsageLimit), hours.map(in_hours)), "{last}");
    }
}

#[test]
fn the_wait_is_for_the_last_window_that_is_over_the_share() {
    let window =
        |share, hours| json!({"utilization": share, "resetsAt": in_hours(hours).unix_seconds()});
    let windows = json!({"five_hour": window(0.7, 2), "seven_day": window(0.29, 90)});
    let reports = [json!({"unifiedWindows": windows}), json!({"status": "allowed"})];
    let [first, second] = reports.map(claude::plan);
    let plan = hear(&[claude::init(), first, second]).plan;
    let resets = |percent, now| plan.over(percent, now).map(|window| window.resets.unwrap());
    assert_eq!(resets(71, now()), None);
    assert_eq!(resets(70, now()), Some(in_hours(2)));
    assert_eq!(resets(70, in_hours(2)), None);
    assert_eq!(resets(29, now()), Some(in_hours(90)));
}

#[test]
fn paid_use_is_over_any_share_but_is_not_down() {
    let resets = in_hours(2).unix_seconds();
    let paid = json!({"status": "rejected", "isUsingOverage": true, "resetsAt": resets});
    let heard = hear(&[claude::init(), claude::plan(paid)]);
    assert_eq!(heard.down, None);
    assert_eq!(heard.plan.over(100, now()).unwrap().resets, Some(in_hours(2)));
}

#[test]
fn the_last_lines_of_a_plain_agent_tell_a_limit_from_a_login() {
    let cases = [
        ("You've hit your 5-hour limit · resets 6:39pm (UTC)", Some(UsageLimit)),
        ("API Error: Request rejected (429) · slow down", Some(UsageLimit)),
        ("Failed to authenticate. API Error: 401 no", Some(Login)),
        ("Not logged in · Please run /login", Some(Login)),
        ("ERROR: exceeded retry limit, last status: 429 Too Many Requests", Some(UsageLimit)),
        ("Attempt 2 failed.\n  status: 429\n}\n[STARTUP] Cannot measure", Some(UsageLimit)),
        ("An unexpected critical error occurred: no (Status: 401)", Some(Login)),
        ("The service is overloaded", None),
        ("main.js:401: Disk quota exceeded", None),
        ("Add a rate limit\nexec\nls\nERROR: connection refused", None),
    ];
    for (message, cause) in cases {
        assert_eq!(DownCause::from_plain_message(message), cause, "{message}");
    }
}
