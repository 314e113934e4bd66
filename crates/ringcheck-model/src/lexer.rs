//! Splits a model's text into tokens, and names the cure for symbols of other notations.

use crate::diagnostic::PlacedError;
use crate::syntax::Span;
use logos::Logos;

/// A token's kind. Its text is found through its span.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\s+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
pub(crate) enum TokenKind {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex("[0-9]+")]
    Number,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    Text,
    #[regex(r"[-+*/%<>!=(){},:.|]|==|!=|<=|>=|&&|\|\||->|:=|\.\.")]
    Symbol,
    /// Lexed whole, so that the message is about what was meant.
    #[regex(r"//|/\*|<>|/=|=<|=>|-->|===|!==|\.\.=|\.\.\.|\+=|-=|\+\+|\*\*|::|[0-9]+\.[0-9]+")]
    Foreign,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

/// The tokens of `text`, the last of them [`TokenKind::End`].
pub(crate) fn tokens(text: &str) -> Result<Vec<Token>, PlacedError> {
    let mut tokens = Vec::new();
    let mut end = 0;
    for (kind, range) in TokenKind::lexer(text).spanned() {
        match kind {
            Ok(TokenKind::Foreign) => return Err(stray(text, Span::of(range))),
            Ok(kind) => {
                end = range.end;
                let span = Span::of(range);
                tokens.push(Token { kind, span });
            }
            Err(()) => {
                let character = range.start..text.ceil_char_boundary(range.start + 1);
                return Err(stray(text, Span::of(character)));
            }
        }
    }
    tokens.push(Token {
        kind: TokenKind::End,
        span: Span::of(end..end),
    });
    Ok(tokens)
}

/// `source` with `\n` for every line end. Inside a note, U+2028 and U+2029 are spaces.
pub(crate) fn with_plain_lines(source: &str) -> String {
    let (mut quoted, mut escaped, mut comment) = (false, false, false);
    let unbroken = source.chars().map(|character| {
        match character {
            '\u{2028}' | '\u{2029}' if quoted => return ' ',
            '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => (quoted, comment) = (false, false),
            '"' if !comment && !escaped => quoted = !quoted,
            '#' if !quoted => comment = true,
            _ => {}
        }
        escaped = quoted && character == '\\' && !escaped;
        character
    });
    ringcheck_base::with_plain_line_ends(&unbroken.collect::<String>())
}

/// The error for text that is no token.
fn stray(text: &str, span: Span) -> PlacedError {
    let found = &text[span.range()];
    if found == "\"" {
        return PlacedError::new(span, "this text has no closing `\"` on its line");
    }
    let first = found.chars().next().unwrap_or_default();
    let code = format!("U+{:04X}", u32::from(first));
    let shown = if first.is_ascii_graphic() {
        format!("`{found}`")
    } else if first.escape_debug().len() == 1 {
        format!("`{found}` ({code})")
    } else {
        format!("the invisible character {code}")
    };
    let problem = PlacedError::new(span, format!("{shown} is not part of the language"));
    match cure(found) {
        Some(cure) => problem.help(cure),
        None if first.is_ascii_digit() => problem.help("numbers are whole; a range is `1..5`"),
        None if first.is_alphabetic() => {
            problem.help("names are made of ASCII letters, digits and `_`")
        }
        None => problem.help("remove it"),
    }
}

/// How to say here what other notations say with `found`.
pub(crate) fn cure(found: &str) -> Option<String> {
    let symbol = match found {
        "≠" | "<>" | "/=" | "!==" | "xor" | "⊕" => "!=",
        "≤" | "⩽" | "≦" | "=<" => "<=",
        "≥" | "⩾" | "≧" => ">=",
        "→" | "⟶" | "↦" | "-->" => "->",
        "←" | "⟵" | "≔" => ":=",
        "−" | "–" | "—" | "‐" | "‑" => "-",
        "×" | "·" | "⋅" | "∗" => "*",
        "÷" | "div" => "/",
        "mod" | "MOD" => "%",
        "∧" | "&" | "and" | "AND" => "&&",
        "∨" | "|" | "or" | "OR" => "||",
        "¬" | "~" | "not" | "NOT" => "!",
        "===" | "≡" => "==",
        "…" | "..." => "..",
        "::" => ":",
        "∀" | "forall" => "all(...)",
        "∃" | "exists" => "any(...)",
        "True" | "TRUE" => "true",
        "False" | "FALSE" => "false",
        _ => return advice(found).map(String::from),
    };
    Some(format!("write `{symbol}`"))
}

fn advice(found: &str) -> Option<&'static str> {
    Some(match found {
        "=" => "write `==` to compare",
        "=>" | "⇒" | "⟹" | "implies" => {
            "write `->` after a guard, `>=` to compare, and `!a || b` for an implication"
        }
        "“" | "”" | "„" | "‘" | "’" | "«" | "»" => {
            "put text in straight double quotes: \"...\""
        }
        "'" | "′" => "an assignment is `x := e`, and text goes in double quotes",
        "//" | "/*" => "a comment starts with `#`",
        "..=" => "write `..`: a range includes both ends",
        ";" => "a statement needs no `;`, and assignments are separated by `,`",
        "[" | "]" => {
            "a neighbour's variable is `left.x` or `right.x`, and a domain is `0..4` or `{0, 2}`"
        }
        "+=" | "-=" | "++" => "write the assignment in full: `x := x + 1`",
        "^" | "**" => "there is no power operator; exclusive or is `!=`",
        "?" => "write `if c then a else b`",
        "∈" | "in" => "write `in` after `for`, `:` after `var x`, and comparisons elsewhere",
        _ => return None,
    })
}
