//! The statements of a model.

use super::{Parsed, Parser, RULE};
use crate::diagnostic::PlacedError;
use crate::lexer::{self, TokenKind};
use crate::syntax::{Definition, Expect, Narrowing, Rule, Span, Variable};
use crate::{Daemon, Property};
use hashbrown::HashMap;
use ringcheck_base::Fairness;

/// The statements that a model may have only one of.
#[rustfmt::skip]
const SINGLE: [&str; 8] =
    ["model", "daemon", "privileges", "legitimate", "eventually", "token", "live", "silent"];
const REPEATED: [&str; 9] = [
    "const",
    "require",
    "assume",
    "var",
    "let",
    "rule",
    "synthesize",
    "note",
    "expect",
];

fn keywords() -> impl Iterator<Item = &'static str> {
    SINGLE.into_iter().chain(REPEATED)
}

impl Parser<'_> {
    pub(super) fn statements(&mut self) -> Parsed<()> {
        let mut seen = HashMap::new();
        while self.token().kind != TokenKind::End {
            let Some(keyword) = keywords().find(|&known| known == self.peek()) else {
                return Err(self.no_statement());
            };
            let span = self.bump();
            if let Some(first) = seen
                .insert(keyword, span)
                .filter(|_| SINGLE.contains(&keyword))
            {
                return Err(
                    PlacedError::new(span, format!("a model has only one `{keyword}`"))
                        .related(first, "the first is here"),
                );
            }
            self.statement(keyword)?;
            self.tree.statements.push((keyword, span.to(self.last())));
        }
        if !seen.contains_key("model") {
            let message = if seen.is_empty() {
                "there is no model in this file"
            } else {
                "the model has no name"
            };
            return Err(
                PlacedError::new(self.tokens[0].span, message).help("start with `model NAME`")
            );
        }
        Ok(())
    }

    fn no_statement(&self) -> PlacedError {
        let found = self.peek();
        let problem = self.unexpected("a statement");
        if lexer::cure(found).is_some() {
            return problem;
        }
        let help = match found {
            "->" => "only a rule has `->`, as in `rule Name: guard -> effect`".to_owned(),
            ":=" => "separate assignments with `,`".to_owned(),
            "," => "remove the `,`".to_owned(),
            ".." => "this takes one value and not a range; for a range of privileges write \
                     `legitimate count(privileged) >= 1 && count(privileged) <= 2`"
                .to_owned(),
            _ if self.next > 0
                && (found == "(" || self.token().kind == TokenKind::Word)
                && self.tokens[self.next - 1].kind == TokenKind::Number
                && self.last().range().end == self.token().span.range().start =>
            {
                "a product needs its `*`".to_owned()
            }
            "fairness" => "fairness follows the daemon: `daemon central weak`".to_owned(),
            _ if self.tree.variables.iter().any(|v| v.name.text == found) => {
                "separate assignments with `,`".to_owned()
            }
            _ => format!(
                "statements start with {}",
                keywords().collect::<Vec<_>>().join(", ")
            ),
        };
        problem.help(help).suggest(found, keywords())
    }

    fn statement(&mut self, keyword: &str) -> Parsed<()> {
        match keyword {
            "model" => self.tree.name = self.hyphenated("the model's name")?,
            "const" | "let" => self.definition(keyword == "const")?,
            "require" => {
                let condition = self.expression()?;
                self.tree.requirements.push(condition);
            }
            "var" => self.variable()?,
            "rule" => self.rule()?,
            "synthesize" => self.hole()?,
            "daemon" => {
                self.tree.daemon = Some(self.daemon()?);
                if self.token().kind == TokenKind::Word
                    && !keywords().any(|word| word == self.peek())
                {
                    // A mistyped keyword on the next line is not a mistyped fairness.
                    let is_fairness = Fairness::ALL.iter().any(|f| f.name() == self.peek());
                    if is_fairness || !self.starts_line() {
                        self.tree.fairness = Some(self.fairness()?);
                    }
                }
            }
            "privileges" => self.tree.privileges = Some(self.expression()?),
            "legitimate" => self.tree.legitimate = Some(self.expression()?),
            "eventually" => self.tree.eventually = Some(self.expression()?),
            "assume" => {
                let condition = self.expression()?;
                self.tree.assumptions.push(condition);
            }
            "token" => self.tree.token = Some(self.expression()?),
            "live" => self.tree.live = Some(self.expression()?),
            "silent" => self.tree.silent = true,
            "note" => self.note()?,
            _ => self.expectation()?,
        }
        Ok(())
    }

    fn daemon(&mut self) -> Parsed<Daemon> {
        self.choice("a daemon", Daemon::ALL, Daemon::name)
    }

    fn fairness(&mut self) -> Parsed<Fairness> {
        self.choice("a fairness", Fairness::ALL, Fairness::name)
    }

    fn definition(&mut self, constant: bool) -> Parsed<()> {
        let name = self.name("a name")?;
        self.expect("=", "after the name")?;
        let first = self.tree.expressions.len();
        let value = self.expression()?;
        self.tree.definitions.push(Definition {
            name,
            constant,
            value,
            nodes: first..self.tree.expressions.len(),
        });
        Ok(())
    }

    fn variable(&mut self) -> Parsed<()> {
        let name = self.name("the variable's name")?;
        let at = self.eat("at").then(|| self.set()).transpose()?;
        self.expect(":", "and the variable's domain")
            .map_err(|problem| match self.peek() {
                "," if at.is_none() => problem.help("give each variable its own `var`"),
                _ => problem,
            })?;
        let domain = self.set()?;
        if matches!(self.peek(), "=" | ":=") {
            return Err(
                PlacedError::new(self.token().span, "a variable has no initial value")
                    .help("every configuration is initial"),
            );
        }
        match at {
            Some(at) => self.tree.narrowings.push(Narrowing {
                name,
                variable: 0,
                at,
                domain,
            }),
            None => self.tree.variables.push(Variable { name, domain }),
        }
        Ok(())
    }

    fn rule(&mut self) -> Parsed<()> {
        let name = self
            .word("the rule's name")
            .map_err(|problem| problem.help("a name starts with a letter, as in `rule R1: ...`"))?;
        let (mut at, mut parameter) = (None, None);
        loop {
            if at.is_none() && self.eat("at") {
                at = Some(self.set()?);
            } else if parameter.is_none() && self.eat("for") {
                let name = self.name("a name after `for`")?;
                self.expect("in", "and the values")?;
                parameter = Some((name, self.set()?));
            } else {
                break;
            }
        }
        self.expect(":", "before the guard")
            .map_err(|problem| match self.peek() {
                "-" => problem.help("a rule's name is made of letters, digits and `_`"),
                "," | "for" if parameter.is_some() => {
                    problem.help("a rule has one `for`; take two values from it with `/` and `%`")
                }
                "," if at.is_some() => problem.help("several positions are a set: `at {0, 2}`"),
                _ => problem.note(RULE),
            })?;
        let first = self.tree.expressions.len();
        let guard = self.expression()?;
        self.expect("->", "after the guard")?;
        let branches = self.branches()?;
        self.tree.rules.push(Rule {
            name,
            at,
            parameter,
            guard,
            branches,
            nodes: first..self.tree.expressions.len(),
        });
        Ok(())
    }

    /// Texts in a row are joined with spaces, so that a long note can be broken into lines.
    fn note(&mut self) -> Parsed<()> {
        let mut parts = Vec::new();
        while self.token().kind == TokenKind::Text {
            parts.push(unquote(self.peek(), self.bump())?);
        }
        if parts.is_empty() {
            return Err(self.unexpected("text in double quotes"));
        }
        self.tree.notes.push(parts.join(" "));
        Ok(())
    }

    fn expectation(&mut self) -> Parsed<()> {
        let first = self.tree.expressions.len();
        self.expect("n", "and the sizes, as in `expect n = 3..5: pass`")?;
        self.expect("=", "and the sizes")?;
        let (sizes, onwards) = self.sizes()?;
        let (mut set, mut daemon, mut fairness) = (Vec::new(), None, None);
        let mut seen = HashMap::new();
        while self.eat(",") {
            let key = self
                .word("a const, `daemon` or `fairness`")
                .map_err(|problem| {
                    problem.help("several sizes are a range or a set: `n = 3..5`, `n = {5, 7}`")
                })?;
            if let Some(first) = seen.insert(key.text.clone(), key.span) {
                return Err(
                    PlacedError::new(key.span, format!("`{}` is set twice", key.text))
                        .related(first, "first here"),
                );
            }
            self.expect("=", "and a value")?;
            match key.text.as_str() {
                "daemon" => daemon = Some(self.daemon()?),
                "fairness" => fairness = Some(self.fairness()?),
                _ => set.push((key, self.expression()?)),
            }
        }
        self.expect(":", "before the verdict")?;
        let failing = if self.eat("pass") {
            Vec::new()
        } else if self.eat("fail") {
            self.separated(|parser| {
                let span = parser.token().span;
                let property = parser.choice("a property", Property::ALL, Property::name)?;
                Ok((property, span.to(parser.last())))
            })?
        } else {
            return Err(self.unexpected("`pass`, or `fail` and the properties that fail"));
        };
        self.tree.expects.push(Expect {
            sizes,
            onwards,
            set,
            daemon,
            fairness,
            failing,
            nodes: first..self.tree.expressions.len(),
        });
        Ok(())
    }
}

/// The text between quotes. `\"` and `\\` stand for their second character.
fn unquote(quoted: &str, span: Span) -> Parsed<String> {
    let mut characters = quoted[1..quoted.len() - 1].chars().peekable();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => characters
                .next_if(|c| matches!(c, '"' | '\\'))
                .unwrap_or('\\'),
            '\t' => ' ',
            // Notes are printed, and must not be able to steer a terminal.
            _ if character.is_control() => {
                return Err(PlacedError::new(
                    span,
                    "a note cannot hold control characters",
                ));
            }
            _ => character,
        });
    }
    Ok(text)
}
