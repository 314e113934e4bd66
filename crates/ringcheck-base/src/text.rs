//! Line ends in the files that users type.

/// `text` without a byte-order mark, and with `\n` for each line end that Unicode knows. An editor
/// may show any of them as a new line, so a comment must not reach past one.
pub fn with_plain_line_ends(text: &str) -> String {
    let ends = ['\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    let text = text.trim_start_matches('\u{feff}');
    text.replace("\r\n", "\n").replace(ends, "\n")
}
