//! Standard output and standard error: colour where it is wanted, and no panic at a closed pipe.

use crate::status::Status;
use crate::{files, progress};
use itertools::Itertools;
use ringcheck_jobs::Error;
use ringcheck_report::text::{Text, Tone, paint};
use std::fmt::Display;
use std::io::{BufWriter, ErrorKind, Write};

/// The status that a shell reports for a program that a closed pipe has ended.
const CLOSED_PIPE: u8 = 141;

/// Writes to standard output. Each call is a system call, so gather long output first.
pub fn print(text: impl Into<Text>) {
    let text = text.into();
    if text.is_empty() {
        return;
    }
    progress::clear();
    let mut stdout = BufWriter::with_capacity(1 << 16, anstream::stdout());
    match write!(stdout, "{text:#}").and_then(|()| stdout.flush()) {
        Ok(()) => {}
        // The reader has left. Go on only for the sake of a file that was asked for.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            if !files::has_outputs() {
                files::exit(CLOSED_PIPE);
            }
        }
        Err(error) => {
            files::exit(report(&Error::input(format!("cannot write the output: {error}"))).code())
        }
    }
}

/// Writes a warning to standard error.
pub fn warn(message: impl Display) {
    complain(Tone::Warn, "warning", message);
}

/// Writes `error` to standard error, and gives its status.
pub fn report(error: &Error) -> Status {
    match error {
        Error::Input(message) => complain(Tone::Bad, "error", message),
        Error::Limit(limit) => {
            complain(Tone::Warn, "unknown", limit);
            return Status::Unknown;
        }
        Error::Model(diagnostic) => {
            // Each ESC in it starts a colour, as its renderer shows those of a model as symbols.
            let rendered = diagnostic.render(true);
            write_error(&rendered.split('\x1b').map(Text::from).join("\x1b"));
        }
    }
    Status::BadInput
}

fn complain(tone: Tone, word: &str, message: impl Display) {
    write_error(&format!("{:#}", paint(tone, word) + format!(": {message}")));
}

fn write_error(line: &str) {
    progress::clear();
    // There is nowhere left to report a failure.
    let _ = writeln!(anstream::stderr(), "{line}");
}
