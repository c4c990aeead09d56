//! How the 23:00 mail is laid out.

use crate::support::{Project, Run};

#[test]
fn a_brief_has_the_verdict_each_cause_with_its_fix_and_a_chart() {
    let project =
        Project::new("- [ ] (待) 契約\n- [ ] (09-16) a\n- [ ] (09-16) b\n- [ ] (09-31) c");
    let wanted = "\
FIX shop: no row is ready for tomorrow

No row is ready for tomorrow. Rows that wait: 1 for you, 2 for a date.
Line 2: (09-16) a
Fix: Remove the date from line 2.

\"(09-31)\" on line 4 has no real day in year-month-day order.
Line 4: (09-31) c
Fix: Replace \"(09-31)\" on line 4 with (not before 2026-09-16), but give the day you meant.

Rows that are ready each morning:
- 2026-09-15 Tue 0
- 2026-09-16 Wed ██ 2
- 2026-09-17 Thu 0

Tomorrow: no row is ready, and 1 waits for you.
";
    project.forecast("--format brief --days 3 --pace 2").is(1, wanted);
}

#[test]
fn no_queue_makes_a_mail_longer_than_30_lines_but_for_its_questions() {
    let project = Project::new("- [x] a");
    project.call("");
    let many = |row: &str| (0..100).map(|number| format!("- {row} {number}\n")).collect::<String>();
    let rows = ["[ ] stuck", "[ ] (wait)", "[-]", "[ ] (09-31)", "[ ] (03-01)"].map(many).concat();
    project.set_queue(format!("- [ ] gone\n{rows}"));
    project.call("--max-tries 1");
    project.edit("[ ] gone", "[x] gone");
    (0..2).for_each(|_| drop(project.call("--max-tries 1")));
    let run =
        project.forecast("--state state --format brief --days 400 --pace 150 --max-silence 0");
    let paragraphs = run.out.split("\n\n").filter(|paragraph| !paragraph.starts_with("Question"));
    let lines =
        paragraphs.collect::<Vec<_>>().join("\n\n").lines().count() + run.err.lines().count();
    assert!((25..=30).contains(&lines), "{}", run.out);
    crate::support::says(
        &run.out,
        &["FIX shop: the loop is not running", "Fix: Start the loop again.", "Today: 1 row done"],
    );
    assert!(!regex::Regex::new("F[1-7]").unwrap().is_match(&run.out));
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

#[test]
fn a_question_is_never_cut_or_wrapped_and_a_new_row_is_cut() {
    let (question, long) = ("棚 ".repeat(300), "倉".repeat(300));
    let project = Project::new("- [ ] a\n- [ ] b");
    project.call("");
    project.set_queue(format!("- [ ] a\x1b[2J (wait: {question})\n- [ ] b\n- [ ] {long}"));
    let brief = project.forecast("--state state --format brief").out;
    assert!(brief.contains(question.trim()) && brief.matches('倉').count() == 200, "{brief}");
    assert!(brief.contains("a\\u{1b}[2J"));
}

#[test]
fn the_morning_is_named_as_its_reader_would() {
    let mut project = Project::new("- [x] a");
    for (clock, flags, day) in [
        ("04:59", "", "today"),
        ("05:00", "", "tomorrow"),
        ("23:00", "--date 2026-09-20", "Sun 2026-09-20"),
    ] {
        project.now = format!("2026-09-14T{clock}:00Z");
        let brief = project.forecast(&format!("--format brief {flags}")).out;
        assert!(brief.starts_with(&format!("FIX shop: no row is ready for {day}\n")), "{brief}");
    }
}

#[test]
fn only_a_few_warnings_go_with_a_brief() {
    let run = Project::new("### [ ] a\n".repeat(9) + "- [ ] b").forecast("--format brief");
    assert!(
        run.err.lines().count() == 3 && run.err.ends_with("7 more; --format rows shows them all\n")
    );
}
