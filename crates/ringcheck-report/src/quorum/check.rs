//! What the sets alone tell.

use super::{Presentation, layout, listed, origin, page};
use crate::format::{counted, grouped};
use crate::html;
use crate::table::{Column, Table};
use crate::text::{Text, Tone, paint};
use itertools::Itertools;
use maud::html;
use ringcheck_base::Finding;
use ringcheck_quorum::{
    Analysis, Cycle, NamedQuorums, Process, Quorums, SetName, Spread, SystemAnalysis,
};
use serde_json::json;

/// The most items that a line of text lists. JSON has them all.
const SHOWN: usize = 32;

/// The result of `quorum check`.
pub struct Checked {
    /// The sets.
    pub systems: Vec<NamedQuorums>,
    /// What was found of them.
    pub analysis: Analysis,
}

impl Checked {
    /// The first system. All have its processes and arbiters.
    fn quorums(&self) -> &Quorums {
        &self.systems[0].quorums
    }

    fn title(&self) -> String {
        let names = self.systems.iter().map(|system| &system.name).join(" and ");
        format!("{names}, n = {}", self.quorums().n())
    }

    /// Names the system where there are several.
    fn of(&self, system: &NamedQuorums) -> String {
        match self.systems[..] {
            [_] => String::new(),
            _ => format!(" of {}", system.name),
        }
    }

    fn intersection(&self) -> String {
        let show = |SetName { system, process }| {
            let system = &self.systems[system];
            origin::equation('R', process, system.quorums.set(process)) + &self.of(system)
        };
        match &self.analysis.intersection {
            Finding::Pass if self.analysis.meet_exactly_once => {
                "every two sets share exactly one process".into()
            }
            Finding::Pass => "every two sets meet".into(),
            Finding::Fail([a, b]) => format!("{} and {} do not meet", show(*a), show(*b)),
            Finding::Unknown(limit) => limit.to_string(),
        }
    }

    /// Each fact after the verdict, with its label. A fact that goes on has an empty one.
    fn facts(&self) -> Vec<[String; 2]> {
        let analysis = &self.analysis;
        let bound = analysis
            .least_size
            .map(|k| format!("; with equal sizes and loads, n <= K(K-1) + 1 needs K >= {k}"));
        let bound = spread(analysis.sizes) + &bound.unwrap_or_default();
        let load = format!("sets for each arbiter: {}", spread(analysis.load));
        let cure = analysis
            .meet_with_self
            .then(|| [String::new(), origin::INCLUDE_SELF.into()]);
        let mut facts = Vec::from_iter(cure);
        facts.extend([["set size".into(), bound], ["load".into(), load]]);
        if analysis.load.min < analysis.load.max {
            let arbiters = self
                .quorums()
                .arbiters()
                .map(|arbiter| self.quorums().site(arbiter));
            let loads = arbiters.zip(&analysis.loads);
            for (load, arbiters) in (loads.map(|(i, &load)| (load, i)).into_group_map())
                .into_iter()
                .sorted()
                .rev()
                .take(SHOWN)
            {
                let line = format!("in {}: {}", counted(load, "set"), listed(&arbiters));
                facts.push([String::new(), line]);
            }
        }
        let cost = format!("for each entry: {}", spread(analysis.messages));
        facts.push(["messages".into(), cost]);
        for (system, alone) in self.systems.iter().zip(&analysis.systems) {
            let of = self.of(system);
            if !system.quorums.has_separate_arbiters() {
                facts.extend(labelled(
                    format!("self-membership{of}"),
                    membership(&system.quorums, alone),
                ));
            }
            facts.extend(labelled(
                format!("deadlock{of}"),
                deadlock(&system.quorums, alone),
            ));
        }
        facts
    }
}

impl Presentation for Checked {
    fn text(&self) -> Text {
        let verdict = Text::from(self.analysis.intersection.verdict());
        let first = ["intersection".into(), verdict + "  " + self.intersection()];
        let facts = self.facts().into_iter().map(|fact| fact.map(Text::from));
        let table = Table::new([Column::left(""), Column::left("")]).indented();
        let notes = Text::lines(self.systems.iter().filter_map(|system| {
            let of = if self.systems.len() > 1 {
                format!("{}: ", system.name)
            } else {
                String::new()
            };
            Some(of + &origin::note(system)?)
        }));
        paint(Tone::Strong, self.title())
            + "\n"
            + notes
            + "\n"
            + table.render([first].into_iter().chain(facts))
    }

    fn page(&self) -> String {
        let finding = &self.analysis.intersection;
        let disjoint = |index: usize| {
            let sets = finding.counterexample().into_iter().flatten();
            let here = sets.filter(|set| set.system == index);
            here.map(|set| set.process).collect_vec()
        };
        let body = html! {
            section {
                table.facts {
                    tr {
                        th { "intersection" }
                        td { (html::verdict(finding.verdict())) " " (self.intersection()) }
                    }
                    @for [label, fact] in self.facts() { tr { th { (label) } td { (fact) } } }
                }
            }
            @for (index, system) in self.systems.iter().enumerate() {
                (layout::section(system, &disjoint(index)))
            }
        };
        page(&self.title(), body)
    }

    fn json(&self) -> Text {
        let analysis = &self.analysis;
        let verdict = analysis.intersection.verdict();
        let mut intersection = json!({"verdict": verdict});
        match &analysis.intersection {
            Finding::Pass => intersection["exactly_one"] = analysis.meet_exactly_once.into(),
            Finding::Fail(pair) => {
                intersection["meet_with_self"] = analysis.meet_with_self.into();
                intersection["disjoint"] = json!(pair.map(|set| set.process));
                intersection["systems"] = json!(pair.map(|set| &self.systems[set.system].name));
            }
            Finding::Unknown(limit) => intersection["limit"] = limit.to_string().into(),
        }
        let spread = |s: Spread| json!({"min": s.min, "max": s.max, "mean": s.mean()});
        let alone = |(system, alone): (&NamedQuorums, &SystemAnalysis)| {
            let cycle = |c: &Cycle| json!({"requesters": c.requesters, "arbiters": c.arbiters});
            let mut json = json!({
                "name": system.name,
                "note": origin::note(system),
                "lines": origin::lines(system),
                "not_in_own_set": alone.outsiders,
                "deadlock": alone.cycle.as_ref().map(cycle),
            });
            match &alone.reassignment {
                Ok(dealt) => json["reassignment"] = json!(dealt),
                Err(limit) => json["limit"] = limit.to_string().into(),
            }
            json
        };
        Text::json(&json!({
            "n": self.quorums().n(),
            "first_process": self.quorums().processes().start(),
            "separate_arbiters": origin::separate_arbiters(self.quorums()),
            "verdict": verdict,
            "properties": {"intersection": intersection},
            "sizes": spread(analysis.sizes),
            "size_bound": analysis.least_size,
            "loads": analysis.loads,
            "messages": spread(analysis.messages),
            "systems": self.systems.iter().zip(&analysis.systems).map(alone).collect_vec(),
        }))
    }
}

fn labelled(mut label: String, lines: Vec<String>) -> impl Iterator<Item = [String; 2]> {
    let row = move |line| [std::mem::take(&mut label), line];
    lines.into_iter().map(row)
}

fn spread(spread: Spread) -> String {
    let (min, max) = (grouped(spread.min), grouped(spread.max));
    if min == max {
        return min;
    }
    format!("{min} to {max}, mean {:.2}", spread.mean())
}

/// The first lines of a long list, and how many are left out.
fn some_of(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines = lines.collect_vec();
    if lines.len() > SHOWN + 1 {
        let more = grouped(lines.drain(SHOWN..).count());
        lines.push(format!("and {more} more, which --json lists"));
    }
    lines
}

fn membership(quorums: &Quorums, system: &SystemAnalysis) -> Vec<String> {
    if system.outsiders.is_empty() {
        return vec!["every process is in its own set".into()];
    }
    let mut lines = vec![format!(
        "i is not in R_i for i = {}",
        listed(&system.outsiders)
    )];
    match &system.reassignment {
        Ok(Some(dealt)) => {
            lines.push("this reassignment puts every process in its own set:".into());
            let moved = quorums
                .processes()
                .zip(dealt)
                .filter(|(process, set)| process != *set);
            let tell = |(process, set): (Process, _)| format!("{process} takes R_{set}");
            let moves = some_of(moved.map(tell));
            lines.extend(moves.chunks(5).map(|moves| moves.join(", ")));
        }
        Ok(None) => lines.push("no reassignment puts every process in its own set".into()),
        Err(limit) => lines.push(format!("no reassignment was found, as {limit}")),
    }
    lines
}

fn deadlock(quorums: &Quorums, system: &SystemAnalysis) -> Vec<String> {
    let Some(cycle) = &system.cycle else {
        return vec!["the basic protocol cannot deadlock: the sets form no cycle".into()];
    };
    let requesters = listed(&cycle.requesters);
    let neighbours = cycle.requesters.iter().circular_tuple_windows();
    let shared = neighbours.zip(cycle.arbiters.iter().map(|&arbiter| quorums.site(arbiter)));
    let mut lines =
        some_of(shared.map(|((a, b), arbiter)| format!("{a} and {b} both ask {arbiter}")));
    lines.insert(
        0,
        format!("the basic protocol can deadlock, with requesters {requesters}"),
    );
    lines
}
