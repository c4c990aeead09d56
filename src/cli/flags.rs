//! The flags that both programs have.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, CommandFactory, ValueHint};
use clap_complete::Shell;

use super::exit::Exit;
use super::output;
use crate::source::{self, Text};

#[derive(Args)]
pub struct Common {
    /// The markdown checklist, or - for standard input
    #[arg(required_unless_present_any = ["completions", "man"], value_hint = ValueHint::FilePath)]
    queue: Option<PathBuf>,

    /// Print the completion script for this shell
    #[arg(long, value_name = "SHELL", exclusive = true, help_heading = "Set-up")]
    completions: Option<Shell>,

    /// Print the man page
    #[arg(long, exclusive = true, help_heading = "Set-up")]
    man: bool,
}

impl Common {
    /// Runs `program` on the queue, or prints what was asked for in its place.
    pub fn with_queue<Flags: CommandFactory>(
        &self,
        program: impl FnOnce(&Input) -> Result<Exit>,
    ) -> Result<Exit> {
        if let Some(path) = &self.queue {
            return program(&Input::new(path));
        }
        let mut command = Flags::command();
        let mut page = Vec::new();
        match self.completions {
            Some(shell) => {
                let name = command.get_name().to_owned();
                clap_complete::generate(shell, &mut command, name, &mut page);
            }
            None => clap_mangen::Man::new(command).render(&mut page)?,
        }
        output::print(|out| std::io::Write::write_all(out, &page))?;
        Ok(Exit::Fine)
    }
}

/// A file that the user named. Every error about it starts with that name.
pub struct Input<'a> {
    pub path: &'a Path,
    pub name: String,
}

impl<'a> Input<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, name: path.display().to_string() }
    }

    pub fn is_stdin(&self) -> bool {
        source::is_stdin(self.path)
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        self.named(source::read(self.path))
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
