//! What every sample needs to be filled in.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::settings::Values;

/// Refuses any of `given` but these.
pub fn only(given: &Values, keys: &[&str]) -> Result<()> {
    let Some(key) = given.0.keys().find(|key| !keys.contains(&key.as_str())) else { return Ok(()) };
    bail!("this sample has no place for --{key}; leave it out, or keep it with --init")
}

/// The path of one of our two programs.
pub fn program(name: &str) -> Result<String> {
    let own = std::env::current_exe().context("cannot find this program's own path")?;
    text(&own.with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX)))
}

pub fn text(path: &Path) -> Result<String> {
    let text = std::path::absolute(path)?.into_os_string().into_string().unwrap_or_default();
    if text.is_empty() || text.contains(|c: char| c.is_control() && c != '\t') {
        let path = path.display();
        bail!("{path}: a sample can't hold a path with a line break, or one that is not UTF-8");
    }
    Ok(text)
}

/// Replaces each pattern with its value. No value is searched in turn.
pub fn fill(sample: &str, values: &[(&str, String)]) -> String {
    let Some(((pattern, value), others)) = values.split_first() else { return sample.to_owned() };
    sample.split(pattern).map(|part| fill(part, others)).collect::<Vec<_>>().join(value)
}
