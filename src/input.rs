//! A file that the user named. Every error about it starts with that name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::source::{self, Text};

#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    pub name: String,
}

impl Input {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), name: path.display().to_string() }
    }

    pub fn is_stdin(&self) -> bool {
        source::is_stdin(&self.path)
    }

    pub fn name_in_prompt(&self) -> String {
        if self.is_stdin() { "which was given on standard input" } else { &self.name }.to_owned()
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        self.named(source::read(&self.path))
    }

    pub fn decode<'b>(&self, bytes: &'b [u8]) -> Result<Text<'b>> {
        self.named(Text::decode(bytes))
    }

    pub fn named<T>(&self, result: Result<T>) -> Result<T> {
        result.with_context(|| {
            if self.is_stdin() { "- (standard input)".to_owned() } else { self.name.clone() }
        })
    }
}
