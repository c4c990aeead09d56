//! The agents that `--init` knows, and the line that each is run with.

use std::path::Path;

use clap::ValueEnum;

use crate::git::Repository;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum KnownAgent {
    Claude,
    Codex,
    Gemini,
}

impl KnownAgent {
    /// With its stream, and the right to edit and commit.
    pub fn line(self) -> &'static str {
        match self {
            Self::Claude => {
                "claude -p --output-format stream-json --verbose --permission-mode acceptEdits --allowedTools Bash"
            }
            Self::Codex => "codex exec --json --sandbox workspace-write",
            Self::Gemini => "gemini --output-format stream-json --skip-trust --approval-mode yolo",
        }
    }

    pub fn program(self) -> &'static str {
        self.line().split(' ').next().unwrap_or_default()
    }

    pub fn rights(self) -> &'static str {
        match self {
            Self::Codex => {
                "write in this folder, its git folder (hooks too) and the temporary folder"
            }
            _ => {
                "edit files and run any shell command as you, so a container or a spare account is safer"
            }
        }
    }

    /// Its line, with leave to write to the `queue`, and for Codex to commit, wherever those are.
    pub fn words(self, dir: &Path, queue: &Path) -> Vec<String> {
        let mut folders =
            Vec::from_iter(queue.parent().filter(|it| !it.starts_with(dir)).map(Path::to_owned));
        let mut words: Vec<_> = self.line().split(' ').map(str::to_owned).collect();
        match Repository::of_folder(dir, queue) {
            _ if self != Self::Codex => {}
            Some(repository) => folders.extend(repository.git_folders()),
            None => {
                words.push("--skip-git-repo-check".to_owned());
                folders.push(dir.join(".git"));
            }
        }
        let flag = if self == Self::Gemini { "--include-directories" } else { "--add-dir" };
        for folder in folders {
            let folder = folder.strip_prefix(dir).unwrap_or(&folder);
            words.extend([flag.to_owned(), folder.to_string_lossy().into_owned()]);
        }
        words
    }
}
