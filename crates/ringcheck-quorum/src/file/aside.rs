//! Tells headings, settings and hosts from sets. Whatever may be a mistyped set counts as a set, so
//! that it gets its error.

use super::line::FileLine;
use itertools::Itertools;
use std::net::Ipv4Addr;

/// The lines that may be sets, in a file where no process has a number past `largest`.
pub fn possible_sets<'a>(lines: &[FileLine<'a>], largest: usize) -> Vec<FileLine<'a>> {
    let has_port = |line: &FileLine| line.words().any(|word| is_port(word, largest));
    // Missing spaces can make a port of one set, but not of each in a list.
    let lists_ports = |lines: &&[FileLine]| lines.len() > 1 && lines.iter().all(has_port);
    let rest = paragraphs(lines).filter(|lines| !lists_ports(lines));
    let sets = rest.flatten().filter(|&&line| !is_text(line, largest));
    sets.copied().collect()
}

/// The runs of lines that follow each other directly, and start with the same letters.
pub fn paragraphs<'a, 'b>(lines: &'a [FileLine<'b>]) -> impl Iterator<Item = &'a [FileLine<'b>]> {
    lines.chunk_by(|a, b| a.number + 1 == b.number && a.stem() == b.stem())
}

/// Whether it can be the heading of two columns or more, such as `Site Members`.
pub fn names_columns(line: FileLine) -> bool {
    let has_cells = line.text.contains(['\t', ',', ';']) || line.text.contains("  ");
    !line.stem().is_empty()
        && !line.text.contains([':', '='])
        && (has_cells || line.words().count() == 2)
}

fn is_port(word: &str, largest: usize) -> bool {
    let port = word.parse::<u16>();
    port.is_ok_and(|port| usize::from(port) > largest.max(1023))
}

fn is_text(line: FileLine, largest: usize) -> bool {
    let is_member = |word: &&str| word.parse().is_ok_and(|number: usize| number <= largest);
    let is_word = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let is_host = |word: &str| {
        word == "localhost"
            || word.parse::<Ipv4Addr>().is_ok()
            || is_word(word) && word.contains('.')
    };
    let words = line.words().collect_vec();
    let members = words.iter().copied().filter(is_member).count();
    // A rule, or the fence of a code block.
    if line.text.len() > 2 && line.text.chars().all(|c| "-=*_+` \t".contains(c)) {
        return true;
    }
    if line.text.contains(['{', '}', '|', '#']) || line.row().is_ok() {
        return false;
    }
    if line.stem().is_empty() {
        // A host, perhaps after its number, or the name of a section.
        let has = |test: &dyn Fn(&str) -> bool| words.iter().any(|word| test(word));
        let is_address = has(&is_host) || has(&is_word) && has(&|word| is_port(word, largest));
        return members <= 1 && is_address || members == 0 && has(&is_word);
    }
    // A heading or a setting, unless a list of members follows its first word.
    let has_list = words.windows(2).any(|pair| pair.iter().all(is_member));
    let is_setting = matches!(words[..], [name, _] if !name.contains(char::is_numeric))
        && line.text.contains([':', '=']);
    !has_list && (is_setting || words.iter().any(|word| is_word(word)))
}
