//! A whole ring configuration in one integer.
//!
//! A configuration is a slice with one state index for each process. [`Radix`] numbers the
//! configurations densely, to index arrays. [`Packing`] gives each process a bit field, which
//! wastes some codes but reaches past 64 bits. Neither loses anything: equal codes are equal
//! configurations.

mod packing;
mod radix;
mod rotation;
mod word;

pub use packing::Packing;
pub use radix::Radix;
pub use rotation::least_rotation;
pub use word::{U1024, Word};

use ringcheck_base::{Local, Process};
use std::fmt::Debug;
use std::hash::Hash;

/// A one-to-one map from the configurations of one ring to integers.
pub trait Encoding: Sync {
    /// The integer type.
    type Code: Copy + Ord + Hash + Debug + Send + Sync;

    /// The code of a configuration.
    fn encode(&self, states: &[Local]) -> Self::Code;

    /// Writes the configuration of `code` to `states`, which has one entry for each process.
    fn decode(&self, code: Self::Code, states: &mut [Local]);

    /// The code after `process` goes from `old`, its state in `code`, to `new`.
    fn replace(&self, code: Self::Code, process: Process, old: Local, new: Local) -> Self::Code;
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trips(encoding: &impl Encoding, sizes: &[usize]) {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut states: Vec<_> = sizes
                .iter()
                .map(|&size| Local::new(rng.usize(..size)))
                .collect();
            let code = encoding.encode(&states);
            let mut decoded = vec![Local(0); sizes.len()];
            encoding.decode(code, &mut decoded);
            assert_eq!(decoded, states);

            let process = Process(rng.usize(..sizes.len()));
            let new = Local::new(rng.usize(..sizes[process]));
            let old = std::mem::replace(&mut states[process], new);
            assert_eq!(
                encoding.replace(code, process, old, new),
                encoding.encode(&states)
            );
        }
    }

    fn packs<W: Word>(n: usize, size: usize) {
        let packing = Packing::<W>::new(n, size).unwrap();
        round_trips(&packing, &vec![size; n]);
    }

    #[test]
    fn packing_works_up_to_the_last_bit_of_each_word() {
        packs::<u128>(5, 12);
        packs::<u128>(3, 1);
        packs::<u128>(64, 2);
        packs::<u128>(4, 65536);
        packs::<u128>(13, 220);
        packs::<u128>(16, 256);
        packs::<U1024>(23, 462);
        packs::<U1024>(64, 64);
        packs::<U1024>(128, 256);
    }

    #[test]
    fn a_ring_that_does_not_fit_is_refused() {
        assert!(Packing::<u128>::new(129, 2).is_none());
        assert!(Packing::<U1024>::new(128, 257).is_none());
        assert!(Radix::new(&[10; 20]).is_none());
    }

    #[test]
    fn radix_works_with_and_without_padding() {
        let sizes = [3, 1, 5, 2, 7];
        let plain = Radix::new(&sizes).unwrap();
        assert_eq!(plain.bound(), 210);
        round_trips(&plain, &sizes);
        let padded = Radix::padded(&sizes, 3, 64).unwrap();
        assert_eq!((padded.weight(Process(3)), padded.bound()), (64, 64 * 14));
        round_trips(&padded, &sizes);
        assert_eq!(Radix::padded(&sizes, 5, 64).unwrap().bound(), 256);
    }
}
