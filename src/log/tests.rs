use std::fs;
use std::io::{self, Write};

use serde_json::json;
use tempfile::TempPath;

use super::*;
use crate::secrets::Secrets;
use crate::stream::Channel::{Stderr, Stdout};
use crate::stream::samples::{claude, codex, gemini, lines};

fn new_log() -> (TempPath, LogWriter) {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    fs::remove_file(&path).unwrap();
    let log = LogWriter::create(&path).unwrap();
    (path, log)
}

fn secrets() -> Secrets {
    Secrets::from_pairs([("API_KEY", "correct-horse")])
}

fn follow(path: &TempPath, wait_for_more: impl FnMut() -> bool) -> String {
    let mut shown = Vec::new();
    transcript(path, &secrets(), &mut shown, wait_for_more).unwrap();
    String::from_utf8(shown).unwrap()
}

fn transcript_of(output: &str) -> String {
    let (path, mut log) = new_log();
    log.push(Stdout, output.as_bytes());
    follow(&path, || false)
}

/// An event of 50 KB that is shown as `step 7`.
fn step(number: usize) -> String {
    let mut event = codex::says(&format!("step {number}"));
    event["padding"] = "x".repeat(50_000).into();
    lines(&[event])
}

fn steps_in(shown: &str) -> Vec<usize> {
    shown.lines().filter_map(|line| line.strip_prefix("step ")?.parse().ok()).collect()
}

#[cfg(unix)]
#[test]
fn a_log_is_private() {
    use std::os::unix::fs::PermissionsExt;
    assert_eq!(new_log().0.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_stops_nothing() {
    let mut log = LogWriter::create("/dev/full".as_ref()).unwrap();
    log.push(Stdout, &vec![b'x'; 2 * MOST_BYTES as usize]);
}

#[test]
fn errors_wait_for_the_end_of_an_event_but_not_of_a_plain_line() {
    let (path, mut log) = new_log();
    let chunks = ["{\"a\":", "warning", "1}\nWorking", "slow\n", "{\"b\"", "last"];
    for (chunk, channel) in chunks.iter().zip([Stdout, Stderr].iter().cycle()) {
        log.push(*channel, chunk.as_bytes());
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), "{\"a\":1}\nwarning\nWorking\nslow\n{\"b\"");
    drop(log);
    assert!(fs::read_to_string(&path).unwrap().ends_with("{\"b\"\nlast"));
}

#[test]
fn a_long_log_has_its_start_and_its_latest_end_while_it_runs() {
    let (path, mut log) = new_log();
    log.push(Stdout, lines(&[codex::init()]).as_bytes());
    for number in 0..150 {
        log.push(Stdout, step(number).as_bytes());
        assert!(path.metadata().unwrap().len() <= MOST_BYTES);
    }
    let shown = follow(&path, || false);
    let (start, end) = shown.split_once("bytes of the log are left out here").unwrap();
    assert_eq!(steps_in(start), Vec::from_iter(0..20));
    assert!(steps_in(end).ends_with(&[145, 146, 147, 148, 149]) && !shown.contains("xxx"));
}

#[test]
fn a_follower_that_keeps_up_sees_all_once_and_a_slow_one_is_told_of_its_gaps() {
    for (steps_at_once, misses_some) in [(3, false), (75, true)] {
        let (path, mut log) = new_log();
        log.push(Stdout, lines(&[codex::init()]).as_bytes());
        let mut numbers = 0..150;
        let shown = follow(&path, || {
            numbers.by_ref().take(steps_at_once).for_each(|n| log.push(Stdout, step(n).as_bytes()));
            !numbers.is_empty()
        });
        let steps = steps_in(&shown);
        assert!(steps.is_sorted_by(|one, next| one < next) && steps.ends_with(&[149]));
        assert_eq!((steps.len() < 150, shown.contains("left out")), (misses_some, misses_some));
    }
}

#[test]
fn a_stream_reads_like_a_transcript() {
    let shown = transcript_of(&lines(&[
        claude::init(),
        claude::says("I will run the tests."),
        claude::calls("Bash", json!({"command": "make test KEY=correct-horse"})),
        claude::gets(json!("1\n2\n3\n4\n5\n\x1b[31m6 failed"), true),
        claude::calls("Read", json!({"file_path": "cart.rs"})),
        claude::gets(json!([{"type": "text", "text": "fn main() {}"}]), false),
        claude::retries(429, "rate_limit"),
        claude::says("Done."),
        claude::result("Done."),
    ]));
    let expected = "\
I will run the tests.

> $ make test KEY=[masked]
    2
    3
    4
    5
    6 failed
    (failed, 6 lines in all)

> Read cart.rs
    fn main() {}

Error: API error: rate limit (status 429). Retrying.

Done.

The agent ended, 1234 tokens, $1.25.
";
    assert_eq!(shown, expected);
}

#[test]
fn a_message_in_parts_is_masked_whole() {
    let events = [gemini::init(), gemini::says("It is correct-"), gemini::says("horse.\nBye")];
    assert_eq!(transcript_of(&lines(&events)), "It is [masked].\nBye\n");
}

#[test]
fn plain_output_is_shown_as_it_is_but_harmless() {
    let key = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBg\n-----END PRIVATE KEY-----";
    let output = format!("{{\"a\": 1}}\n\n  \x1b]0;title\x07correct-horse\u{202e}\n{key}\nend");
    let expected = "{\"a\": 1}\n\n  [masked]\\u{202e}\n[masked]\n-----END PRIVATE KEY-----\nend\n";
    assert_eq!(transcript_of(&output), expected);
}

#[test]
fn a_closed_pipe_ends_the_following() {
    let (path, mut log) = new_log();
    log.push(Stdout, b"hello\n");
    let (reader, mut pipe) = io::pipe().unwrap();
    drop(reader);
    // A process that another test starts may hold the other end for a moment.
    while pipe.write_all(b"x").is_ok() {}
    let error = transcript(&path, &secrets(), &mut pipe, || true).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::BrokenPipe);
}
