mod down;
mod plain;
mod streams;

use serde_json::Value;

use super::samples::lines;
use super::{Channel, Heard, Listener};
use crate::calendar::Timestamp;
use crate::secrets::Secrets;

const SECRET: &str = "correct-horse-battery";

fn now() -> Timestamp {
    "2026-09-15T20:00:00+09:00".parse().unwrap()
}

/// It is fed in chunks of any size.
fn listen(stdout: &str, stderr: &str) -> Listener {
    let mut listener = Listener::new(Secrets::from_pairs([("API_KEY", SECRET)]));
    let mut random = fastrand::Rng::with_seed(stdout.len() as u64);
    for (channel, text) in [(Channel::Stdout, stdout), (Channel::Stderr, stderr)] {
        for chunk in text.as_bytes().chunks(random.usize(1..=1 + text.len() / 4)) {
            listener.push(channel, chunk);
        }
    }
    listener
}

fn hear(events: &[Value]) -> Heard {
    listen(&lines(events), "").finish(false, now())
}
