//! The flags that both programs have.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, CommandFactory, ValueHint};
use clap_complete::Shell;

use super::exit::Conclusion;
use super::output;

pub const SET_UP: &str = "Set-up";

const ROWS: &str = "\
Rows:
  - [x] finished
  - [ ] (routine) can be taken today, by a cheap model
  - [ ] (routine 2026-09-16) not before that day
  - [ ] (wait: the reason) blocked on a person
  - [ ] (generator) writes new rows when no other can be taken";

/// The end of `--help`: the row syntax, and then the program's `own` part.
pub fn after_help(own: &str) -> String {
    format!("{ROWS}\n\n{own}")
}

#[derive(Args)]
pub struct Common {
    /// The markdown checklist, or - for standard input [default: this folder's project, with its settings]
    #[arg(value_hint = ValueHint::FilePath)]
    pub queue: Option<PathBuf>,

    /// Print the completion script for this shell
    #[arg(long, value_name = "SHELL", exclusive = true, help_heading = SET_UP)]
    completions: Option<Shell>,

    /// Print the man page
    #[arg(long, exclusive = true, help_heading = SET_UP)]
    man: bool,
}

impl Common {
    /// Runs `program`, or prints what was asked for in its place.
    pub fn or_run<Flags: CommandFactory>(
        &self,
        program: impl FnOnce() -> Result<Conclusion>,
    ) -> Result<Conclusion> {
        let mut page = Vec::new();
        if let Some(shell) = self.completions {
            let mut command = Flags::command();
            let name = command.get_name().to_owned();
            clap_complete::generate(shell, &mut command, name, &mut page);
        } else if self.man {
            clap_mangen::Man::new(Flags::command()).render(&mut page)?;
        } else {
            return program();
        }
        output::print_page(page)?;
        Ok(Conclusion::Fine)
    }
}
