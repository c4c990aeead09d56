//! Seeded work trees of every kind, a row that makes a mess of them, and a runner that is ended, or
//! whose git fails, at any step.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::support::{Project, Run};

/// As `printf` writes them. Some are each other's folders, or patterns that match another.
const NAMES: [&str; 14] = [
    "a",
    "a/b",
    "a/b/c",
    "app/[id].tsx",
    "app/d.tsx",
    "*",
    "two words",
    r"line\nbreak",
    r#"quo"te\\"#,
    "棚卸し",
    ":(top)x",
    "sub/own",
    "build/out",
    if cfg!(target_os = "linux") { r"latin\351" } else { "latin" },
];

/// Counts the runner's calls of git, and does harm at one of them.
const GIT: &str = r#"#!/bin/sh
echo >>"$HOME/calls"
[ "$(wc -l <"$HOME/calls")" -ne "$STEP" ] || eval "$HARM"
exec "$GIT" "$@"
"#;
const HARMS: [&str; 4] =
    ["kill -9 $PPID; exit", r#""$GIT" "$@"; kill -9 $PPID; exit"#, "kill $PPID", "exit 128"];

/// Each file's bytes, and whether it is plain, executable or a link.
type Files = BTreeMap<PathBuf, (char, Vec<u8>)>;

fn files(top: &Path, folder: &Path, found: &mut Files) {
    for entry in fs::read_dir(folder).unwrap().flatten().filter(|it| it.file_name() != ".git") {
        let (path, metadata) = (entry.path(), entry.metadata().unwrap());
        let content = match metadata.permissions().mode() & 0o100 {
            _ if metadata.is_dir() => {
                files(top, &path, found);
                continue;
            }
            _ if metadata.is_symlink() => {
                ('l', fs::read_link(&path).unwrap().as_os_str().as_bytes().into())
            }
            0 => ('-', fs::read(&path).unwrap()),
            _ => ('x', fs::read(&path).unwrap()),
        };
        found.insert(path.strip_prefix(top).unwrap().to_owned(), content);
    }
}

fn tree(top: &Path) -> Files {
    let mut found = Files::new();
    files(top, top, &mut found);
    found
}

/// A script of random changes, some of which fail.
fn changes(rng: &mut Rng, count: usize) -> String {
    let change = |rng: &mut Rng| {
        let [one, other] = [(); 2].map(|()| rng.choice(NAMES).unwrap());
        let id = rng.u32(..);
        let command = match rng.u8(..14) {
            0..=2 => format!(r#"rm -f "$f"; echo {id} >"$f""#),
            3 => format!(r#"rm -f "$f"; printf '\0\377{id}' >"$f""#),
            4 => format!(r#"rm -f "$f"; printf '{id} \r\nline\r\n' >"$f""#),
            5 => format!(r#"rm -rf "$f"; ln -s ../{id} "$f""#),
            6 => r#"rm -rf "$f""#.to_owned(),
            7 => format!(r#"rm -rf "$f"; echo {id} >"$f"; git add -f "$f"; echo more >>"$f""#),
            8 => r#"git add -A "$f""#.to_owned(),
            9 => r#"git mv "$f" "$g""#.to_owned(),
            10 => r#"git rm --cached "$f""#.to_owned(),
            11 => r#"chmod +x "$f""#.to_owned(),
            12 => r#"rm -f "$f"; true >"$f"; git add -N "$f""#.to_owned(),
            _ => format!(r#"rm -f "$f"; mkdir "$f"; echo {id} >"$f/inner""#),
        };
        format!(
            "f=./$(printf '{one}'); g=./$(printf '{other}'); mkdir -p \"${{f%/*}}\"; {command}\n"
        )
    };
    let script: String = (0..count).map(|_| change(rng)).collect();
    format!("(export GIT_LITERAL_PATHSPECS=1\n{script}) >/dev/null 2>&1; ")
}

/// Gives whether the runner moved anything.
fn mess(seed: u64) -> bool {
    let (home, rng) = (Project::new(""), &mut Rng::with_seed(seed));
    // Git's warnings may quote a name that is not UTF-8.
    let commit = "(git add -A; git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m start) 2>/dev/null";
    let queue = rng.choice(["tree/QUEUE.md", "tree/QUEUE.md", "QUEUE.md"]).unwrap();
    let write_queue = format!(r#"printf -- '- [ ] a\n- [ ] b\n' >"$HOME/{queue}""#);
    let set_up = match rng.u8(..5) {
        0 => "git init -q tree; cd tree; echo build >.gitignore".to_owned(),
        1 => format!(
            "git init -q main; cd main; echo build >.gitignore; {}{commit}; git worktree add -q ../tree; cd ../tree",
            changes(rng, 12)
        ),
        2 => format!(
            "git init -q tree; cd tree; git config core.autocrlf input; {}{commit}",
            changes(rng, 12)
        ),
        _ => format!(
            "git init -q tree; cd tree; echo build >.gitignore; {write_queue}; {}{commit}",
            changes(rng, 12)
        ),
    };
    let folder = rng.choice([".", ".", "here"]).unwrap();
    home.sh(&format!("{set_up}; {write_queue}; mkdir -p {folder}; {}", changes(rng, 4)));
    let in_tree = |script: &str| {
        home.command("sh").args(["-c", &format!("cd tree; {script}")]).output().unwrap().stdout
    };
    let before = in_tree(
        "git ls-files -z --others --modified; git diff --cached --name-only --no-renames -z",
    );

    let git = home.sh("command -v git").out;
    let agent = format!(
        r#"PATH=${{PATH#*:}}; cd "$HOME/tree"; [ -e ../left ] && exit; {}cp -RP . ../left"#,
        changes(rng, 8)
    );
    home.write("agent", agent);
    home.write("shim", GIT);
    home.sh("mkdir bin; cp shim bin/git; chmod +x bin/git");
    let (step, harm) =
        (if seed.is_multiple_of(2) { 0 } else { rng.u8(2..18) }, rng.choice(HARMS).unwrap());
    let run = |step: u8| {
        let line = format!(
            r#"cd tree/{folder}; PATH=$HOME/bin:$PATH exec refill-loop "$HOME/{queue}" --max-tries 1 --max-units 2 --until-stop --run sh "$HOME/agent""#
        );
        Run::of(
            home.command("sh")
                .args(["-c", &line])
                .env("GIT", git.trim())
                .env("STEP", step.to_string())
                .env("HARM", harm),
        )
        .out
    };
    let console = run(step) + &run(0);
    if !home.path("left").exists() {
        return false;
    }

    let (left, now) = (tree(&home.path("left")), tree(&home.path("tree")));
    let story = format!("seed {seed}, {harm} at step {step}\n{console}");
    for path in
        before.split(|&byte| byte == 0).map(|path| Path::new(std::ffi::OsStr::from_bytes(path)))
    {
        assert_eq!(now.get(path), left.get(path), "{path:?} was uncommitted before; {story}");
    }
    for (path, (_, bytes)) in left.iter().filter(|&(path, content)| now.get(path) != Some(content))
    {
        let _ = fs::remove_file(home.path("name"));
        symlink(path, home.path("name")).unwrap();
        let saved = in_tree(
            r#"for ref in $(git for-each-ref --format='%(refname)' refs/refill-loop); do git cat-file blob "$ref:$(readlink ../name)" && echo END; done"#,
        );
        let wanted = [bytes, &b"END\n"[..]].concat();
        assert!(saved.windows(wanted.len()).any(|it| it == wanted), "{path:?} is lost; {story}");
    }
    let command = console
        .lines()
        .filter(|line| line.contains("taken out"))
        .find_map(|line| line.split_once("back: "));
    // Where git failed half way, the command may refuse, and the files are in the ref all the same.
    let command = command.filter(|_| !console.contains("git failed"));
    if let Some((_, command)) = command {
        let run = home.sh(&format!("cd tree/{folder}; {command}"));
        assert_eq!(run.code, 0, "{}{story}", run.err);
    }
    if command.is_some() || step == 0 {
        assert_eq!(tree(&home.path("tree")), left, "{story}");
    }
    now != left
}

#[test]
fn a_change_to_the_index_alone_gets_no_command_that_would_fail() {
    let project = Project::new("- [ ] a\n- [ ] b\n");
    project.write("file", "text");
    project.commit("2026-09-14T10:00:00Z");
    project.write(".git/agent", "[ -e .git/once ] || git rm -q --cached file; echo >.git/once");
    let run = project.refill("--max-tries 1 --max-units 2 --until-stop --run sh .git/agent");
    assert!(run.out.contains("line 2: b") && !run.out.contains("git apply"), "{run:?}");
    project.sh("git status --porcelain file; cat file").is(0, "text");
}

#[test]
fn no_byte_is_lost_and_nobody_elses_file_moves() {
    let seeds = std::env::var("TREE_SEEDS").map_or(40, |count| count.parse().unwrap());
    let moved = (0..seeds).filter(|&seed| mess(seed)).count() as u64;
    assert!(moved > seeds / 2, "files were moved in only {moved} trees");
}
