use serde_json::json;

use super::*;
use crate::stream::Dollars;
use crate::stream::samples::{claude, codex, gemini, with};

#[test]
fn each_agent_gives_the_same_facts() {
    let (message, command) = ("Added the basket.\nRefunds are next.", json!({"command": "ls"}));
    let expected = Heard {
        is_stream: true,
        message: Some(message.into()),
        tokens: Some(1234),
        used_tool: true,
        ..Heard::default()
    };
    let call = claude::calls("Bash", command.clone());
    let of_claude = hear(&[claude::init(), call, claude::result(message)]);
    assert_eq!(of_claude, Heard { cost: "1.25".parse().ok(), ..expected.clone() });
    assert_eq!(of_claude.one_line().unwrap(), "Added the basket. Refunds are next.");

    let of_codex = [codex::init(), codex::starts("ls"), codex::says(message), codex::result()];
    assert_eq!(hear(&of_codex), expected);

    let of_gemini = [
        gemini::init(),
        gemini::says("I will look."),
        gemini::calls("run_shell_command", command),
        gemini::says(&message[..8]),
        gemini::says(&message[8..]),
        gemini::result(),
    ];
    assert_eq!(hear(&of_gemini), expected);
}

#[test]
fn doing_is_the_latest_call_or_message() {
    let doing = |events: &[Value]| listen(&lines(events), "a warning\n").doing();
    let edit = claude::calls("Edit", json!({"file_path": "cart.rs", "new_string": "x"}));
    assert_eq!(doing(&[claude::init()]), None);
    assert_eq!(
        doing(&[claude::init(), claude::says("Hm."), edit.clone()]).unwrap(),
        "Edit cart.rs"
    );
    assert_eq!(doing(&[claude::init(), edit, claude::says("Now\ntests.")]).unwrap(), "Now tests.");
    let test = codex::starts("/usr/bin/bash -lc 'cargo test'");
    assert_eq!(doing(&[codex::init(), test]).unwrap(), "$ cargo test");
}

#[test]
fn stray_lines_and_unknown_events_and_types_are_passed_over() {
    let odd = with(claude::result("Done."), json!({"usage": "many", "errors": 7}));
    let events = lines(&[claude::init(), json!({"type": "novel"}), json!({"type": 3})]);
    let heard =
        listen(&format!("npm warn\n{events}{{broken\nhello\n{odd}"), "").finish(false, now());
    assert_eq!((heard.message.unwrap().as_str(), heard.tokens), ("Done.", None));
    assert_eq!(heard.cost.unwrap().to_string(), "$1.25");
}

#[test]
fn a_stream_that_is_cut_off_leaves_the_last_thing_that_the_agent_itself_said() {
    let subagent = with(claude::says("I only help."), json!({"parent_tool_use_id": "t"}));
    let events = lines(&[claude::init(), claude::says("The port is 9100."), subagent]);
    let heard = listen(&format!("{events}{{\"type\":\"assis"), "Killed\n").finish(true, now());
    assert_eq!((heard.message.unwrap().as_str(), heard.cost), ("The port is 9100.", None));
}

#[test]
fn a_stream_with_no_words_leaves_its_errors_but_not_its_banner() {
    let message = |stderr| listen(&lines(&[gemini::init()]), stderr).finish(true, now()).message;
    assert_eq!(message("YOLO mode is enabled.\n"), None);
    assert_eq!(message("YOLO mode is enabled.\nOut of memory\n").unwrap(), "Out of memory");
}

#[test]
fn over_long_events_are_still_read() {
    let file = "let name = \"棚卸し\";\n".repeat(100_000);
    let input = json!({"content": file, "file_path": "big.rs"});
    let write = claude::calls("Write", input.clone());
    assert_eq!(listen(&lines(&[claude::init(), write]), "").doing().unwrap(), "Write big.rs");

    let denials = json!({"permission_denials": [{"tool_name": "Write", "tool_input": input}]});
    let heard = hear(&[claude::init(), with(claude::result("Done."), denials)]);
    assert_eq!((heard.tokens, heard.refused), (Some(1234), vec!["Write big.rs".to_owned()]));
}

#[test]
fn a_long_message_keeps_its_start_and_its_end() {
    let long = format!("First. {} Last.", "and so on ".repeat(200_000));
    let message = hear(&[claude::init(), claude::result(&long)]).message.unwrap();
    assert!(message.starts_with("First.") && message.ends_with("Last."));
    assert!(message.chars().count() <= 2000);
}

#[test]
fn half_an_emoji_does_not_lose_a_message() {
    let events = lines(&[codex::init(), codex::says("Done HALF")]).replace("HALF", r"\ud83d");
    assert!(listen(&events, "").finish(false, now()).message.unwrap().starts_with("Done"));
}

#[test]
fn a_secret_survives_no_cut_colour_or_split_between_parts() {
    let (start, end) = SECRET.split_at(9);
    for padding in (280..300).chain(980..1000) {
        let text = format!("{} {start}\x1b[1m{end} {}", "x".repeat(padding), "y".repeat(3000));
        let listener = listen(&lines(&[claude::init(), claude::says(&text)]), "");
        let told = format!("{:?} {:?}", listener.doing(), listener.finish(true, now()));
        assert!(!told.contains("cor") && !told.contains("tery"), "{padding}");
    }
    let heard = hear(&[gemini::init(), gemini::says(start), gemini::says(end)]);
    assert_eq!(heard.message.unwrap(), "[masked]");
}

#[test]
fn refusals_are_listed() {
    let edit = json!({"type": "file_change", "changes": [{"path": "a.md"}], "status": "failed"});
    assert_eq!(hear(&[codex::init(), codex::completes(edit)]).refused, ["Edit a.md"]);
    let error = json!({"type": "tool_not_registered", "message": "Tool \"replace\" not found."});
    let refusal = json!({"type": "tool_result", "status": "error", "error": error});
    assert_eq!(hear(&[gemini::init(), refusal]).refused, ["replace"]);
}

#[test]
fn runs_add_up_and_the_turns_of_one_session_do_not() {
    let other_session = with(claude::result("c"), json!({"session_id": "s-2"}));
    let heard = hear(&[claude::init(), claude::result("a"), claude::result("b"), other_session]);
    assert_eq!((heard.tokens, heard.cost), (Some(2468), "2.5".parse().ok()));
    assert_eq!(hear(&[codex::init(), codex::result(), codex::result()]).tokens, Some(2468));
}

#[test]
fn the_tokens_of_subagents_count() {
    let models = json!({"a": {"inputTokens": 1234}, "b": {"inputTokens": 60, "outputTokens": 6}});
    let result = with(claude::result("Done."), json!({"modelUsage": models}));
    assert_eq!(hear(&[result]).tokens, Some(1300));
}

#[test]
fn only_what_was_heard_is_stored() {
    assert_eq!(serde_json::to_string(&Heard::default()).unwrap(), "{}");
    let heard = hear(&[claude::fails(401, "No.")]);
    let stored = r#"{"is_stream":true,"message":"No.","tokens":1234,"cost":1.25,"down":"login"}"#;
    assert_eq!(serde_json::to_string(&heard).unwrap(), stored);
    assert_eq!(serde_json::from_str::<Heard>(stored).unwrap(), heard);
}

#[test]
fn dollars_add_exactly_and_print_as_cents() {
    let dollars = |text: &str| text.parse::<Dollars>();
    assert_eq!(Ok(dollars("0.1").unwrap() + dollars("$0.2").unwrap()), dollars("0.3"));
    assert_eq!(dollars("11.995").unwrap().to_string(), "$12.00");
    assert!(["-1", "NaN", "inf", "ten"].iter().all(|text| dollars(text).is_err()));
}
