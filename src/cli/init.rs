//! `--init`: adds the current folder to the settings, and says what is left to do.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{Item, Table, TableLike, Value};

use super::known_agent::KnownAgent;
use super::services::INSTALL_CRON;
use super::settings::file::{self, DIR, PROJECTS, QUEUE, SettingsFile};
use super::settings::lasting::LoopSettings;
use super::settings::project::{DEFAULT_QUEUE, Project, name_of};
use super::settings::{ValueType, Values, value_type};
use crate::escape::{shell_word, visible};
use crate::git::Repository;
use crate::git::work_tree::real_path;
use crate::input::Input;
use crate::process::notify;
use crate::queue::NEW_QUEUE;
use crate::report::words::join;
use crate::state::folder::create_private_folder;

/// Gives what to print.
pub fn init(
    agent: KnownAgent,
    queue: Option<&Path>,
    name: Option<&str>,
    given: &Values,
) -> Result<String> {
    let is_stdin = queue.is_some_and(|queue| Input::new(queue).is_stdin());
    ensure!(!is_stdin, "--init needs a file, and not standard input");
    let dir = real_path(&std::env::current_dir()?);
    let _turn = wait_for_turn();
    let mut file = SettingsFile::read()?;
    let old = file.projects.iter().find(|it| real_path(&it.dir) == dir);
    let name =
        name.map(str::to_owned).or(old.map(|it| it.name.clone())).unwrap_or_else(|| name_of(&dir));
    let namesake = file.projects.iter().find(|it| it.name == name && real_path(&it.dir) != dir);
    if let Some(other) = namesake.filter(|other| other.dir.exists()) {
        let other = other.dir.display();
        bail!("the name {name} is taken by {other}; give this project another with --name");
    }

    // A project that was moved keeps its settings.
    let before = old.or(namesake);
    let moved = namesake.map(|it| it.values.clone()).unwrap_or_default();
    let own = old.map(|it| it.values.clone()).unwrap_or_default();
    let all = file.shared.clone().under(&moved).under(&own).under(given);
    let mut changes = moved;
    changes.0.retain(|key, _| old.is_some() && !own.0.contains_key(key));
    let mut changes = changes.under(given);
    let queue = queue.map(utf8).transpose()?;
    let queue_name = queue.or(all.first(QUEUE)).unwrap_or(DEFAULT_QUEUE);
    let queue_path = real_path(&file::expand(Path::new(queue_name)));
    let is_same_agent = all.first("run").is_some_and(|it| Path::new(it).ends_with(agent.program()));
    let is_kept = is_same_agent && (old.is_some() || agent != KnownAgent::Codex);
    let own_line = all.0.get("run").filter(|_| is_kept).cloned();
    let mut words = own_line.unwrap_or_else(|| agent.words(&dir, &queue_path));
    if all.first("model").is_some() && words.iter().all(|word| !word.contains("{model}")) {
        words.extend(["--model", "{model}"].map(str::to_owned));
    }
    all.parse::<LoopSettings>()?.check_for(&words)?;
    if Some(&words) != all.0.get("run") {
        changes.0.insert("run".to_owned(), words.clone());
    }
    if queue.is_some() || before.is_none() {
        changes.0.insert(QUEUE.to_owned(), vec![queue_name.to_owned()]);
    }
    let (old_name, is_new_dir) = (before.map(|it| it.name.clone()), old.is_none());

    let table = table_of(&mut file, old_name.as_deref(), &name)?;
    if is_new_dir {
        set(table, DIR, utf8(&dir)?.into());
    }
    for (key, words) in &changes.0 {
        set(table, key, to_value(key, words));
    }
    let is_queue_new = write_new_queue(&queue_path).with_context(|| queue_name.to_owned())?;
    file.write()?;
    let is_standard = words.join(" ").starts_with(agent.line());
    advice(&SettingsFile::read()?, is_standard.then_some(agent), is_queue_new, is_new_dir)
}

fn utf8(path: &Path) -> Result<&str> {
    let name = path.display();
    path.to_str()
        .with_context(|| format!("{name}: the settings can't hold a path that is not UTF-8"))
}

/// Two of these at once would lose one's project. Where a folder can't be locked, none waits.
fn wait_for_turn() -> Option<File> {
    let path = real_path(&file::path().ok()?);
    create_private_folder(path.parent()?).ok()?;
    File::open(path.parent()?).ok().filter(|folder| folder.lock().is_ok())
}

fn table_of<'f>(
    file: &'f mut SettingsFile,
    old_name: Option<&str>,
    name: &str,
) -> Result<&'f mut dyn TableLike> {
    // Comments at the end of the file stay above a new table.
    let mut new = Table::new();
    let end = file.document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
    if old_name.is_none() && !end.is_empty() {
        new.decor_mut().set_prefix(end + "\n\n");
        file.document.set_trailing("");
    }
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let projects = file.document.entry(PROJECTS).or_insert(implicit.into());
    let projects = projects.as_table_like_mut().context("project is no table")?;
    if let Some(renamed) = old_name.filter(|old| *old != name).and_then(|it| projects.remove(it)) {
        projects.insert(name, renamed);
    }
    if !projects.contains_key(name) {
        projects.insert(name, new.into());
    }
    projects.get_mut(name).and_then(Item::as_table_like_mut).context("the project is no table")
}

/// The comments around a value that is replaced stay.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = table.insert(key, value.into()),
    }
}

fn to_value(key: &str, words: &[String]) -> Value {
    match (value_type(key), words) {
        (Some(ValueType::Switch), _) => true.into(),
        (Some(ValueType::One), [.., word]) => {
            let number = word.parse::<i64>().ok().filter(|it| it.to_string() == *word);
            number.map_or_else(|| word.into(), Value::from)
        }
        _ => words.iter().collect(),
    }
}

/// Gives whether it did. A file that exists is never written to.
fn write_new_queue(path: &Path) -> std::io::Result<bool> {
    if path.is_dir() {
        return Err(std::io::ErrorKind::IsADirectory.into());
    } else if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)?.write_all(NEW_QUEUE.as_bytes()).map(|()| true)
}

/// `agent` is `None` if the owner has changed its line.
fn advice(
    file: &SettingsFile,
    agent: Option<KnownAgent>,
    is_queue_new: bool,
    is_new: bool,
) -> Result<String> {
    let project = Project::here(file)?;
    let (program, queue) = (project.values.first("run").unwrap_or_default(), &project.input.name);
    let mut lines = vec![format!("{} is set up, in {}", project.name(), file.path.display())];
    lines.push(match agent {
        Some(agent) => format!("The agent, {program}, may {}.", agent.rights()),
        None => format!("Your own line for {program} is kept."),
    });
    let mut warn = |warning: &str| lines.push(format!("Warning: {warning}"));
    if which::which(program).is_err() {
        warn(&format!("{program} is not on PATH. Install it, and log it in."));
    }
    if project.dir.as_ref().is_some_and(|it| Repository::of_folder(&real_path(it), it).is_none()) {
        warn("this folder is in no git repository, so the agent can't commit. Run: git init");
    }
    if project.values.first("notify").is_none() && notify::mailer().is_none() {
        warn(
            "the night's warning would reach nobody, since there is no mailer and no notify \
             command. Run this again with --notify COMMAND.",
        );
    }
    for gone in file.projects.iter().filter(|it| is_new && !it.dir.exists()) {
        let name = shell_word(&gone.name);
        lines.push(format!(
            "The folder of {name} is gone. If it was moved here, run this again with: --name {name}"
        ));
    }
    lines.push(String::new());
    if is_queue_new {
        lines.push(format!(
            "Write the goal in the new {queue}. Until then, the agent is not called."
        ));
    }
    let start = if is_new {
        "Start the loop:"
    } else {
        "A loop that is running keeps its old settings. End it with Ctrl-C, or restart its service. To start it:"
    };
    let scheduler =
        if cfg!(target_os = "macos") { "refill-loop --print launchd" } else { INSTALL_CRON };
    let night = "Set up the night's check, once for all projects:";
    let lines = join(lines.iter().map(|line| visible(line)), "\n");
    Ok(format!("{lines}\n{start}\n  refill-loop --start\n{night}\n  {scheduler}\n"))
}
