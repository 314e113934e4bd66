//! Lamport's protocol: everyone queues every request, in the order of logical clocks.

use super::turn::{Turn, members};
use super::{
    BitField, Envelope, Layout, Network, Phase, ProtocolRules, Store, TooWide, Traffic, bits_for,
};
use crate::Kind;

pub struct Lamport {
    clock: Vec<BitField>,
    /// For each process, the set of slots whose requests it has queued.
    queue: Vec<BitField>,
    /// For each waiting requester, the set of nodes that have sent something later than its request.
    ///
    /// What it received before it asked was earlier, since its clock had passed it.
    later: Vec<BitField>,
}

impl Lamport {
    pub fn new(net: &Network, layout: &mut Layout, largest_clock: usize) -> Result<Self, TooWide> {
        Ok(Self {
            clock: net.node_fields(layout, |_| bits_for(largest_clock))?,
            queue: net.node_fields(layout, |clients| clients)?,
            later: net.requester_fields(layout, |peers| peers + 1)?,
        })
    }

    /// Moves the clock of `node` past itself and past `seen`.
    #[inline]
    fn tick(&self, turn: &mut Turn<impl Store>, node: usize, seen: u64) -> u64 {
        let clock = turn.get(self.clock[node]).max(seen) + 1;
        turn.set(self.clock[node], clock);
        clock
    }

    /// The requesters that precede `own` in its queue.
    #[inline]
    fn ahead(&self, turn: &Turn<impl Store>, own: usize) -> impl Iterator<Item = usize> {
        let node = turn.net.requesters[own].node;
        members(turn.get(self.queue[node]))
            .map(move |slot| turn.net.links[turn.net.nodes[node].clients[slot]].requester)
            .filter(move |&other| turn.rank(other) < turn.rank(own))
    }

    #[inline]
    fn try_to_enter(&self, turn: &mut Turn<impl Store>, own: usize) {
        let heard = turn.get(self.later[own]).count_ones() as usize;
        if heard == turn.net.requesters[own].links.len() && self.ahead(turn, own).next().is_none() {
            turn.set(self.later[own], 0);
            turn.set_phase(own, Phase::Inside);
        }
    }
}

impl ProtocolRules for Lamport {
    fn traffic(&self, _: &Network, _: usize) -> Traffic {
        Traffic {
            kinds: &[Kind::Request, Kind::Ack, Kind::Release],
            up: 2,
            down: 1,
        }
    }

    #[inline]
    fn request(&self, turn: &mut Turn<impl Store>, own: usize) {
        let requester = &turn.net.requesters[own];
        let clock = self.tick(turn, requester.node, 0);
        turn.set(requester.stamp, clock);
        turn.send_all(own, Kind::Request, clock);
        self.try_to_enter(turn, own);
    }

    #[inline]
    fn receive(&self, turn: &mut Turn<impl Store>, letter: Envelope) {
        let link = turn.net.links[letter.link];
        let asker = turn.net.requesters[link.requester].node;
        let (sender, node) = match letter.kind {
            Kind::Ack => (link.arbiter, asker),
            _ => (asker, link.arbiter),
        };
        let clock = self.tick(turn, node, letter.clock);
        let queue = self.queue[node];
        match letter.kind {
            Kind::Request => {
                turn.insert(queue, link.slot);
                turn.send_at(letter.link, Kind::Ack, clock);
            }
            Kind::Release => turn.set(queue, turn.get(queue) & !(1 << link.slot)),
            _ => {}
        }
        if let Some(own) = turn.net.nodes[node].requester
            && turn.phase(own) == Phase::Waiting
        {
            if (letter.clock, sender) > (turn.rank(own).0, node) {
                turn.insert(self.later[own], sender);
            }
            self.try_to_enter(turn, own);
        }
    }

    #[inline]
    fn exit(&self, turn: &mut Turn<impl Store>, own: usize) {
        let clock = self.tick(turn, turn.net.requesters[own].node, 0);
        turn.send_all(own, Kind::Release, clock);
    }

    fn blocker(&self, turn: &Turn<impl Store>, link: usize) -> Option<usize> {
        let link = turn.net.links[link];
        let peer = turn.net.nodes[link.arbiter].requester?;
        self.ahead(turn, link.requester)
            .find(|&other| other == peer)
    }
}
