//! Reads the state folder while a large queue is parsed.

use std::thread;

/// Below this many bytes of queue, starting a thread costs more than it saves.
const WORTH_A_THREAD: usize = 1 << 18;

/// Runs both, at the same time if `queue_bytes` is large and a thread can be had.
pub fn overlap<A, B: Send>(
    queue_bytes: usize,
    parse: impl FnOnce() -> A,
    recall: impl Fn() -> B + Sync,
) -> (A, B) {
    thread::scope(|scope| {
        let start = || thread::Builder::new().spawn_scoped(scope, &recall).ok();
        let started = (queue_bytes >= WORTH_A_THREAD).then(start).flatten();
        let parsed = parse();
        (parsed, started.and_then(|thread| thread.join().ok()).unwrap_or_else(&recall))
    })
}
