//! The settings file: one TOML file outside every project.

use std::fs;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use etcetera::BaseStrategy;
use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

use super::lasting::{ForecastSettings, LoopSettings};
use super::{KEYS, ValueType, Values, value_type};
use crate::git::work_tree::real_path;
use crate::source::Text;
use crate::state::folder::create_private_folder;

pub const PATH_VARIABLE: &str = "REFILL_LOOP_CONFIG";
/// The keys that are no flag.
pub const PROJECTS: &str = "project";
pub const DIR: &str = "dir";
pub const QUEUE: &str = "queue";

pub struct SettingsFile {
    pub path: PathBuf,
    pub document: DocumentMut,
    /// Those at the top, for every project.
    pub shared: Values,
    pub projects: Vec<ListedProject>,
}

pub struct ListedProject {
    pub name: String,
    pub dir: PathBuf,
    pub values: Values,
}

pub fn path() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os(PATH_VARIABLE).filter(|path| !path.is_empty()) {
        return Ok(std::path::absolute(path)?);
    }
    Ok(etcetera::choose_base_strategy()?.config_dir().join("refill-loop").join("config.toml"))
}

/// `path`, with the home folder for a leading `~`.
pub fn expand(path: &Path) -> PathBuf {
    let in_home =
        path.strip_prefix("~").ok().and_then(|rest| Some(etcetera::home_dir().ok()?.join(rest)));
    in_home.unwrap_or_else(|| path.to_owned())
}

/// The first `notify` in a file that does not read as a whole, so that its owner can be told of that.
pub fn notify_in_faulty_file() -> Option<String> {
    let bytes = fs::read(path().ok()?).ok()?;
    let command =
        |line: &str| Some(line.parse::<DocumentMut>().ok()?.get("notify")?.as_str()?.to_owned());
    Text::decode(&bytes).ok()?.as_str().lines().find_map(command)
}

impl SettingsFile {
    /// A file that is not there has no settings.
    pub fn read() -> Result<Self> {
        let path = path()?;
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            read => read,
        };
        let name = || path.display().to_string();
        let bytes = bytes.with_context(name)?;
        let text = Text::decode(&bytes).with_context(name)?;
        let reader = SettingsReader { path: &path, text: text.as_str() };
        let document = Document::parse(text.as_str().to_owned()).map_err(|error| {
            anyhow!("{}: {}", reader.place(error.span()), error.message().replace('\n', "; "))
        })?;
        let shared = reader.values(document.as_table(), PROJECTS)?;
        let projects = document.get(PROJECTS).map_or(Ok(Vec::new()), |it| reader.projects(it))?;
        Ok(Self { shared, projects, document: document.into_mut(), path })
    }

    /// Whole or not at all, and for its owner alone. A link to the file stays one.
    pub fn write(&self) -> Result<()> {
        let path = real_path(&self.path);
        let write = || {
            let folder = path.parent().unwrap_or(&path);
            create_private_folder(folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(self.document.to_string().as_bytes())?;
            draft.as_file().sync_all()?;
            draft.persist(&path).map(drop).map_err(io::Error::from)
        };
        write().with_context(|| format!("{}: cannot write it", self.path.display()))
    }
}

struct SettingsReader<'a> {
    path: &'a Path,
    text: &'a str,
}

impl SettingsReader<'_> {
    fn place(&self, span: Option<Range<usize>>) -> String {
        let before =
            self.text.as_bytes().get(..span.map_or(0, |span| span.start)).unwrap_or_default();
        format!("{}:{}", self.path.display(), memchr::memchr_iter(b'\n', before).count() + 1)
    }

    fn place_of(&self, table: &dyn TableLike, key: &str) -> String {
        self.place(table.key(key).and_then(|key| key.span()))
    }

    fn projects(&self, all: &Item) -> Result<Vec<ListedProject>> {
        const FORM: &str =
            "a project is a table with a dir, as in [project.shop] and dir = \"/home/me/shop\"";
        let table =
            all.as_table_like().with_context(|| format!("{}: {FORM}", self.place(all.span())))?;
        let project = |(name, item): (&str, &Item)| {
            let wrong_form = || format!("{}: {FORM}", self.place_of(table, name));
            let own = item.as_table_like().with_context(wrong_form)?;
            let values = self.values(own, DIR)?;
            let item = own.get(DIR).with_context(wrong_form)?;
            let dir = expand(Path::new(item.as_str().with_context(wrong_form)?));
            ensure!(dir.is_absolute(), "{}: dir must be a full path", self.place(item.span()));
            Ok(ListedProject { name: name.to_owned(), dir, values })
        };
        table.iter().map(project).collect()
    }

    /// All keys but the one to `skip`. Each is judged as its flag would be.
    fn values(&self, table: &dyn TableLike, skip: &str) -> Result<Values> {
        let mut values = Values::default();
        for (key, item) in table.iter().filter(|&(key, _)| key != skip) {
            let words = words(key, item).with_context(|| self.place_of(table, key))?;
            values.0.insert(key.to_owned(), words);
        }
        let judge = |values: &Values| {
            values.parse::<LoopSettings>().and_then(|_| values.parse::<ForecastSettings>())
        };
        // To parse them one by one takes longer, and tells which is at fault.
        if judge(&values).is_err() {
            for (key, words) in &values.0 {
                let one = Values([(key.clone(), words.clone())].into());
                judge(&one).with_context(|| self.place_of(table, key))?;
            }
        }
        Ok(values)
    }
}

fn unknown_key(key: &str) -> anyhow::Error {
    let keys = KEYS.keys().map(String::as_str).chain([PROJECTS]).filter(|known| *known != key);
    let nearest = keys.min_by_key(|known| strsim::levenshtein(known, key));
    match nearest.filter(|near| strsim::jaro(near, key) > 0.8) {
        Some(near) => anyhow!("unknown key {key:?}; did you mean {near:?}?"),
        None => anyhow!(
            "unknown key {key:?} here; the keys are the names of lasting flags, as in check or max-cost"
        ),
    }
}

/// The value of `key`, as the words of its flag.
fn words(key: &str, item: &Item) -> Result<Vec<String>> {
    let form = value_type(key).ok_or_else(|| unknown_key(key))?;
    let (is_switch, is_list) = (form == ValueType::Switch, form == ValueType::List);
    let word = |value: &Value| match value {
        Value::Boolean(on) if is_switch => Some(on.value().to_string()),
        _ if is_switch => None,
        Value::String(text) => Some(text.value().clone()),
        Value::Integer(number) => Some(number.value().to_string()),
        Value::Float(number) => Some(number.value().to_string()),
        _ => None,
    };
    let words = match item.as_value() {
        Some(Value::String(line)) if key == "run" => shlex::split(line.value()),
        Some(Value::Array(list)) if is_list => list.iter().map(word).collect(),
        value => value.and_then(word).map(|word| vec![word]),
    };
    let wanted = match form {
        ValueType::Switch => "true or false",
        ValueType::List => "a list of texts",
        ValueType::One => "one text or number",
    };
    words.with_context(|| format!("{key} must be {wanted}"))
}
