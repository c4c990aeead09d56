use anyhow::Result;

use super::{ROW, Shop, watch};
use crate::dispatch::NextWork;
use crate::memory::{TreeEvent, Work};

const HALF: &str = "echo half | tee new.py >shop.py";
/// Each folder, link and file, with what it holds and whether it is executable.
const LISTING: &str = r"list() { find . -name .git -prune -o $@ | sort; }
    list -print; list -type f -perm -100 -print; list -type f -exec cksum {} +
    list -type l -exec readlink {} \;";

/// What the loop says when it moves on from the row.
struct Moved {
    result: Result<()>,
    taken: String,
    stayed: String,
    /// It restores the files that were taken.
    command: String,
}

impl Shop {
    fn move_on(&mut self) -> Moved {
        let (next, mut events) =
            (NextWork { work: Work::Row, rows: vec![], ticked: vec![] }, vec![]);
        let result = self.watcher.put_away(&next, &mut events);
        let [mut taken, mut stayed, mut command] = Default::default();
        for event in events {
            match event {
                TreeEvent::PutAway { saved, .. } => {
                    taken = saved.files.names.join(" ");
                    command = format!("git diff-tree -p --binary {} | git apply", saved.name);
                }
                TreeEvent::Stayed { files, .. } => stayed = files.names.join(" "),
                _ => panic!("{event:?}"),
            }
        }
        Moved { result, taken, stayed, command }
    }
}

#[test]
fn files_of_each_kind_go_without_a_trace_and_come_back_as_they_were() {
    for script in [
        "echo half | tee new.py >run.sh; chmod +x run.sh shop.py; ln -s shop.py link",
        "mkdir -p app/deep; echo half >app/deep/new.py; git add app; echo half >lib/cart.py",
        "rm shop.py; mkdir shop.py; echo half >shop.py/new.py",
        "rm -r lib shop.py; echo half >lib",
        "mv lib ../elsewhere; ln -s ../elsewhere lib",
    ] {
        let mut shop = Shop::new("");
        let before = shop.sh(LISTING);
        shop.unit(script);
        let left = shop.sh(LISTING);
        let moved = shop.move_on();
        assert_eq!(
            [moved.stayed, shop.uncommitted(), shop.sh(LISTING)],
            ["", "", &before],
            "{script}"
        );
        shop.sh(&moved.command);
        assert_eq!(shop.sh(LISTING), left, "{script}");
    }
}

#[test]
fn they_belong_to_the_row_whose_try_left_them() {
    let mut shop = Shop::new("echo mine >draft.md");
    shop.unit("true");
    assert_eq!(shop.watcher.row_with_leftovers(), None);
    shop.unit(HALF);
    assert_eq!(shop.watcher.row_with_leftovers(), Some(ROW));
}

#[test]
fn a_file_that_may_be_somebody_elses_or_stands_in_its_place_stays() {
    let submodule = "git init -q sub; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub; git commit -qm sub";
    let cases = [
        ("mkdir build; echo mine >build/key", "git add -f build/key", "A  build/key"),
        ("rm shop.py", "mkdir shop.py; echo >shop.py/new.py", "D shop.py, ?? shop.py/new.py"),
        ("rm -r lib", "echo >lib", "D lib/cart.py, ?? lib"),
        (submodule, "rm -rf sub; echo >sub; git add sub", "T  sub"),
        ("", "rm shop.py; mkfifo shop.py", "M shop.py"),
    ];
    for (owner, script, left) in cases {
        let mut shop = Shop::new(owner);
        shop.unit(&format!("{script}; echo half >other.py"));
        assert_eq!([shop.move_on().taken, shop.uncommitted()], ["other.py", left], "{script}");
    }
}

#[test]
fn nothing_is_moved_while_git_or_another_runner_is_at_work() {
    for script in [Some("git bisect start"), Some("touch .git/index.lock"), None] {
        let mut shop = Shop::new("");
        let mut other = watch(&shop.scratch, "", Some("other"));
        shop.unit(HALF);
        match script {
            Some(script) => _ = shop.sh(script),
            None => other.before_unit(Work::Row).unwrap(),
        }
        shop.watcher.look().unwrap();
        assert_eq!(
            [shop.move_on().stayed, shop.uncommitted()],
            ["new.py shop.py", "M shop.py, ?? new.py"],
            "{script:?}"
        );
    }
}

#[test]
fn a_file_that_is_written_at_the_last_moment_stays_and_the_rest_can_be_restored() {
    for (written, other) in [("new.py", "shop.py"), ("shop.py", "new.py")] {
        let mut shop = Shop::new("");
        shop.unit(HALF);
        shop.sh(&format!("echo mine >>{written}"));
        let moved = shop.move_on();
        assert_eq!([moved.stayed, moved.taken], [written, other]);
        assert_eq!(
            shop.sh(&format!("{}; cat {written} {other}", moved.command)),
            "half\nmine\nhalf\n"
        );
    }
}

#[test]
fn where_git_fails_half_way_each_file_is_said_to_be_where_it_is() {
    let mut shop = Shop::new(
        "commit x.py 1; echo 'shop.py filter=broken' >.gitattributes; git config filter.broken.required true
        git config filter.broken.clean cat; git config filter.broken.smudge false",
    );
    shop.unit("echo half | tee lib/cart.py shop.py >x.py");
    let moved = shop.move_on();
    assert!(moved.result.is_err());
    assert_eq!([moved.taken, moved.stayed], ["lib/cart.py shop.py", "x.py"]);
    assert_eq!(shop.sh("cat lib/cart.py x.py"), "sound\nhalf\n");
}

#[test]
fn the_agents_own_folder_stays_when_it_is_emptied() {
    let mut shop = Shop::new("mkdir app");
    shop.watcher = watch(&shop.scratch, "app", None);
    shop.unit("mkdir app/deep; echo half >app/deep/new.py");
    assert_eq!([shop.move_on().taken, shop.sh("find app")], ["deep/new.py", "app\n"]);
}

#[test]
fn an_owners_file_that_the_row_left_alone_is_not_said_to_hold_its_work() {
    let mut shop = Shop::new("echo mine | tee lib/cart.py >shop.py");
    shop.unit("echo half >>shop.py");
    assert_eq!(shop.move_on().stayed, "shop.py");
}
