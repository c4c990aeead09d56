//! Dependencies, `(in order)`, answers and `Task N` sections.

use super::tests::{check_table, states, verdicts, with_queue};
use super::{BlockerKind, Kind, Queue, id};
use crate::report::reason::reason;
use crate::source::Text;

/// The state and kind of a row with this text, above an open `T1` and a ticked `T2`.
fn above_t1(text: &str) -> String {
    let markdown = format!("- [ ] {text}\n- [ ] **T1** Copy the orders\n- [x] T2: Sweep");
    with_queue(&markdown, |queue| verdicts(queue)[0].trim_end_matches(" judgment").to_owned())
}

fn reasons(markdown: &str) -> String {
    with_queue(markdown, |queue| {
        (0..queue.rows().len()).map(|index| reason(queue, index)).collect::<Vec<_>>().join(" | ")
    })
}

#[test]
fn an_id_is_a_first_word_with_a_digit() {
    let cases = [
        ("**R02a** Create", "r02a"),
        ("[A-01] Create", "a-01"),
        ("2.1. Create", "2.1"),
        ("Ｔ１：設計", "t1"),
        ("【T1】設計", "t1"),
        ("Create 2", "none"),
        ("3つ作る", "none"),
    ];
    check_table(cases, |text| id(text).unwrap_or("none".to_owned()));
}

#[test]
fn each_way_to_name_a_row_holds_until_it_is_ticked() {
    let held = [
        "a (after T1)",
        "(After t1) a",
        "a **[after T2, T1]**",
        "a（ａｆｔｅｒ　Ｔ２、Ｔ１）",
        "a (after: T2, T1)",
        "a (after T1",
        "a. Depends on: T1.",
        "a, which depends on T2 and T1. Then rest",
        "a | deps: T1 | size: S",
        "a (depends on `T1`)",
        "a. DEPENDS ON [T2](#t2), [T1](#t1)",
        "a (blocked by T1)",
        "a - BLOCKED by T1",
        "a\n  - **Dependencies:** T2 (done, at last), the rain, T1",
        "a\n  - Notes\n    - _Depends: T1_",
        "a\n\n  Blocked-by: T1 — for its output",
        "a\n  Depends on: T1\n  Files: a.rs",
        "a\n  deps: T1\n  files: a.rs",
        "a. Depends on T2,\n  T1",
        "a. Depends on the rain and is blocked by T1",
        "設計する。depends on：T1。",
        "a (after: Copy the orders)",
        "a (AFTER： \"copy the\n  Orders…\")",
        "a (after: (wait) T1 Copy)",
    ];
    check_table(held.map(|text| (text, "held")), above_t1);
    check_table(held.map(|text| (text, "1 actionable")), |text| {
        states(&format!("- [ ] {text}\n- [x] **T1** Copy the orders\n- [x] T2: Sweep"))
    });
}

#[test]
fn a_label_is_found_at_any_place_in_a_text() {
    for (before, after) in (1..40).flat_map(|before| [(before, 0), (before, 20)]) {
        let text = format!("{} deps:T1;{}", "a".repeat(before), "a".repeat(after));
        assert_eq!(above_t1(&text), "held", "{text}");
    }
}

#[test]
fn prose_and_code_name_no_row() {
    let free = [
        "a after T1",
        "a (soon after T1)",
        "a (after T1 is done)",
        "a (after-T1)",
        "a `depends on T1`",
        "a\n  ```\n  deps: T1\n  ```",
        "a no longer depends on T1",
        "a (unblocked by T1)",
        "a (deps T1)",
        "a. Depends on T2. T1 is next",
        "a. Depends on T2; T1 is next",
        "a. Depends on T2 (not T1, today)",
        "a (depends on T2), T1",
        "a depends on T1\n  copies",
        "a (after:)",
        "a (after: 09-10)",
    ];
    check_table(free.map(|text| (text, "actionable")), above_t1);
}

#[test]
fn other_markers_keep_their_meaning_beside_a_reference() {
    let cases = [
        ("(routine, after T1) a", "held routine"),
        ("(routine after T2) a", "actionable routine"),
        ("(after T2, upstream) a", "actionable upstream"),
        ("(after T2) (upstream) a", "actionable upstream"),
        ("(routine, blocked by T2) a", "actionable routine"),
        ("(routine, after: Copy the orders) a", "held routine"),
        ("(routine 09-20, depends on T1) a", "postponed routine 2026-09-20"),
        ("(routine, after T9) a", "actionable routine"),
        ("(routine after 5pm) a", "unreadable routine"),
        ("(routine after lunch) a", "unreadable"),
        ("(after 09-20) a", "unreadable"),
        ("a (after T2, wait)", "blocked"),
        ("a (blocked by T2)", "actionable"),
        ("a\n  - (blocked by T2)", "actionable"),
        ("a (blocked by T2, legal)", "blocked"),
        ("a (blocked by T2; wait: legal)", "blocked"),
        ("a (wait: blocked by T2)", "blocked"),
        ("a (blocked by T9)", "blocked"),
        ("a (after: Burn the orders)", "unreadable"),
    ];
    check_table(cases, above_t1);
}

#[test]
fn only_after_warns_of_an_id_that_no_row_has() {
    let markdown = "- [ ] a (after T9)\n- [ ] b. deps: T8\n- [ ] c (after 1-2)\n- [x] d (after T7)";
    with_queue(markdown, |queue| {
        let warnings: Vec<_> =
            queue.warnings().iter().map(|it| (it.line, it.to_string())).collect();
        assert_eq!(
            warnings,
            [(1, "no row has the id \"T9\", so this does not wait for it".into())]
        );
    });
}

#[test]
fn a_reference_is_no_part_of_what_a_row_is_known_by() {
    with_queue("- [ ] (routine, after T1) T2 a (after: b) (in order)\n- [ ] T1 b", |queue| {
        assert_eq!(queue.identity(0), "T2 a");
        assert_eq!(queue.rows()[0].text, "(routine, after T1) T2 a (after: b) (in order)");
    });
}

#[test]
fn dependencies_reach_down_and_pass_over_their_own_family() {
    let cases = [
        ("- [ ] a (after T1)\n  - [ ] b\n- [ ] T1", "waits for line 3 | waits for line 3 | ready"),
        ("## A (blocked by T1)\n- [ ] a\n## B\n- [ ] T1", "waits for line 4 | ready"),
        ("- [x] a (after T1)\n  - [ ] b\n- [ ] T1", "goes last | ready"),
        ("- [ ] T1 (after T1, T2)\n  - [ ] T2 (after T1)", "1 open sub-row goes first | ready"),
        ("- [ ] Copy it again (after: Copy it)", "ready"),
        (
            "- [ ] Copy a\n- [ ] Copy b\n- [ ] Copy c (after: Copy)",
            "ready | ready | waits for line 2",
        ),
        ("- [x] Shelf 1\n- [ ] Shelf 10\n- [ ] a (after: Shelf 1)", "ready | ready"),
        ("- [ ] T1 [P] Copy\n- [ ] a (after: Copy)", "ready | waits for line 1"),
        ("- [ ] 1-1 a\n- [ ] b (after 1-1)", "ready | waits for line 1"),
        ("- [ ] 01-02 a\n- [ ] b. deps: 01-02", "ready | waits for line 1"),
        ("- [ ] a (after: Plan)\n- [ ] (generator) Plan", "ready | the generator: goes last"),
    ];
    check_table(cases, reasons);
}

#[test]
fn rows_that_wait_for_each_other_are_unreadable() {
    let cases = [
        (
            "- [ ] A1 (after B1)\n- [ ] B1 (after A1)\n- [ ] c (after A1)",
            "1 unreadable, 2 unreadable, 3 held",
        ),
        (
            "- [ ] A1\n  - [ ] a (after B1)\n- [ ] B1 (after A1)",
            "1 held, 2 unreadable, 3 unreadable",
        ),
        ("# Q (in order)\n- [ ] a (after B1)\n- [ ] B1", "2 unreadable, 3 held"),
        ("- [-] A1 (after B1)\n- [ ] B1 (after A1)", "1 held, 2 held"),
        ("- [x] A1 (after B1)\n- [ ] B1 (after A1)", "2 actionable"),
    ];
    check_table(cases, states);
    with_queue(cases[0].0, |queue| assert_eq!(queue.unreadable().len(), 1, "one fix opens it"));
}

#[test]
fn in_order_holds_the_rows_after_one_that_cannot_be_taken() {
    let after = |row: &str| {
        let markdown = format!("## A (In order)\n- {row}\n- [ ] b\n## B\n- [ ] T1");
        with_queue(&markdown, |queue| queue.rows()[queue.rows().len() - 2].state().to_string())
    };
    let holding =
        ["[!] a", "[ ] (09-20) a", "[ ] (09-31) a", "[ ] a (after T1)", "[ ] a\n  - [!] c"];
    let passing = ["[ ] a", "[x] a (wait)", "[-] a", "[ ] a\n  - [ ] c", "[!] (generator) a"];
    check_table(holding.map(|row| (row, "held")), after);
    check_table(passing.map(|row| (row, "actionable")), after);
    check_table(
        [
            (
                "- [ ] a (in order)\n  - [!] b\n  - [ ] c\n- [ ] d",
                "1 held, 2 blocked, 3 held, 4 actionable",
            ),
            ("# Q (in order)\n## A\n- [!] a\n## B (in order)\n- [ ] b", "3 blocked, 5 held"),
            (
                "# Q (in order)\n- [!] a\n- [ ] (generator) b\n- [ ] c",
                "2 blocked, 3 actionable, 4 held",
            ),
            ("## A (in order to sell)\n- [!] a\n- [ ] b", "2 blocked, 3 actionable"),
        ],
        states,
    );
}

#[test]
fn in_order_holds_the_rows_after_one_that_is_stuck_or_out() {
    let text = Text::decode(b"# Q (in order)\n- [ ] a\n- [ ] b\n- [ ] c").unwrap();
    for kind in [BlockerKind::Stuck { tries: 3 }, BlockerKind::Out] {
        let mut queue = Queue::read(&text, "2026-09-15".parse().unwrap()).unwrap();
        queue.block(1, kind);
        assert_eq!(
            [reason(&queue, 0), reason(&queue, 2)],
            ["ready", "in order: line 3 goes first"]
        );
    }
}

#[test]
fn an_answer_lifts_the_rows_own_earlier_waits() {
    let answer = |markdown: &str| {
        with_queue(markdown, |queue| {
            let row = queue.rows().last().unwrap();
            format!("{}: {}", row.state(), queue.answer(row).unwrap_or("-".to_owned()))
        })
    };
    let cases = [
        ("- [!] a (wait: colour?)\r\n  - **Answer:** green\r\n", "actionable: green"),
        ("- [ ] a\n  - (wait: colour?)\n    - answer : none", "actionable: none"),
        ("- [ ] HUMAN: a\n\n  ANSWER: 👍", "actionable: 👍"),
        ("- [ ] a (wait)\n- Answer: Todoist", "actionable: Todoist"),
        ("- [ ] 看板（確認待ち）\n  - 回答：　出す", "actionable: 出す"),
        ("- [!] a\n  - Answer: x\n  - (wait: and?)\n  - Answer: y", "actionable: y"),
        ("- [!] a\n  - Answer: x\n  - (wait: and?)", "blocked: x"),
        ("- [!] a\n  - Answer: x\n  - [ ] b", "actionable: -"),
        ("- [ ] a\n  - Answer: x", "actionable: -"),
        ("- [!] a\n  - [ ] b\n    - Answer: x", "blocked: -"),
        ("## Blocked\n- [ ] a\n  - Answer: x", "blocked: -"),
        ("- [ ] a (deferred)\n  - Answer: x", "held: -"),
        ("- [!] a\n- note\n- Answer: x", "blocked: -"),
        ("- [!] a\n  - Answer the phone: x", "blocked: -"),
    ];
    check_table(cases, answer);
    let empty =
        ["", "…", "?", "**tbd**", "TODO: ask", "（未定です）", "<your answer>", "<!-- here -->"];
    check_table(empty.map(|text| (text, "blocked: -")), |text| {
        answer(&format!("- [!] a\n  - Answer: {text}"))
    });
}

#[test]
fn a_task_section_is_known_by_its_heading() {
    let size = |headings: &str| {
        with_queue(&format!("{headings}\n- [ ] a\n- [ ] b"), |queue| {
            (queue.rest_of_task(0).len() + 1).to_string()
        })
    };
    let tasks = [
        "### Task 1: A",
        "## 🔧 **STEP 2.1** A",
        "## 3. Story #4",
        "## Ｔａｓｋ　１",
        "# Q\n# Task 1",
        "# Task 1\n# Task 2",
        "## Task 1\n### Tests",
    ];
    let others = ["# Task 1", "## Tasks 1-3", "## Task list", "## Phase 1", "## User Story 1"];
    check_table(tasks.map(|headings| (headings, "2")), size);
    check_table(others.map(|headings| (headings, "1")), size);
}

#[test]
fn a_task_is_its_actionable_rows_with_their_dearest_kind() {
    let markdown = "## Story 1\n### Task 1\n- [ ] (routine) a\n- [ ] b\n- [ ] (upstream generator) c\n\
        - [!] (upstream) d\n- [ ] (upstream) e\n### Task 2\n- [ ] f";
    with_queue(markdown, |queue| {
        assert_eq!((queue.rest_of_task(0), queue.task_kind(0)), (vec![1], Kind::Judgment));
        assert_eq!((queue.rest_of_task(2), queue.task_kind(2)), (vec![], Kind::Upstream));
    });
}

#[test]
fn ticking_the_last_sub_rows_finishes_their_parents() {
    let markdown =
        "- [ ] a\n  - [ ] b\n    - [ ] c\n    - [ ] d\n    - [-] e\n- [ ] (generator) f\n  - [ ] g";
    with_queue(markdown, |queue| {
        assert_eq!(queue.parents_finished_by(&[2, 3]), [1, 0]);
        for ticked in [&[2][..], &[2, 4], &[6]] {
            assert!(queue.parents_finished_by(ticked).is_empty(), "{ticked:?}");
        }
    });
}

#[test]
fn a_row_knows_that_others_wait_for_it_by_its_words() {
    with_queue("- [ ] Copy a\n- [ ] T1 b\n- [ ] Copy c (after: Copy) (after T1)", |queue| {
        assert_eq!([0, 1, 2].map(|index| queue.is_awaited_by_words(index)), [true, false, false]);
    });
}
