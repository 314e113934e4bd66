//! Lists of numbers on the command line: `5`, `5,7,11`, `2..11` or `2..5,7`.

use itertools::Itertools;
use std::str::FromStr;

const MOST: usize = 10_000;

/// At least one number, in the order given and without repeats. Ranges include both ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbers(pub Vec<usize>);

impl FromStr for Numbers {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| {
            text.trim().parse::<usize>().map_err(|_| {
                "write a whole number such as 5, a list such as 5,7,11, or a range such as 2..11"
            })
        };
        let mut numbers = Vec::new();
        for part in text.split(',') {
            let (first, last) = part.split_once("..").unwrap_or((part, part));
            let (first, last) = (number(first)?, number(last)?);
            if first > last {
                return Err(format!("the range is empty; write {last}..{first}"));
            }
            numbers.extend((first..=last).take(MOST + 1));
            if numbers.len() > MOST {
                return Err(format!("it names more than {MOST} numbers"));
            }
        }
        Ok(Self(numbers.into_iter().unique().collect()))
    }
}

/// The sizes of rings: a list of numbers, or one open range such as `3..`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sizes {
    pub numbers: Vec<usize>,
    /// There is one number, and all larger ones are meant too.
    pub onwards: bool,
}

impl FromStr for Sizes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let open = text.trim_end().strip_suffix("..");
        if text.split(',').any(|part| part.trim_end().ends_with(".."))
            && open.is_none_or(|from| from.contains([',', '.']))
        {
            return Err("an open range stands alone, as in 3..".into());
        }
        Ok(Self {
            numbers: open.unwrap_or(text).parse::<Numbers>()?.0,
            onwards: open.is_some(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ringcheck_report::format::abridged;

    #[test]
    fn lists_and_ranges_are_read_and_written() {
        let Numbers(numbers) = "11, 2..4,3,7,8".parse().unwrap();
        assert_eq!(numbers, [11, 2, 3, 4, 7, 8]);
        assert_eq!(abridged(&numbers), "11,2..4,7,8");
        for wrong in [
            "",
            "5,",
            "2-5",
            "5..2",
            "-1",
            "2..",
            "0..18446744073709551615",
        ] {
            assert!(wrong.parse::<Numbers>().is_err(), "{wrong}");
        }
    }
}
