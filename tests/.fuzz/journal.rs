//! Any bytes as a journal: it is refused, or the next call works and is remembered exactly.
#![no_main]

use refill_loop::internals::{Call, Health, Journal, Loaded, ToRead, choose, end_unit};
use refill_loop::{Outlook, Queue, Text, forecast};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("journal.jsonl"), bytes).unwrap();
    let journal = Journal::lock(folder.path()).unwrap();
    let Ok(mut loaded) = journal.load(Loaded::default()) else { return };

    let text = Text::decode(b"- [x] a\n- [ ] b\n  - [ ] c\n- [ ] c\n- [ ] (wait) d\n").unwrap();
    let read = || Queue::read(&text, "2026-09-15".parse().unwrap()).unwrap();
    let call = Call { now: "2026-09-15T12:00:00Z".parse().unwrap(), ..Call::default() };
    let mut queue = read();
    let health = Health::new(loaded.memory.clone(), &mut queue, call.clone(), Default::default());
    ToRead::new(&health, &queue);
    for finding in &forecast(&queue, &Outlook::default(), Some(&health))[0].findings {
        assert!(!format!("{finding} {}", finding.fix).is_empty());
    }

    let mut queue = read();
    let mut step = end_unit(&mut loaded.memory, &mut queue, &call);
    let answer = choose(&loaded.memory, &mut queue, &step.seen, &call);
    step.start(&mut loaded.memory, &queue, &call, &answer);
    journal.append(&step.record, &mut loaded).unwrap();
    let reloaded = journal.load(Loaded::default()).unwrap();
    assert_eq!(rmp_serde::to_vec(&reloaded.memory).unwrap(), rmp_serde::to_vec(&loaded.memory).unwrap());
});
