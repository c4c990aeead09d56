//! When `--check` runs, and what the agent and the owner are told of it.

use crate::support::machine::{HOUR, Machine, Sort};
use crate::support::{Project, says};

fn checked(script: &str) -> Machine {
    let machine = Machine::new(
        "- [ ] a\n- [ ] b\n- [ ] c\n",
        &["--max-tries", "2", "--check", "sh check.sh"],
    );
    machine.write("check.sh", &format!("echo >>../runs; {script}"));
    machine.sh("git add -A; git commit -qm check").is(0, "");
    machine
}

#[test]
fn it_runs_once_the_leftovers_are_out_and_not_between_tries() {
    let mut machine = checked("! test -e broken");
    says(&machine.unit("touch broken").prompt, &["sh check.sh"]);
    machine.unit("true");
    assert_eq!((&*machine.call().row, machine.home.read("runs").len()), ("b", 2));
}

#[test]
fn its_repair_names_the_row_that_was_passed_over_with_its_commits_and_leftovers() {
    let mut machine = checked("! test -e broken || ! echo it is broken");
    machine.unit("touch broken half; git add broken; git commit -qm broken");
    machine.unit("true");
    let (repair, head) = (machine.call(), machine.sh("git rev-parse --short HEAD").out);
    says(
        &repair.prompt,
        &["The last row was: a", head.trim(), "it is broken", "refs/refill-loop/"],
    );
}

#[test]
fn one_flaky_run_buys_no_repair() {
    let mut machine = checked("[ $(wc -l <../runs) -ne 2 ]");
    machine.sound_unit();
    assert_eq!(machine.call().row, "b");
}

#[test]
fn a_loop_that_stands_stopped_for_it_goes_on_within_minutes_of_its_passing() {
    let mut machine = checked("! test -e ../offline");
    let call = machine.call();
    machine.finish_row(&call);
    machine.sh("touch ../offline");
    machine.exit(&call, 1, 0);
    (0..5).for_each(|_| assert_eq!(machine.unit("true").sort, Sort::Repair));
    assert!(machine.stands_for(10));
    machine.sh("rm ../offline");
    let start = machine.minute;
    let call = machine.next_call(start + HOUR).unwrap();
    assert!(call.row == "b" && call.minute <= start + 15, "{call:?}");
}

#[test]
fn a_unit_that_changes_its_script_is_in_the_mail() {
    let mut machine = checked("true");
    machine.unit("touch check.sh");
    let call = machine.call();
    assert_eq!(machine.mail(), "");
    machine.write("check.sh", "true");
    machine.exit(&call, 1, 0);
    machine.call();
    says(&machine.mail(), &["The agent changed check.sh"]);
}

#[test]
fn the_row_that_one_ctrl_c_lets_finish_is_checked() {
    let project = Project::new("- [ ] a\n- [ ] b\n");
    project.write(
        "agent.sh",
        "kill -s INT $PPID; until grep -q Ctrl-C out; do :; done; echo '- [x] a' >QUEUE.md",
    );
    project
        .sh("refill-loop QUEUE.md --no-git --check 'grep -qv x QUEUE.md' --run sh agent.sh >out")
        .is(0, "");
    says(&project.read("out"), &["check passed", "done #1", "check failed"]);
}
