//! Errors that point into a model's text.

use crate::syntax::Span;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::fmt;
use std::sync::Arc;

/// A model's text and where it came from.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SourceText {
    pub origin: String,
    pub text: String,
}

/// An error that has a place, but not yet the text to show it in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PlacedError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    span: Span,
    message: String,
    related: Option<(Span, String)>,
    notes: Vec<String>,
    help: Option<String>,
}

impl PlacedError {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            span,
            message: abridged(message.into()),
            related: None,
            notes: Vec::new(),
            help: None,
        }))
    }

    /// Names the cure.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(abridged(help.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(abridged(note.into()));
        self
    }

    /// Marks a second place.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.0.related = Some((span, abridged(label.into())));
        self
    }

    /// Makes the help a question about the candidate that `word` was probably meant to be, if any.
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(word, candidates) {
            Some(meant) => self.help(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    pub fn within(self, source: &Arc<SourceText>) -> Diagnostic {
        Diagnostic {
            source: source.clone(),
            problem: self,
        }
    }
}

/// Messages quote names and sets, which can be as long as the file.
fn abridged(mut text: String) -> String {
    const KEPT: usize = 200;
    if text.len() > 3 * KEPT {
        let middle = text.floor_char_boundary(KEPT)..text.floor_char_boundary(text.len() - KEPT);
        text.replace_range(middle, "...");
    }
    text
}

/// The candidate that `word` is probably a misspelling of. Case is ignored, and the first of
/// equally good candidates wins.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The edit distance takes quadratic time, and nobody mistypes a word this long.
    const LONGEST: usize = 64;
    let word = word.to_lowercase();
    let tolerance = (word.len() + 1) / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().max(word.len()) <= LONGEST)
        .map(|candidate| {
            let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
            (distance, candidate)
        })
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// An error in a model. It displays as the file, line and column, and the text with a marker.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic {
    source: Arc<SourceText>,
    problem: PlacedError,
}

impl Diagnostic {
    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.problem.0.message
    }

    /// The whole report. It starts with `error:` and has no final newline.
    pub fn render(&self, colour: bool) -> String {
        let details = &self.problem.0;
        let mut snippet = Snippet::source(&self.source.text)
            .path(&self.source.origin)
            .annotation(AnnotationKind::Primary.span(details.span.range()));
        if let Some((span, label)) = &details.related {
            snippet = snippet.annotation(AnnotationKind::Context.span(span.range()).label(label));
        }
        let group = Level::ERROR
            .primary_title(&details.message)
            .element(snippet)
            .elements(details.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(details.help.iter().map(|help| Level::HELP.message(help)));
        let renderer = if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}
