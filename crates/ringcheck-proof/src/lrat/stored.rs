//! A proof in memory. In a certificate it is a list of lines of text.

use super::reader::{Reader, text_step};
use super::{LratError, Step};
use crate::Rejection;
use ringcheck_base::Budget;
use ringcheck_cnf::Cnf;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::io::{self, BufRead, Write};

/// A proof, held in the binary form of LRAT.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lrat {
    bytes: Vec<u8>,
    lemmas: u64,
}

impl Lrat {
    /// Reads a whole proof, text or binary.
    pub fn read(input: &mut dyn BufRead, budget: &Budget) -> Result<Self, LratError> {
        let mut reader = Reader::new(input)?;
        let (mut proof, mut step) = (Self::default(), Step::default());
        while reader.next(&mut step)? {
            proof.push(&step);
            budget.check()?;
        }
        Ok(proof)
    }

    /// Appends a step, none of whose numbers is zero.
    pub fn push(&mut self, step: &Step) {
        if let Some(number) = step.adds {
            self.lemmas += 1;
            self.bytes.push(b'a');
            let literals = step.literals.iter().map(|&literal| literal.into());
            self.push_list([number].into_iter().chain(literals));
        } else {
            self.bytes.push(b'd');
        }
        self.push_list(step.hints.iter().copied());
    }

    fn push_list(&mut self, numbers: impl Iterator<Item = i64>) {
        for number in numbers {
            let mut code = 2 * number.unsigned_abs() + u64::from(number < 0);
            while code >= 0x80 {
                self.bytes.push(code as u8 | 0x80);
                code >>= 7;
            }
            self.bytes.push(code as u8);
        }
        self.bytes.push(0);
    }

    /// Confirms that it refutes `cnf`.
    pub fn refutes(&self, cnf: &Cnf, budget: &Budget) -> Result<(), Rejection> {
        match super::check(cnf, &mut self.binary(), budget) {
            Ok(_) => Ok(()),
            Err(LratError::Rejected(rejection)) => Err(rejection),
            Err(other) => Err(Rejection::Invalid(other.to_string())),
        }
    }

    /// The number of clauses that it adds.
    pub fn lemmas(&self) -> u64 {
        self.lemmas
    }

    /// The proof as binary LRAT.
    pub fn binary(&self) -> &[u8] {
        &self.bytes
    }

    /// Writes the proof as text LRAT.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        self.lines().try_for_each(|line| writeln!(out, "{line}"))
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        let (mut rest, mut step, mut latest) = (self.binary(), Step::default(), 0);
        std::iter::from_fn(move || {
            let read = Reader::binary(&mut rest).next(&mut step);
            read.expect("`push` writes well-formed steps")
                .then_some(())?;
            latest = step.adds.unwrap_or(latest);
            let line = fmt::from_fn(|f| {
                write!(f, "{latest} ")?;
                step.literals.iter().try_for_each(|l| write!(f, "{l} "))?;
                f.write_str(if step.adds.is_some() { "0 " } else { "d " })?;
                step.hints
                    .iter()
                    .try_for_each(|hint| write!(f, "{hint} "))?;
                f.write_str("0")
            });
            Some(line.to_string())
        })
    }
}

impl Serialize for Lrat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.lines())
    }
}

impl<'de> Deserialize<'de> for Lrat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Lrat {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of lines of LRAT")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut lines: A) -> Result<Self, A::Error> {
        while let Some(line) = lines.next_element::<String>()? {
            let mut step = Step::default();
            text_step(line.as_bytes(), &mut step)
                .map_err(|why| A::Error::custom(format!("a step is not LRAT: {why}")))?;
            self.push(&step);
        }
        Ok(self)
    }
}
