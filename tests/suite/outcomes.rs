//! What becomes of a unit, going by two versions of the queue and the agent's exit status.

use refill_loop::internals::Exit;
use refill_loop::{HalfDone, TreeFault};

use crate::support::{Rig, check_table};

/// The outcome of the first unit of `before`, which left the queue as `after`.
fn outcome(before: &str, after: &str, status: i32) -> String {
    let mut rig = Rig::new(before);
    rig.call();
    rig.queue = after.to_owned();
    rig.exit(status);
    rig.outcome()
}

#[test]
fn a_row_ends_in_the_first_outcome_that_applies() {
    let cases = [
        ("- [x] fix it\n- [ ] other", "done"),
        ("- [ ] other", "done"),
        ("- [ ] other\n## Done\n- [x] mended, at last", "done"),
        ("- [x] fix it (a1b2)\n- [ ] fix it again\n- [ ] other", "done"),
        ("- [x] fix it\n- [ ] fix it\n- [ ] other", "done"),
        ("- [ ] other\n- [ ] a follow-up", "done"),
        ("- [ ] a follow-up\n- [ ] other\n# Done\n- [x] fixed it", "done"),
        ("- [ ] fix it (1 of 9)\n  - [x] fix it: step 1\n- [ ] other", "no_result"),
        ("- [x] step 1\n- [ ] 8 steps are left\n- [ ] other", "no_result"),
        ("- [x] fix it: step 1\n- [ ] fix it (8 left)\n- [ ] other", "no_result"),
        ("- [ ] in other words\n- [ ] other\n- [x] unrelated", "no_result"),
        ("- [ ] fix it\n- [ ] other\n- [x] fix it", "no_result"),
        ("- [ ] fix it (wait: a key)\n- [ ] other", "set_aside"),
        ("- [ ] in other words (wait: a key)\n- [ ] other", "set_aside"),
        ("- [!] fix it\n- [ ] other", "set_aside"),
        ("- [ ] (09-16) fix it\n- [ ] other", "set_aside"),
        ("- [-] fix it (cancelled)\n- [ ] other", "set_aside"),
        ("- [ ] other\n## Deferred\n- [ ] fix it", "set_aside"),
        ("- [ ] first\n- [ ] fix it (wait)\n- [ ] other", "set_aside"),
        ("- [ ] first\n- [ ] fix it\n- [ ] other", "planned"),
        ("- [ ] fix it\n  - [ ] part\n- [ ] other", "planned"),
        ("- [ ] one half\n- [ ] the rest\n- [ ] other", "planned"),
        ("- [ ] in other words\n  - [ ] part\n- [ ] other", "planned"),
        ("- [ ] fix it\n- [ ] after\n- [ ] other", "no_result"),
        ("- [ ] (09-20) later\n- [ ] fix it\n- [ ] other", "no_result"),
        ("- [ ] fix it\n  - [ ] (wait) part\n- [ ] other", "no_result"),
        ("- [ ] in other words\n- [ ] other", "no_result"),
        ("- [ ] in other words\n- [x] other", "no_result"),
        ("- [ ] other\n- [ ] fix it, with a note\n- [x] unrelated", "no_result"),
        ("- [ ] fix it\n- [ ] other\n- [x] unrelated", "no_result"),
        ("- [-] fix it\n- [ ] other", "no_result"),
        ("- [ ] (routine soon) fix it\n- [ ] other", "no_result"),
        ("<<<<<<< a\n- [x] fix it\n>>>>>>> b", "no_result"),
    ];
    let before = "- [ ] fix it\n- [ ] other";
    check_table(cases, |after| outcome(before, after, 0));
    let failing =
        cases.map(|(after, wanted)| (after, if wanted == "no_result" { "failed" } else { wanted }));
    check_table(failing, |after| outcome(before, after, 1));
}

#[test]
fn a_refill_plans_finds_nothing_to_add_or_comes_to_nothing() {
    let before = "- [ ] (wait) by a person\n- [ ] (generator) plan\n";
    check_table(
        [
            ("- [ ] new", "planned"),
            ("- [ ] new\n- [ ] (wait) ask", "planned"),
            ("- [ ] (wait) ask", "set_aside"),
            ("- [ ] (09-20) later", "no_result"),
            ("- [x] done already", "no_result"),
            ("", "no_result"),
        ],
        |added| outcome(before, &format!("{before}{added}"), 0),
    );
    assert_eq!(outcome(before, &format!("{before}- [ ] (wait) ask"), 1), "failed");
    assert_eq!(outcome(before, &before.replace("plan", "plan (wait: no goal)"), 0), "set_aside");
    assert_eq!(outcome("- [x] a", "- [x] a\n- [ ] (generator) plan", 0), "no_result");
}

#[test]
fn a_repair_is_judged_by_what_it_was_for() {
    let conflict = "<<<<<<< a\n- [ ] a\n>>>>>>> b";
    assert_eq!(outcome(conflict, "- [ ] a", 1), "repaired");
    assert_eq!(outcome(conflict, conflict, 0), "no_result");
    assert_eq!(outcome(conflict, conflict, 1), "failed");
}

#[test]
fn an_exit_status_is_ignored_while_no_unit_is_out() {
    let mut rig = Rig::new("- [ ] a");
    assert_eq!((rig.exit(1).as_str(), rig.outcome().as_str()), ("1", "none"));
}

#[test]
fn an_interrupted_unit_is_no_try_but_counts_toward_the_caps() {
    for exit in [Exit::Interrupted, Exit::RunnerDied] {
        let mut rig = Rig::new("- [ ] a\n- [ ] b");
        (rig.limits.max_idle, rig.limits.max_units) = (1, 5);
        let answers = [(); 6].map(|()| rig.call_as(None, exit));
        assert_eq!(
            (answers, rig.outcome()),
            (["1", "1", "1", "1", "2", "stop"].map(String::from), "interrupted".into())
        );
        rig.next_day();
        assert!(rig.call() == "1" && !rig.prompt().contains("This is try"));
    }
}

#[test]
fn a_box_left_by_a_unit_that_the_runner_was_told_to_end_is_under_way() {
    let mut rig = Rig::new("- [ ] a");
    rig.call();
    rig.edit("[ ]", "[-]");
    assert_eq!(rig.call_as(None, Exit::Interrupted), "1");
}

#[test]
fn a_box_left_in_progress_is_tried_again_and_its_parent_waits() {
    for held in ["[-]", "[?]", "[ ]*"] {
        let mut rig = Rig::new("- [ ] parent\n  - [ ] part\n- [-] dropped");
        assert_eq!(rig.call(), "2");
        rig.edit("[ ] part", &format!("{held} part"));
        assert_eq!(rig.worker("other"), "wait", "while it is out");
        assert_eq!(rig.call(), "2");
        assert!(rig.prompt().contains("(cancelled)"));
        assert_eq!(rig.calls(2), "2 refill");
        assert_eq!(rig.mail().codes(), "F1 F5 F7");
        rig.edit("part", "part (cancelled)");
        assert_eq!(rig.call(), "1");
    }
    for status in [130, 143] {
        assert_eq!(outcome("- [ ] a", "- [-] a", status), "set_aside");
    }
}

#[test]
fn a_box_that_a_person_holds_later_is_held() {
    let mut rig = Rig::new("- [ ] a\n- [ ] b");
    rig.limits.max_tries = 1;
    rig.call();
    rig.edit("[ ] a", "[-] a");
    assert_eq!(rig.call(), "2");
    rig.edit("[-] a", "[ ] a");
    rig.call();
    rig.edit("[ ] a", "[-] a");
    rig.call();
    assert!(rig.text.why.ends_with("1 held, 1 stuck)"), "{}", rig.text.why);
}

#[test]
fn waiting_and_opening_a_row_each_time_is_idle() {
    let mut rig = Rig::new("- [ ] row 0.");
    for row in 0..10 {
        assert_ne!(rig.call(), "stop");
        rig.queue += &format!(" (wait)\n- [ ] row {}.", row + 1);
    }
    assert_eq!(rig.call(), "stop");
}

#[test]
fn rows_that_a_conflict_hid_are_credited_to_a_refill_only_if_one_was_out() {
    for (queue, is_refill) in [("- [x] a\n", true), ("- [ ] a\n", false)] {
        let mut rig = Rig::new(queue);
        rig.call();
        rig.queue = "<<<<<<< a\n>>>>>>> b".into();
        assert_eq!(rig.call(), "repair");
        rig.queue = format!("{queue}- [ ] b");
        rig.call();
        assert_eq!(rig.changed("opened", "origin") == "b=refill", is_refill);
    }
}

#[test]
fn uncommitted_work_is_repaired_by_a_commit_or_once_no_file_is_left() {
    for (files, is_left, outcome) in
        [(1, true, "repaired"), (0, false, "repaired"), (0, true, "no_result")]
    {
        let mut rig = Rig::new("- [ ] a\n- [ ] b\n- [ ] c\n");
        let end_unit = |rig: &mut Rig, files, is_left: bool| {
            (rig.runner.commits.count, rig.runner.commits.files) = (files, files);
            rig.runner.tree.get_or_insert_default().leftovers =
                Vec::from_iter(is_left.then(|| (None, vec!["b.py".to_owned()])));
            rig.work(1, |_| true)
        };
        rig.work(1, |_| true);
        assert_eq!([end_unit(&mut rig, 1, false), end_unit(&mut rig, 0, true)], ["2", "repair"]);
        end_unit(&mut rig, files, is_left);
        assert_eq!(rig.outcome(), outcome, "{files} {is_left}");
    }
}

#[test]
fn a_repair_of_the_tree_does_not_take_the_place_of_the_one_for_uncommitted_work() {
    let mut rig = Rig::new("- [ ] a\n- [ ] b\n- [ ] c\n");
    rig.work(1, |_| true);
    (rig.runner.commits.count, rig.runner.commits.files) = (1, 1);
    rig.work(1, |_| true);
    rig.runner.commits = Default::default();
    let works = [Some(TreeFault::HalfDone(HalfDone::Merge)), None].map(|fault| {
        let tree = rig.runner.tree.get_or_insert_default();
        (tree.fault, tree.is_units_fault) = (fault, true);
        tree.leftovers = vec![(None, vec!["b.py".into()])];
        rig.call();
        rig.record()["answer"]["work"]["repair"].clone()
    });
    assert_eq!(works, ["tree", "uncommitted"]);
}
