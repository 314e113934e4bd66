//! Sets of configurations as arrays of bits, and operations on whole sets.
//!
//! The first few processes are *low* and the rest *high*. The configurations that agree on all high
//! processes form a *block*: a short run of bits in mixed-radix order, padded to whole *tiles* of
//! 512 bits. A move of a high process then leads from one block to the same bits of another, and a
//! move of a low process is a shift within the block. Masks, built once from the rule tables, say
//! which bits each move applies to.

mod conditions;
mod kernel;
mod layout;
mod moves;
mod query;
mod set;
mod space;
mod sweep;
mod synchronous;
mod tile;

pub(crate) use layout::BlockLayout;
pub(super) use moves::{BlockMoves, Heading};
pub(super) use query::{BitCounter, ProcessTest, Query, QueryBuilder};
pub(super) use set::BitSet;
pub(super) use space::Space;
pub(super) use synchronous::SynchronousStep;
