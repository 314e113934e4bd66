//! The rotation that stands for all rotations of a configuration.

use ringcheck_base::Local;

/// Where the least rotation first starts, in a configuration that is written twice in a row. It has
/// from 2 to 65,536 processes.
#[inline]
pub fn least_rotation(twice: &[Local]) -> usize {
    let n = twice.len() / 2;
    // Three states nearly always decide, and comparing them as one number needs no branch. The
    // least rotation starts with a least three, so it lies between the first and the last of those.
    let (mut first, mut last) = (u64::MAX, u64::MAX);
    let mut three = u64::from(twice[0].0) << 32 | u64::from(twice[1].0) << 16;
    for (turn, &third) in (0..).zip(&twice[2..n + 2]) {
        three = (three | u64::from(third.0)) << 16;
        (first, last) = (first.min(three | turn), last.min(three | (turn ^ 0xffff)));
    }
    let (first, last) = (usize::from(first as u16), usize::from(!last as u16));
    if first == last {
        return first;
    }
    let tied = (first..=last).filter(|&turn| twice[turn] == twice[first]);
    tied.min_by_key(|&turn| &twice[turn..turn + n])
        .unwrap_or(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_rotation_is_found_among_ties() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let (n, states) = (rng.usize(3..14), [0, 1, u16::MAX].map(Local));
            let x: Vec<Local> = (0..n).map(|_| states[rng.usize(..5) % 3]).collect();
            let twice = x.repeat(2);
            let least = (0..n).min_by_key(|&turn| &twice[turn..turn + n]);
            assert_eq!(Some(least_rotation(&twice)), least, "{x:?}");
        }
    }
}
