//! What a stop hook's host says on standard input.

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;

/// A host may leave the pipe open, and write nothing.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
struct HookInput {
    background_tasks: Vec<IgnoredAny>,
}

/// The hook also fires while the agent waits for work of its own, and its unit has not ended then.
pub fn has_background_tasks() -> bool {
    if io::stdin().is_terminal() {
        return false;
    }
    let (sender, receiver) = mpsc::channel();
    let _ = std::thread::Builder::new().spawn(move || {
        let event =
            HookInput::deserialize(&mut serde_json::Deserializer::from_reader(io::stdin().lock()));
        sender.send(event.is_ok_and(|event| !event.background_tasks.is_empty()))
    });
    receiver.recv_timeout(PATIENCE).unwrap_or(false)
}
