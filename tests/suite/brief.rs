//! How the 23:00 mail is laid out.

use crate::support::{Project, Run};

#[test]
fn a_brief_has_the_verdict_the_fixes_the_rows_to_read_and_a_chart() {
    let project = Project::new(
        "- [ ] (待) 契約\n- [-] under way\n  - [ ] its part\n- [ ] (09-16) a\n- [ ] (09-16) b\n- [ ] (09-31) c",
    );
    let wanted = "\
FIX TONIGHT: the loop has nothing to take on Tue 2026-09-15
QUEUE.md, Tue 2026-09-15 (UTC+00:00)
6 open: 0 actionable, 1 blocked on a human, 2 postponed, 2 held, 1
  unreadable

F4  \"(09-31)\" on line 6 has no real day in year-month-day order
  QUEUE.md:6  (09-31) c
  Fix: Replace \"(09-31)\" on line 6 with (not before 2026-09-16), but
    give the day you meant.

F1  the loop has nothing to take on 2026-09-15, and on 1 more
  QUEUE.md:4  (09-16) a
  Fix: Remove the date from line 4.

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
fn no_queue_makes_a_mail_longer_than_60_lines() {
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
        "agent worked: 200",
        "agent worked: 301",
        "The last 24 hours",
        "Done today",
        "  ... and ",
    ] {
        assert!(run.out.contains(part), "no {part:?} in\n{}", run.out);
    }
    assert!(run.out.lines().all(|line| line.chars().count() <= 72));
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
fn a_question_is_never_cut_and_another_row_is_cut_by_its_width_on_screen() {
    let (question, long) = ("棚".repeat(300), "倉".repeat(300));
    let brief = Project::new(format!("- [!] {question}\n- [!] a\x1b[2J\n- [ ] (09-20) {long}"))
        .forecast("--format brief")
        .out;
    assert!(brief.matches('棚').count() == 300 && brief.matches('倉').count() < 150, "{brief}");
    assert!(
        brief.lines().all(|line| line.chars().count() + line.matches(['棚', '倉']).count() <= 72)
    );
    assert!(brief.ends_with("  line 2: a\\u{1b}[2J\n"));
}

#[test]
fn the_first_line_says_tonight_only_at_night() {
    let mut project = Project::new("- [x] a");
    for (clock, start) in [
        ("04:59", "FIX TONIGHT"),
        ("05:00", "FIX TODAY"),
        ("16:59", "FIX TODAY"),
        ("17:00", "FIX TONIGHT"),
    ] {
        project.now = format!("2026-09-14T{clock}:00Z");
        assert!(project.forecast("--format brief").out.starts_with(start), "{clock}");
    }
}

#[test]
fn only_a_few_warnings_go_with_a_brief() {
    let run = Project::new("### [ ] a\n".repeat(9) + "- [ ] b").forecast("--format brief");
    assert!(
        run.err.lines().count() == 3 && run.err.ends_with("7 more; --format rows shows them all\n")
    );
}
