use serde_json::json;

use super::*;
use crate::stream::OutputTail;

#[test]
fn the_message_is_the_end_of_the_output_or_after_a_failure_of_the_errors() {
    let cases = [
        ("One.\n\nTwo.\n", "a warning\n", false, "One.\n\nTwo."),
        ("Working\n", "No disk\n", true, "No disk"),
        ("No login", "\n", true, "No login"),
        ("", "Done", false, "Done"),
        ("\x1b[31mred\x1b[0m\r\n10%\r90%\x07", "", false, "red\n10%\n90%"),
        ("", "TypeError: x\n    at main (a.js:1:2)\n", true, "TypeError: x"),
        ("", "ERROR: no\nERROR: no\ntokens used\n1,100\n", true, "ERROR: no"),
        ("", r#"Error: {"error":{"message":"Slow down"}} (429)"#, true, "Error: Slow down (429)"),
    ];
    for (stdout, stderr, failed, message) in cases {
        let expected = Heard { message: Some(message.into()), ..Heard::default() };
        assert_eq!(listen(stdout, stderr).finish(failed, now()), expected);
    }
    assert_eq!(listen("", "").finish(true, now()), Heard::default());
}

#[test]
fn other_json_is_no_stream() {
    let heard = hear(&[
        json!({"type": "init"}),
        json!({"type": "system", "subtype": "init"}),
        json!({"type": "error", "message": "usage limit"}),
        json!({"type": "result", "is_error": true, "api_error_status": 429}),
    ]);
    assert_eq!((heard.is_stream, heard.down), (false, None));
}

#[test]
fn doing_is_the_latest_line_even_if_unfinished() {
    assert_eq!(listen("Reading\nBuilding 1%\rBuilding 2%", "").doing().unwrap(), "Building 2%");
    assert_eq!(listen("Reading\n", "Testing\n---\n").doing().unwrap(), "Testing");
}

#[test]
fn long_output_leaves_whole_last_lines() {
    let output: String = (0..50_000).map(|number| format!("line {number}\n")).collect();
    let heard = listen(&output, "").finish(false, now());
    assert_eq!(heard.one_line().unwrap(), "line 49999");
    let message = heard.message.unwrap();
    assert!(message.starts_with("line ") && (1900..=2000).contains(&message.len()));
}

#[test]
fn the_end_of_a_check_is_masked_before_it_is_cut() {
    let mut tail = OutputTail::default();
    tail.push(format!("{}{SECRET} failed", "é".repeat(100_000)).as_bytes());
    let secrets = Secrets::from_pairs([("API_KEY", SECRET)]);
    for most in 0..40 {
        assert!(!tail.text(most, &secrets).contains("y failed"), "{most}");
    }
    assert!(tail.text(6000, &secrets).ends_with("é[masked] failed"));
}
