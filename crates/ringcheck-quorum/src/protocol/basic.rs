//! Arbiters that serve in the order of arrival: `basic`, `ordered` and `sanders`.

use super::turn::Turn;
use super::{
    BitField, Envelope, Layout, Network, Phase, ProtocolRules, Store, TooWide, Traffic, bits_for,
};
use crate::Kind;

pub struct Basic {
    /// Whether a requester waits for each GRANT before it asks the next arbiter.
    ordered: bool,
    /// For each arbiter, the holder and then the queue. Each is a digit, its slot + 1, from the lowest.
    line: Vec<BitField>,
    /// For each requester, the GRANTs that it has received while waiting.
    grants: Vec<BitField>,
}

impl Basic {
    pub fn new(net: &Network, layout: &mut Layout, ordered: bool) -> Result<Self, TooWide> {
        Ok(Self {
            ordered,
            line: net.node_fields(layout, |clients| clients * bits_for(clients))?,
            grants: net.requester_fields(layout, |arbiters| bits_for(arbiters - 1))?,
        })
    }

    /// A free arbiter grants from the head of `line` until it locks, and keeps the rest.
    #[inline]
    fn serve(&self, turn: &mut Turn<impl Store>, arbiter: usize, mut line: u64) {
        let clients = &turn.net.nodes[arbiter].clients;
        while let Some(link) = head(line, clients) {
            turn.send(link, Kind::Grant);
            if turn.net.links[link].informs {
                break;
            }
            line >>= bits_for(clients.len());
        }
        turn.set(self.line[arbiter], line);
    }
}

/// The link of the lowest digit.
#[inline]
fn head(line: u64, clients: &[usize]) -> Option<usize> {
    let digit = line as usize & ((1 << bits_for(clients.len())) - 1);
    Some(clients[digit.checked_sub(1)?])
}

impl ProtocolRules for Basic {
    /// Each message on a link is sent only after the one before it has arrived.
    fn traffic(&self, _: &Network, _: usize) -> Traffic {
        Traffic {
            kinds: &[Kind::Request, Kind::Grant, Kind::Release],
            up: 1,
            down: 1,
        }
    }

    #[inline]
    fn request(&self, turn: &mut Turn<impl Store>, requester: usize) {
        if self.ordered {
            turn.send(turn.net.requesters[requester].links.start, Kind::Request);
        } else {
            turn.send_all(requester, Kind::Request, 0);
        }
    }

    #[inline]
    fn receive(&self, turn: &mut Turn<impl Store>, letter: Envelope) {
        let link = turn.net.links[letter.link];
        let line = turn.get(self.line[link.arbiter]);
        let digit = bits_for(turn.net.nodes[link.arbiter].clients.len());
        let newcomer = link.slot as u64 + 1;
        match letter.kind {
            Kind::Request if line == 0 => self.serve(turn, link.arbiter, newcomer),
            Kind::Request => {
                let end = bits_for(line as usize).next_multiple_of(digit);
                turn.set(self.line[link.arbiter], line | newcomer << end);
            }
            Kind::Release => self.serve(turn, link.arbiter, line >> digit),
            Kind::Grant => {
                let grants = turn.get(self.grants[link.requester]) + 1;
                if grants == turn.net.requesters[link.requester].links.len() as u64 {
                    turn.set(self.grants[link.requester], 0);
                    turn.set_phase(link.requester, Phase::Inside);
                } else {
                    turn.set(self.grants[link.requester], grants);
                    if self.ordered {
                        turn.send(letter.link + 1, Kind::Request);
                    }
                }
            }
            kind => unreachable!("{kind} is not sent"),
        }
    }

    #[inline]
    fn exit(&self, turn: &mut Turn<impl Store>, requester: usize) {
        turn.release(requester);
    }

    fn blocker(&self, turn: &Turn<impl Store>, link: usize) -> Option<usize> {
        let arbiter = turn.net.links[link].arbiter;
        let clients = &turn.net.nodes[arbiter].clients;
        let line = turn.get(self.line[arbiter]);
        let mut queue = (1..clients.len()).map(|k| line >> (k * bits_for(clients.len())));
        let is_queued = queue.any(|rest| head(rest, clients) == Some(link));
        let holder = head(line, clients).filter(|_| is_queued)?;
        Some(turn.net.links[holder].requester)
    }
}
