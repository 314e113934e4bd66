//! One candidate table on one ring: its steps, and where each configuration lies.

use super::configurations::{Configurations, PerProcess};
use itertools::Itertools;
use ringcheck_model::{
    Entry, EntryId, Filling, Labels, Local, Process, Processes, Region, RingCondition, Selection,
    Sketch, StepRelation, Tables,
};

/// An entry under a candidate.
pub struct Decided<'a> {
    /// The index of its row, or past the rows if it has none.
    pub row: usize,
    pub entry: &'a Entry,
    pub own: Local,
    pub moves: &'a [Local],
    pub labels: &'a Labels,
}

/// Each entry of `sketch` under `filling`.
pub fn decide<'a>(sketch: &'a Sketch, filling: &Filling) -> Vec<Decided<'a>> {
    let mut decided = Vec::with_capacity(sketch.entries().count());
    sketch.entries().for_each(|entry| {
        let moves = entry.moves(|row| filling[row]);
        decided.push(Decided {
            row: entry.row.map_or(sketch.rows().len(), |row| row.index()),
            entry,
            own: entry.own,
            moves,
            labels: entry.labels(!moves.is_empty()),
        });
    });
    decided
}

/// Where a configuration lies.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// It does not meet the assumption.
    Absent,
    Illegitimate,
    Legitimate,
}

impl Place {
    #[inline]
    pub fn is_in(self, region: Region) -> bool {
        match region {
            Region::Anywhere => self != Self::Absent,
            Region::Legitimate => self == Self::Legitimate,
            Region::Illegitimate => self == Self::Illegitimate,
        }
    }
}

pub struct Candidate<'a> {
    pub sketch: &'a Sketch,
    pub ring: &'a Tables<Entry>,
    pub configurations: &'a Configurations,
    pub relation: StepRelation,
    pub decided: &'a [Decided<'a>],
    /// The place of each configuration, if they are listed.
    pub places: Vec<Place>,
}

impl Candidate<'_> {
    #[inline(always)]
    pub fn with_entries<T>(&self, code: u64, read: impl FnOnce(&[EntryId]) -> T) -> T {
        self.configurations.with_entries(self.ring, code, read)
    }

    /// Where a configuration lies if L is the whole target.
    pub fn place_by_target(&self, code: u64) -> Place {
        let conditions = self.ring.conditions();
        self.with_entries(code, |entries| {
            let meets = |condition: &RingCondition| {
                condition.holds_in(entries.len(), |process| {
                    self.decided[entries[process]].labels
                })
            };
            if !conditions.assumption.as_ref().is_none_or(meets) {
                Place::Absent
            } else if meets(&conditions.target) {
                Place::Legitimate
            } else {
                Place::Illegitimate
            }
        })
    }

    /// Fills in the places of listed configurations. Rotation maps a uniform ring's conditions and
    /// steps to themselves, so a configuration lies where its representative does.
    pub fn locate(&mut self) {
        let Configurations {
            representatives,
            classes,
            ..
        } = self.configurations;
        let by_target = || {
            representatives
                .iter()
                .map(|&code| self.place_by_target(code))
        };
        let mut places = self
            .places_by_counts()
            .unwrap_or_else(|| by_target().collect());
        if !self.ring.spec().declared_legitimate {
            // The largest closed set is what stays when each configuration that can leave is dropped.
            let mut members =
                Vec::from_iter(places.iter().positions(|&it| it == Place::Legitimate));
            let mut before = usize::MAX;
            while std::mem::replace(&mut before, members.len()) > members.len() {
                members.retain(|&class| {
                    let mut stays = true;
                    self.steps(representatives[class], |next, _| {
                        stays &= places[classes[next as usize] as usize] != Place::Illegitimate
                    });
                    if !stays {
                        places[class] = Place::Illegitimate;
                    }
                    stays
                });
            }
        }
        self.places = classes
            .iter()
            .map(|&class| places[class as usize])
            .collect();
    }

    /// [`Self::place_by_target`] of each representative, done quickly where the target counts up to 8
    /// conditions on views: each count is a byte of one sum.
    fn places_by_counts(&self) -> Option<Vec<Place>> {
        let conditions = self.ring.conditions();
        let bits = conditions
            .target
            .bits()
            .filter(|bits| bits.len() <= 8 && conditions.assumption.is_none())?;
        let share = |entry: &Decided| {
            let byte = |sum, &bit: &u8| sum << 8 | u64::from(entry.labels.bits >> bit & 1);
            bits.iter().rev().fold(0, byte)
        };
        let shares = Vec::from_iter(self.decided.iter().map(share));
        // The sums are few, and are remembered by a few of their bits.
        let mut remembered = [(u64::MAX, Place::Absent); 256];
        let place = |&code: &u64| {
            let sum: u64 = self.with_entries(code, |ids| ids.iter().map(|id| shares[*id]).sum());
            let slot = &mut remembered[(sum % 251) as usize];
            if slot.0 != sum {
                let inside = conditions
                    .target
                    .holds(&sum.to_le_bytes().map(u32::from)[..bits.len()]);
                *slot = (
                    sum,
                    if inside {
                        Place::Legitimate
                    } else {
                        Place::Illegitimate
                    },
                );
            }
            slot.1
        };
        Some(
            self.configurations
                .representatives
                .iter()
                .map(place)
                .collect(),
        )
    }

    /// Whether a configuration is in `selection`, if it is in its region.
    #[inline]
    pub fn is_selected(&self, code: u64, selection: Selection) -> bool {
        self.with_entries(code, |entries| {
            let holders = |flag| {
                let labels = entries.iter().map(|&id| self.decided[id].labels);
                labels.filter(|labels| labels.has(flag)).count()
            };
            selection.count.is_none_or(|count| {
                let holders = holders(count.flag);
                count.decide(holders, holders) == Some(true)
            }) && (selection.starving).is_none_or(|flag| holders(flag) < entries.len())
        })
    }

    /// The configuration after `process`, which has this entry, takes the state `next`.
    #[inline]
    pub fn after(&self, code: u64, process: Process, entry: &Decided, next: Local) -> u64 {
        let weight = self.configurations.radix.weight(process);
        code - u64::from(entry.own.0) * weight + u64::from(next.0) * weight
    }

    /// Gives the target and the movers of each step.
    #[inline]
    pub fn steps(&self, code: u64, mut visit: impl FnMut(u64, Processes)) {
        self.with_entries(code, |entries| {
            if self.relation.several {
                return self.joint_steps(code, entries, &|_| true, &mut visit);
            }
            for (process, id) in Process::enumerate(entries) {
                let entry = &self.decided[*id];
                for &next in entry.moves {
                    visit(
                        self.after(code, process, entry, next),
                        Processes::only(process),
                    );
                }
            }
        });
    }

    /// The steps of a daemon that may move several processes, as far as they need only `usable` entries.
    pub fn joint_steps(
        &self,
        code: u64,
        entries: &[EntryId],
        usable: &dyn Fn(&Decided) -> bool,
        visit: &mut dyn FnMut(u64, Processes),
    ) {
        let entries = entries.iter().map(|id| &self.decided[*id]);
        // Where nobody may wait, a step depends on those that do not move as well.
        if self.relation.waiting || entries.clone().all(usable) {
            let ready = Process::enumerate(entries)
                .filter(|(_, entry)| !entry.moves.is_empty() && usable(entry));
            self.extend_step(code, Processes::NONE, &PerProcess::from_iter(ready), visit);
        }
    }

    fn extend_step(
        &self,
        code: u64,
        movers: Processes,
        ready: &[(Process, &Decided)],
        visit: &mut dyn FnMut(u64, Processes),
    ) {
        let Some((&(process, entry), rest)) = ready.split_first() else {
            if !movers.is_empty() {
                visit(code, movers);
            }
            return;
        };
        if self.relation.may_join(movers, process, self.ring.n()) {
            for &next in entry.moves {
                self.extend_step(
                    self.after(code, process, entry, next),
                    movers.with(process),
                    rest,
                    visit,
                );
            }
        }
        if self.relation.waiting {
            self.extend_step(code, movers, rest, visit);
        }
    }
}
