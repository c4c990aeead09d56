//! Ends a job and all that it started, on Windows, where a job object does all the work.

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject};

/// A process in a new group gets no Ctrl-C.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

pub fn isolate(command: &mut CommandWrap) {
    command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(JobObject);
}

pub struct Supervisor;

impl Supervisor {
    pub fn start() -> std::io::Result<Self> {
        Ok(Self)
    }

    pub(super) fn begin(&mut self, _: u32) {}

    pub fn tidy(&mut self, _: u32) {}

    pub(super) fn end(&mut self, child: &mut dyn ChildWrapper) {
        end(child);
    }
}

pub fn end(child: &mut dyn ChildWrapper) {
    let _ = child.start_kill();
}
