//! What the runner sees of git: commits, branches, half-done commands and undone edits.

use crate::support::machine::{Machine, Sort};
use crate::support::{Project, rows, says};

/// Leaves `shop.py` changed both here and on the branch `other`.
const DIVERGE: &str = "git switch -qc other; echo theirs >shop.py; git commit -qam theirs; \
    git switch -q main; echo ours >shop.py; git commit -qam ours";

fn shop() -> Machine {
    let machine = Machine::new("- [ ] a\n- [ ] b\n- [ ] c\n- [ ] d\n", &[]);
    machine.sh("echo base >shop.py; git add -A; git commit -qm shop; git branch hotfix").is(0, "");
    machine
}

#[test]
fn what_a_unit_leaves_half_done_is_repaired() {
    let cases = [
        ("git rebase other", "rebase is half done", "git rebase --abort"),
        ("git merge other", "merge is half done", "git merge --abort"),
        ("git cherry-pick other", "cherry-pick is half done", "git cherry-pick --abort"),
        ("git revert HEAD~", "revert is half done", "git revert --abort"),
        ("git bisect start", "bisect is half done", "git bisect reset"),
        ("git switch --detach", "detached HEAD", "git switch main"),
        ("git read-tree -m hotfix main other", "unmerged files", "git reset"),
    ];
    for (harm, cause, cure) in cases {
        let mut machine = shop();
        machine.unit(&format!("{DIVERGE}; {harm}; true"));
        let repair = machine.unit(cure);
        assert_eq!(repair.sort, Sort::Repair, "{harm}");
        says(repair.prompt.lines().take(3).collect::<String>().as_str(), &[cause]);
        assert_eq!((&*machine.call().row, &*machine.mail()), ("a", ""), "{harm}");
    }
}

#[test]
fn what_the_owner_has_half_done_is_a_stop_that_ends_by_itself_or_by_resume() {
    for cure in ["git merge --abort", "refill-loop QUEUE.md --resume"] {
        let mut machine = shop();
        machine.sh(&format!("{DIVERGE}; git merge other"));
        assert!(machine.stands_for(30));
        says(&machine.mail(), &["FIX", "git merge --abort"]);
        machine.sh(cure);
        assert_eq!(machine.call().row, "a");
        assert_eq!(machine.alerts().matches("FIX").count(), 1);
    }
}

#[test]
fn another_branch_is_a_stop_and_its_queue_is_not_taken_for_this_one() {
    let mut machine = shop();
    machine.sound_unit();
    machine.unit("git switch -q hotfix");
    assert!(machine.stands_for(30));
    says(&machine.mail(), &["FIX", "hotfix", "git switch main"]);
    machine.sh("git switch -q main");
    assert_eq!((&*machine.call().row, &*machine.mail()), ("b", ""));
}

#[test]
fn a_runner_that_starts_accepts_the_branch_that_it_finds() {
    let mut machine = shop();
    machine.unit("git switch -q hotfix");
    assert!(machine.stands_for(5));
    machine.signal("TERM");
    assert_eq!(machine.call().row, "a");
}

#[test]
fn a_branch_that_a_unit_made_or_the_loop_has_worked_on_is_only_reported() {
    let mut machine = shop();
    machine.unit("git switch -qc basket");
    machine.unit("git switch -q main");
    assert_eq!(machine.call().row, "a");
    says(&machine.mail(), &["READ", "branch basket", "branch main"]);
}

#[test]
fn a_lock_is_waited_for_and_then_a_stop() {
    let mut machine = shop();
    machine.unit("touch .git/index.lock");
    while !machine.console().contains("  stop  ") {
        assert!(machine.minute < 60);
        machine.pass(1);
    }
    assert!(machine.minute >= 8);
    machine.sh("rm .git/index.lock");
    assert_eq!(machine.call().row, "a");
    says(&machine.alerts(), &["index.lock"]);
}

#[test]
fn commits_that_vanish_are_reported_and_rewritten_ones_are_not() {
    let cases = [
        ("git reset -q --hard HEAD~2", true),
        ("git reset -q --hard HEAD~; echo >more; git add more; git commit -qm more", true),
        ("git commit -q --amend -m better", false),
        ("git rebase -qf HEAD~2", false),
        ("GIT_SEQUENCE_EDITOR='sed -i.old 2s/pick/fixup/' git rebase -qi HEAD~2", false),
    ];
    for (script, is_reported) in cases {
        let mut machine = shop();
        machine.sound_unit();
        machine.sound_unit();
        machine.unit(script);
        machine.call();
        assert_eq!(machine.mail().contains("vanished"), is_reported, "{script}");
    }
}

#[test]
fn a_drivers_commits_are_recorded_too() {
    let project = Project::new(rows(2));
    project.commit("2026-09-14T10:00:00Z");
    project.refill("--last-exit 0");
    project.edit("[ ] row 0", "[x] row 0");
    project.write("basket.py", "one\ntwo\n");
    project.commit("2026-09-14T23:00:00Z");
    project.refill("--last-exit 0");
    let journal = project.read(".git/refill-loop/QUEUE.md/journal.jsonl");
    let record: serde_json::Value = serde_json::from_str(journal.lines().last().unwrap()).unwrap();
    let head = project.run("git rev-parse HEAD").out;
    let commits =
        serde_json::json!({"ids": [head.trim()], "count": 1, "files": 1, "added": 2, "removed": 0});
    commits
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| assert_eq!(record["ended"]["commits"][key], *value));
}

#[test]
fn edits_that_a_unit_undoes_can_be_restored_and_those_that_it_commits_are_no_news() {
    let mut machine = shop();
    machine.sh(
        "echo old >notes; git add -A; git commit -qm notes; echo mine >notes; echo mine >shop.py",
    );
    machine.unit("git commit -qm swept notes; git reset -q --hard");
    machine.call();
    says(&machine.mail(), &["edits to shop.py were undone"]);
    machine.restore(&machine.mail());
    assert_eq!(machine.read("shop.py"), "mine\n");
}

#[test]
fn a_wait_or_a_date_that_is_stashed_away_stops_the_loop_until_it_is_back() {
    for marker in ["(wait: no backup yet)", "(not before 2026-12-01)"] {
        let mut machine = shop();
        machine.edit("] b", &format!("] b {marker}"));
        machine.unit(r"git stash -q; printf -- '- [x] a\n- [ ] b\n- [ ] c\n- [ ] d\n- [ ] e\n' >QUEUE.md; git commit -qam a");
        assert!(machine.stands_for(30));
        let alerts = machine.alerts();
        assert!(machine.stands_for(30), "a restart does not end it");
        says(&machine.mail(), &["FIX", "\"b\""]);

        machine.restore(&alerts);
        assert_eq!(machine.call().row, "c");
    }
}

#[test]
fn so_does_one_that_was_reworded_too_or_went_with_a_rebase_that_is_then_repaired() {
    for (row, script) in [
        ("drop the table after Friday (wait)", "true"),
        ("drop the table (wait)", &format!("{DIVERGE}; git rebase other; true")),
    ] {
        let mut machine = shop();
        machine.edit("] b", "] drop the table");
        machine.sh("git commit -qam row");
        machine.edit("drop the table", row);
        machine.unit(&format!("git stash -q; {script}"));
        if script != "true" {
            machine.unit("git rebase --abort");
        }
        assert!(machine.stands_for(30), "{row}");
    }
}

#[test]
fn an_edit_that_is_thrown_away_under_the_agents_own_is_reported_and_one_that_is_built_on_is_not() {
    for (script, is_reported) in [("git checkout -q shop.py", true), ("true", false)] {
        let mut machine = shop();
        machine.sh("echo mine >>shop.py");
        machine.unit(&format!("{script}; echo theirs >>shop.py; git commit -qam work"));
        machine.call();
        assert_eq!(machine.mail().contains("edits to shop.py were undone"), is_reported);
    }
}

#[test]
fn a_retry_may_take_back_its_own_note_in_the_queue() {
    let mut machine = shop();
    machine.unit(r"printf -- '- [~] a\n  - half done\n- [ ] b\n- [ ] c\n- [ ] d\n' >QUEUE.md");
    machine.unit(r"printf -- '- [x] a\n- [ ] b\n- [ ] c\n- [ ] d\n' >QUEUE.md; git commit -qam a");
    machine.call();
    assert_eq!(machine.mail(), "");
}

#[test]
fn a_queue_that_was_never_committed_can_be_restored_from_its_copy() {
    let mut machine = shop();
    machine.sh("git rm -q --cached QUEUE.md; git commit -qm untracked");
    machine.unit("git clean -qfd");
    let prompt = machine.call().prompt;
    let command = prompt.lines().find_map(|line| line.split_once("this copy: ")).unwrap().1;
    machine.sh(command).is(0, "- [ ] a\n- [ ] b\n- [ ] c\n- [ ] d\n");
}

#[test]
fn commits_that_a_unit_pulls_or_only_rebases_are_not_its_own() {
    let mut machine = shop();
    machine.sh("git clone -q . ../other; git remote add origin ../other; cd ../other; seq 99 >theirs; git add -A; git commit -qm theirs");
    machine.sound_unit();
    let call = machine.call();
    machine.pass(5);
    machine.sh("git pull -q --rebase origin main").is(0, "");
    machine.finish_row(&call);
    machine.exit(&call, 1, 0);
    machine.call();
    says(&machine.console(), &["#2 after 6 min, 1 commit, 1 file, +1 -0"]);
}

#[test]
fn an_owner_who_answers_an_uncommitted_wait_stops_nothing() {
    let mut machine = shop();
    machine.edit("] b", "] b (wait: which courier?)");
    machine.unit(r"printf -- '- [x] a\n- [ ] b\n  - the old one\n- [ ] c\n- [ ] d\n' >QUEUE.md");
    assert_eq!(machine.call().row, "b");
}

#[test]
fn a_git_that_fails_is_told_of_once_and_stops_nothing() {
    let project = Project::new(rows(3));
    project.commit("2026-09-14T10:00:00Z");
    project.write(".git/index", "spoilt");
    let run = project.refill("--until-stop --max-units 3 --run true");
    assert_eq!(
        (run.code, run.out.matches("warning").count(), run.out.matches("  start  ").count()),
        (3, 1, 3),
        "{run:?}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn gits_housekeeping_outlives_the_unit_that_started_it() {
    let mut machine = shop();
    machine.sh(r#"mkfifo ../gate; printf '#!/bin/sh\necho >../begun; read a <../gate; echo >../gate\n' >.git/hooks/reference-transaction"#);
    let call = machine.call();
    machine.order(&call, "chmod +x .git/hooks/*; setsid git gc -q & until [ -e ../begun ]; do sleep 0.01; done; rm .git/hooks/reference-transaction");
    machine.exit(&call, 1, 0);
    machine.call();
    machine.sh("timeout 30 sh -c 'echo >../gate; cat ../gate'").is(0, "\n");
}
