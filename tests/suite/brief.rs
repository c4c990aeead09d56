//! The 23:00 mail.

use crate::support::{Project, Run};

#[test]
fn a_brief_has_the_verdict_the_fixes_the_rows_to_read_and_a_chart() {
    let project = Project::new(
        "- [ ] (待) 契約\n- [~] under way\n  - [ ] its part\n- [ ] (09-16) a\n- [ ] (09-16) b\n- [ ] (09-31) c",
    );
    let wanted = "\
FIX TONIGHT: the loop has nothing to take on Tue 2026-09-15
QUEUE.md, Tue 2026-09-15 (UTC+00:00)
6 open: 0 actionable, 1 blocked on a human, 2 postponed, 2 held, 1 unreadable

F1  the loop has nothing to take on 2026-09-15, and on 1 more
  QUEUE.md:4  (09-16) a
  Fix: Remove the date from line 4.

F4  \"(09-31)\" on line 6 has no real day in year-month-day order
  QUEUE.md:6  (09-31) c
  Fix: Replace \"(09-31)\" on line 6 with (not before 2026-09-16), but give the day you meant.

Waiting on you: 1
  line 1: (待) 契約

Held by their box ([ ] frees one): 1
  line 2: under way

Actionable each morning
  2026-09-15 Tue 0 F1 F4
  2026-09-16 Wed ██ 2
  2026-09-17 Thu 0 F1
";
    project.forecast("--format brief --days 3 --pace 2").is(1, wanted);
}

#[test]
fn rows_that_a_refill_opened_are_read_even_on_a_quiet_clean_night() {
    let mut project = Project::new("- [ ] by a person\n- [ ] dropped\n- [ ] (wait) old words");
    project.call("");
    project.forecast("--state state --format brief --quiet").is(0, "");
    project.set_queue("- [x] by a person\n- [ ] (wait) old words, and more");
    project.call("");
    project.set_queue("- [x] by a person\n- [ ] first\n- [ ] second");
    assert!(
        project.forecast("--state state --format brief --quiet").out.contains("  line 3: second\n"),
        "before any call has seen them"
    );
    project.call("");
    project.edit("[ ] first", "[x] first");
    let wanted = "\
OK: the loop has work, and wrote some of it itself
QUEUE.md, Tue 2026-09-15 (UTC+00:00)
1 open: 1 actionable, 0 blocked on a human, 0 postponed

Opened by refills, for you to read: 2
  line 3: second
  done: first

Closed yesterday: 4
  done: by a person
  deleted: dropped
  deleted: old words, and more
  done: first
";
    project.forecast("--state state --format brief --quiet").is(0, wanted);

    let shows_them = |project: &Project, date| {
        !project
            .forecast(&format!(
                "--state state --format brief --quiet --max-silence 9 --date {date}"
            ))
            .out
            .is_empty()
    };
    project.now = "2026-09-15T23:00:00Z".into();
    assert!(shows_them(&project, "2026-09-16"), "within 24 hours");
    assert!(!project.forecast("--state state --format brief").out.contains("Closed yesterday"));
    project.now = "2026-09-15T23:00:01Z".into();
    assert!(!shows_them(&project, "2026-09-16"));
    assert!(shows_them(&project, "2026-09-15"), "on the day before");
}

#[test]
fn a_refills_row_is_shown_as_it_reads_now() {
    let project = Project::new("- [x] a");
    project.call("");
    for text in ["tidy the docs", "tidy the docs, and more", "drop the tables"] {
        project.set_queue(format!("- [ ] {text}"));
        project.call("");
        let brief = project.forecast("--state state --format brief").out;
        assert!(brief.contains(&format!("to read: 1\n  line 1: {text}\n")), "{brief}");
    }
}

#[test]
fn a_dead_agent_leads_the_brief_and_not_the_rows_that_it_left_stuck() {
    let project = Project::new("- [ ] a\n- [ ] b\n- [ ] c");
    (0..3).for_each(|_| drop(project.call("--max-tries 1 --max-idle 2")));
    let brief = project.forecast("--state state --format brief").out;
    assert!(brief.starts_with("FIX TONIGHT: the loop may not be running"));
    let codes: Vec<_> =
        brief.lines().skip(1).filter(|line| line.starts_with('F')).map(|line| &line[..2]).collect();
    assert_eq!(codes, ["F6", "F5", "F5"]);
}

#[test]
fn a_refills_rows_are_found_behind_a_long_day_of_records() {
    let mut project = Project::new("- [x] a");
    project.call("");
    project.set_queue("- [ ] mine");
    project.call("");
    project.call("--today 2026-09-15 --max-units 1");
    let journal = project.read("state/journal.jsonl");
    project.write(
        "state/journal.jsonl",
        journal.clone() + &journal.split_inclusive('\n').next_back().unwrap().repeat(200),
    );
    assert!(
        project
            .forecast("--state state --format brief --date 2026-09-20")
            .out
            .contains("line 1: mine")
    );
    project.now = "2026-12-01T00:00:00Z".into();
    assert!(
        project
            .forecast("--state state --format brief --date 2026-09-15")
            .out
            .contains("line 1: mine")
    );
}

#[test]
fn no_queue_makes_a_mail_longer_than_60_lines() {
    let project = Project::new("- [x] a");
    project.call("");
    let many = |row: &str| (0..100).map(|number| format!("- {row} {number}\n")).collect::<String>();
    let rows = ["[ ] stuck", "[ ] (wait)", "[-]", "[ ] (09-31)", "[ ] (03-01)"].map(many).concat();
    project.set_queue(format!("- [ ] gone\n{rows}"));
    project.call("--max-tries 1");
    project.edit("[ ] gone", "[x] gone");
    project.call("--max-tries 1");
    let run =
        project.forecast("--state state --format brief --days 400 --pace 150 --max-silence 0");
    assert!(
        (57..=60).contains(&(run.out.lines().count() + run.err.lines().count())),
        "{}",
        run.out
    );
    for part in [
        "\nF1  ",
        "\nF2  ",
        "\nF3  ",
        "\nF4  ",
        "\nF5  ",
        "\nF6  ",
        "to read: 501",
        "Waiting on you: 100",
        "Closed yesterday",
        "  ... and ",
    ] {
        assert!(run.out.contains(part), "no {part:?} in\n{}", run.out);
    }
    assert!(run.err.ends_with("warning: 98 more; --format rows shows them all\n"));
}

#[test]
fn a_long_row_is_cut_by_its_width_on_screen() {
    let brief = Project::new(format!("- [!] {}\n- [!] a\x1b[2J\n- [ ] b", "棚".repeat(50)))
        .forecast("--format brief")
        .out;
    assert!(
        brief.ends_with(&format!("  line 1: {}…\n  line 2: a\\u{{1b}}[2J\n", "棚".repeat(32))),
        "{brief}"
    );
}

#[test]
fn colour_is_for_terminals_and_no_color_wins() {
    let project = Project::new("- [x] a");
    let with = |variables: &[&str]| {
        let mut command = project.command("queue-forecast");
        Run::of(
            command
                .args(["QUEUE.md", "--format", "brief"])
                .envs(variables.iter().map(|name| (name, "1"))),
        )
        .out
        .contains('\x1b')
    };
    assert_eq!(
        [with(&[]), with(&["CLICOLOR_FORCE"]), with(&["CLICOLOR_FORCE", "NO_COLOR"])],
        [false, true, false]
    );
}
