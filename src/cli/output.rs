//! Standard output and standard error.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::{Context, Result};

use crate::escape::visible;

/// The reader has gone, which is no news to anyone.
#[derive(Debug)]
pub struct ClosedPipe;

impl Display for ClosedPipe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the pipe is closed")
    }
}

impl std::error::Error for ClosedPipe {}

type Out = BufWriter<StdoutLock<'static>>;

/// Writes an answer that has to arrive.
pub fn deliver(render: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match render(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(ClosedPipe.into()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes a report that its reader may cut short, as `head` does.
pub fn print(render: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<()> {
    deliver(render).or_else(|error| error.downcast::<ClosedPipe>().map(drop))
}

pub fn print_page(page: impl AsRef<[u8]>) -> Result<()> {
    print(|out| out.write_all(page.as_ref()))
}

/// The same for a page with colour, which reaches only a terminal that wants it.
pub fn print_styled(page: &[u8]) -> Result<()> {
    // The stream must wrap standard output itself, or it can't turn on colour in a Windows console.
    print(|_| anstream::AutoStream::auto(io::stdout()).write_all(page))
}

/// One line of JSON, from several.
pub fn json_array(lines: &[Vec<u8>]) -> Vec<u8> {
    let values: Vec<_> = lines.iter().map(|line| line.trim_ascii_end()).collect();
    [&b"["[..], &values.join(&b','), b"]\n"].concat()
}

/// That of standard output, if it is a terminal.
pub fn terminal_width() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(_, columns)| columns.into())
}

/// Sleeps for `span`, and says whether standard output still has a reader, as far as can be told.
pub fn wait_while_open(span: std::time::Duration) -> bool {
    std::thread::sleep(span);
    #[cfg(unix)]
    {
        use nix::poll::{PollFd, PollFlags, poll};
        let stdout = io::stdout();
        let mut files = [PollFd::new(std::os::fd::AsFd::as_fd(&stdout), PollFlags::empty())];
        let is_closed =
            |events: PollFlags| events.intersects(PollFlags::POLLERR | PollFlags::POLLHUP);
        poll(&mut files, 0_u8).is_err() || !files[0].revents().is_some_and(is_closed)
    }
    #[cfg(not(unix))]
    true
}

/// Writes one line on standard error for each message. If that fails, there is nowhere to say so.
pub fn complain(label: &str, messages: impl IntoIterator<Item: Display>) {
    let mut out = BufWriter::new(io::stderr().lock());
    let mut lines = messages.into_iter().map(|message| message.to_string());
    let _ = lines.try_for_each(|line| writeln!(out, "{label}: {}", visible(&line)));
}
