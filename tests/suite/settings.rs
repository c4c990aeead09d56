//! The settings file, `--init`, `--start` and `--all`.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Project, Run, rows, says};

pub const FILE: &str = ".config/refill-loop/config.toml";
const AGENT: &str = r#"#!/bin/sh
echo "$PWD ${0##*/} $*" >>"$HOME/calls"
[ -z "$UNIT_LINENO" ] || { sed "${UNIT_LINENO}s/\[ \]/[x]/" QUEUE.md >next && mv next QUEUE.md; }
"#;

/// A home folder with the projects `a` and `b`, and stand-ins for the agents.
pub fn home() -> Project {
    let home = Project::new("");
    home.write("agent", AGENT);
    ["a", "b"].iter().for_each(|name| home.write(&format!("{name}/QUEUE.md"), rows(2)));
    home.sh(
        "mkdir bin a/sub; for name in claude codex; do cp agent bin/$name; done; chmod +x bin/*",
    )
    .is(0, "");
    home
}

pub fn run(home: &Project, folder: &str, script: &str) -> Run {
    home.sh(&format!("PATH=$HOME/bin:$PATH; cd '{folder}'; {script}"))
}

#[test]
fn two_commands_are_the_whole_set_up_and_work_from_a_subfolder() {
    let home = home();
    let advice = run(
        &home,
        "a",
        "refill-loop --init claude --check 'touch checked' --model big --same-row-limit 0 --until-stop",
    );
    says(
        &advice.out,
        &["a is set up", "any shell command", "refill-loop --start", "no git repository"],
    );
    assert!(
        !advice.out.contains("not on PATH")
            && home.path(FILE).metadata().unwrap().permissions().mode() & 0o77 == 0
    );
    assert_eq!(run(&home, "a/sub", "refill-loop --start --model small").code, 3);
    says(&home.read("calls"), &["/a claude -p --output-format stream-json", "--model small"]);
    assert!(home.path("a/checked").exists() && !home.read("a/QUEUE.md").contains("[ ]"));
    says(
        &run(&home, "a/sub", "refill-loop --status; refill-loop --log").out,
        &["a: Not running", "#2 done"],
    );
}

#[test]
fn a_new_queue_holds_no_work_and_no_call_is_paid_until_its_goal_is_written() {
    let home = home();
    says(
        &run(&home, "a", "rm QUEUE.md; refill-loop --init claude --until-stop").out,
        &["Write the goal"],
    );
    says(&run(&home, "a", "refill-loop --start").out, &["the goal is not written yet"]);
    says(
        &run(&home, "a", "queue-forecast --format brief").out,
        &["FIX a: the goal is not written yet"],
    );
    assert!(!home.path("calls").exists());
    run(&home, "a", "echo 'Goal: a shop' >>QUEUE.md; refill-loop --start");
    assert!(home.path("calls").exists());
}

#[test]
fn run_again_it_changes_only_what_it_was_given() {
    let home = home();
    let before = format!(
        "# mine\nhours = \"22:00-07:00\"\n\n[project.first] # the first\ndir = \"{}\"\nrun = [\"claude\", \"-p\"] # my line\n# why\ncheck = 'old' # slow\n",
        home.path("a").display()
    );
    home.write(FILE, &before);
    says(
        &run(&home, "a", "refill-loop --init claude --check new --max-tries 5").out,
        &["first is set up", "Your own line"],
    );
    assert_eq!(home.read(FILE), before.replace("'old'", "\"new\"") + "max-tries = 5\n");
}

#[test]
fn a_taken_name_is_refused_unless_its_folder_is_gone() {
    let home = home();
    run(&home, "a", "refill-loop --init claude --check mine");
    run(&home, "b", "refill-loop --init claude --name a")
        .is_refused(&["the name a is taken", "--name"]);
    assert_eq!(run(&home, "b", "rm -r ../a; refill-loop --init claude --name a").code, 0);
    says(&home.read(FILE), &["[project.a]", "/b\"", "check = \"mine\""]);
}

#[test]
fn a_project_that_was_moved_is_told_how_to_keep_its_settings_and_keeps_them() {
    let home = home();
    run(&home, "a", "refill-loop --init claude --check mine; mv ../a ../new");
    says(
        &run(&home, "new", "refill-loop --init claude --max-tries 5").out,
        &["run this again with: --name a"],
    );
    says(&run(&home, "new", "refill-loop --init claude --name a").out, &["keeps its old settings"]);
    says(&home.read(FILE), &["[project.a]", "check = \"mine\"", "max-tries = 5"]);
    run(&home, "bin", "refill-loop --status").is_refused(&["in no project", "--all"]);
}

#[test]
fn codex_may_write_to_both_git_folders_of_a_linked_work_tree() {
    let home = home();
    home.commit("2026-09-14T10:00:00Z");
    home.git("2026-09-14T10:00:00Z", &["worktree", "add", "-q", "linked"]);
    run(&home, "linked/a", "refill-loop --init codex");
    says(&home.read(FILE), &["\"--add-dir\"", "shop/.git\"", "shop/.git/worktrees/linked\""]);
}

#[test]
fn a_broken_file_is_one_line_that_names_the_place_and_is_never_overwritten() {
    let cases = [
        ("\nmax_tries = 3", &["config.toml:2", "did you mean \"max-tries\""][..]),
        ("[project.a]\ndir = '/a'\nhours = 'at night'", &["config.toml:3", "22:00-07:00"]),
        ("\n\ncheck = cargo test", &["config.toml:3"]),
        ("until-stop = 'yes'", &["config.toml:1", "true or false"]),
        ("\n[project.a]\nqueue = 'Q.md'", &["config.toml:2", "dir"]),
        ("[project.a]\ndir = 'a'", &["config.toml:2", "full path"]),
        ("status = true", &["config.toml:1", "unknown key"]),
    ];
    let home = home();
    for (text, words) in cases {
        home.write(FILE, text);
        for command in ["refill-loop --init claude", "refill-loop", "queue-forecast --all"] {
            run(&home, "a", command).is_refused(words);
        }
        assert_eq!((&*home.read(FILE), run(&home, "a", "refill-loop QUEUE.md").code), (text, 0));
    }
}

#[test]
fn a_flag_beats_the_project_which_beats_the_top_and_a_named_queue_has_no_settings() {
    let home = home();
    let file = "\u{feff}same-row-limit = 0\r\npace = 9\r\nstate = 'kept'\r\n[project.a]\r\ndir = '~/a'\r\nsame-row-limit = 1\r\n";
    home.write(FILE, file);
    let codes = [("a", ""), ("b", ""), ("b", "--same-row-limit 1"), ("b", "QUEUE.md")].map(
        |(folder, flags)| {
            run(&home, folder, &format!("echo '- [x] a' >QUEUE.md; refill-loop {flags}")).code
        },
    );
    assert_eq!(codes, [0, 3, 0, 0]);
    assert!(!home.path("a/kept").exists(), "a plain call records nothing");
    run(&home, "a/sub", "refill-loop --last-exit 0");
    assert!(home.path("a/kept/journal.jsonl").exists());
    run(&home, "b", "refill-loop --start").is_refused(&["in no project", "--init"]);
    run(&home, "a", "refill-loop QUEUE.md --start").is_refused(&["--start"]);
    run(&home, "a", "refill-loop --start").is_refused(&["a has no agent"]);
}

#[test]
fn all_projects_are_one_message_and_one_that_cannot_be_read_hides_no_other() {
    let home = home();
    home.write(FILE, "notify = 'cat >>$HOME/sent'\n[project.gone]\ndir = '/no/such/folder'\n");
    run(&home, "a", "refill-loop --init claude; refill-loop --last-exit 0");
    run(&home, "b", "refill-loop --init claude");
    let mail = run(&home, ".", "queue-forecast --all --format brief --quiet");
    assert!(
        mail.code == 1
            && mail.out.starts_with(
                "FIX gone: the project can't be read; FIX b: the loop has never run\n"
            ),
        "{mail:?}"
    );
    says(&mail.out, &["/b && refill-loop --start"]);
    assert!(!home.path("sent").exists());
    run(&home, ".", "queue-forecast --all --send --quiet").is(1, "");
    assert_eq!(home.read("sent"), mail.out);
    for command in ["queue-forecast --all --json", "refill-loop --status --all --json"] {
        let all = run(&home, ".", command).json();
        assert_eq!(
            [0, 1, 2].map(|index| all[index]["project"].as_str().unwrap()),
            ["gone", "a", "b"]
        );
    }
    says(
        &run(&home, ".", "refill-loop --status --all").out,
        &["gone: Not running", "a: Working", "b: Not running"],
    );
}

#[test]
fn a_mistake_in_the_settings_is_sent_with_their_notify_command() {
    for mistake in ["max_cost = 20", "check = \"unclosed"] {
        let home = home();
        run(&home, "a", r#"refill-loop --init claude --notify 'cat >"$HOME/sent"'"#);
        home.write(FILE, home.read(FILE) + mistake);
        assert_eq!(run(&home, "a", "queue-forecast --all").code, 2);
        assert!(!home.path("sent").exists());
        assert_eq!(run(&home, "a", "queue-forecast --all --send --quiet").code, 2);
        says(&home.read("sent"), &["FIX refill-loop", "config.toml:"]);
    }
}

#[test]
fn init_saves_nothing_that_the_runner_would_refuse() {
    for (flags, word) in [("--timeout 0", "--timeout"), ("--model routine=small", "judgment")] {
        let home = home();
        run(&home, "a", &format!("refill-loop --init claude {flags}")).is_refused(&[word]);
        assert!(!home.path(FILE).exists());
    }
}
