//! Runs a protocol on plain variables and a list of messages, with no packing and no bounds.

use crate::protocol::{BitField, Envelope, Event, Machine, Phase, Store};
use crate::{Action, Channels, Kind, Message, Process, Property, Site, Step, Trace};

/// A state of a [`Machine`].
#[derive(Clone)]
pub struct Replayer<'a> {
    machine: &'a Machine,
    pub variables: Vec<u64>,
    /// The messages under way, the oldest first.
    pub under_way: Vec<(Message, Envelope)>,
    /// What the current step has sent.
    sent: Vec<Message>,
}

impl Store for Replayer<'_> {
    fn get(&self, field: BitField) -> u64 {
        self.variables[field.index as usize]
    }

    fn set(&mut self, field: BitField, value: u64) {
        self.variables[field.index as usize] = value;
    }

    fn post(&mut self, letter: Envelope) {
        let net = &self.machine.net;
        let (mut from, mut to) = net.ends(letter.link);
        if !letter.kind.goes_up() {
            (from, to) = (to, from);
        }
        let stamp = match letter.kind {
            Kind::Request if self.machine.numbered => {
                self.get(net.requesters[net.links[letter.link].requester].stamp) + 1
            }
            _ => letter.clock,
        };
        let message = Message {
            from,
            to,
            kind: letter.kind,
            stamp: (stamp > 0).then_some(stamp),
        };
        self.sent.push(message);
        if from != to {
            self.under_way.push((message, letter));
        }
    }
}

impl<'a> Replayer<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        Self {
            machine,
            variables: vec![0; machine.layout.fields()],
            under_way: Vec::new(),
            sent: Vec::new(),
        }
    }

    fn in_phase(&self, phase: Phase) -> Vec<Process> {
        let requesters = self.machine.net.requesters.iter();
        let matching = requesters.filter(|requester| self.get(requester.phase) == phase as u64);
        matching.map(|requester| requester.process).collect()
    }

    /// Takes a step, or returns `None` if the rules do not allow it now.
    pub fn step(&mut self, event: Event) -> Option<Step> {
        let machine = self.machine;
        let own_move = |requester: usize, phase, action| {
            let process = machine.net.requesters[requester].process;
            let allowed = self.in_phase(phase).contains(&process);
            allowed.then_some((Site::Process(process), action))
        };
        let (process, action) = match event {
            Event::Request(requester) => own_move(requester, Phase::Idle, Action::Request)?,
            Event::Exit(requester) => own_move(requester, Phase::Inside, Action::Exit)?,
            Event::Receive(letter) => {
                let place = self.under_way.iter().position(|sent| sent.1 == letter)?;
                let message = self.under_way[place].0;
                let mut older = self.under_way[..place].iter().map(|sent| sent.0);
                let overtakes = older.any(|m| (m.from, m.to) == (message.from, message.to));
                if overtakes && machine.channels == Channels::Fifo {
                    return None;
                }
                self.under_way.remove(place);
                (message.to, Action::Receive(message))
            }
        };
        let were_inside = self.in_phase(Phase::Inside).len();
        machine.fire(self, event);
        Some(Step {
            process,
            action,
            sends: std::mem::take(&mut self.sent),
            enters: self.in_phase(Phase::Inside).len() > were_inside,
        })
    }
}

/// Tells `events` as a trace, if the rules allow each and the last state breaks `property`.
pub fn replay(machine: &Machine, events: &[Event], property: Property) -> Option<Trace> {
    let mut execution = Replayer::new(machine);
    let steps = events.iter().map(|&event| execution.step(event));
    let steps = steps.collect::<Option<_>>()?;
    let inside = execution.in_phase(Phase::Inside);
    let waits = match property {
        Property::Exclusion if inside.len() > 1 => Vec::new(),
        Property::NoDeadlock
            if inside.is_empty()
                && execution.under_way.is_empty()
                && !execution.in_phase(Phase::Waiting).is_empty() =>
        {
            machine.waits(&mut execution)
        }
        _ => return None,
    };
    Some(Trace {
        steps,
        inside,
        waits,
    })
}
