//! Files and flags that can't be used, and files as other programs save them.

use predicates::str::contains;

use crate::support::{HEALTHY, JAPANESE, Project};

const PROGRAMS: [&str; 2] = ["queue-forecast", "refill-loop"];

#[test]
fn an_unreadable_queue_gets_one_line_and_exit_2() {
    let project = Project::new("");
    project.write("sjis.md", b"- [ ] (\x91\xd2) a\n");
    project.write("zero.md", "- [ ] a\0\n");
    project.write("folder/file", "");
    std::fs::File::create(project.path("huge.md")).unwrap().set_len((64 << 20) + 1).unwrap();
    let causes = [
        ("sjis.md", "UTF-8"),
        ("zero.md", "NUL"),
        ("huge.md", "64 MiB"),
        ("missing.md", "os error"),
        ("folder", "os error"),
    ];
    for program in PROGRAMS {
        for (file, cause) in causes {
            project.run(&format!("{program} {file}")).is_refused(&[file, cause]);
        }
    }
    project.run("refill-loop missing.md --state state").is_refused(&["missing.md"]);
    assert!(!project.path("state").exists());
}

#[test]
fn nesting_is_read_to_200_levels_and_refused_past_that() {
    let nested = |depth| {
        (0..depth).map(|level| format!("{}- [ ] a\n", "  ".repeat(level))).collect::<String>()
    };
    assert_eq!(Project::new(nested(200)).refill("--json").json()["lineno"], 200);
    Project::new(nested(201)).refill("").is_refused(&["QUEUE.md", "line 201 is nested too deeply"]);
    Project::new(format!("{}-   a", " ".repeat(399))).refill("").is_refused(&["line 1 is nested"]);
    let quoted = format!("{}{} a", "- [ ] a\n".repeat(600), ">".repeat(5000));
    Project::new(quoted).forecast("").is_refused(&["line 601 is nested too deeply"]);
}

#[test]
fn a_bad_flag_value_exits_2() {
    let project = Project::new(HEALTHY);
    let forecast = [
        "--date 09-15",
        "--date 2026-02-30",
        "--date 2026-09-15x",
        "--days 0",
        "--days 3661",
        "--pace 0",
        "--ignore F8",
        "--audit",
        "--json --format rows",
    ];
    let refill = [
        "--today tomorrow",
        "--same-row x",
        "--peek",
        "--worker a",
        "--state s --pause=-1",
        "--state s --lease nan",
        "--state s --max-tries 0",
        "--until-stop",
        "--status --resume",
        "--status --format sh",
        "--run",
        "--run no-such-agent",
        "--timeout 0 --run git",
        "--model a --run git",
        "--run git {model}",
        "--model routine=a --run git {model}",
        "--model cheap=a --run git {model}",
    ];
    for run in forecast
        .map(|flags| project.forecast(flags))
        .iter()
        .chain(&refill.map(|flags| project.refill(flags)))
    {
        assert!(run.code == 2 && run.out.is_empty() && run.err.starts_with("error: "), "{run:?}");
    }
}

#[test]
fn a_queue_saved_by_a_windows_editor_gives_the_same_answer() {
    let wanted = Project::new(JAPANESE).refill("--json");
    let windows = format!("\u{feff}{}", JAPANESE.replace('\n', "\r\n"));
    let little = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for saved in [windows.into_bytes(), little, big] {
        assert_eq!(Project::new(saved).refill("--json"), wanted);
    }
}

#[test]
fn standard_input_is_a_queue() {
    let project = Project::new("");
    let piped = |program| {
        assert_cmd::Command::from_std(project.command(program))
            .arg("-")
            .write_stdin("- [ ] piped")
            .assert()
    };
    piped("refill-loop").success().stdout(contains("row    : piped\n"));
    piped("queue-forecast").success().stdout(contains("open 1 / actionable 1"));
}

#[test]
fn help_shows_an_example_and_the_exit_codes_and_each_program_describes_itself() {
    let project = Project::new("");
    for program in PROGRAMS {
        let printed = |flags: &str| {
            Some(project.run(&format!("{program} {flags}")))
                .filter(|run| run.code == 0)
                .unwrap()
                .out
        };
        assert!(
            printed("--help").contains(&format!("Examples:\n  {program} "))
                && printed("--help").contains("Exit codes:")
                && printed("-h").contains("- [ ] (generator)")
        );
        assert!(printed("--man").contains(&format!(".TH {program} 1")));
        assert!(printed("--completions fish").contains(&format!("complete -c {program} -l state")));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn streams_that_fail_or_never_end_are_handled() {
    let project = Project::new("- [ ] (wait) a\n".repeat(5000));
    project.sh("refill-loop - </dev/zero").is_refused(&["standard input", "64 MiB"]);
    project.sh("refill-loop QUEUE.md >/dev/full").is_refused(&["cannot write"]);
    project.sh("queue-forecast QUEUE.md >/dev/full").is_refused(&["cannot write"]);
    for (program, code) in [("queue-forecast", 1), ("refill-loop", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        // Big enough to fail even if another test's child has the reading end open for a moment.
        project.write("order", "x".repeat(1 << 18));
        let flags = if code == 1 { "--json" } else { "--refill-text=order" };
        crate::support::Run::of(project.command(program).args(["QUEUE.md", flags]).stdout(writer))
            .is(code, "");
    }
}
