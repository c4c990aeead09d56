//! Which project a command is about.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Values;
use super::file::{ListedProject, QUEUE, SettingsFile, expand};
use crate::escape::shell_word;
use crate::git::work_tree::{WorkTree, real_path};
use crate::input::Input;
use crate::report::ProjectNames;

pub const DEFAULT_QUEUE: &str = "QUEUE.md";

pub struct Project {
    /// `None` unless it is in the settings, as is the name that it has there.
    pub dir: Option<PathBuf>,
    listed_name: Option<String>,
    pub input: Input,
    /// Its settings. Their paths lead from the current folder.
    pub values: Values,
}

impl Project {
    /// With a queue that is named, no settings apply.
    pub fn of_queue(queue: &Path) -> Self {
        Self { dir: None, listed_name: None, input: Input::new(queue), values: Values::default() }
    }

    /// The one whose folder holds the current one, or else the current folder itself.
    pub fn here(file: &SettingsFile) -> Result<Self> {
        let here = real_path(&std::env::current_dir()?);
        let dirs = file.projects.iter().map(|it| (real_path(&it.dir), it));
        let around = dirs.filter(|(dir, _)| here.starts_with(dir));
        Ok(match around.max_by_key(|(dir, _)| dir.as_os_str().len()) {
            Some((dir, listed)) => {
                Self::new(file, Some(listed), &pathdiff::diff_paths(&dir, &here).unwrap_or(dir))
            }
            None => Self::new(file, None, Path::new("")),
        })
    }

    /// Where there is neither a project nor a queue, a command has nothing to be about.
    pub fn ensure_found(&self, file: &SettingsFile) -> Result<()> {
        let is_lost = self.dir.is_none() && self.input.is_missing() && !file.projects.is_empty();
        let queue = &self.input.name;
        ensure!(
            !is_lost,
            "this folder has no {queue} and is in no project; go to one, or use --all"
        );
        Ok(())
    }

    pub fn all(file: &SettingsFile) -> Result<Vec<Self>> {
        ensure!(
            !file.projects.is_empty(),
            "{}: lists no project; run refill-loop --init AGENT in each one's folder",
            file.path.display()
        );
        Ok(file.projects.iter().map(|listed| Self::new(file, Some(listed), &listed.dir)).collect())
    }

    /// `way` leads to its folder.
    fn new(file: &SettingsFile, listed: Option<&ListedProject>, way: &Path) -> Self {
        let mut values =
            listed.iter().fold(file.shared.clone(), |shared, own| shared.under(&own.values));
        for path in values.paths() {
            *path = way.join(expand(Path::new(path))).to_string_lossy().into_owned();
        }
        let queue = values.first(QUEUE).map_or_else(|| way.join(DEFAULT_QUEUE), PathBuf::from);
        let (dir, listed_name) = listed.map(|it| (it.dir.clone(), it.name.clone())).unzip();
        Self { dir, listed_name, input: Input::new(&queue), values }
    }

    /// For messages. One that `is_sent` is read far from the current folder.
    pub fn names(&self, state: Option<&Path>, is_sent: bool) -> ProjectNames {
        let word = |path: &Path| {
            let is_full = is_sent || path.to_string_lossy().starts_with('-');
            let path =
                std::path::absolute(path).ok().filter(|_| is_full).unwrap_or(path.to_owned());
            path.to_string_lossy().into_owned()
        };
        let mut arguments = vec![word(&self.input.path)];
        arguments.extend(state.into_iter().flat_map(|state| ["--state".to_owned(), word(state)]));
        let dir = self.dir.as_deref().map(Path::to_string_lossy);
        let start = dir.map(|dir| format!("cd {} && refill-loop --start", shell_word(&dir)));
        ProjectNames { project: self.name(), arguments, start }
    }

    /// One that is not listed is named after the folder of its repository or its queue.
    pub fn name(&self) -> String {
        self.listed_name.clone().unwrap_or_else(|| {
            let queue = real_path(&self.input.path);
            let folder = queue.parent().unwrap_or(&queue);
            name_of(&WorkTree::around(folder).map_or(folder.to_owned(), |tree| tree.top))
        })
    }
}

pub fn name_of(folder: &Path) -> String {
    folder.file_name().map_or("project".into(), |name| name.to_string_lossy().into_owned())
}
