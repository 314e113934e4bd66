//! From tokens to a syntax tree: the cursor that statements and expressions share.

mod effect;
mod expression;
mod hole;
mod statement;

use crate::diagnostic::PlacedError;
use crate::lexer::{self, Token, TokenKind};
use crate::syntax::{Name, Set, Span, Tree};

type Parsed<T> = Result<T, PlacedError>;

const RULE: &str = "a rule is `rule Name: guard -> x := a, y := b`";

/// Words that cannot be names. The other words of the language are told apart by where they stand,
/// which leaves names such as `token` and `count` to the user.
#[rustfmt::skip]
const RESERVED: [&str; 26] = [
    "model", "const", "require", "var", "let", "rule", "daemon", "privileges", "legitimate",
    "silent", "note", "expect", "at", "for", "in", "skip", "if", "then", "else", "true", "false",
    "n", "i", "left", "right", "privileged",
];

/// The tree of `text`, with its names not yet resolved.
pub(crate) fn parse(text: &str) -> Parsed<Tree> {
    let mut parser = Parser::new(text, "the end of the file")?;
    parser.statements()?;
    Ok(parser.tree)
}

/// The parts of `K=2..n`, and the tree that holds their expressions.
pub(crate) fn setting(text: &str) -> Parsed<(Name, Set, Tree)> {
    const EXAMPLES: &str = "write a name and its values, such as K=4, K=n+1, K=2..n or K=2,4";
    let mut parser = Parser::new(text, "nothing more")?;
    if parser.token().kind == TokenKind::End {
        return Err(parser.unexpected("a const").help(EXAMPLES));
    }
    let name = parser.name("a const")?;
    (parser.expect("=", "and a value")).map_err(|problem| problem.help(EXAMPLES))?;
    let start = parser.token().span;
    let sets = parser.separated(Parser::set)?;
    if parser.token().kind != TokenKind::End {
        let help = match parser.peek() {
            "=" => "write one --set for each const",
            _ => EXAMPLES,
        };
        return Err(parser.unexpected("an operator, `..` or `,`").help(help));
    }
    let ranges = sets.into_iter().flat_map(|set| set.ranges).collect();
    let span = start.to(parser.last());
    Ok((name, Set { ranges, span }, parser.tree))
}

struct Parser<'a> {
    text: &'a str,
    /// What messages call the end of the text.
    end: &'static str,
    tokens: Vec<Token>,
    next: usize,
    nesting: usize,
    /// Whether `random` can stand here.
    may_draw: bool,
    tree: Tree,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, end: &'static str) -> Parsed<Self> {
        Ok(Self {
            text,
            end,
            tokens: lexer::tokens(text)?,
            next: 0,
            nesting: 0,
            may_draw: false,
            tree: Tree::default(),
        })
    }

    fn token(&self) -> Token {
        self.tokens[self.next]
    }

    /// The text of the next token.
    fn peek(&self) -> &'a str {
        &self.text[self.token().span.range()]
    }

    /// The span of the last token that was taken.
    fn last(&self) -> Span {
        self.tokens[self.next - 1].span
    }

    /// Takes the next token, which must not be the end.
    fn bump(&mut self) -> Span {
        self.next += 1;
        self.last()
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str, purpose: &str) -> Parsed<()> {
        if self.eat(text) {
            return Ok(());
        }
        let problem = self.unexpected(&format!("`{text}` {purpose}"));
        Err(match (text, self.peek()) {
            (":=", "=" | "==" | "<") | ("=", ":=" | "==" | ":") | (":", "in") => {
                problem.help(format!("write `{text}`"))
            }
            ("=", "(") => problem.help("a `let` has no parameters: write one for each use"),
            ("else", ":=") | ("->", "then") => problem.help(RULE),
            _ => problem,
        })
    }

    /// The error for a next token that is not `wanted`.
    fn unexpected(&self, wanted: &str) -> PlacedError {
        let token = self.token();
        let found = match token.kind {
            TokenKind::End => self.end.to_owned(),
            TokenKind::Text => "text in quotes".to_owned(),
            _ => format!("`{}`", self.peek()),
        };
        let mut problem = PlacedError::new(token.span, format!("expected {wanted}, found {found}"));
        if self.next > 0 && self.starts_line() {
            problem = problem.related(self.last(), "after this");
        }
        match lexer::cure(self.peek()) {
            Some(cure) => problem.help(cure),
            None => problem,
        }
    }

    /// Whether the next token is the first of its line. Only messages depend on it.
    fn starts_line(&self) -> bool {
        self.next == 0
            || self.text[self.last().range().end..self.token().span.range().start].contains('\n')
    }

    /// Any word.
    fn word(&mut self, wanted: &str) -> Parsed<Name> {
        if self.token().kind != TokenKind::Word {
            return Err(self.unexpected(wanted));
        }
        Ok(Name {
            text: self.peek().to_owned(),
            span: self.bump(),
        })
    }

    /// A word that is not reserved.
    fn name(&mut self, wanted: &str) -> Parsed<Name> {
        if RESERVED.contains(&self.peek()) {
            let help = format!(
                "`{}` is a word of the language; choose another name",
                self.peek()
            );
            return Err(self.unexpected(wanted).help(help));
        }
        self.word(wanted)
    }

    /// Words, numbers and hyphens with no space between them.
    fn hyphenated(&mut self, wanted: &str) -> Parsed<Name> {
        let is_part =
            |parser: &Self| matches!(parser.token().kind, TokenKind::Word | TokenKind::Number);
        if !is_part(self) {
            return Err(self.unexpected(wanted));
        }
        let mut span = self.bump();
        while (is_part(self) || self.peek() == "-")
            && self.token().span.range().start == span.range().end
        {
            span = span.to(self.bump());
        }
        let text = self.text[span.range()].to_owned();
        Ok(Name { text, span })
    }

    /// One of `choices`, by its name.
    fn choice<T: Copy>(
        &mut self,
        what: &str,
        choices: &[T],
        name: fn(T) -> &'static str,
    ) -> Parsed<T> {
        let names = || choices.iter().map(|&choice| name(choice));
        let list = format!("write one of {}", names().collect::<Vec<_>>().join(", "));
        let word = self
            .hyphenated(what)
            .map_err(|problem| problem.help(&list))?;
        let found = choices.iter().find(|&&choice| name(choice) == word.text);
        found.copied().ok_or_else(|| {
            PlacedError::new(word.span, format!("`{}` is not {what}", word.text))
                .help(list)
                .suggest(&word.text, names())
        })
    }

    /// One or more items with commas between them.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }
}
