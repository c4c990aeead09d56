//! A watcher over a real repository, in which scripts play the owner and the agent.

mod edits;
mod leftovers;

use super::{Effects, Watcher};
use crate::git::scratch::Scratch;
use crate::memory::{RowId, Work, Worker};
use crate::state::folder::Folder;

const ROW: RowId = RowId(7);
const COMMITTED: &str = r"printf -- '- [ ] a\n- [ ] pack the red box\n- [ ] pack the blue box\n' >QUEUE.md
    mkdir lib; echo sound | tee shop.py >lib/cart.py; echo build/ >.gitignore
    git add -A; git commit -qm start";

struct Shop {
    scratch: Scratch,
    watcher: Watcher,
}

fn watch(scratch: &Scratch, subfolder: &str, worker: Option<&str>) -> Watcher {
    let top = &scratch.repository.top;
    let folder = Folder { path: top.join(".git/state"), queue: None };
    let worker = Worker(worker.map(str::to_owned));
    Watcher::open(&top.join(subfolder), &top.join("QUEUE.md"), &folder, &worker).unwrap()
}

impl Shop {
    /// The `owner` has run that script since the first commit.
    #[track_caller]
    fn new(owner: &str) -> Self {
        let scratch = Scratch::new(&format!("{COMMITTED}; {owner}"));
        Self { watcher: watch(&scratch, "", None), scratch }
    }

    #[track_caller]
    fn sh(&self, script: &str) -> String {
        self.scratch.sh(script)
    }

    /// A try of [`ROW`].
    #[track_caller]
    fn unit(&mut self, script: &str) -> Effects {
        self.watcher.look().unwrap();
        self.watcher.before_unit(Work::Row).unwrap();
        self.sh(script);
        self.watcher.after_unit(Some((ROW, "a".to_owned())), |_| false).unwrap()
    }

    fn uncommitted(&self) -> String {
        let status = self.sh("git status --porcelain -uall");
        Vec::from_iter(status.lines().map(str::trim)).join(", ")
    }
}

#[test]
fn a_unit_has_changed_something_if_it_committed_or_left_a_file_otherwise() {
    for (script, has_changed) in
        [("true", false), ("commit new.py 1", true), ("echo more >>draft.md", true)]
    {
        assert_eq!(
            Shop::new("echo mine >draft.md").unit(script).has_changed,
            has_changed,
            "{script}"
        );
    }
}

#[test]
fn a_tree_is_shared_while_another_runners_unit_is_under_way() {
    let mut shop = Shop::new("");
    let mut other = watch(&shop.scratch, "", Some("other"));
    other.before_unit(Work::Row).unwrap();
    shop.watcher.before_unit(Work::Row).unwrap();
    other.after_unit(None, |_| false).unwrap();
    shop.watcher.after_unit(None, |_| false).unwrap();
    assert!(shop.watcher.facts().was_shared && other.facts().was_shared);
    shop.unit("true");
    assert!(!shop.watcher.facts().was_shared);
}
