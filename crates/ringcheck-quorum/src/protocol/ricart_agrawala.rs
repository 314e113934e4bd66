//! Ricart and Agrawala's protocol: ask everyone, and defer the reply to a later request.

use super::turn::{Turn, members};
use super::{
    BitField, Envelope, Layout, Network, Phase, ProtocolRules, Store, TooWide, Traffic, bits_for,
};
use crate::Kind;

pub struct RicartAgrawala {
    /// For each waiting requester, the replies that it has received.
    replies: Vec<BitField>,
    /// For each process, the set of slots to which it owes a reply.
    deferred: Vec<BitField>,
}

impl RicartAgrawala {
    pub fn new(net: &Network, layout: &mut Layout) -> Result<Self, TooWide> {
        Ok(Self {
            replies: net.requester_fields(layout, bits_for)?,
            deferred: net.node_fields(layout, |clients| clients)?,
        })
    }

    #[inline]
    fn count(&self, turn: &mut Turn<impl Store>, requester: usize, replies: u64) {
        if replies == turn.net.requesters[requester].links.len() as u64 {
            turn.set(self.replies[requester], 0);
            turn.set_phase(requester, Phase::Inside);
            // Everyone has seen the number, and a process that is inside defers without it.
            turn.set(turn.net.requesters[requester].stamp, 0);
        } else {
            turn.set(self.replies[requester], replies);
        }
    }
}

impl ProtocolRules for RicartAgrawala {
    fn traffic(&self, _: &Network, _: usize) -> Traffic {
        Traffic {
            kinds: &[Kind::Request, Kind::Reply],
            up: 1,
            down: 1,
        }
    }

    #[inline]
    fn request(&self, turn: &mut Turn<impl Store>, requester: usize) {
        turn.send_all(requester, Kind::Request, 0);
        self.count(turn, requester, 0);
    }

    #[inline]
    fn receive(&self, turn: &mut Turn<impl Store>, letter: Envelope) {
        let link = turn.net.links[letter.link];
        if letter.kind == Kind::Reply {
            let replies = turn.get(self.replies[link.requester]) + 1;
            return self.count(turn, link.requester, replies);
        }
        turn.observe(letter.link);
        let comes_first = |own: usize| match turn.phase(own) {
            Phase::Inside => true,
            Phase::Waiting => turn.rank(own) < turn.rank(link.requester),
            Phase::Idle | Phase::Done => false,
        };
        let own = turn.net.nodes[link.arbiter].requester;
        if own.is_some_and(comes_first) {
            turn.insert(self.deferred[link.arbiter], link.slot);
        } else {
            turn.send(letter.link, Kind::Reply);
        }
    }

    #[inline]
    fn exit(&self, turn: &mut Turn<impl Store>, requester: usize) {
        let node = turn.net.requesters[requester].node;
        for slot in members(turn.get(self.deferred[node])) {
            turn.send(turn.net.nodes[node].clients[slot], Kind::Reply);
        }
        turn.set(self.deferred[node], 0);
    }

    fn blocker(&self, turn: &Turn<impl Store>, link: usize) -> Option<usize> {
        let link = turn.net.links[link];
        let is_deferred = turn.get(self.deferred[link.arbiter]) >> link.slot & 1 == 1;
        let peer = turn.net.nodes[link.arbiter].requester;
        peer.filter(|_| is_deferred)
    }
}
