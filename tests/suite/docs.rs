//! What the READMEs and `docs/` say holds: above all, each `console` block prints what it shows.

use std::fs;
use std::path::Path;

use crate::support::{Project, Run};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Each example's command and output.
fn examples(page: &Path) -> Vec<(String, String)> {
    let text = fs::read_to_string(page).unwrap();
    let blocks = text.split("```console\n$ ").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    blocks
        .map(|block| block.split_once('\n').unwrap())
        .map(|(command, shown)| (command.into(), shown.into()))
        .collect()
}

#[test]
fn the_examples_print_what_they_show() {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|page| page.unwrap().path());
    let all: Vec<_> =
        docs.chain([root().join("README.md")]).flat_map(|page| examples(&page)).collect();
    assert!(all.len() >= 4);
    let project = Project::new("");
    for (command, shown) in all {
        // The program is already built.
        let command = command.replace("cargo run -q --bin queue-forecast --", "queue-forecast");
        let mut shell = project.command("sh");
        let run = Run::of(
            shell.args(["-c", &command]).current_dir(root()).env("TMPDIR", project.path("")),
        );
        assert_eq!((run.out, run.err), (shown, String::new()), "{command}");
    }
}

#[test]
fn both_readmes_show_the_same_examples() {
    assert_eq!(examples(&root().join("README.md")), examples(&root().join("README.ja.md")));
}

#[test]
fn both_readmes_install_the_crontab_line_as_init_says() {
    let advice = Project::new("").run("refill-loop --init claude").out;
    let line = advice.lines().last().unwrap().trim();
    let readmes = [include_str!("../../README.md"), include_str!("../../README.ja.md")];
    assert!(
        cfg!(target_os = "macos") || readmes.iter().all(|readme| readme.contains(line)),
        "{line}"
    );
}

#[test]
fn cargo_install_from_a_git_url_sees_only_one_package() {
    let folders = fs::read_dir(root().join("tests")).unwrap().map(Result::unwrap);
    for folder in folders.filter(|folder| !folder.file_name().to_string_lossy().starts_with('.')) {
        assert!(!folder.path().join("Cargo.toml").exists(), "{folder:?}");
    }
}
