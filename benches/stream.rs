//! The runner reading 300 MB of an agent's output, and `--log` showing what is kept of it.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::LOOP;
use crate::timing::{Job, medians, peak_kib, report};

const MEGABYTES: usize = 300;

pub fn stream(folder: &Path) {
    let output = "test cart::adds_a_line ... ok\n".repeat(100);
    let call = json!({"type": "tool_use", "name": "Bash", "input": {"command": "cargo test"}});
    let claude = [
        json!({"type": "system", "subtype": "init", "session_id": "s"}),
        json!({"type": "assistant", "message": {"content": [{"type": "text", "text": "Now the tests."}, call]}}),
        json!({"type": "user", "message": {"content": [{"type": "tool_result", "content": output}]}}),
    ];
    let item =
        json!({"type": "command_execution", "command": "cargo test", "aggregated_output": output});
    let codex = [
        json!({"type": "thread.started", "thread_id": "t"}),
        json!({"type": "item.completed", "item": item}),
    ];
    let gemini = [
        json!({"type": "init", "session_id": "s", "model": "m"}),
        json!({"type": "message", "role": "assistant", "content": "A few more words, as they come. ", "delta": true}),
    ];
    let lines =
        |events: &[serde_json::Value]| events.iter().map(|event| format!("{event}\n")).collect();
    let shapes: [(_, String); 5] = [
        ("Claude Code", lines(&claude)),
        ("Codex", lines(&codex)),
        ("Gemini CLI, small events", lines(&gemini)),
        ("plain lines", output),
        ("one line", "x".to_owned()),
    ];
    fs::write(folder.join("QUEUE.md"), "- [ ] a\n").unwrap();
    let in_folder = |script: &str| {
        Job::new("sh").args(&["-c", &format!("cd '{}' && {script}", folder.display())])
    };
    let agent = format!("sh -c 'for _ in $(seq {}); do cat part; done'", MEGABYTES / 10);
    let runner = in_folder(&format!(
        "rm -rf state; exec '{LOOP}' QUEUE.md --state state --no-git --max-units 1 --until-stop --run {agent}"
    ));
    println!("\n{MEGABYTES} MB of output, in MB a second and peak MiB");
    for (name, text) in shapes.iter().rev() {
        fs::write(folder.join("part"), text.repeat(10_000_000 / text.len())).unwrap();
        let times =
            medians(3, [&runner, &in_folder(&format!("{agent} | cat >/dev/null"))].into_iter());
        let (speed, memory) =
            (MEGABYTES as f64 * 1000.0 / times[0], peak_kib(&runner).unwrap_or(f64::NAN) / 1024.0);
        println!("  {name:26}{speed:6.0}{memory:6.1}{:6.1} x a pipe to cat", times[0] / times[1]);
    }
    let jobs = vec![(
        "--log".to_owned(),
        in_folder(&format!("exec '{LOOP}' QUEUE.md --state state --log")),
    )];
    report(
        "The log of that stream",
        11,
        ("jq -R", in_folder("exec jq -R 'fromjson? | .type' state/logs/000001.log")),
        jobs,
    );
}
