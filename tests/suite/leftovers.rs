//! A failed row's files: whose they are, when they are taken out, and how they come back.

use crate::support::machine::{AgentCall, DAY, Machine, Sort};
use crate::support::{Project, says};

const HALF: &str = "echo half >new.py; echo half >shop.py";
const BLOCK: &str = "sed 's/] a$/] a (wait: a key)/' QUEUE.md >.git/q && cat .git/q >QUEUE.md && git commit -qm wait QUEUE.md";

fn shop(flags: &[&str]) -> Machine {
    let machine = Machine::new("- [ ] a\n- [ ] b\n- [ ] c\n", flags);
    machine
        .sh("echo sound >shop.py; echo .env >.gitignore; git add -A; git commit -qm shop")
        .is(0, "");
    machine
}

/// Row `a` runs `script` and is set aside. Gives the call for row `b`.
fn move_on(machine: &mut Machine, script: &str) -> AgentCall {
    machine.unit(&format!("{script}; {BLOCK}"));
    let call = machine.call();
    assert_eq!(call.row, "b");
    call
}

#[test]
fn they_stay_for_a_retry_and_go_before_the_next_row() {
    let mut machine = shop(&["--max-tries", "2"]);
    machine.unit(HALF);
    says(
        &machine.unit("test -e new.py").prompt,
        &["earlier work on this task: - new.py - shop.py"],
    );
    let other = machine.call();
    assert_eq!((&*other.row, machine.uncommitted()), ("b", String::new()));
    machine.finish_row(&other);
    machine.exit(&other, 10, 0);

    let retry = machine.call();
    for message in [retry.prompt, machine.mail(), machine.console()] {
        machine.restore(&message);
        assert_eq!([machine.read("new.py"), machine.read("shop.py")], ["half\n"; 2]);
        machine.sh("rm new.py; git checkout -q shop.py").is(0, "");
    }
}

#[test]
fn they_stay_for_each_sub_row() {
    let mut machine = shop(&[]);
    machine.unit(&format!(
        r"{HALF}; printf -- '- [ ] a\n  - [ ] a1\n  - [ ] a2\n- [ ] b\n' >QUEUE.md"
    ));
    for row in ["a1", "a2"] {
        let call = machine.sound_unit();
        assert_eq!(call.row, row);
        says(&call.prompt, &["earlier work on this task: - new.py"]);
    }
}

#[test]
fn those_of_a_half_done_task_go_to_its_next_row() {
    let mut machine = Machine::new(
        "# Q\n## Task 1\n- [ ] a\n- [ ] b\n## Task 2\n- [ ] c\n",
        &["--max-tries", "1"],
    );
    let call = machine.call();
    machine.finish_row(&call);
    machine.write("two.py", "half");
    machine.exit(&call, 1, 0);
    says(&machine.unit("true").prompt, &["earlier work on this task: - two.py"]);
    assert_eq!((&*machine.call().row, &*machine.uncommitted()), ("c", ""));
}

#[test]
fn they_stay_through_an_outage_and_an_orderly_restart() {
    let mut machine = shop(&[]);
    let call = machine.call();
    machine.sh(HALF);
    machine.exit(&call, 1, 1);
    let probe = machine.call();
    machine.exit(&probe, 1, 1);
    machine.unit("test -e new.py");
    machine.call();
    machine.signal("TERM");
    move_on(&mut machine, "test -e new.py");
    assert_eq!(machine.uncommitted(), "");
}

#[test]
fn nothing_is_moved_after_a_runner_died() {
    let mut machine = shop(&[]);
    machine.unit(HALF);
    machine.call();
    machine.signal("KILL");
    says(&move_on(&mut machine, "true").prompt, &["Leave them alone", "new.py", "shop.py"]);
    assert_eq!(machine.uncommitted(), "M shop.py, ?? new.py");
}

#[test]
fn a_file_that_the_owner_changes_between_tries_is_theirs() {
    let mut machine = shop(&[]);
    let call = machine.call();
    machine.sh(HALF);
    machine.exit(&call, 1, 1);
    machine.unit("echo mine >>shop.py; echo mine >draft.md");
    move_on(&mut machine, "true");
    assert_eq!(machine.uncommitted(), "M shop.py, ?? draft.md");
}

#[test]
fn what_is_in_doubt_stays() {
    let cases = [
        ("echo >.gitignore", "M .gitignore, ?? .env, ?? draft.md, ?? new.py"),
        ("echo >.gitignore; git commit -qm ignore .gitignore", "?? .env, ?? draft.md, ?? new.py"),
        ("git add -f .env", "A  .env, ?? draft.md"),
        ("mv draft.md moved.md", "?? moved.md"),
        ("git init -q nested; echo >nested/file", "?? draft.md, ?? nested/"),
        (
            "dd if=/dev/zero of=big bs=1 count=0 seek=50000001 2>&1",
            "M shop.py, ?? big, ?? draft.md, ?? new.py",
        ),
        ("rm shop.py; mkdir shop.py; echo >shop.py/.env", "D shop.py, ?? draft.md"),
    ];
    for (script, left) in cases {
        let mut machine = shop(&[]);
        machine.sh("echo secret >.env; echo mine >draft.md");
        move_on(&mut machine, &format!("{HALF}; {script}"));
        assert_eq!(
            (machine.uncommitted().as_str(), machine.read(".env").as_str()),
            (left, "secret\n"),
            "{script}"
        );
    }
}

#[test]
fn too_many_files_stay_and_are_listed_by_their_folder() {
    let mut machine = shop(&[]);
    let next =
        move_on(&mut machine, "mkdir out; i=0; while [ $((i += 1)) -le 1001 ]; do : >out/$i; done");
    says(&next.prompt, &["out of your commit: - out/"]);
    says(&machine.mail(), &["still in the project: out/, … (1001 files)"]);
}

#[test]
fn nothing_is_moved_if_another_worker_was_at_work() {
    for other in [
        "refill-loop QUEUE.md --worker b --last-exit 0 && refill-loop QUEUE.md --worker b --last-exit 0 --max-units 1",
        "echo '- [ ] other' >../other.md; refill-loop ../other.md --until-stop --max-units 1 --run true",
    ] {
        let mut machine = shop(&[]);
        move_on(&mut machine, &format!("{HALF}; {other}"));
        assert_eq!(machine.uncommitted(), "M shop.py, ?? new.py", "{other}");
    }
}

#[test]
fn no_git_leaves_them() {
    let mut machine = shop(&["--no-git"]);
    move_on(&mut machine, HALF);
    assert_eq!(machine.uncommitted(), "M shop.py, ?? new.py");
}

#[test]
fn they_are_kept_until_90_days_after_their_row_has_closed() {
    let mut machine = shop(&[]);
    let call = move_on(&mut machine, HALF);
    machine.exit(&call, 1, 0);
    let saved_after = |machine: &mut Machine, days: u64| {
        machine.signal("TERM");
        machine.mails.resize(1000, String::new());
        machine.pass(days * DAY);
        // The second call comes after an hour has turned, and with it the memory.
        for _ in 0..2 {
            machine.signal("TERM");
            machine.sh("refill-loop QUEUE.md --resume");
            machine.pass(61);
            machine.call();
        }
        machine.sh("git for-each-ref refs/refill-loop | grep -vc edits").out
    };
    assert_eq!(saved_after(&mut machine, 100), "1\n");
    machine.edit("[ ] a", "[x] a");
    assert_eq!([0, 89, 2].map(|days| saved_after(&mut machine, days)), ["1\n", "1\n", "0\n"]);
}

#[test]
fn copies_of_edits_do_not_pile_up() {
    let project = Project::new(crate::support::rows(15));
    project.commit("2026-09-14T10:00:00Z");
    let agent = r#"sed "${UNIT_LINENO}s/\[ \]/[x]/" QUEUE.md >.git/q && cat .git/q >QUEUE.md"#;
    project.write(".git/agent", agent);
    assert_eq!(project.refill("--until-stop --same-row-limit 0 --run sh .git/agent").code, 3);
    assert_eq!(project.run("git for-each-ref refs/refill-loop").out.lines().count(), 10);
}

#[test]
fn a_finished_row_that_committed_no_work_gets_one_repair_once_any_unit_has_committed() {
    let tick = |row| {
        format!(
            "echo >{row}.py; sed 's/\\[ ] {row}/[x] {row}/' QUEUE.md >.git/q; cat .git/q >QUEUE.md"
        )
    };
    let mut machine = Machine::new("- [ ] a\n- [ ] b\n- [ ] c\n- [ ] d\n", &[]);
    machine.unit(&tick("a"));
    says(
        &machine
            .unit(&format!("{}; echo >scratch; git add b.py; git commit -qm b", tick("b")))
            .prompt,
        &["Leave them alone", "a.py"],
    );
    assert_eq!(machine.unit(&tick("c")).row, "c");
    let repair = machine.unit("true");
    assert_eq!(repair.sort, Sort::Repair);
    says(
        &repair.prompt,
        &["The last row was: c", "this task: - c.py", "your commit: - a.py - scratch"],
    );
    assert_eq!(machine.call().row, "d");
}

#[test]
fn an_owners_file_that_the_row_changed_too_stays_and_is_named() {
    let mut machine = shop(&[]);
    machine.write("shop.py", "sound\nmine\n");
    move_on(&mut machine, "echo half >>shop.py");
    assert_eq!(machine.read("shop.py"), "sound\nmine\nhalf\n");
    says(&machine.mail(), &["still in the project: shop.py"]);
}

#[test]
fn those_of_a_runner_that_died_are_named_and_the_next_try_gets_its_log() {
    let mut machine = shop(&[]);
    machine.call();
    machine.write("new.py", "half");
    machine.signal("KILL");
    says(&machine.unit(BLOCK).prompt, &["its runner died", "000001.log"]);
    assert_eq!(machine.call().row, "b");
    says(&machine.mail(), &["still in the project: new.py"]);
}

#[test]
fn the_mail_has_one_command_for_a_row_that_left_files_twice() {
    let mut machine = shop(&["--max-tries", "1"]);
    machine.unit(HALF);
    machine.sound_unit();
    machine.unit("echo later >new.py");
    assert_eq!(machine.call().row, "c");
    assert_eq!(machine.mail().matches("git apply").count(), 1);
    machine.restore(&machine.mail());
    assert_eq!(machine.read("new.py"), "later\n");
}

#[test]
fn those_of_a_runner_that_died_are_its_rows_also_if_another_row_goes_out_next() {
    let mut machine = shop(&[]);
    machine.call();
    machine.sh(&format!("echo half >new.py; {BLOCK}")).is(0, "");
    machine.signal("KILL");
    assert_eq!(machine.sound_unit().row, "b");
    machine.call();
    says(&machine.mail(), &["still in the project: new.py"]);
}

#[test]
fn nothing_is_moved_while_git_cannot_say_what_is_uncommitted() {
    let mut machine = shop(&[]);
    let call = machine.call();
    machine.write("new.py", "half");
    machine.exit(&call, 1, 1);
    let probe = machine.unit(&format!("{BLOCK}; echo spoilt >.git/index"));
    assert_eq!((probe.sort, &*machine.call().row), (Sort::Probe, "b"));
    assert_eq!(machine.read("new.py"), "half");
}
