//! JSON laid out for people and for diffs: one field, or one compact row, a line.
//!
//! The compact text is broken into lines as it streams by, so a certificate of any size is written
//! in constant memory.

use serde::Serialize;
use std::{fmt, io};

/// A list or an object that is at most this long stays on one line.
const SHORT: usize = 80;

/// The compact text is laid out in pieces of about this many bytes.
const PIECE: usize = 1 << 16;

/// Writes `value`, which is an object.
pub(crate) fn write(f: &mut fmt::Formatter<'_>, value: &impl Serialize) -> fmt::Result {
    let mut layout = JsonLayout {
        out: f,
        pending: Vec::new(),
        open: Vec::new(),
        quotes: Quotes::Outside,
    };
    serde_json::to_writer(&mut layout, value).map_err(|_| fmt::Error)?;
    layout.lay_out(layout.pending.len())
}

/// Where a byte stands with regard to strings.
#[derive(Clone, Copy, PartialEq)]
enum Quotes {
    Outside,
    Inside,
    Escaped,
}

impl Quotes {
    fn after(self, byte: u8) -> Self {
        match (self, byte) {
            (Self::Outside, b'"') | (Self::Escaped, _) => Self::Inside,
            (Self::Inside, b'"') => Self::Outside,
            (Self::Inside, b'\\') => Self::Escaped,
            _ => self,
        }
    }
}

/// How an open list or object is laid out.
#[derive(Clone, Copy, PartialEq)]
enum ListLayout {
    Compact,
    /// One field a line.
    Fields,
    /// One item a line.
    Rows,
}

struct JsonLayout<'a, 'f> {
    out: &'a mut fmt::Formatter<'f>,
    pending: Vec<u8>,
    open: Vec<ListLayout>,
    quotes: Quotes,
}

impl JsonLayout<'_, '_> {
    /// The shape of the list or object with which `text` begins.
    fn shape(&self, text: &[u8]) -> ListLayout {
        match (self.open.last(), text) {
            (None, _) => ListLayout::Fields,
            (Some(ListLayout::Compact), _)
            | (Some(ListLayout::Rows), [b'[', ..])
            | (_, [b'[', b'0'..=b'9' | b'-', ..]) => ListLayout::Compact,
            _ if is_short(text) => ListLayout::Compact,
            (_, [b'[', ..]) => ListLayout::Rows,
            _ => ListLayout::Fields,
        }
    }

    /// Writes the first `count` pending bytes, which end with a whole character.
    fn lay_out(&mut self, count: usize) -> fmt::Result {
        let mut text = Vec::with_capacity(2 * count);
        for (at, &byte) in self.pending[..count].iter().enumerate() {
            let before = self.quotes;
            self.quotes = before.after(byte);
            let mark = if before == Quotes::Outside { byte } else { 0 };
            let new_line = |text: &mut Vec<u8>, indent| {
                text.push(b'\n');
                text.resize(text.len() + indent, b' ');
            };
            match mark {
                b'[' | b'{' => self.open.push(self.shape(&self.pending[at..])),
                b']' | b'}' if self.open.pop() != Some(ListLayout::Compact) => {
                    new_line(&mut text, self.open.len());
                }
                _ => {}
            }
            text.push(byte);
            match mark {
                _ if self.open.last() == Some(&ListLayout::Compact) => {}
                b'[' | b'{' | b',' => new_line(&mut text, self.open.len()),
                b':' => text.push(b' '),
                _ => {}
            }
        }
        self.pending.drain(..count);
        (self.out).write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

impl io::Write for JsonLayout<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() > PIECE {
            // A shape is decided by looking ahead, so the last bytes wait.
            let ready = &self.pending[..self.pending.len() - SHORT];
            let count = ready.iter().rposition(u8::is_ascii).unwrap_or(0);
            self.lay_out(count).map_err(io::Error::other)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether the list or object with which `text` begins ends within [`SHORT`] bytes.
fn is_short(text: &[u8]) -> bool {
    let (mut depth, mut quotes) = (0, Quotes::Outside);
    text.iter().take(SHORT).any(|&byte| {
        match (quotes, byte) {
            (Quotes::Outside, b'[' | b'{') => depth += 1,
            (Quotes::Outside, b']' | b'}') => depth -= 1,
            _ => {}
        }
        quotes = quotes.after(byte);
        depth == 0
    })
}
