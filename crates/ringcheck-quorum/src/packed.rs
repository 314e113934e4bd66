//! A protocol's states as rows of words, for the search.
//!
//! A channel is a row of digits, the oldest message lowest. A digit is never 0, so that an empty
//! channel is 0. An unordered channel keeps its digits sorted, so that equal contents are equal.
//!
//! Two steps of different sites that can both be taken commute: neither disables the other, and both
//! orders end in the same state. A step reads and writes the variables of its own site, takes a
//! message that is in a channel already, and adds others behind those that are. The one variable
//! that sites share is a requester's stamp, and neither step changes it while the other reads it:
//!
//! - Others read it only for a request that reaches them, waits there or holds their grant. Its owner
//!   sets it before there is such a request.
//! - `ricart-agrawala` clears it on entry, when everyone has answered and so has read it for good.
//! - An arbiter with priorities clears it on a RELEASE after which no arbiter is locked for that
//!   request. Only another RELEASE changes that condition, and of two the later one clears it.
//!
//! So most orders can be left out, with sleep sets. Each step has a *source*, which is a
//! requester's own move or a channel, and the sources are in a fixed order. After a step, the
//! earlier sources that had a step to offer are asleep, until their process acts. A path with a
//! sleeping step can be reordered to an equally long one that is earlier in dictionary order, so the
//! earliest shortest path to a state has none. Its prefixes are earliest shortest paths too, and the
//! search keeps at most their sleep sets. Hence every state is still reached, at its true depth.

use crate::protocol::{
    BitField, Envelope, Event, MAX_WORDS, Machine, Phase, Store, TooWide, Traffic, bits_for,
};
use crate::{Channels, Kind, Property, Site};
use ringcheck_base::Processes;
use ringcheck_explore::System;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use strum::VariantArray;

/// The variables and the channels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State<const W: usize>([u64; W]);

impl<const W: usize> State<W> {
    /// Nobody has asked.
    pub const START: Self = Self([0; W]);

    #[inline]
    fn get(&self, field: BitField) -> u64 {
        self.0[field.word as usize] >> field.shift & field.max
    }
}

impl<const W: usize> Hash for State<W> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

/// Where a step comes from, in terms of sleep sets.
#[derive(Clone, Copy, Default)]
struct StepOrigin {
    /// Its bit. Only 64 sources have one, and the rest never sleep.
    bit: u64,
    /// The sources that sleep on through its step.
    undisturbed: u64,
}

/// The channel from one process to another.
#[derive(Clone, Copy)]
struct Channel {
    field: BitField,
    source: StepOrigin,
    /// A digit has a code in its low bits, and above them a clock.
    code_bits: u8,
    digit_bits: u8,
    /// The link and the kind of each code - 1.
    meanings: [(u16, Kind); Kind::VARIANTS.len()],
}

/// How one kind is sent on one link.
#[derive(Clone, Copy)]
enum Route {
    /// The process sends to itself.
    Local,
    /// The protocol said that this is never sent.
    Unforeseen,
    Through {
        channel: u16,
        code: u8,
    },
}

/// A machine with its channels laid out.
pub struct PackedMachine<'a> {
    pub machine: &'a Machine,
    /// The source of each requester's request and exit.
    moves: Vec<StepOrigin>,
    channels: Vec<Channel>,
    routes: Vec<[Route; Kind::VARIANTS.len()]>,
    /// The bits that belong to channels.
    channel_bits: [u64; MAX_WORDS],
    /// The channel of each of those bits.
    channel_at: [[u16; 64]; MAX_WORDS],
    pub words: usize,
    /// Whether a step was left out because its result did not fit.
    overflowed: AtomicBool,
}

impl<'a> PackedMachine<'a> {
    /// Makes each channel large enough for the `traffic` of the links that use it.
    pub fn new(machine: &'a Machine, traffic: impl Fn(usize) -> Traffic) -> Result<Self, TooWide> {
        let net = &machine.net;
        let mut routes = vec![[Route::Local; Kind::VARIANTS.len()]; net.links.len()];
        let mut needs: BTreeMap<_, (usize, Vec<(u16, Kind)>)> = BTreeMap::new();
        for link in (0..net.links.len()).filter(|&link| !net.links[link].is_local) {
            routes[link].fill(Route::Unforeseen);
            let ((requester, arbiter), traffic) = (net.ends(link), traffic(link));
            for (to, from, goes_up, room) in [
                (arbiter, requester, true, traffic.up),
                (requester, arbiter, false, traffic.down),
            ] {
                let (capacity, meanings) = needs.entry((to, from)).or_default();
                let kinds = traffic
                    .kinds
                    .iter()
                    .filter(|kind| kind.goes_up() == goes_up);
                meanings.extend(kinds.map(|&kind| (link as u16, kind)));
                *capacity += room;
            }
        }
        let movers = net.requesters.iter().map(|requester| {
            (
                Site::Process(requester.process),
                Site::Process(requester.process),
            )
        });
        let ends: Vec<_> = movers.chain(needs.keys().copied()).collect();
        let mut moves = sources(&ends, machine.channels);
        let receipts = moves.split_off(net.requesters.len());
        let mut layout = machine.layout.clone();
        let mut channels = Vec::new();
        let (mut channel_bits, mut channel_at) = ([0; MAX_WORDS], [[0; 64]; MAX_WORDS]);
        for (channel, (capacity, meanings)) in (0..).zip(needs.into_values()) {
            let code_bits = bits_for(meanings.len());
            let digit_bits = code_bits + bits_for(machine.largest_clock);
            let field = layout.bits(capacity * digit_bits)?;
            channel_bits[field.word as usize] |= field.max << field.shift;
            channel_at[field.word as usize][field.shift as usize..][..capacity * digit_bits]
                .fill(channel);
            for (code, &(link, kind)) in (1..).zip(&meanings) {
                routes[link as usize][kind as usize] = Route::Through { channel, code };
            }
            channels.push(Channel {
                field,
                source: receipts[channel as usize],
                code_bits: code_bits as u8,
                digit_bits: digit_bits as u8,
                meanings: std::array::from_fn(|code| meanings[code % meanings.len()]),
            });
        }
        Ok(Self {
            machine,
            moves,
            channels,
            routes,
            channel_bits,
            channel_at,
            words: layout.words(),
            overflowed: AtomicBool::new(false),
        })
    }

    /// Whether some step was left out. If so, no search of these states is complete.
    pub fn overflowed(&self) -> bool {
        self.overflowed.load(Relaxed)
    }
}

/// A source for each pair of the process that acts and the process that sends.
fn sources(ends: &[(Site, Site)], channels: Channels) -> Vec<StepOrigin> {
    let bit = |index: usize| 1u64.unbounded_shl(index as u32);
    let source = |(index, &(actor, _)): (usize, &(Site, Site))| {
        // What is sent to an unordered channel can be received at once, and has not been tried.
        let is_apart = |&(_, &(to, from)): &(usize, &(Site, Site))| {
            to != actor && (from != actor || channels == Channels::Fifo)
        };
        let apart = ends.iter().enumerate().filter(is_apart);
        StepOrigin {
            bit: bit(index),
            undisturbed: apart.map(|(other, _)| bit(other)).sum(),
        }
    };
    ends.iter().enumerate().map(source).collect()
}

/// A state that a step is changing.
struct Draft<'a, const W: usize> {
    packing: &'a PackedMachine<'a>,
    state: State<W>,
    /// Not 0 once something has not fitted.
    excess: u64,
}

impl<const W: usize> Store for Draft<'_, W> {
    #[inline]
    fn get(&self, field: BitField) -> u64 {
        self.state.get(field)
    }

    #[inline]
    fn set(&mut self, field: BitField, value: u64) {
        self.excess |= value & !field.max;
        let word = &mut self.state.0[field.word as usize];
        *word ^= ((*word >> field.shift ^ value) & field.max) << field.shift;
    }

    #[inline]
    fn post(&mut self, letter: Envelope) {
        let (channel, code) = match self.packing.routes[letter.link][letter.kind as usize] {
            Route::Local => return,
            Route::Unforeseen => return self.excess = 1,
            Route::Through { channel, code } => (&self.packing.channels[channel as usize], code),
        };
        let digit = u64::from(code) | letter.clock << channel.code_bits;
        let digit_max = (1 << channel.digit_bits) - 1;
        let content = self.get(channel.field);
        // The digit must fit, and the last place must be free.
        self.excess |= digit & !digit_max | content & !(channel.field.max >> channel.digit_bits);
        let fifo = self.packing.machine.channels == Channels::Fifo;
        let (mut rest, mut place) = (content, 0);
        while rest != 0 && (fifo || rest & digit_max < digit) {
            rest >>= channel.digit_bits;
            place += channel.digit_bits;
        }
        let before = content ^ rest << place;
        let joined = before | (rest << channel.digit_bits | digit) << place;
        self.set(channel.field, joined);
    }
}

/// The transition system on states of `W` words, for a packing that needs at most that many.
pub struct Packed<'a, const W: usize>(pub &'a PackedMachine<'a>);

impl<const W: usize> Packed<'_, W> {
    /// Visits each step from `state` that is not `asleep`, with its result and the new sleep set.
    #[inline]
    pub fn steps(
        &self,
        state: State<W>,
        mut asleep: u64,
        mut visit: impl FnMut(Event, State<W>, u64),
    ) {
        let packing = self.0;
        let mut take = |event: Event, state: State<W>, asleep: u64| {
            let mut draft = Draft {
                packing,
                state,
                excess: 0,
            };
            packing.machine.fire(&mut draft, event);
            match draft.excess {
                0 => visit(event, draft.state, asleep),
                _ => packing.overflowed.store(true, Relaxed),
            }
        };
        for (index, requester) in packing.machine.net.requesters.iter().enumerate() {
            let event = match Phase::from_bits(state.get(requester.phase)) {
                Phase::Idle => Event::Request(index),
                Phase::Inside => Event::Exit(index),
                Phase::Waiting | Phase::Done => continue,
            };
            let source = packing.moves[index];
            if asleep & source.bit == 0 {
                asleep |= source.bit;
                take(event, state, asleep & source.undisturbed);
            }
        }
        for word in 0..W {
            let mut busy = state.0[word] & packing.channel_bits[word];
            while busy != 0 {
                let channel = packing.channel_at[word][busy.trailing_zeros() as usize];
                let channel = &packing.channels[channel as usize];
                let field = channel.field;
                busy &= !(field.max << field.shift);
                if asleep & channel.source.bit != 0 {
                    continue;
                }
                asleep |= channel.source.bit;
                let (mut rest, mut place) = (state.get(field), 0);
                loop {
                    let digit = rest & ((1 << channel.digit_bits) - 1);
                    let code = digit & ((1 << channel.code_bits) - 1);
                    let (link, kind) = channel.meanings[code as usize - 1];
                    let letter = Envelope {
                        link: link.into(),
                        kind,
                        clock: digit >> channel.code_bits,
                    };
                    let after = rest >> channel.digit_bits;
                    let mut without = state;
                    without.0[word] ^= (rest ^ after) << place << field.shift;
                    take(
                        Event::Receive(letter),
                        without,
                        asleep & channel.source.undisturbed,
                    );
                    (rest, place) = (after, place + channel.digit_bits);
                    if rest == 0 || packing.machine.channels == Channels::Fifo {
                        break;
                    }
                }
            }
        }
    }

    /// Whether `state` breaks `property`.
    #[inline]
    pub fn violates(&self, state: State<W>, property: Property) -> bool {
        let count = |phase: Phase| {
            let requesters = self.0.machine.net.requesters.iter();
            let phases = requesters.map(|requester| state.get(requester.phase));
            phases.filter(|&bits| bits == phase as u64).count()
        };
        match property {
            Property::Exclusion => count(Phase::Inside) > 1,
            Property::NoDeadlock => {
                (0..W).all(|word| state.0[word] & self.0.channel_bits[word] == 0)
                    && count(Phase::Inside) == 0
                    && count(Phase::Waiting) > 0
            }
        }
    }
}

impl<const W: usize> System for Packed<'_, W> {
    type State = State<W>;

    /// Both properties are about single states, so it does not matter who acts.
    #[inline]
    fn successors(&self, state: State<W>, mut visit: impl FnMut(State<W>, Processes)) {
        self.steps(state, 0, |_, next, _| visit(next, Processes::NONE));
    }

    #[inline]
    fn successors_awake(&self, state: State<W>, asleep: u64, mut visit: impl FnMut(State<W>, u64)) {
        self.steps(state, asleep, |_, next, asleep| visit(next, asleep));
    }
}
