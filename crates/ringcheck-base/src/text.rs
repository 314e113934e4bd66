//! The encodings and line ends of the files that users type.

use bytesize::ByteSize;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Reads a file of at most `most` bytes: UTF-8, or UTF-16 after a byte-order mark. What cannot be
/// decoded becomes U+FFFD, so that a comment in some other encoding does no harm.
pub fn read_text(path: &Path, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most + 1).read_to_end(&mut bytes)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        let why = "it is binary, or UTF-16 without a byte-order mark; save it as UTF-8 text";
        return Err(io::Error::other(why));
    }
    if bytes.len() as u64 > most {
        let why = format!("it is larger than the limit of {}", ByteSize(most));
        return Err(io::Error::other(why));
    }
    Ok(text.into_owned())
}

/// `text` without a byte-order mark, and with `\n` for each line end that Unicode knows. An editor
/// may show any of them as a new line, so a comment must not reach past one.
pub fn with_plain_line_ends(text: &str) -> String {
    let ends = ['\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    let text = text.trim_start_matches('\u{feff}');
    text.replace("\r\n", "\n").replace(ends, "\n")
}
