//! The flags that both programs have.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, CommandFactory, ValueHint};
use clap_complete::Shell;

use super::exit::Conclusion;
use super::output;
use crate::input::Input;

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
    /// The markdown checklist, or - for standard input
    #[arg(required_unless_present = "setup", value_hint = ValueHint::FilePath)]
    pub queue: Option<PathBuf>,

    /// Print the completion script for this shell
    #[arg(long, value_name = "SHELL", exclusive = true, group = "setup", help_heading = "Set-up")]
    completions: Option<Shell>,

    /// Print the man page
    #[arg(long, exclusive = true, group = "setup", help_heading = "Set-up")]
    man: bool,
}

impl Common {
    /// Runs `program` on the queue, or prints what was asked for in its place.
    pub fn with_queue<Flags: CommandFactory>(
        &self,
        program: impl FnOnce(Input) -> Result<Conclusion>,
    ) -> Result<Conclusion> {
        if let Some(path) = &self.queue {
            return program(Input::new(path));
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
        Ok(Conclusion::Fine)
    }
}
