//! What a rule can do during one step: read and write variables, send, and enter.

use super::layout::BitField;
use super::network::Network;
use crate::Kind;
use strum::VariantArray;

/// Holds the variables and the channels: packed for the search, or plainly for a replay.
pub trait Store {
    fn get(&self, field: BitField) -> u64;
    fn set(&mut self, field: BitField, value: u64);
    /// Sends a message on a link. On a local link there is no channel to put it in.
    fn post(&mut self, letter: Envelope);
}

/// A message on a link. Its kind says which way it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Envelope {
    pub link: usize,
    pub kind: Kind,
    /// The sender's clock in Lamport's protocol, and 0 in the others.
    pub clock: u64,
}

/// Where a requester is in its one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Idle,
    Waiting,
    Inside,
    Done,
}

impl Phase {
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        match bits & 3 {
            0 => Self::Idle,
            1 => Self::Waiting,
            2 => Self::Inside,
            _ => Self::Done,
        }
    }
}

/// One step of one process.
pub struct Turn<'a, S> {
    pub net: &'a Network,
    store: &'a mut S,
    /// The process's link to itself.
    local_link: usize,
    /// The kinds sent on that link and not yet handled, a byte each, the oldest lowest.
    local: u64,
}

impl<'a, S: Store> Turn<'a, S> {
    #[inline]
    pub fn new(net: &'a Network, store: &'a mut S) -> Self {
        Self {
            net,
            store,
            local_link: 0,
            local: 0,
        }
    }

    #[inline]
    pub fn get(&self, field: BitField) -> u64 {
        self.store.get(field)
    }

    #[inline]
    pub fn set(&mut self, field: BitField, value: u64) {
        self.store.set(field, value);
    }

    /// Adds to a field that holds a set, and returns the set.
    #[inline]
    pub fn insert(&mut self, field: BitField, member: usize) -> u64 {
        let members = self.get(field) | 1 << member;
        self.set(field, members);
        members
    }

    #[inline]
    pub fn phase(&self, requester: usize) -> Phase {
        Phase::from_bits(self.get(self.net.requesters[requester].phase))
    }

    #[inline]
    pub fn set_phase(&mut self, requester: usize, phase: Phase) {
        self.set(self.net.requesters[requester].phase, phase as u64);
    }

    /// The rank of a request: the least comes first. Requesters are in the order of their numbers.
    #[inline]
    pub fn rank(&self, requester: usize) -> (u64, usize) {
        (self.get(self.net.requesters[requester].stamp), requester)
    }

    /// Notes the sequence number of a REQUEST that arrives on `link`.
    ///
    /// The highest number seen matters only until a process makes its one request, and then stays
    /// in its stamp.
    #[inline]
    pub fn observe(&mut self, link: usize) {
        let link = &self.net.links[link];
        if let Some(own) = self.net.nodes[link.arbiter].requester
            && self.phase(own) == Phase::Idle
        {
            let highest = self.rank(own).0.max(self.rank(link.requester).0 + 1);
            self.set(self.net.requesters[own].stamp, highest);
        }
    }

    #[inline]
    pub fn send(&mut self, link: usize, kind: Kind) {
        self.send_at(link, kind, 0);
    }

    #[inline]
    pub fn send_at(&mut self, link: usize, kind: Kind, clock: u64) {
        if self.net.links[link].is_local {
            // A process never has more than three messages to itself pending.
            let pending = (64 - self.local.leading_zeros()).next_multiple_of(8);
            self.local |= (kind as u64 + 1) << pending;
            self.local_link = link;
        }
        self.store.post(Envelope { link, kind, clock });
    }

    /// Sends to all of a requester's arbiters, in ascending order.
    #[inline]
    pub fn send_all(&mut self, requester: usize, kind: Kind, clock: u64) {
        for link in self.net.requesters[requester].links.clone() {
            self.send_at(link, kind, clock);
        }
    }

    /// Sends RELEASE to the arbiters that a requester informs, in ascending order.
    #[inline]
    pub fn release(&mut self, requester: usize) {
        for link in self.net.requesters[requester].links.clone() {
            if self.net.links[link].informs {
                self.send(link, Kind::Release);
            }
        }
    }

    /// The oldest message that the process has sent to itself.
    #[inline]
    pub fn take_local(&mut self) -> Option<Envelope> {
        let code = usize::from(self.local as u8).checked_sub(1)?;
        self.local >>= 8;
        Some(Envelope {
            link: self.local_link,
            kind: Kind::VARIANTS[code],
            clock: 0,
        })
    }
}

/// The members of a set that is held as bits, in ascending order.
#[inline]
pub fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}
