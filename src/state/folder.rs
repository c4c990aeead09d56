//! Where a queue's state folder is, and who may use it.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::git::work_tree::{WorkTree, real_path};
use crate::input::Input;
use crate::memory::Memory;

/// A state folder, and the queue that it is asked to serve.
#[derive(Debug)]
pub struct Folder {
    pub path: PathBuf,
    /// `None` for standard input.
    pub queue: Option<PathBuf>,
}

impl Folder {
    /// The folder `named` by `--state`, or else the queue's default folder.
    pub fn new(named: Option<&Path>, input: &Input) -> Result<Self> {
        let queue = (!input.is_stdin()).then(|| real_path(&input.path));
        let path = match named {
            Some(path) => path.to_owned(),
            None => default_path(queue.as_deref().context(
                "a queue on standard input has no default state folder; name one with --state",
            )?),
        };
        Ok(Self { path, queue })
    }

    /// Refuses a queue other than the folder's own, while that exists. Gives the queue's path from
    /// the folder if that is news to `memory`. Being relative, it survives a move or a copy.
    pub fn check_queue(&self, memory: &Memory) -> Result<Option<String>> {
        let Some(queue) = &self.queue else { return Ok(None) };
        let folder = real_path(&self.path);
        let relative = pathdiff::diff_paths(queue, &folder).unwrap_or_else(|| queue.clone());
        let relative = relative.to_string_lossy();
        if memory.queue.as_deref() == Some(&relative) {
            return Ok(None);
        }
        let own = memory.queue.as_ref().and_then(|own| folder.join(own).canonicalize().ok());
        if let Some(own) = own.filter(|own| own != queue) {
            let [path, own, queue] = [&self.path, &own, queue].map(|path| path.display());
            bail!(
                "{path}: this state folder serves {own}; give {queue} another folder with --state"
            );
        }
        Ok(Some(relative.into_owned()))
    }

    /// A folder inside this one that git ignores, which is made if need be.
    pub fn subfolder(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.path.join(name);
        if !path.exists() {
            create_private_folder(&path)?;
            fs::write(path.join(".gitignore"), "*\n")?;
        }
        Ok(path)
    }
}

/// Inside the git folder, where `git clean` can't reach. A loop that started before its project had
/// a repository keeps the folder that it has.
fn default_path(queue: &Path) -> PathBuf {
    let beside = queue.with_file_name(".refill-loop").join(queue.file_name().unwrap_or_default());
    let in_git = queue.parent().and_then(WorkTree::around).and_then(|tree| {
        Some(tree.git_folder.join("refill-loop").join(queue.strip_prefix(&tree.top).ok()?))
    });
    in_git.filter(|path| path.exists() || !beside.exists()).unwrap_or(beside)
}

pub fn unusable(folder: &Path) -> String {
    format!("{}: cannot use it as the state folder", folder.display())
}

/// The folder holds users' text, so only its owner may read it.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Fills `draft`, and then puts it in the place of `path`, so that no crash leaves half a file.
/// Gives its size.
pub fn write_whole(
    path: &Path,
    draft: &Path,
    write: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<u64> {
    let mut file = open_private(draft)?;
    file.set_len(0)?;
    write(&file)?;
    let size = file.stream_position()?;
    drop(file);
    fs::rename(draft, path).map(|()| size)
}

pub fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false).open(path)
}
