//! Where a work tree stands, and what a unit committed.

use std::collections::BTreeSet;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::log::PLAIN_LOG;
use super::{GitPath, Repository, fields};
use crate::calendar::Timestamp;
use crate::memory::{Commits, Head};

/// A unit that pulls may bring in any number.
const MOST_COMMITS: &str = "--max-count=1000";
const CLOCK_SLACK: std::time::Duration = std::time::Duration::from_secs(60);
const MOST_HASHES: usize = 100;

struct Logged<'a> {
    /// Only the old head has it.
    is_lost: bool,
    id: &'a str,
    seconds: i64,
    /// With the time of writing, both of which an amend and a rebase keep.
    author: &'a str,
    paths: BTreeSet<&'a str>,
    lines: [u64; 2],
}

impl Repository {
    /// `None` before the first commit.
    pub fn head(&self) -> Option<Head> {
        let names = self.run(&["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]).ok()?;
        let (commit, name) = names.trim_end().split_once('\n')?;
        let branch = name.strip_prefix("refs/heads/").map(str::to_owned);
        Some(Head { commit: Some(commit.to_owned()), branch })
    }

    pub fn branches(&self) -> Result<BTreeSet<String>> {
        let names = self.run(&["for-each-ref", "--format=%(refname:strip=2)", "refs/heads"])?;
        Ok(names.lines().map(str::to_owned).collect())
    }

    /// The files that differ between two commits.
    pub fn changed_files(&self, old: &str, new: &str) -> Result<BTreeSet<GitPath>> {
        let names =
            self.output(&["diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new])?;
        Ok(fields(&names).map(Vec::from).collect())
    }

    /// What happened between two heads, during a unit that `started` then.
    pub fn commits(&self, old: &Head, new: &Head, started: Timestamp) -> Result<Commits> {
        let Some(tip) = new.commit.as_ref().filter(|_| old.commit != new.commit) else {
            return Ok(Commits::default());
        };
        let since = format!("--max-age={}", started.unix_seconds().max(0));
        // What another branch had before, or lacks, is none of the unit's doing.
        let range = match &old.commit {
            Some(base) if old.branch == new.branch => {
                [format!("{base}...{tip}"), MOST_COMMITS.into()]
            }
            Some(base) => [format!("{base}..{tip}"), since],
            None => [tip.clone(), since],
        };
        let mut arguments: Vec<_> = PLAIN_LOG.split_whitespace().collect();
        arguments.extend([
            "--numstat",
            "--no-renames",
            "--left-right",
            "--format=%m%H %ct %at %ae",
        ]);
        arguments.extend([MOST_COMMITS, &range[0], &range[1], "--"]);
        let log = self.run(&arguments)?;
        let (lost, mut made): (Vec<_>, Vec<_>) =
            parse(&log, &self.file).into_iter().partition(|it| it.is_lost);
        let vanished = vanished(&lost, &made, &paths_of(&made));
        // What the unit pulled, or only rebased, is not its work.
        let is_old = |commit: &Logged| commit.seconds < started.minus(CLOCK_SLACK).unix_seconds();
        let local = made
            .iter()
            .any(is_old)
            .then(|| self.run(&["rev-list", MOST_COMMITS, tip, "--not", "--remotes", "--"]))
            .transpose()?;
        made.retain(|it| {
            let is_pulled =
                is_old(it) && local.as_ref().is_some_and(|local| !local.contains(it.id));
            !is_pulled
                && !lost.iter().any(|old| {
                    (old.author, old.lines, &old.paths) == (it.author, it.lines, &it.paths)
                })
        });
        let paths = paths_of(&made);
        let [added, removed] = [0, 1].map(|side| made.iter().map(|it| it.lines[side]).sum());
        let mut commits =
            Commits { files: paths.len() as u32, added, removed, ..Commits::default() };
        commits.file_hashes =
            paths.iter().take(MOST_HASHES).map(|path| xxh3_64(path.as_bytes()) as u32).collect();
        commits.vanished = vanished;
        commits.extend(made.iter().rev().map(|commit| commit.id.to_owned()));
        Ok(commits)
    }
}

fn paths_of<'a>(commits: &[Logged<'a>]) -> BTreeSet<&'a str> {
    commits.iter().flat_map(|commit| commit.paths.iter().copied()).collect()
}

/// A squash keeps the author of only its first commit, and the files of all.
fn vanished(lost: &[Logged], made: &[Logged], paths: &BTreeSet<&str>) -> u32 {
    let mut authors: Vec<_> = made.iter().map(|commit| commit.author).collect();
    let unmatched = lost.iter().filter(|commit| {
        authors
            .iter()
            .position(|it| *it == commit.author)
            .map(|at| authors.swap_remove(at))
            .is_none()
    });
    let unmatched: Vec<_> = unmatched.collect();
    let was_rewritten = unmatched.len() < lost.len();
    unmatched.iter().filter(|commit| !(was_rewritten && commit.paths.is_subset(paths))).count()
        as u32
}

/// The fields are `<` or `>` with `ID TIME AUTHOR`, and then `ADDED\tREMOVED\tPATH` for each
/// file. The `queue` is left out.
fn parse<'a>(log: &'a str, queue: &str) -> Vec<Logged<'a>> {
    let mut commits = Vec::new();
    for field in log.split('\0').map(|field| field.trim_start_matches('\n')) {
        if let Some((id, rest)) = field.strip_prefix(['<', '>']).and_then(|it| it.split_once(' ')) {
            let (is_lost, (seconds, author)) =
                (field.starts_with('<'), rest.split_once(' ').unwrap_or_default());
            let (seconds, paths) = (seconds.parse().unwrap_or(0), BTreeSet::new());
            commits.push(Logged { is_lost, id, seconds, author, paths, lines: [0; 2] });
        } else if let [added, removed, path] = Vec::from_iter(field.splitn(3, '\t'))[..]
            && let Some(commit) = commits.last_mut().filter(|_| path != queue)
        {
            commit.paths.insert(path);
            commit.lines[0] += added.parse().unwrap_or(0);
            commit.lines[1] += removed.parse().unwrap_or(0);
        }
    }
    commits
}
