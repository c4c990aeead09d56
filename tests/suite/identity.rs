//! Which row is which from one call to the next, and who opened it.

use crate::support::{Rig, check_table};

/// Hands out the first row of `before`, and tells how the next call sees the rows of `after` go.
fn closed(before: &str, after: &str) -> String {
    let mut rig = Rig::new(before);
    rig.call();
    rig.queue = after.to_owned();
    rig.call();
    rig.changed("closed", "how")
}

#[test]
fn a_row_that_is_reworded_and_moved_is_not_done_by_another_tick() {
    let mut rig = Rig::new("- [ ] Fix the login bug\n- [ ] other\n");
    rig.call();
    rig.queue =
        "- [x] Update changelog\n- [ ] other\n- [ ] Fix login bug, needs credentials\n".into();
    rig.call();
    assert_ne!(rig.outcome(), "done");
}

#[test]
fn a_row_that_was_not_out_is_done_only_by_its_own_tick() {
    check_table(
        [
            ("- [ ] first\n- [x] count shelf 1", "count shelf 1=ticked"),
            ("- [ ] first\n- [x] 2. count shelf 1 (a1b2)", "count shelf 1=ticked"),
            ("- [ ] first\n- [x] count shelf 12", "count shelf 1=deleted"),
            ("- [ ] first\n- [x] fix a typo", "count shelf 1=deleted"),
            ("- [ ] first\n- [x] fix a typo\n- [ ] new", "count shelf 1=deleted"),
            ("- [x] first\n- [x] fix a typo", "first=ticked, count shelf 1=deleted"),
            ("- [x] mended", "first=ticked, count shelf 1=deleted"),
            ("- [ ] first\n- [ ] call the bank", "count shelf 1=reworded"),
            ("- [ ] first\n- [ ] new\n- [ ] count shelf 1, twice", "count shelf 1=reworded"),
            ("- [ ] first\n- [ ] new\n- [ ] count shelf 12", "count shelf 1=deleted"),
            ("- [ ] T1 first\n- [ ] T2 new\n- [ ] T3 count shelf 1", ""),
        ],
        |after| closed("- [ ] first\n- [ ] count shelf 1", after),
    );
}

#[test]
fn an_old_tick_with_the_same_text_is_not_this_rows() {
    let before = "- [x] b\n- [ ] a\n- [ ] b";
    check_table(
        [
            ("- [x] b\n- [ ] a", "b=deleted"),
            ("- [x] b\n- [x] mended", "a=ticked, b=deleted"),
            ("- [x] b\n- [ ] a\n- [x] b", "b=ticked"),
            ("- [x] b\n- [ ] new\n- [x] b", "b=ticked"),
        ],
        |after| closed(before, after),
    );
    assert_eq!(closed("- [ ] a\n- [ ] a", "- [x] a"), "a=ticked, a=deleted");
    assert_eq!(closed("- [x] old\n- [ ] a", "- [x] a"), "a=ticked");

    let mut rig = Rig::new("- [ ] a\n- [ ] (wait) b\n- [ ] (wait) b");
    rig.call();
    for (queue, closed) in
        [("- [ ] a\n- [ ] (wait) b", "b=deleted"), ("- [ ] a\n- [x] b", "b=ticked")]
    {
        rig.queue = queue.into();
        rig.call();
        assert_eq!(rig.changed("closed", "how"), closed);
    }
}

#[test]
fn a_ticked_copy_does_not_finish_a_row_that_stands_open() {
    let mut rig = Rig::new("- [ ] a");
    rig.call();
    rig.queue += "\n- [x] a";
    rig.call();
    assert_eq!(rig.outcome(), "no_result");
}

#[test]
fn a_row_that_is_ticked_under_other_words_is_known_by_its_id_or_title() {
    let cases = [
        ("**T012** Build the till", "T012: Till built and tested", "ticked"),
        ("[US-4] Build the till", "US-4 done in a1b2", "ticked"),
        ("**Till screen**: add the keypad", "**Till screen** - keypad and totals", "ticked"),
        ("Till screen (keypad first)", "Till screen: all done", "ticked"),
        ("棚卸しの画面：一覧を作る", "棚卸しの画面（完了）", "ticked"),
        ("T012 Build the till", "T013 Fix a typo", "deleted"),
        ("Fix: the data loss", "Fix: a typo", "deleted"),
        ("Phase one: build the till", "Phase one: a typo\n- [x] Phase one: another", "deleted"),
    ];
    for (old, new, how) in cases {
        let closed =
            closed(&format!("- [ ] first\n- [ ] {old}"), &format!("- [ ] first\n- [x] {new}"));
        assert_eq!(closed, format!("{old}={how}"));
    }
}

#[test]
fn equal_rows_are_told_apart_by_their_headings_and_neighbours() {
    let cases = [
        ("# A\n- [ ] test\n# B\n- [ ] test\n", "# B\n- [ ] test\n# A\n- [ ] test\n"),
        (
            "# A\n- [ ] test\n# B\n- [ ] test\n",
            "# New\n- [ ] test\n# A\n- [ ] test\n# B\n- [ ] test\n",
        ),
        (
            "- [x] a\n- [ ] test\n- [x] b\n- [ ] test\n",
            "- [x] c\n- [ ] test\n- [x] a\n- [ ] test\n- [x] b\n- [ ] test\n",
        ),
    ];
    for (before, after) in cases {
        let mut rig = Rig::new(before);
        rig.limits.max_tries = 1;
        assert_eq!(rig.calls(2), "2 4");
        rig.queue = after.into();
        let stuck: Vec<_> = rig.mail().findings.iter().filter_map(|finding| finding.line).collect();
        assert_eq!(stuck, [4], "the row that was on line 2, in {after:?}");
    }
}

#[test]
fn markers_spacing_and_lines_are_no_part_of_a_row() {
    let rewrites = [
        "\n\n- [ ] count the shelf",
        "- [ ] (upstream 09-01) count the shelf",
        "- [ ] count (wait) the shelf",
        "- [ ] count  the shelf",
        "- [ ] count\tthe shelf",
        "- [ ] **HUMAN:** count the shelf",
        "- [ ] count the shelf - **DEFERRED**",
        "- [ ] count - BLOCKED: the shelf",
        "- [ ] count the shelf *(blocked by (x) y)*",
        "- [ ] count the\n  shelf 🛫 2026-09-01",
        "- [-] (09-31) count the shelf",
    ];
    for rewrite in rewrites {
        let mut rig = Rig::new("- [ ] (wait) count the shelf");
        rig.call();
        rig.queue = rewrite.to_owned();
        rig.call();
        assert_eq!(rig.changed("opened", "id"), "", "{rewrite:?}");
    }
    let mut rig = Rig::new("- [ ] (9/20) a");
    rig.call();
    rig.today = Some("2026-09-21");
    assert_eq!((rig.call(), rig.changed("opened", "id")), ("1".into(), String::new()));
}

#[test]
fn rows_that_a_try_puts_ahead_of_its_own_count_as_a_refills() {
    check_table(
        [
            ("- [ ] new\n- [ ] (09-20) later\n- [ ] plan", "new=refill, later=refill"),
            (
                "- [ ] plan\n  - [ ] part\n    - [ ] bit\n- [ ] after",
                "part=refill, bit=refill, after=other",
            ),
            ("- [ ] plan\n- [ ] after", "after=other"),
            ("- [ ] (09-20) later\n- [ ] plan", "later=other"),
        ],
        |after| {
            let mut rig = Rig::new("- [ ] plan");
            rig.call();
            rig.queue = after.to_owned();
            rig.call();
            rig.changed("opened", "origin")
        },
    );
}

#[test]
fn a_refills_rows_are_credited_to_it_across_a_repair() {
    let mut rig = Rig::new("- [x] a");
    assert_eq!(rig.call(), "refill");
    rig.queue = "<<<<<<< a\n- [ ] new\n>>>>>>> b".into();
    assert_eq!(rig.call(), "repair");
    assert!(rig.record()["changes"].is_null());
    rig.queue = "- [ ] new".into();
    rig.call();
    assert_eq!(rig.changed("opened", "origin"), "new=refill");
    rig.queue += "\n- [ ] by a person";
    rig.call();
    assert_eq!(rig.changed("opened", "origin"), "by a person=other");

    let mut rig = Rig::new("<<<<<<< a\n>>>>>>> b");
    rig.call();
    rig.queue = "- [ ] merged".into();
    rig.call();
    assert_eq!(rig.changed("opened", "origin"), "merged=other");
}

#[test]
fn equal_rows_are_numbered_in_their_order() {
    let mut rig = Rig::new("- [x] same\n- [ ] same\n- [ ] same");
    rig.call();
    assert_eq!(rig.changed("opened", "twins"), "same=1, same=2");
    rig.queue += "\n- [ ] same\n- [ ] other";
    rig.call();
    assert_eq!(rig.changed("opened", "twins"), "same=3, other=null");
}

#[test]
fn a_first_word_with_a_digit_is_no_numbering() {
    for (old, new, answer) in [("py2 port", "py3 port", "1"), ("2. port", "3. port", "2")] {
        let mut rig = Rig::new(&format!("- [ ] {old}\n- [ ] b\n"));
        assert_eq!(rig.calls(4), "1 1 1 2");
        rig.edit(old, new);
        assert_eq!(rig.call(), answer);
    }
}
