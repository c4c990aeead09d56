//! Any bytes as a journal: it is refused, or the next call works and is remembered exactly.
#![no_main]

use refill_loop::{Call, Journal, Limits, Queue, Text, Worker, answer_from_memory};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("journal.jsonl"), bytes).unwrap();
    let journal = Journal::lock(folder.path()).unwrap();
    let Ok(mut recalled) = journal.recall() else { return };

    let text = Text::decode(b"- [x] a\n- [ ] b\n  - [ ] c\n- [ ] c\n- [ ] (wait) d\n").unwrap();
    let queue = Queue::read(&text, "2026-09-15".parse().unwrap()).unwrap();
    let now = "2026-09-15T09:00:00Z".parse().unwrap();
    let call = Call { now, worker: Worker::default(), same_row: 0, limits: Limits::DEFAULT };
    let (_, record) = answer_from_memory(&mut recalled.memory, &queue, &call);
    journal.append(&record, &recalled).unwrap();
    assert_eq!(journal.recall().unwrap().memory, recalled.memory);
});
