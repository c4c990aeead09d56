//! What rows take on from headings and parents, and the reason given for each state.

#[path = "../../tests/suite/support/table.rs"]
mod table;

pub(super) use table::check_table;

use super::Queue;
use crate::report::reason::reason;
use crate::source::Text;

pub(super) fn on_day<T>(markdown: &str, day: &str, look: impl FnOnce(&Queue) -> T) -> T {
    let text = Text::decode(markdown.as_bytes()).unwrap();
    look(&Queue::read(&text, day.parse().unwrap()).unwrap())
}

pub(super) fn with_queue<T>(markdown: &str, look: impl FnOnce(&Queue) -> T) -> T {
    on_day(markdown, "2026-09-15", look)
}

/// Each open row as `LINE STATE`, joined by commas.
pub(super) fn states(markdown: &str) -> String {
    with_queue(markdown, |queue| {
        let rows = queue.rows().iter().map(|row| format!("{} {}", row.line, row.state()));
        rows.collect::<Vec<_>>().join(", ")
    })
}

/// Each open row as `STATE KIND`, and its date if it has one.
pub(super) fn verdicts(queue: &Queue) -> Vec<String> {
    let rows = queue.rows().iter().map(|row| {
        let date = row.date.map(|date| format!(" {date}")).unwrap_or_default();
        format!("{} {}{date}", row.state(), row.kind)
    });
    rows.collect()
}

#[test]
fn a_heading_holds_rows_back_by_its_name() {
    let under = |title: &str| states(&format!("## {title}\n- [ ] a"));
    let blocked = [
        "Blocked",
        "🚧 BLOCKED (2)",
        "**Waiting**",
        "On-hold items",
        "Blocked by the bank",
        "Waiting for Q3",
        "Blocked / later",
        "Blocked: bank",
        "Blocked — bank",
        "Blocked <!-- keep -->",
        "待ち",
        "【保留】",
        "保留中",
        "保留タスク",
        "保留中のタスク",
        "承認待ち",
        ":no_entry: Blocked",
        "<a id=\"b\"></a> Blocked",
        "Rollout (on hold)",
        "HUMAN: sign-offs",
    ];
    let held = [
        "Deferred",
        "3. Out of scope",
        "iv. Done",
        "b) Cancelled",
        "✅ Completed Tasks",
        "Done!",
        "完了",
        "完了済み",
        "対象外",
        "Sale (skipped)",
    ];
    let free = [
        "Blocked users page",
        "Done log",
        "Not done",
        "Definition of done",
        "Blocked online",
        "Done-ness",
        "Up. Done",
        "待ち時間",
        "完了条件",
        "(routine) Now",
        "(09-20) Now",
    ];
    check_table(blocked.map(|title| (title, "2 blocked")), under);
    check_table(held.map(|title| (title, "2 held")), under);
    check_table(free.map(|title| (title, "2 actionable")), under);
}

#[test]
fn headings_and_parents_reach_down() {
    check_table(
        [
            (
                "## Blocked\n### Bank\n- [ ] a\n## Now\n- [ ] b",
                "blocked judgment | actionable judgment",
            ),
            (
                "## Sale (routine 10-01)\n- [ ] (09-20) a\n- [ ] (upstream 10-05) b",
                "postponed routine 2026-10-01 | postponed upstream 2026-10-05",
            ),
            (
                "- (wait) Phase 2\n  - [ ] a\n- (routine) plain\n  - [ ] b",
                "blocked judgment | actionable judgment",
            ),
            (
                "- [ ] (routine 09-20) a\n  - group\n    - [ ] b",
                "postponed routine 2026-09-20 | postponed routine 2026-09-20",
            ),
            ("- [ ] (routine 09-31) a\n  - [-] b", "unreadable judgment | unreadable judgment"),
            ("- [-] a\n  - [ ] (wait) b", "held judgment | held judgment"),
            ("- [x] (routine 09-31) (wait) (upstream) a\n  - [ ] b", "actionable judgment"),
            ("- [ ] (wait) a\n  - [x] b\n    - [ ] c", "blocked judgment | blocked judgment"),
            ("> - [ ] a\n\n- [ ] b", "held judgment | actionable judgment"),
        ],
        |markdown| with_queue(markdown, |queue| verdicts(queue).join(" | ")),
    );
}

#[test]
fn sub_rows_go_first_unless_they_are_set_aside() {
    check_table(
        [
            ("- [ ] a\n  - [x] b\n  - [ ] c\n- [ ] d", "1 held, 3 actionable, 4 actionable"),
            ("- [ ] a\n  - [x] b\n  - [-] c", "1 actionable, 3 held"),
            ("- [ ] a\n  - [ ] (wait) b", "1 held, 2 blocked"),
            ("- [ ] a\n  - [x] b\n    - [ ] c", "1 held, 3 actionable"),
        ],
        states,
    );
}

#[test]
fn each_state_gives_its_reason() {
    check_table(
        [
            ("- [ ] a", "ready"),
            ("- [ ] (generator script) a", "ready"),
            ("- [ ] a (generator)", "ready"),
            ("- [ ] (generator) a", "the generator: goes last"),
            ("## 🔮 5. Future enhancements (v2)\n### Shop\n- [ ] a", "goes last"),
            ("## Nice-to-have\n- [ ] a", "goes last"),
            ("## Optional tasks\n- [ ] a", "goes last"),
            ("## Optional arguments\n- [ ] a", "ready"),
            ("- [x] a\n  - b\n    - [ ] c", "goes last"),
            ("- [x] 1. a\n- [ ] 1.1 b", "goes last"),
            ("- [ ] a\n  - (wait)", "marked as waiting on line 2"),
            ("- [ ] a\n  - (deferred) group\n    - [ ] b", "ready"),
            ("- [ ] (09-20) a", "its day has not come"),
            ("- [ ] a\n  - [ ] b", "1 open sub-row goes first"),
            ("- [ ] a\n  - [ ] b\n  - [ ] c", "2 open sub-rows go first"),
            ("- [!] (wait) a", "box is [!]"),
            ("- [-] a", "box is neither [ ] nor [x]"),
            ("- [ ]* a", "optional task"),
            ("## Blocked\n- [ ] (wait) a", "marked as waiting"),
            ("- (deferred)\n  - [ ] a", "marked as set aside on line 1"),
            ("## Done\n- [ ] (wait) a", "under the heading on line 1"),
            ("- [ ] ~~a~~", "struck through"),
            ("- [ ]", "names no work"),
            ("> - [ ] a", "in a block quote"),
        ],
        first_reason,
    );
}

#[test]
fn every_unreadable_reason_ends_in_its_fix() {
    let extra = "has something in it that is neither a marker nor a date";
    let no_day = "with (not before 2026-09-16), but give the day you meant.";
    let cases = [
        (
            "(upstream soon)",
            extra,
            "with (upstream 2026-09-16), but give the day you meant, or none.",
        ),
        ("(判断 12月1日(火))", extra, "with (判断 2026-12-01)."),
        (
            "(9/31以降)",
            "has no real day in year-month-day order",
            "with (2026-09-16以降), but give the day you meant.",
        ),
        ("(upstrem 10-01)", "has a misspelt kind", "with (upstream 2026-10-01)."),
        ("(routine 10-01", "has no closing bracket", "with (routine 2026-10-01)."),
        ("(routine 10-01 a", "has no closing bracket", "with (routine 2026-10-01)."),
        ("(09-31)", "has no real day in year-month-day order", no_day),
        ("(not before noon)", "needs a date and nothing else", no_day),
        (
            "(9/20)",
            "could be a date, a fraction or a range",
            "with (not before 2026-09-20) if it is a date, or (part 1/3) if not.",
        ),
    ];
    for (marker, cause, fix) in cases {
        let wanted =
            format!("\"{marker}\" on line 1 {cause}. Replace \"{marker}\" on line 1 {fix}");
        assert_eq!(first_reason(&format!("- [ ] {marker}")), wanted);
    }
    check_table(
        [
            (
                "\n```\n- [ ] (09-31) a",
                "the code fence on line 2 is never closed. Close the code fence that opens on line 2, or delete that line.",
            ),
            (
                "<!--\n- [ ] a",
                "the comment on line 1 is never closed. Close the comment that opens on line 1, or delete that line.",
            ),
            (">     - [ ] a", "line 1 is indented too far to be a list item. Unindent line 1."),
        ],
        first_reason,
    );
    let long = first_reason(&format!("- [ ] (routine {})", "é".repeat(500)));
    assert!(long.starts_with(&format!("\"(routine {}…\" on line 1", "é".repeat(31))), "{long}");
}

#[test]
fn a_line_is_at_fault_once_and_only_if_it_governs_an_open_row() {
    let markdown = "# A (not before X)\n- [x] a\n# B (not before Y)\n- [ ] b\n- [ ] c\n# C\n- [ ] (09-31) (09-32) d\n```\n- [ ] (09-33) e\n- [ ] f";
    with_queue(markdown, |queue| {
        assert_eq!(
            queue.unreadable().iter().map(|blocker| blocker.line).collect::<Vec<_>>(),
            [3, 7, 8]
        );
        for (index, part) in [(1, "on line 3"), (2, "(09-31)"), (4, "on line 8")] {
            assert!(reason(queue, index).contains(part));
        }
    });
}

fn first_reason(markdown: &str) -> String {
    with_queue(markdown, |queue| reason(queue, 0).into_owned())
}
