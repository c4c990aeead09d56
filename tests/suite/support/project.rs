//! A scratch folder named `shop` with a queue in it, and the programs run there.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Project {
    folder: TempDir,
    /// The clock. It starts on the evening of the incident.
    pub now: String,
    pub zone: &'static str,
}

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Project {
    pub fn new(queue: impl AsRef<[u8]>) -> Self {
        let project = Self {
            folder: TempDir::new().unwrap(),
            now: "2026-09-14T23:00:00Z".into(),
            zone: "UTC",
        };
        project.set_queue(queue);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("shop").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn set_queue(&self, content: impl AsRef<[u8]>) {
        self.write("QUEUE.md", content);
    }

    pub fn edit(&self, old: &str, new: &str) {
        let queue = self.read("QUEUE.md");
        assert!(queue.contains(old), "{old:?} is not in {queue:?}");
        self.set_queue(queue.replacen(old, new, 1));
    }

    /// Any program, with ours first on `PATH` and nothing else of the caller's environment.
    pub fn command(&self, program: &str) -> Command {
        let ours = Path::new(env!("CARGO_BIN_EXE_refill-loop")).parent().unwrap().to_owned();
        let inherited = std::env::var_os("PATH").unwrap();
        let path =
            std::env::join_paths([ours].into_iter().chain(std::env::split_paths(&inherited)))
                .unwrap();
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env_clear()
            .env("PATH", path)
            .env("HOME", self.path(".").components().as_path());
        command
            .env("TZ", self.zone)
            .env("REFILL_LOOP_NOW", &self.now)
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command.env("GIT_CEILING_DIRECTORIES", self.folder.path());
        command
    }

    /// A command line whose words hold no spaces.
    pub fn run(&self, line: &str) -> Run {
        let mut words = line.split_whitespace();
        Run::of(self.command(words.next().unwrap()).args(words))
    }

    pub fn forecast(&self, flags: &str) -> Run {
        self.run(&format!("queue-forecast QUEUE.md {flags}"))
    }

    pub fn refill(&self, flags: &str) -> Run {
        self.run(&format!("refill-loop QUEUE.md {flags}"))
    }

    /// A call that is remembered in the folder `state`.
    pub fn call(&self, flags: &str) -> Value {
        self.refill(&format!("--state state --json {flags}")).json()
    }

    #[cfg(unix)]
    pub fn sh(&self, script: &str) -> Run {
        Run::of(self.command("sh").args(["-c", script]))
    }

    #[track_caller]
    pub fn git(&self, time: &str, words: &[&str]) {
        let mut git = self.command("git");
        git.args([
            "-c",
            "user.name=loop",
            "-c",
            "user.email=loop@example.com",
            "-c",
            "init.defaultBranch=main",
        ]);
        let run = Run::of(
            git.args(words)
                .env("GIT_COMMITTER_DATE", time)
                .env("GIT_AUTHOR_DATE", "2001-01-01T00:00:00Z"),
        );
        assert_eq!(run.code, 0, "{run:?}");
    }

    /// Commits everything at `time`, in a repository that is made if need be.
    #[track_caller]
    pub fn commit(&self, time: &str) {
        if !self.path(".git").exists() {
            self.git(time, &["init", "-q"]);
        }
        self.git(time, &["add", "-A"]);
        self.git(time, &["commit", "-qm", "work", "--allow-empty"]);
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let done = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: done.status.code().unwrap_or(-1),
            out: text(done.stdout),
            err: text(done.stderr),
        }
    }

    /// The whole result, with nothing on standard error.
    #[track_caller]
    pub fn is(&self, code: i32, out: &str) {
        assert_eq!(
            (self.code, self.out.as_str(), self.err.as_str()),
            (code, out, ""),
            "\n{}",
            self.out
        );
    }

    /// Exit 2, nothing on standard output, and one line that has each of `words`.
    #[track_caller]
    pub fn is_refused(&self, words: &[&str]) {
        assert_eq!(
            (self.code, self.out.as_str(), self.err.lines().count()),
            (2, "", 1),
            "{self:?}"
        );
        assert!(words.iter().all(|word| self.err.contains(word)), "{self:?}");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }
}
