//! A finished table under a caption, for the terminal, a page, Markdown or LaTeX.

use crate::html;
use crate::table::{Column, Table};
use crate::text::{Text, Tone, paint};
use itertools::Itertools;
use maud::{Markup, html};

/// A table whose rows are all known. The last cell of a row that stops short spans the rest.
pub struct Sheet {
    pub caption: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Text>>,
}

impl Sheet {
    pub fn text(self) -> Text {
        let table = Table::new(self.columns).indented().render(self.rows);
        paint(Tone::Strong, self.caption) + "\n" + table
    }

    pub fn html(&self) -> Markup {
        html! {
            h3 { (self.caption) }
            table {
                tr { @for column in &self.columns { th.number[column.right] { (column.title) } } }
                @for row in &self.rows {
                    tr {
                        @for (cell, column) in row.iter().zip(&self.columns) {
                            td.number[column.right] { (html::cell(cell)) }
                        }
                    }
                }
            }
        }
    }

    /// A paragraph and a pipe table, as GitHub and Pandoc read them.
    pub fn markdown(&self) -> String {
        let rule = |column: &Column| if column.right { "---:" } else { "---" };
        let line = |cells: Vec<String>| {
            let cells = cells
                .into_iter()
                .pad_using(self.columns.len(), |_| "".into());
            format!("| {} |\n", cells.format(" | "))
        };
        let titles = self.columns.iter().map(|it| markdown(&*it.title)).collect();
        let rules = self.columns.iter().map(|it| rule(it).into()).collect();
        let rows = (self.rows.iter()).map(|row| row.iter().cloned().map(markdown).collect());
        let lines: String = [titles, rules].into_iter().chain(rows).map(line).collect();
        format!("{}\n\n{lines}", markdown(&*self.caption))
    }

    /// A comment and a `tabular`, which needs no package.
    pub fn latex(&self) -> String {
        let width = self.columns.len();
        let row = |row: &Vec<Text>| {
            let cells = row.iter().zip(&self.columns);
            let mut cells = cells.map(|(cell, column)| match column.right {
                true => latex_number(cell.clone()),
                false => latex(cell.clone()),
            });
            match row.split_last() {
                Some((last, before)) if row.len() < width => format!(
                    "{} & \\multicolumn{{{}}}{{l}}{{{}}} \\\\\n",
                    cells.take(before.len()).join(" & "),
                    width - before.len(),
                    latex(last.clone())
                ),
                _ => format!("{} \\\\\n", cells.join(" & ")),
            }
        };
        let alignment = |column: &Column| if column.right { 'r' } else { 'l' };
        format!(
            "{}\\begin{{tabular}}{{{}}}\n\\hline\n{} \\\\\n\\hline\n{}\\hline\n\\end{{tabular}}\n",
            latex_comment(&*self.caption),
            self.columns.iter().map(alignment).format(""),
            self.columns.iter().map(|it| latex(&*it.title)).join(" & "),
            self.rows.iter().map(row).format(""),
        )
    }
}

/// The characters that `text` shows, on one line. Control characters are spelled with a backslash,
/// so this must come before any escaping.
fn plain(text: impl Into<Text>) -> String {
    text.into().to_string().replace(['\n', '\t'], " ")
}

/// `text` as Markdown that shows just that, in a cell or after the first word of a paragraph.
pub fn markdown(text: impl Into<Text>) -> String {
    let mut escaped = String::new();
    for character in plain(text).chars() {
        if "\\`*_[]<>|&~$^@{}".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// `text` as a line that LaTeX ignores.
pub fn latex_comment(text: impl Into<Text>) -> String {
    format!("% {}\n", plain(text))
}

/// `text` as LaTeX that shows just that, under the default font encoding too.
fn latex(text: impl Into<Text>) -> String {
    let mut escaped = String::new();
    for character in plain(text).chars() {
        match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            // These would join the character before them in a ligature.
            '-' if escaped.ends_with('-') => escaped += "{}-",
            '`' => escaped += "{}`",
            _ => escaped.push(character),
        }
    }
    escaped
}

/// As [`latex`], but a number has a real minus sign and a real power of ten.
fn latex_number(text: Text) -> String {
    let text = plain(text);
    match text.split_once('e') {
        _ if text.parse::<f64>().is_err() => latex(text),
        Some((mantissa, exponent)) => format!("${mantissa} \\times 10^{{{exponent}}}$"),
        None if text.starts_with('-') => format!("${text}$"),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(markdown("a || <b>*\\\u{202e}"), r"a \|\| \<b\>\*\\\\u202e");
        assert_eq!(
            latex("\\input{a_b} && n % 2--\u{202e}"),
            r"\textbackslash{}input\{a\_b\} \&\& n \% 2-{}-\textbackslash{}u202e"
        );
        assert_eq!(latex_comment("a\n\\b"), "% a \\b\n");
    }

    #[test]
    fn numbers_are_set_as_numbers() {
        for (number, set) in [
            ("1,296", "1,296"),
            ("-3", "$-3$"),
            ("-", "-"),
            ("5.5e2300", r"$5.5 \times 10^{2300}$"),
            ("unbounded", "unbounded"),
        ] {
            assert_eq!(latex_number(number.into()), set);
        }
    }
}
