//! The sizes past which a model is refused.

/// The bytes of a model's text.
pub const SOURCE_BYTES: usize = 4 << 20;
/// Brackets, calls, prefix operators and `if`s inside one another. Chains of operators and of
/// `else if` do not count.
pub const NESTING: usize = 100;
/// The variables of a process.
pub const VARIABLES: usize = 64;
/// The rules, counting each value of a `for`.
pub const RULES: usize = 65_536;
/// The ways in which the `random`s of one branch can fall.
pub const DRAWS: usize = 65_536;
/// The operations that `for` and `random` expand to, and likewise the `expect` lines.
pub const EXPANSION: usize = 2_000_000;
/// The different conditions that the ring conditions count.
pub const TERMS: usize = 32;
/// The processes of a ring.
pub const PROCESSES: usize = 10_000_000;
/// The checks that the `expect` lines of one model ask for.
pub const EXPECTATIONS: usize = 10_000;
/// The states of one process in a rule table.
pub const STATES: usize = 65_535;
/// The different rule tables of one ring.
pub const KINDS: usize = 4_096;
