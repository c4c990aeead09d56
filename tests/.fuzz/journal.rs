//! Any bytes as a journal: it is refused, or the next call works and is remembered exactly.
#![no_main]

use refill_loop::{Call, Health, History, Journal, Outlook, Queue, Text, answer_from_memory, forecast};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("journal.jsonl"), bytes).unwrap();
    let journal = Journal::lock(folder.path()).unwrap();
    let Ok(mut loaded) = journal.load() else { return };

    let text = Text::decode(b"- [x] a\n- [ ] b\n  - [ ] c\n- [ ] c\n- [ ] (wait) d\n").unwrap();
    let read = || Queue::read(&text, "2026-09-15".parse().unwrap()).unwrap();
    let now = "2026-09-15T12:00:00Z".parse().unwrap();
    if let Ok(records) = journal.last_records(now) {
        let (memory, live_runners) = (loaded.memory.clone(), Default::default());
        let mut queue = read();
        let health = Health::new(History { memory, records, live_runners, now, max_silence: 1 }, &mut queue);
        for finding in &forecast(&queue, &Outlook::default(), Some(&health))[0].findings {
            assert!(!format!("{finding} {}", finding.fix).is_empty());
        }
    }

    let reply = answer_from_memory(&mut loaded.memory, &mut read(), &Call::at(now));
    journal.append(&reply.record, &loaded).unwrap();
    assert_eq!(journal.load().unwrap().memory, loaded.memory);
});
