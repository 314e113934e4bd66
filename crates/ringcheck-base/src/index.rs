//! Numbers that say what they number.

/// Defines an index as a type of its own, so that one kind cannot stand in for another. It indexes
/// slices and vectors, and prints as its number.
#[macro_export]
macro_rules! index_type {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident($integer:ty);) => {
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
        $(#[$attribute])*
        $visibility struct $name(pub $integer);

        #[allow(dead_code, reason = "not every index needs them all")]
        impl $name {
            /// The one with this number, which must fit.
            #[inline(always)]
            pub const fn new(index: usize) -> Self {
                debug_assert!(index <= <$integer>::MAX as usize);
                Self(index as $integer)
            }

            /// Its number.
            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// The first `count`, ascending.
            #[inline(always)]
            pub fn all(
                count: usize,
            ) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
                (0..count).map(Self::new)
            }

            /// Each of `items`, after the one that has its number.
            #[inline(always)]
            pub fn enumerate<T>(
                items: impl IntoIterator<Item = T>,
            ) -> impl Iterator<Item = (Self, T)> {
                (items.into_iter().enumerate()).map(|(index, item)| (Self::new(index), item))
            }
        }

        impl std::hash::Hash for $name {
            #[inline(always)]
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                self.0.hash(hasher);
            }

            /// Several at a time, as for plain numbers. Configurations and rows are long keys.
            #[inline]
            fn hash_slice<H: std::hash::Hasher>(items: &[Self], hasher: &mut H) {
                const BITS: u32 = <$integer>::BITS;
                let (words, rest) = items.as_chunks::<{ (u128::BITS / BITS) as usize }>();
                let pack = |word: u128, item: &Self| word << BITS | item.0 as u128;
                for word in words {
                    hasher.write_u128(word.iter().fold(0, pack));
                }
                hasher.write_u128(rest.iter().fold(0, pack));
            }
        }

        impl From<$integer> for $name {
            #[inline(always)]
            fn from(number: $integer) -> Self {
                Self(number)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&self.0, f)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&self.0, f)
            }
        }

        $crate::index_type!($name indexes [T]);
        $crate::index_type!($name indexes Vec<T>);
    };
    ($name:ident indexes $list:ty) => {
        impl<T> std::ops::Index<$name> for $list {
            type Output = T;

            #[inline(always)]
            fn index(&self, index: $name) -> &T {
                &self[index.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $list {
            #[inline(always)]
            fn index_mut(&mut self, index: $name) -> &mut T {
                &mut self[index.index()]
            }
        }
    };
}
