//! Text for a terminal, as styled spans.
//!
//! Styles lie beside the text and never in it. Control characters in the text are spelled out as
//! it is displayed, so no caller can forget to, and nothing that a user wrote reaches the terminal
//! as a command.

use nu_ansi_term::{AnsiString, Color, Style};
use ringcheck_base::Verdict;
use serde::Serialize;
use std::fmt::{self, Display, Write};
use std::ops::{Add, AddAssign};

/// Joins strings and [`Text`]s into one `Text`.
#[macro_export]
macro_rules! text {
    ($($part:expr),* $(,)?) => { $crate::text::Text::default() $(+ $part)* };
}

/// What a piece of text means, and so how it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// A pass.
    Good,
    /// A failure or an error.
    Bad,
    /// An unknown or a warning.
    Warn,
    /// A heading.
    Strong,
    /// An aside.
    Faint,
    /// What to look at.
    Accent,
}

impl Tone {
    pub(crate) fn style(self) -> Style {
        match self {
            Self::Good => Color::Green.bold(),
            Self::Bad => Color::Red.bold(),
            Self::Warn => Color::Yellow.bold(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Accent => Color::Cyan.bold(),
        }
    }
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Good,
            Verdict::Fail => Self::Bad,
            Verdict::Unknown => Self::Warn,
        }
    }
}

/// Styled spans. It displays without colour, and with it as `{:#}`.
#[derive(Clone, Debug, Default)]
pub struct Text(pub(crate) Vec<AnsiString<'static>>);

/// `text` in a tone, or in the tone of a verdict.
pub fn paint(tone: impl Into<Tone>, text: impl Display) -> Text {
    Text(vec![tone.into().style().paint(text.to_string())])
}

impl Text {
    /// Each of `lines`, with a line break after it.
    pub fn lines(lines: impl IntoIterator<Item: Into<Self>>) -> Self {
        lines.into_iter().map(|line| line.into() + "\n").collect()
    }

    /// Those of `parts` that are not empty, with `separator` between them.
    pub fn join(parts: impl IntoIterator<Item: Into<Self>>, separator: &str) -> Self {
        let parts = (parts.into_iter().map(Into::into)).filter(|part: &Self| !part.is_empty());
        itertools::intersperse(parts, separator.into()).collect()
    }

    /// `value` as one line of JSON.
    pub fn json(value: &impl Serialize) -> Self {
        Self::from(serde_json::to_string(value).expect("a report is plain data")) + "\n"
    }

    /// Whether it has no characters.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|span| span.as_str().is_empty())
    }

    /// The number of characters.
    pub fn width(&self) -> usize {
        self.0.iter().map(|it| it.as_str().chars().count()).sum()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(vec![text.into()])
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// A verdict in its tone.
impl From<Verdict> for Text {
    fn from(verdict: Verdict) -> Self {
        paint(verdict, verdict)
    }
}

impl<T: Into<Self>> AddAssign<T> for Text {
    fn add_assign(&mut self, more: T) {
        self.0.extend(more.into().0);
    }
}

impl<T: Into<Self>> Add<T> for Text {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self += more;
        self
    }
}

impl<T: Into<Self>> FromIterator<T> for Text {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::add)
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for span in &self.0 {
            let style = if f.alternate() {
                *span.style_ref()
            } else {
                Style::new()
            };
            write!(f, "{}", style.prefix())?;
            for character in span.as_str().chars() {
                let reorders =
                    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
                if reorders || character.is_control() && !matches!(character, '\n' | '\t') {
                    // The spelling is JSON's, so a line of JSON keeps its meaning.
                    write!(f, "\\u{:04x}", character as u32)?;
                } else {
                    f.write_char(character)?;
                }
            }
            write!(f, "{}", style.suffix())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_styles_reach_the_terminal() {
        let text = paint(Tone::Strong, "a\x1b[2J\u{9b}\r\u{202e}\x001é") + "\n";
        let spelled = "a\\u001b[2J\\u009b\\u000d\\u202e\\u00001é";
        assert_eq!(format!("{text}"), format!("{spelled}\n"));
        assert_eq!(format!("{text:#}"), format!("\x1b[1m{spelled}\x1b[0m\n"));
        assert_eq!(paint(Tone::Bad, "é.1").width(), 3);
    }
}
