//! One breadth-first search for both properties.

use crate::packed::{Packed, PackedMachine, State};
use crate::protocol::{MAX_WORDS, Machine, TooWide};
use crate::replay::replay;
use crate::{Options, Property, Quorums, Trace};
use itertools::Itertools;
use ringcheck_base::{Budget, Limit};
use ringcheck_explore::Bfs;

/// When a search gives up, in states. It stops before a level that is likely to pass the number.
#[derive(Clone, Copy)]
pub struct Patience {
    pub before_failure: u64,
    pub after_failure: u64,
}

/// What a search found.
#[derive(Clone, Default)]
pub struct Exploration {
    /// A replayed counterexample for each of [`Property::ALL`], or none.
    pub traces: [Option<Trace>; 2],
    pub states: u64,
    /// Every state within this many steps was examined.
    pub depth: usize,
    /// Why a property without a counterexample is not proved.
    pub limit: Option<Limit>,
}

/// Why a search stops that has memory and time left. [`Limit::reason`] gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unexplored {
    /// A state takes too many bits.
    #[error("a state does not fit in {MAX_WORDS} words of 64 bits; let fewer processes ask")]
    TooWide,
    /// A step was left out, as its result did not fit.
    #[error("a variable or a channel outgrew the bits that it was given")]
    Overflow,
    /// The search passed [`Options::patience`].
    #[error("the other property has failed, and the search was cut short")]
    CutShort,
}

impl From<TooWide> for Limit {
    fn from(_: TooWide) -> Self {
        Self::method(Unexplored::TooWide)
    }
}

/// `on_level` sees what is known after each level.
pub fn search(
    quorums: &Quorums,
    options: &Options,
    patience: Patience,
    budget: &Budget,
    on_level: &mut dyn FnMut(&Exploration),
) -> Exploration {
    let mut search = Exploration::default();
    let mut run = || {
        let machine = Machine::new(quorums, options)?;
        let packing = PackedMachine::new(&machine, |link| machine.traffic(link))?;
        search.run(&packing, patience, budget, on_level)
    };
    search.limit = run().err();
    search
}

impl Exploration {
    pub fn run(
        &mut self,
        packing: &PackedMachine,
        patience: Patience,
        budget: &Budget,
        on_level: &mut dyn FnMut(&Exploration),
    ) -> Result<(), Limit> {
        let levels = match packing.words {
            ..=2 => Self::levels::<2>,
            3 => Self::levels::<3>,
            4 => Self::levels::<4>,
            5 | 6 => Self::levels::<6>,
            _ => Self::levels::<MAX_WORDS>,
        };
        levels(self, packing, patience, budget, on_level)
    }

    fn levels<const W: usize>(
        &mut self,
        packing: &PackedMachine,
        patience: Patience,
        budget: &Budget,
        on_level: &mut dyn FnMut(&Exploration),
    ) -> Result<(), Limit> {
        let system = Packed::<W>(packing);
        let mut bfs = Bfs::new(&system, [State::START], budget)?;
        let mut width = 1;
        self.states = 1;
        loop {
            // Nobody asks in the first state, so it breaks neither property.
            let deeper = bfs.advance();
            let previous_width = std::mem::replace(&mut width, bfs.count() - self.states);
            // How much of an unfinished level is in depends on timing, so it is not counted.
            let deeper = deeper?;
            if packing.overflowed() {
                return Err(Limit::method(Unexplored::Overflow));
            }
            if !deeper {
                return Ok(());
            }
            (self.states, self.depth) = (bfs.count(), bfs.depth());
            for (trace, property) in self.traces.iter_mut().zip(Property::ALL) {
                if trace.is_none() {
                    let found = bfs.find(|state| system.violates(state, property));
                    *trace = found.map(|node| tell(&system, &bfs.path(node), property));
                }
            }
            on_level(self);
            let allowed = match self.traces.iter().flatten().count() {
                0 => patience.before_failure,
                1 => patience.after_failure,
                _ => return Ok(()),
            };
            if self.states + width * width / previous_width > allowed {
                return Err(Limit::method(Unexplored::CutShort));
            }
        }
    }
}

/// Finds the event of each step on `path`, and replays the events without the packing.
fn tell<const W: usize>(system: &Packed<W>, path: &[State<W>], property: Property) -> Trace {
    let events = path.iter().tuple_windows().map(|(&from, &to)| {
        let mut taken = None;
        system.steps(from, 0, |event, next, _| {
            taken = taken.or((next == to).then_some(event));
        });
        taken.expect("a path is made of steps")
    });
    let trace = replay(system.0.machine, &events.collect_vec(), property);
    trace.expect("the rules allow what the search found")
}

#[cfg(test)]
mod tests;
