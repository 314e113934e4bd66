//! Reads LRAT, text or binary, a step at a time.

use super::{LratError, Step};
use ringcheck_cnf::Literal;
use std::io::{BufRead, Read};

const DRAT: &str = "this looks like DRAT, which has no hints; have the solver write LRAT \
                    (`cadical --lrat`), or convert it (`drat-trim FORMULA PROOF -L OUT`)";

/// The most bytes in one line of text, or in one list of a binary step.
const LONGEST: u64 = 1 << 28;

pub(super) struct Reader<'a> {
    input: &'a mut dyn BufRead,
    binary: bool,
    buffer: Vec<u8>,
    /// The lines, or binary steps, that have been read.
    position: u64,
}

impl<'a> Reader<'a> {
    pub fn new(input: &'a mut dyn BufRead) -> Result<Self, LratError> {
        // A binary step begins with one of these letters, and a line of text with a number.
        let start = input.fill_buf()?;
        let binary = matches!(start.first(), Some(b'a' | b'd'));
        // Binary DRAT has one list in a step. Where LRAT has its first hint, the next step begins.
        let first_list = start.iter().position(|&byte| byte == 0);
        let drat = match (start.first(), first_list) {
            (Some(b'a'), Some(end)) => matches!(start.get(end + 1), Some(b'a')),
            (Some(b'd'), None) => start.starts_with(b"d "),
            _ => false,
        };
        if drat {
            return Err(LratError::Format(DRAT.into()));
        }
        if start.starts_with("\u{feff}".as_bytes()) {
            input.consume(3);
        }
        Ok(Self {
            binary,
            ..Self::binary(input)
        })
    }

    /// A reader of input that is known to be binary LRAT.
    pub fn binary(input: &'a mut dyn BufRead) -> Self {
        Self {
            input,
            binary: true,
            buffer: Vec::new(),
            position: 0,
        }
    }

    /// Overwrites `step` with the next one, or says that there is none.
    pub fn next(&mut self, step: &mut Step) -> Result<bool, LratError> {
        step.literals.clear();
        step.hints.clear();
        let (end, unit) = if self.binary {
            (0, "step")
        } else {
            (b'\n', "line")
        };
        loop {
            self.position += 1;
            if !self.fill(end)? {
                return Ok(false);
            }
            let parsed = match self.buffer.trim_ascii().first() {
                _ if self.binary => self.binary_step(step)?,
                None | Some(b'c') => continue,
                _ => text_step(&self.buffer, step),
            };
            let fault = |why| format!("{unit} {} of the proof is not LRAT: {why}", self.position);
            return parsed
                .map(|()| true)
                .map_err(|why| LratError::Format(fault(why)));
        }
    }

    fn fill(&mut self, end: u8) -> Result<bool, LratError> {
        self.buffer.clear();
        let mut limited = (&mut self.input).take(LONGEST);
        Ok(limited.read_until(end, &mut self.buffer)? > 0)
    }

    fn binary_step(&mut self, step: &mut Step) -> Result<LineKind, LratError> {
        let letter = self.buffer[0];
        let first = binary_list(&self.buffer[1..], &mut step.hints);
        step.adds = None;
        if first.is_err() || letter == b'd' {
            return Ok(first);
        }
        if letter != b'a' {
            return Ok(Err("a binary step must begin with `a` or `d`"));
        }
        let clause = take_clause(step);
        self.fill(0)?;
        Ok(clause.and_then(|()| binary_list(&self.buffer, &mut step.hints)))
    }
}

type LineKind = Result<(), &'static str>;

/// Turns the number and the literals, which were read into `hints`, into the step's clause.
fn take_clause(step: &mut Step) -> LineKind {
    let mut numbers = step.hints.drain(..);
    step.adds = Some(numbers.next().filter(|&number| number > 0).ok_or(DRAT)?);
    for number in numbers {
        let literal = Literal::try_from(number)
            .ok()
            .filter(|&l| l != Literal::MIN);
        step.literals.push(literal.ok_or("a literal is too large")?);
    }
    Ok(())
}

/// Reads numbers of seven bits a byte, the low bits first and the sign lowest, up to a zero byte.
fn binary_list(bytes: &[u8], numbers: &mut Vec<i64>) -> LineKind {
    let bytes = bytes.strip_suffix(&[0]).ok_or("it is cut short")?;
    let (mut code, mut shift) = (0_i64, 0);
    for &byte in bytes {
        if shift > 56 {
            return Err("a number is too large");
        }
        code |= i64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            if code < 2 {
                return Err("a number is zero");
            }
            numbers.push(if code & 1 == 0 { code / 2 } else { -(code / 2) });
            (code, shift) = (0, 0);
        }
    }
    if shift == 0 {
        Ok(())
    } else {
        Err("a number is cut short")
    }
}

/// Reads `NUMBER LITERAL... 0 HINT... 0` or `NUMBER d NUMBER... 0` into an empty step.
pub(super) fn text_step(line: &[u8], step: &mut Step) -> LineKind {
    let line = str::from_utf8(line).map_err(|_| "it is not text; is the file compressed?")?;
    let mut words = line.split_ascii_whitespace();
    let deletes = match words.clone().take(2).position(|word| word == "d") {
        Some(0) => return Err(DRAT),
        position => position.is_some(),
    };
    step.adds = None;
    if deletes {
        words.nth(1);
    } else {
        text_list(&mut words, &mut step.hints)?;
        take_clause(step)?;
        words.clone().next().ok_or(DRAT)?;
    }
    text_list(&mut words, &mut step.hints)?;
    words
        .next()
        .map_or(Ok(()), |_| Err("it goes on after its last 0"))
}

fn text_list<'a>(words: &mut impl Iterator<Item = &'a str>, numbers: &mut Vec<i64>) -> LineKind {
    loop {
        match words.next().ok_or("it is cut short")?.parse::<i64>() {
            Ok(0) => return Ok(()),
            // A larger number would not fit the nine bytes that the binary form gives it.
            Ok(number) if number.unsigned_abs() < 1 << 62 => numbers.push(number),
            _ => return Err("it holds a word that is not a number, or too large a one"),
        }
    }
}
