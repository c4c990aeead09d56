//! Things in a queue that deserve a look but change no verdict.

use std::fmt;

use crate::calendar::Day;

/// It prints as its message.
pub struct Warning {
    /// The line that it is about.
    pub line: u32,
    pub(super) concern: Concern,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Concern {
    NoRows,
    BoxInHeading,
    StrayBox,
    NeedsYear(Day),
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.concern {
            Concern::NoRows => f.write_str("the file has no rows; write one as \"- [ ] text\""),
            Concern::BoxInHeading => {
                f.write_str("a box in a heading is no row; write it as \"- [ ] text\"")
            }
            Concern::StrayBox => f.write_str("this box makes no row; write it as \"- [ ] text\""),
            Concern::NeedsYear(day) => {
                write!(f, "this date is far away and is read as {day}; add the year")
            }
        }
    }
}
