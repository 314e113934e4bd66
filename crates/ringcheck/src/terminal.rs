//! All output: colour where it is wanted, no control codes from users, no panic at a closed pipe.
//!
//! Text is built as plain strings, in which [`paint`] marks a tone with a NUL and a digit. Neither
//! an argument nor an input file can hold a NUL. Only as the text is written do the marks become
//! escape codes, while every other control character is spelled out, so no caller can forget to.

use crate::status::Status;
use crate::{files, progress};
use anstyle::{AnsiColor, Reset, Style};
use itertools::Itertools;
use ringcheck_base::Verdict;
use std::fmt::{Display, Write as _};
use std::io::{ErrorKind, Write};

/// Like `print!`, through [`print`].
macro_rules! out {
    ($($argument:tt)*) => { $crate::terminal::print(&format!($($argument)*)) };
}

/// Like `println!`, through [`print`].
macro_rules! outln {
    () => { $crate::terminal::print("\n") };
    ($($argument:tt)*) => { $crate::terminal::print(&(format!($($argument)*) + "\n")) };
}

/// The status that a shell reports for a program that a closed pipe has ended.
const CLOSED_PIPE: i32 = 141;

/// What a piece of text means, and so how it looks.
#[derive(Clone, Copy)]
pub enum Tone {
    Good = 1,
    Bad,
    Warn,
    Strong,
    Faint,
    Accent,
}

/// The style of each [`Tone`], after the plain one.
const STYLES: [Style; 7] = [
    Style::new(),
    AnsiColor::Green.on_default().bold(),
    AnsiColor::Red.on_default().bold(),
    AnsiColor::Yellow.on_default().bold(),
    Style::new().bold(),
    Style::new().dimmed(),
    AnsiColor::Cyan.on_default().bold(),
];

/// `text` in a tone. Tones do not nest.
pub fn paint(tone: Tone, text: impl Display) -> String {
    format!("\0{}{text}\x000", tone as u8)
}

/// A verdict in its tone.
pub fn verdict(verdict: Verdict) -> String {
    let tone = match verdict {
        Verdict::Pass => Tone::Good,
        Verdict::Fail => Tone::Bad,
        Verdict::Unknown => Tone::Warn,
    };
    paint(tone, verdict)
}

/// The number of characters that `text` shows.
pub fn width(text: &str) -> usize {
    let marks = text.bytes().filter(|&byte| byte == 0).count();
    text.chars().count().saturating_sub(2 * marks)
}

/// Writes to standard output. Each call is a system call, so gather long output first.
pub fn print(text: &str) {
    progress::clear();
    let mut stdout = anstream::stdout().lock();
    let written = stdout.write_all(encode(text).as_bytes());
    match written.and_then(|()| stdout.flush()) {
        Ok(()) => {}
        // The reader has left. Go on only for the sake of a file that was asked for.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            if !files::has_outputs() {
                std::process::exit(CLOSED_PIPE);
            }
        }
        Err(error) => {
            eprint(&format!("error: cannot write the output: {error}\n"));
            std::process::exit(Status::BadInput as i32);
        }
    }
}

/// Writes `value` to standard output, as one line of JSON.
pub fn print_json(value: &serde_json::Value) {
    outln!("{value}");
}

/// Writes to standard error.
pub fn eprint(text: &str) {
    write_error(&encode(text));
}

/// Writes to standard error text that has its own escape codes. No ESC in it may be a user's.
pub fn eprint_styled(text: &str) {
    write_error(&text.split('\x1b').map(encode).join("\x1b"));
}

fn write_error(text: &str) {
    progress::clear();
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Turns marks into escape codes, and spells out whatever else a terminal would obey. The spelling
/// is JSON's, so a line of JSON keeps its meaning.
pub fn encode(text: &str) -> String {
    let mut encoded = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let is_style = |next: &char| character == '\0' && next.is_digit(STYLES.len() as u32);
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        // Writing to a string cannot fail.
        let _ = match characters.next_if(is_style) {
            Some('0') => write!(encoded, "{Reset}"),
            Some(digit) => write!(encoded, "{}", STYLES[digit as usize - '0' as usize]),
            None if reorders || character.is_control() && !matches!(character, '\n' | '\t') => {
                write!(encoded, "\\u{:04x}", character as u32)
            }
            None => encoded.write_char(character),
        };
    }
    encoded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_styles_reach_the_terminal() {
        let text = paint(Tone::Strong, "a\x1b[2J\u{9b}\r\u{202e}é") + "\n";
        assert_eq!(
            encode(&text),
            "\x1b[1ma\\u001b[2J\\u009b\\u000d\\u202eé\x1b[0m\n"
        );
        assert_eq!(width(&paint(Tone::Bad, "é.1")), 3);
    }
}
