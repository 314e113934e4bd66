//! A checked model, not yet tied to a ring size.

use crate::diagnostic::{PlacedError, SourceText};
use crate::syntax::{Span, Tree};
use crate::{Daemon, Diagnostic, Expectation, Instance, InstanceError};
use crate::{check, expect, lexer, limits, lower, names, parser};
use ringcheck_base::Fairness;
use std::sync::Arc;

/// A model whose text has been parsed and checked. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Model(Arc<CheckedSource>);

#[derive(Debug)]
struct CheckedSource {
    source: Arc<SourceText>,
    tree: Tree,
    summary: String,
    daemon: Daemon,
    fairness: Fairness,
    expectations: Vec<Expectation>,
}

impl Model {
    /// Parses and checks `source`. Errors give `origin` as the file's name.
    pub fn parse(origin: &str, source: &str) -> Result<Self, Diagnostic> {
        let refusal = if source.len() > limits::SOURCE_BYTES {
            Some(format!(
                "a model has at most {} MiB of text",
                limits::SOURCE_BYTES >> 20
            ))
        } else if source.contains('\0') {
            Some("this is not a text file in UTF-8".to_owned())
        } else {
            None
        };
        // A refused file is not quoted.
        let text = if refusal.is_some() { "" } else { source };
        let source = Arc::new(SourceText {
            origin: printable(origin),
            text: lexer::with_plain_lines(text),
        });
        match refusal {
            Some(message) => Err(PlacedError::new(Span::default(), message)),
            None => Self::check(&source),
        }
        .map_err(|problem| problem.within(&source))
    }

    fn check(source: &Arc<SourceText>) -> Result<Self, PlacedError> {
        let text = &source.text;
        let mut tree = parser::parse(text)?;
        names::resolve(&mut tree, text)?;
        tree.reads = check::check(&tree)?;
        let daemon = tree.daemon.unwrap_or(Daemon::Central);
        let fairness = tree.fairness.unwrap_or(Fairness::Unfair);
        let comments = text
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix('#'));
        let summary = comments
            .map(|line| line.trim_start_matches('#').trim())
            .find(|line| !line.is_empty());
        Ok(Self(Arc::new(CheckedSource {
            expectations: expect::expectations(&tree, text, daemon, fairness)?,
            summary: printable(summary.unwrap_or_default()),
            source: source.clone(),
            tree,
            daemon,
            fairness,
        })))
    }

    /// The name after `model`: ASCII letters, digits, `_` and `-`.
    pub fn name(&self) -> &str {
        &self.0.tree.name.text
    }

    /// The text, with `\n` for line ends and no byte-order mark.
    pub fn source(&self) -> &str {
        &self.0.source.text
    }

    /// The first line that is a comment, or nothing. It has no control characters.
    pub fn summary(&self) -> &str {
        &self.0.summary
    }

    /// The texts of the `note` lines. They have no control characters.
    pub fn notes(&self) -> &[String] {
        &self.0.tree.notes
    }

    /// The daemon that the model names, or the central one.
    pub fn daemon(&self) -> Daemon {
        self.0.daemon
    }

    /// The fairness that the model names, or none.
    pub fn fairness(&self) -> Fairness {
        self.0.fairness
    }

    /// What the `expect` lines promise.
    pub fn expectations(&self) -> &[Expectation] {
        &self.0.expectations
    }

    /// The syntax tree.
    pub fn tree(&self) -> &Tree {
        &self.0.tree
    }

    /// The ring of `n` processes, with the consts in `set` overridden.
    pub fn instantiate(&self, n: usize, set: &[(String, i64)]) -> Result<Instance, InstanceError> {
        if let Some(hole) = self.tree().holes.first() {
            let problem =
                PlacedError::new(hole.span, "the rules of this model are still to be found")
                    .help("`ringcheck synthesize MODEL --n SIZES` fills them in");
            return Err(InstanceError::Invalid(self.diagnose(problem)));
        }
        lower::instantiate(self, n, set)
    }

    pub(crate) fn diagnose(&self, problem: PlacedError) -> Diagnostic {
        problem.within(&self.0.source)
    }
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
