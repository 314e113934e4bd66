//! Numbers, times and titles as reports show them.

use itertools::Itertools;
use num_bigint::BigUint;
use ringcheck_base::Fairness;
use ringcheck_model::{Daemon, Instance, Process};
use std::fmt::Display;
use std::time::Duration;

/// The most characters of a [`magnitude`].
pub const WIDEST_MAGNITUDE: usize = "999,999,999,999,999".len();

/// A whole number with its thousands set apart: `248,832`.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    groups.map(String::from_utf8_lossy).join(",")
}

/// A count of any size: exact below 10^15, and like `5.5e23` from there.
pub fn magnitude(number: &BigUint) -> String {
    // The leading bits are enough, and writing out millions of digits would take seconds.
    let shift = number.bits().saturating_sub(64);
    let leading = (number >> shift).iter_u64_digits().next().unwrap_or(0);
    if leading < 10_u64.pow(15) {
        return grouped(leading);
    }
    let log = (leading as f64).log10() + shift as f64 * std::f64::consts::LOG10_2;
    let exponent = (log - 9.95_f64.log10()).floor() + 1.0;
    format!("{:.1}e{exponent}", 10_f64.powf(log - exponent))
}

/// A count with its noun: `1 step`, `2,405 steps`, `3 processes`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let ending = match number.as_str() {
        "1" => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// A time taken: `0.042 s`.
pub fn seconds(time: Duration) -> String {
    format!("{:.3} s", time.as_secs_f64())
}

/// The least of 1, 2, 5, 10, 20, ... that cuts an axis of length `range` into at most `parts`.
pub fn tick(range: u64, parts: u64) -> usize {
    let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps.find(|step| range / step <= parts).unwrap_or(range) as usize
}

/// Writes numbers as `--n` reads them, with runs of three or more as ranges.
pub fn abridged(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b);
    runs.map(|run| match run {
        [first, _, .., last] => format!("{first}..{last}"),
        _ => run.iter().join(","),
    })
    .join(",")
}

/// The same for processes.
pub fn process_list(processes: &[Process]) -> String {
    abridged(
        &processes
            .iter()
            .map(|process| process.index())
            .collect_vec(),
    )
}

/// What a report is about: `dijkstra-k-state, n = 5, K = 5, unfair central daemon`.
pub fn title(instance: &Instance, daemon: Daemon, fairness: Fairness) -> String {
    let consts = instance
        .consts()
        .into_iter()
        .map(|(name, value)| format!(", {name} = {value}"));
    let (name, n) = (instance.model().name(), instance.n());
    format!(
        "{name}, n = {n}{}, {}",
        consts.format(""),
        schedule(daemon, fairness)
    )
}

/// A daemon and its fairness in words: `weakly fair central daemon`.
pub fn schedule(daemon: Daemon, fairness: Fairness) -> String {
    match fairness {
        Fairness::Unfair => format!("unfair {daemon} daemon"),
        Fairness::Weak | Fairness::Strong => format!("{fairness}ly fair {daemon} daemon"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_counts_are_rounded_and_small_ones_are_not() {
        let power = |base: u32, exponent| magnitude(&BigUint::from(base).pow(exponent));
        assert_eq!(power(0, 1), "0");
        assert_eq!(power(40, 7), "163,840,000,000");
        assert_eq!(power(144, 11), "5.5e23");
        assert_eq!(power(10, 100), "1.0e100");
        assert_eq!(power(999, 6), "9.9e17");
        assert_eq!(power(9999, 6), "1.0e24");
        assert_eq!(counted(1, "process"), "1 process");
        assert_eq!(counted(1000, "process"), "1,000 processes");
    }
}
