//! Which row is which from one call to the next, what progress is, and when a row is stuck.

use crate::support::Rig;

/// Hands out the first row of `before`, and tells how the next call sees `after`.
fn seen(before: &str, after: &str) -> (bool, String) {
    let mut rig = Rig::new(before);
    rig.call();
    rig.queue = after.to_owned();
    rig.call();
    (rig.progressed(), rig.changed("closed", "how"))
}

#[test]
fn ticking_and_deleting_are_progress_and_rewording_is_not() {
    let before = "- [ ] fix it\n- [ ] other";
    let cases = [
        ("- [x] fix it\n- [ ] other", true, "fix it=ticked"),
        ("- [ ] other\n## Done\n- [x] mended, at last", true, "fix it=ticked"),
        ("- [x] fix it (done)\n- [ ] fix it again\n- [ ] other", true, "fix it=ticked"),
        ("- [x] fix it\n- [ ] test how we fix it\n- [ ] other", true, "fix it=ticked"),
        ("- [ ] other", true, "fix it=deleted"),
        ("- [ ] mend the thing\n- [ ] other", false, "fix it=reworded"),
        ("- [ ] one\n- [ ] two\n- [ ] other", false, "fix it=deleted"),
        ("- [ ] fix it\n- [x] other", false, "other=ticked"),
        ("- [ ] fix it\n- [x] something else", false, "other=ticked"),
        ("- [x] mended\n- [ ] changed", true, "fix it=ticked, other=reworded"),
        ("- [ ] fix it, with a note\n- [ ] other\n- [x] unrelated", false, ""),
        ("- [ ] mend the thing\n- [x] other", true, "other=ticked, fix it=reworded"),
    ];
    for (after, progress, closed) in cases {
        assert_eq!(seen(before, after), (progress, closed.to_owned()), "{after:?}");
    }
}

#[test]
fn a_row_nobody_was_given_is_reworded_only_if_a_new_one_is_like_it() {
    let cases = [
        ("count the returns", "count the returns, twice", "reworded"),
        ("count the returns on the shelf", "count the returns on that shelf", "reworded"),
        ("count the returns on shelf 1", "count the returns on shelf 12", "deleted"),
        ("count the returns", "call the bank", "deleted"),
    ];
    for (old, new, fate) in cases {
        let (_, closed) = seen(
            &format!("- [ ] first\n- [ ] {old}"),
            &format!("- [ ] first\n- [ ] extra\n- [ ] {new}"),
        );
        assert_eq!(closed, format!("{old}={fate}"));
    }
    let rows =
        |count, note| (0..count).map(|row| format!("- [ ] row {row}{note}\n")).collect::<String>();
    let reworded = |count| {
        seen(
            &format!("- [ ] a\n{}", rows(count, "")),
            &format!("- [ ] a\n{}", rows(count + 1, " later")),
        )
        .1
    };
    assert!(
        !reworded(19).contains("deleted") && !reworded(20).contains("reworded"),
        "a wholesale rewrite is not measured pair by pair"
    );
}

#[test]
fn an_old_tick_with_the_same_text_is_not_this_rows() {
    assert_eq!(seen("- [x] a\n- [ ] a", "- [x] a").1, "a=deleted");
    assert_eq!(seen("- [x] a\n- [ ] a", "- [x] a\n- [x] a").1, "a=ticked");
    assert_eq!(seen("- [x] a\n- [ ] a", "- [x] a\n- [ ] a, noted").1, "");
    assert_eq!(
        seen("- [x] a\n- [x] b\n- [ ] a", "- [x] a").1,
        "a=ticked",
        "old ticks were cleared"
    );
    assert_eq!(
        seen("- [ ] b\n- [ ] a\n- [ ] a", "- [x] mended\n- [x] a").1,
        "a=ticked, b=ticked, a=deleted"
    );
    assert_eq!(seen("- [x] old\n- [ ] a", "- [x] a").1, "a=ticked");
    assert_eq!(seen("- [ ] a\n- [ ] a", "- [x] a").1, "a=ticked, a=deleted");
    assert_eq!(seen("- [x] b\n- [ ] a\n- [ ] b", "- [x] b\n- [ ] a\n- [x] b").1, "b=ticked");
    assert_eq!(
        seen("- [x] b\n- [ ] a\n- [ ] b", "- [x] b\n- [ ] new\n- [x] b").1,
        "b=ticked, a=reworded"
    );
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
    rig.day = "2026-09-21".into();
    assert_eq!((rig.call(), rig.changed("opened", "id")), ("1".into(), String::new()));
}

#[test]
fn a_stuck_row_is_passed_over_and_gets_one_try_on_each_later_day() {
    let mut rig = Rig::new("- [ ] hard\n- [ ] easy");
    assert_eq!(rig.calls(4), "1 1 1 2");
    rig.tick("easy");
    assert_eq!(rig.call(), "refill");
    assert_eq!(
        rig.why,
        "0 of 1 open rows are actionable (0 blocked on a human, 0 postponed, 1 stuck)"
    );
    for (day, answers) in [
        ("2026-09-16", "1 refill"),
        ("2026-09-15", "refill refill"),
        ("2030-01-01", "1 refill"),
        ("2026-09-17", "1 refill"),
    ] {
        rig.day = day.into();
        assert_eq!(rig.calls(2), answers, "{day}");
    }
}

#[test]
fn notes_do_not_save_a_row_from_being_stuck_but_new_words_do() {
    let mut rig = Rig::new("- [ ] hard\n- [ ] easy");
    for note in ["hard (try 1 failed)", "still hard; try 2", "hard again"] {
        assert_eq!(rig.call(), "1");
        rig.queue = format!("- [ ] {note}\n- [ ] easy");
    }
    assert_eq!(rig.calls(2), "2 2");
    rig.edit("hard again", "hard, says a person");
    assert_eq!(rig.call(), "1");
}

#[test]
fn a_row_loses_its_tries_when_it_has_to_wait() {
    for (marker, answers) in [
        ("(wait) ", "1 1 1 refill"),
        ("(09-20) ", "1 1 1 refill"),
        ("(deferred) ", "1 refill refill stop"),
    ] {
        let mut rig = Rig::new("- [ ] a");
        rig.calls(2);
        rig.edit("] a", &format!("] {marker}a"));
        assert_eq!(rig.call(), "refill");
        rig.edit(marker, "");
        assert_eq!(rig.calls(4), answers, "{marker}");
    }
}

#[test]
fn after_a_row_has_waited_its_notes_are_part_of_it() {
    let mut rig = Rig::new("- [ ] a");
    rig.call();
    rig.queue = "- [ ] a, noted (wait)".into();
    rig.call();
    rig.queue = "- [ ] a, noted".into();
    rig.call();
    rig.queue = "- [ ] a".into();
    rig.call();
    assert_eq!(rig.changed("closed", "how"), "a, noted=reworded");
}

#[test]
fn a_try_that_puts_work_ahead_of_its_row_is_a_refill() {
    let cases = [
        ("- [ ] new\n- [ ] (09-20) later\n- [ ] plan", "new=refill, later=refill", true),
        (
            "- [ ] plan\n  - [ ] part\n    - [ ] bit\n- [ ] after",
            "part=refill, bit=refill, after=other",
            true,
        ),
        ("- [ ] plan\n- [ ] after", "after=other", false),
        ("- [ ] (09-20) later\n- [ ] plan", "later=other", false),
    ];
    for (after, origins, loses_tries) in cases {
        let mut rig = Rig::new("- [ ] plan");
        rig.calls(3);
        rig.queue = after.to_owned();
        rig.call();
        assert_eq!(
            (rig.changed("opened", "origin").as_str(), rig.record["changes"]["reset"].is_array()),
            (origins, loses_tries),
            "{after:?}"
        );
    }
    let mut rig = Rig::new("- [ ] (wait) first\n- [ ] plan\n- [ ] last");
    rig.call();
    rig.edit("- [ ] plan", "- [ ] plan\n  - [ ] part");
    rig.call();
    assert_eq!(rig.changed("opened", "origin"), "part=refill");
}

#[test]
fn a_refills_rows_are_credited_to_it_across_a_repair() {
    let mut rig = Rig::new("- [x] a");
    assert_eq!(rig.call(), "refill");
    rig.queue = "<<<<<<< a\n- [ ] new\n>>>>>>> b".into();
    assert_eq!(rig.call(), "repair");
    assert!(rig.record["changes"].is_null());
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
fn equal_rows_are_told_apart_by_their_order() {
    let mut rig = Rig::new("- [ ] same\n- [ ] same\n- [ ] same");
    rig.call();
    assert_eq!(rig.changed("opened", "twins"), "same=null, same=1, same=2");
    assert_eq!(rig.calls(4), "1 1 2 2");
    assert_eq!(rig.record["answer"]["id"], 2);
    rig.queue = "- [ ] same\n- [x] same\n- [ ] same".into();
    assert_eq!(
        rig.calls(4),
        "3 3 3 refill",
        "the stuck one is still stuck, and the third has all its tries"
    );
    rig.queue += "\n- [ ] same";
    assert_eq!((rig.call(), rig.changed("opened", "twins")), ("4".into(), "same=3".into()));
}

#[test]
fn a_row_that_is_ticked_and_written_again_is_progress_each_time() {
    let mut rig = Rig::new("- [ ] (09-15) run the tests");
    rig.call();
    for twins in 1..6 {
        rig.queue = rig.queue.replace("[ ]", "[x]") + "\n- [ ] run the tests";
        assert_eq!(rig.call(), (twins + 1).to_string());
        assert!(rig.progressed());
        assert_eq!(rig.changed("opened", "twins"), format!("run the tests={twins}"));
    }
    rig.queue += "\n- [x] something else";
    rig.call();
    assert!(!rig.progressed());
    assert_eq!(
        seen("- [ ] a\n- [ ] b", "- [ ] a\n- [x] a").1,
        "b=ticked",
        "one tick closes one row"
    );
}
