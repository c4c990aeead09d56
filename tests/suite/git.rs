//! How the runner gets on with git: its environment, its lock, and the refs that are kept in it.

use crate::support::machine::{DAY, Machine};
use crate::support::{Project, rows, says};

fn shop(flags: &[&str]) -> Machine {
    let machine = Machine::new("- [ ] a\n- [ ] b\n- [ ] c\n- [ ] d\n", flags);
    machine.sh("echo base >shop.py; git add -A; git commit -qm shop; git branch hotfix").is(0, "");
    machine
}

fn committed_project() -> Project {
    let project = Project::new(rows(9));
    project.write("shop.py", "base\n");
    project.commit("2026-09-14T10:00:00Z");
    project
}

/// Gives a runner that is waiting for a lock, and has so far waited for no time.
fn locked_shop() -> Machine {
    let mut machine = shop(&[]);
    machine.write(".git/index.lock", "");
    machine.start();
    // Its first sign of life comes before it looks at the tree.
    (0..2).for_each(|_| machine.jump(1, false, true));
    machine
}

#[test]
fn of_gits_variables_only_the_configuration_counts() {
    let project = committed_project();
    project.sh("touch draft.md private.md; echo private.md >.git/ignored").is(0, "");
    project.sh(
        "GIT_DIR=nowhere GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.excludesFile GIT_CONFIG_VALUE_0=.git/ignored \
        refill-loop QUEUE.md --until-stop --max-units 1 --run sh -c 'cat >.git/prompt'",
    );
    let prompt = project.read(".git/prompt");
    assert!(prompt.contains("draft.md") && !prompt.contains("private.md"), "{prompt}");
}

#[test]
fn a_lock_is_a_stop_after_three_minutes() {
    let mut machine = locked_shop();
    machine.pass(2);
    machine.jump(1, false, true);
    assert!(!machine.console().contains("  stop  "));
    machine.pass(1);
    assert!(machine.stands_for(0));
    says(&machine.mail(), &["FIX", "index.lock"]);
}

#[test]
fn what_another_git_did_under_its_lock_is_seen_however_soon_that_ends() {
    let mut machine = locked_shop();
    machine.sh("touch draft.md; rm .git/index.lock").is(0, "");
    says(&machine.call().prompt, &["Leave them alone", "draft.md"]);
}

#[test]
fn leftovers_stay_while_the_tree_is_on_another_branch() {
    let mut machine = shop(&["--max-tries", "1"]);
    machine.unit("echo half >new.py; git switch -q hotfix");
    assert!(machine.stands_for(5));
    assert_eq!(machine.uncommitted(), "?? new.py");
}

#[test]
fn the_command_that_restores_leftovers_works_from_the_agents_own_folder() {
    let project = committed_project();
    project.write(".git/agent", "[ -e ../.git/once ] || echo half | tee ../.git/once >../shop.py");
    let run = project.sh(
        "mkdir app; cd app; refill-loop ../QUEUE.md --max-tries 1 --max-units 2 --until-stop --run sh ../.git/agent",
    );
    let command = run.out.lines().find_map(|line| line.split_once("back: ")).unwrap().1;
    project.sh(&format!("cd app; cat ../shop.py; {command}; cat ../shop.py")).is(0, "base\nhalf\n");
}

#[test]
fn edits_are_copied_only_if_there_are_any_and_while_they_stay_the_same_once_a_day() {
    let mut machine = shop(&[]);
    let mut copies_after = |script: &str, minutes: u64| {
        let call = machine.call();
        let copies = machine.sh("git for-each-ref refs/refill-loop").out.lines().count();
        machine.finish_row(&call);
        machine.sh(script).is(0, "");
        machine.jump(minutes, false, true);
        machine.exit(&call, 1, 0);
        copies
    };
    let units = [("echo mine >shop.py", 0), ("true", 0), ("true", DAY), ("true", 0)];
    assert_eq!(units.map(|(script, minutes)| copies_after(script, minutes)), [0, 1, 1, 2]);
}

#[test]
fn undone_edits_are_kept_for_90_full_days() {
    for (later, refs) in [("2026-12-14T12:00:00Z", 1), ("2026-12-14T12:00:01Z", 0)] {
        let mut project = committed_project();
        project.write("shop.py", "mine\n");
        for now in ["2026-09-15T12:00:00Z", later] {
            project.now = now.into();
            project.refill("--until-stop --max-units 1 --run git reset -q --hard");
        }
        let saved = project.run("git for-each-ref refs/refill-loop").out;
        assert_eq!(saved.lines().filter(|line| !line.contains("edits")).count(), refs, "{later}");
    }
}
