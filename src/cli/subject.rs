//! Reads a queue and its state folder for the forecast and the status, and writes nothing there.

use anyhow::Result;

use crate::calendar::{Day, Timestamp};
use crate::dispatch::Call;
use crate::forecast::to_read::{RowNews, ToRead};
use crate::forecast::workers::Activity;
use crate::forecast::{Finding, Fix, Health, Morning, Outlook, Problem, forecast};
use crate::git::is_tracked;
use crate::input::Input;
use crate::queue::Queue;
use crate::report::{ProjectNames, Report};
use crate::source::Text;
use crate::state::folder::Folder;
use crate::state::journal::{Journal, Loaded};
use crate::state::logs::LogKind;

/// What to report on.
pub struct Subject<'a> {
    pub input: &'a Input,
    pub names: ProjectNames,
    pub folder: Option<Folder>,
    pub now: Timestamp,
    /// The start of the day that is reported on.
    pub since: Timestamp,
    pub day: Day,
    pub outlook: Outlook,
    pub max_silence: u32,
}

impl Subject<'_> {
    /// A queue's file may be missing if the folder knows it.
    fn read<T>(&self, show: impl FnOnce(&Report) -> T) -> Result<T> {
        let Self { input, ref folder, now, since, day, max_silence, .. } = *self;
        let bytes = input.read();
        let state = folder.as_ref().map(|folder| {
            let loaded = Journal::open(&folder.path)?.load(Loaded::default())?;
            anyhow::Ok((folder, folder.check_queue(&loaded.memory)?.is_none(), loaded))
        });
        let queue_is_missing =
            bytes.is_err() && input.is_missing() && matches!(state, Some(Ok((_, true, _))));
        let bytes = if queue_is_missing { Vec::new() } else { bytes? };
        let text = input.decode(&bytes)?;
        let mut queue = input.named(Queue::read(&text, day))?;
        let mut skipped = 0;
        let health = state.transpose()?.map(|(folder, _, loaded)| {
            skipped = loaded.skipped;
            let heartbeats = folder.heartbeats(&loaded.memory, now);
            let call = Call { now, queue_is_missing, ..Call::default() };
            let mut health = Health::new(loaded.memory, &mut queue, call, heartbeats);
            (health.since, health.max_silence) = (since, max_silence);
            health
        });
        let (queue, health) = (&queue, health.as_ref());
        let mut to_read = health.map(|health| ToRead::new(health, queue)).unwrap_or_default();
        let is_uncommitted = |news: &RowNews| *news == RowNews::Uncommitted;
        if to_read.rows.values().any(|row| is_uncommitted(&row.news)) && !is_tracked(&input.path) {
            to_read.rows.retain(|_, row| !is_uncommitted(&row.news));
        }
        let out = health.iter().flat_map(|health| {
            health.workers().filter_map(|status| match status.activity(&health.seen) {
                Activity::Working(_, index) => Some((index?, status.worker)),
                _ => None,
            })
        });
        Ok(show(&Report {
            names: &self.names,
            file: &input.name,
            queue,
            mornings: &forecast(queue, &self.outlook, health),
            health,
            to_read: &to_read,
            now,
            out: out.collect(),
            warnings: if queue_is_missing { &[] } else { queue.warnings() },
            skipped,
            log: &|number| folder.as_ref()?.log(number, LogKind::Unit),
        }))
    }

    /// As one `of_many` projects, one that can't be read is a finding, and hides no other.
    pub fn report<T>(
        &self,
        of_many: bool,
        mut show: impl FnMut(&Report) -> Result<T>,
    ) -> Result<T> {
        let error = match self.read(&mut show) {
            Err(error) if of_many => format!("{error:#}"),
            shown => return shown?,
        };
        let (text, call) = (Text::decode(b"")?, Call { now: self.now, ..Call::default() });
        let mut queue = Queue::read(&text, self.day)?;
        let health = Health::new(Default::default(), &mut queue, call, Default::default());
        let findings = vec![Finding::new(None, Problem::NoFile(error), Fix::Settings)];
        show(&Report {
            names: &self.names,
            file: &self.input.name,
            mornings: &[Morning { day: self.day, counts: queue.counts(), findings }],
            queue: &queue,
            health: Some(&health),
            to_read: &ToRead::default(),
            now: self.now,
            out: Vec::new(),
            warnings: &[],
            skipped: 0,
            log: &|_| None,
        })
    }
}
