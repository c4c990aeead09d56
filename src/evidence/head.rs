//! The commit that a work tree is on.
//!
//! Git keeps times to the second, and a loop's call often comes in the same second as the agent's
//! commit. The journal notes the commit so that the audit can tell which came first. It is read
//! from git's files, since starting git would cost several times the whole call.

use std::fs;
use std::path::Path;

/// `None` outside git, before the first commit, and where the branch has no file of its own, as
/// after `git gc`. The audit then goes by time alone.
pub fn of_work_tree_around(queue: &Path) -> Option<String> {
    let line = |path: &Path| fs::read_to_string(path).ok().map(|text| text.trim_end().to_owned());
    let queue = std::path::absolute(queue).ok()?;
    let top = queue.ancestors().skip(1).find(|folder| folder.join(".git").exists())?;
    let mut git = top.join(".git");
    let head = match line(&git.join("HEAD")) {
        Some(head) => head,
        // A linked work tree or a submodule.
        None => {
            git = top.join(line(&git)?.strip_prefix("gitdir: ")?);
            let head = line(&git.join("HEAD"))?;
            git.push(line(&git.join("commondir")).unwrap_or_default());
            head
        }
    };
    let commit = match head.strip_prefix("ref: ") {
        Some(branch) => line(&git.join(branch))?,
        None => head,
    };
    commit.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(commit)
}
