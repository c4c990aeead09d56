use super::Shop;
use crate::memory::TreeEvent;
use crate::tree::Effects;

/// `edit SCRIPT` runs sed on the queue.
const EDIT: &str = r#"edit() { sed "$1" QUEUE.md >../new; cat ../new >QUEUE.md; }"#;
const TICK: &str = r"edit '1s/\[ ]/[x]/'";
const NOTE: &str = "echo '  - a note' >>QUEUE.md";
const UNDO: &str = "git checkout -q QUEUE.md";
const COPY: &str = "$(git for-each-ref --format='%(refname)' 'refs/refill-loop/*/*-edits')";

/// The files whose edits are said to be undone.
fn undone(effects: &Effects) -> Vec<&str> {
    let files = effects.events.iter().flat_map(|event| match event {
        TreeEvent::Undone { saved } => &saved.files.names,
        _ => panic!("{event:?}"),
    });
    files.map(String::as_str).collect()
}

fn effects_of(owner: &str, agent: &str) -> Effects {
    Shop::new(&format!("{EDIT}; {owner}")).unit(&format!("{EDIT}; {agent}"))
}

#[test]
fn a_staged_new_file_and_a_half_resolved_conflict_are_copied_too() {
    let conflict = "git switch -qc other; commit new.py 1; git switch -q main; commit new.py 2; git merge other || true";
    for owner in ["echo >new.py; git add new.py", conflict] {
        let mut shop = Shop::new(&format!("{owner}; echo mine >new.py"));
        shop.unit("git reset -q --hard");
        assert_eq!(shop.sh(&format!("git show {COPY}:new.py")), "mine\n", "{owner}");
    }
}

#[test]
fn of_edits_over_50_mb_the_queue_and_the_smallest_are_copied() {
    let mut shop = Shop::new(&format!(
        "{NOTE}; echo mine >lib/cart.py; dd if=/dev/zero of=shop.py bs=1 count=0 seek=50000000"
    ));
    shop.unit("true");
    let copied = shop.sh(&format!("git diff-tree -r --name-only --no-commit-id {COPY}"));
    assert_eq!(copied, "QUEUE.md\nlib/cart.py\n");
}

#[test]
fn of_edits_to_over_1000_files_the_queue_is_always_copied() {
    let mut shop = Shop::new(&format!("{NOTE}; touch $(seq 1000); git add [0-9]*"));
    shop.unit("true");
    assert!(shop.sh(&format!("git show {COPY}:QUEUE.md")).contains("a note"));
}

#[test]
fn edits_that_a_half_done_command_holds_or_made_are_not_said_to_be_undone() {
    let diverge = "git switch -qc other; commit shop.py 1; git switch -q main; commit shop.py 2";
    let cases = [
        ("echo mine >lib/cart.py", "git rebase --autostash other || true"),
        ("git bisect start; echo probe >lib/cart.py", "git reset -q --hard; git bisect reset"),
    ];
    for (owner, agent) in cases {
        assert_eq!(effects_of(&format!("{diverge}; {owner}"), agent).events, [], "{agent}");
    }
}

#[test]
fn edits_that_are_overwritten_are_reported_beside_any_number_that_are_reset() {
    let owner =
        "touch $(seq 25); git add -A; git commit -qm many; echo mine | tee shop.py $(seq 25)";
    let effects = effects_of(owner, "git reset -q --hard; echo other >shop.py");
    let [TreeEvent::Undone { saved }] = &effects.events[..] else { panic!("{:?}", effects.events) };
    assert_eq!(saved.files.count, 26);
}

#[test]
fn only_small_plain_files_are_compared_line_by_line() {
    let cases = [
        ("echo mine >shop.py", "seq 9 >shop.py", &["shop.py"][..]),
        ("echo mine >shop.py", "seq 99999 >shop.py", &[]),
        ("seq 99999 >shop.py", "echo other >shop.py", &[]),
        // To read this would hang the loop.
        ("echo mine >shop.py", "rm shop.py; mkfifo shop.py", &[]),
    ];
    for (owner, agent, files) in cases {
        assert_eq!(undone(&effects_of(owner, agent)), files, "{agent}");
    }
}

#[test]
fn an_edit_to_the_queue_is_undone_if_nothing_is_left_of_it_ticks_aside() {
    let cases = [
        (NOTE, format!("{UNDO}; {TICK}"), true),
        (NOTE, TICK.to_owned(), false),
        (TICK, UNDO.to_owned(), true),
        (TICK, r"edit '2s/\[ ]/[X]/'".to_owned(), false),
    ];
    for (owner, agent, is_undone) in cases {
        assert_eq!(
            undone(&effects_of(owner, &agent)) == ["QUEUE.md"],
            is_undone,
            "{owner}; {agent}"
        );
    }
}

#[test]
fn a_try_may_undo_its_rows_own_note_but_not_one_that_the_owner_has_added_to() {
    for (owner, is_undone) in [("true", false), (NOTE, true)] {
        let mut shop = Shop::new("");
        shop.unit(NOTE);
        shop.sh(owner);
        assert_eq!(undone(&shop.unit(UNDO)) == ["QUEUE.md"], is_undone, "{owner}");
    }
}

#[test]
fn only_rows_that_waited_lose_a_wait_and_only_with_all_other_edits() {
    let wait = "edit '2s/$/ (wait)/'";
    let cases = [
        (wait.to_owned(), UNDO, &["pack the red box"][..]),
        (format!("{wait}; edit 1d"), UNDO, &["pack the red box"]),
        (format!("{wait}; echo '- [ ] d' >>QUEUE.md"), "edit 's/ (wait)//'", &[]),
    ];
    for (owner, agent, rows) in cases {
        assert_eq!(effects_of(&owner, agent).lost_waits, rows, "{owner}");
    }
}

#[test]
fn edits_to_a_file_that_is_deleted_are_reported_but_not_if_it_was_renamed() {
    for (agent, is_undone) in [
        ("rm shop.py", true),
        ("git rm -qf shop.py; git commit -qm gone", true),
        ("mv shop.py till.py", false),
        ("git mv shop.py till.py; git commit -qam moved", false),
    ] {
        let effects = effects_of("echo mine >>shop.py", agent);
        assert_eq!(undone(&effects), Vec::from_iter(is_undone.then_some("shop.py")), "{agent}");
    }
}
