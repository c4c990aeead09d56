//! Ends the agent if the runner is killed, or its terminal closes, before it can do that itself.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

/// It reads the ids of process groups until we are gone, and then ends the last.
const SCRIPT: &str = r#"trap '' HUP INT TERM
while read -r line; do group=$line; done
[ -n "$group" ] && kill -s TERM -- "-$group" && sleep 2 && kill -s KILL -- "-$group""#;

pub struct Watchdog(Child);

impl Watchdog {
    pub fn start() -> io::Result<Self> {
        let mut shell = super::shell(SCRIPT);
        shell.env_remove("group").process_group(0).stdin(Stdio::piped());
        shell.stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    /// The loop goes on without it, if it has been killed.
    pub fn guard(&mut self, group: Option<u32>) {
        let line = group.map(|id| id.to_string()).unwrap_or_default() + "\n";
        let _ = self.0.stdin.as_mut().map(|stdin| stdin.write_all(line.as_bytes()));
    }
}
