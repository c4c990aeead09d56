//! A repository for tests, which the user's git configuration does not change.

use std::process::Command;

use tempfile::TempDir;

use super::Repository;
use super::work_tree::real_path;

/// When scripts commit, in seconds: 2026-09-15 00:00 UTC.
pub const NOW: i64 = 1_789_430_400;

/// The code under test runs git with the user's own configuration, which this overrides.
const CONFIGURATION: &str = "[user]\nname = loop\nemail = loop@example.com\n\
    [core]\nexcludesFile = /dev/null\nattributesFile = /dev/null\nautocrlf = false\n\
    [maintenance]\nauto = false\n";
/// `commit FILE LINES [SECONDS]` commits a file of so many lines, so long before [`NOW`].
const COMMIT: &str = r#"commit() {
    seq "$2" >"$1"; git add "$1"; time="$((NOW - ${3:-0})) +0000"
    GIT_AUTHOR_DATE=$time GIT_COMMITTER_DATE=$time git commit -qm "$1" "$1"
}"#;

pub struct Scratch {
    home: TempDir,
    pub repository: Repository,
}

impl Scratch {
    /// It is on the branch `main`, and `script` has run in it.
    #[track_caller]
    pub fn new(script: &str) -> Self {
        let home = TempDir::new().unwrap();
        let top = real_path(home.path()).join("shop");
        std::fs::create_dir(&top).unwrap();
        let (git_folder, file) = (top.join(".git"), "QUEUE.md".to_owned());
        let scratch = Self { home, repository: Repository { top, git_folder, file } };
        scratch.sh(&format!(
            "git init -q -b main --template=; printf '{CONFIGURATION}' >>.git/config; {script}"
        ));
        scratch
    }

    /// Gives what the script printed. Each of its commands must succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let mut sh = Command::new("sh");
        sh.args(["-ec", &format!("{COMMIT}\n{script}")]).current_dir(&self.repository.top);
        sh.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.home.path());
        sh.env("GIT_CONFIG_NOSYSTEM", "1").env("NOW", NOW.to_string());
        sh.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|it| (it, format!("{NOW} +0000"))));
        let done = sh.output().unwrap();
        assert!(done.status.success(), "{script}: {}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap()
    }
}
