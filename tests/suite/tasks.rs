//! A unit that has all rows of a `Task N` section.

use crate::support::Rig;

const TASK: &str = "- [ ] a\n- [ ] b\n- [ ] c\n- [ ] d\n";

fn started() -> Rig {
    let mut rig = Rig::new(&format!("# Plan\n## Task 1\n{TASK}## Task 2\n- [ ] e\n"));
    assert_eq!(rig.call(), "3");
    rig
}

#[test]
fn it_may_delete_them_all_without_a_wipe() {
    let mut rig = started();
    rig.edit(TASK, "");
    assert_eq!((&*rig.call(), &*rig.outcome()), ("4", "done"));
    assert!(!rig.mail().has_something_to_read);
}

#[test]
fn any_of_them_that_it_leaves_under_way_goes_out_again() {
    let mut rig = started();
    rig.edit(TASK, "- [x] a\n- [-] b\n- [ ] c\n- [ ] d\n");
    assert_eq!([rig.call(), rig.call()], ["4", "4"]);
}
