//! The verdicts on a protocol, and its counterexamples.

use super::chart::Chart;
use super::{Presentation, layout, origin, page, story};
use crate::format::{abridged, counted, seconds};
use crate::html;
use crate::table::{Column, Table};
use crate::text::{Text, Tone, paint};
use itertools::Itertools;
use maud::html;
use ringcheck_base::{Finding, Verdict};
use ringcheck_quorum::{
    Counterexample, NamedQuorums, Options, Origin, Priority, Property, Protocol, Report,
};
use serde_json::{Map, json};

/// The result of `quorum verify`.
pub struct Verified<'a> {
    /// The sets.
    pub system: &'a NamedQuorums,
    /// What was run on them.
    pub options: &'a Options,
    /// What came of it.
    pub report: Report,
}

impl Verified<'_> {
    /// The message sequence chart of the first counterexample, as an SVG file.
    pub fn svg(&self) -> Option<String> {
        let (_, found) = self.report.counterexamples().next()?;
        Some(Chart::new(&found.trace).file())
    }

    fn title(&self) -> String {
        let (protocol, n) = (self.options.protocol, self.system.quorums.n());
        match protocol.asks_everyone() {
            true => format!("{protocol}, n = {n}"),
            false => format!("{protocol} on {}, n = {n}", self.system.name),
        }
    }

    fn setting(&self) -> String {
        let options = self.options;
        let requesters = options.requesters.iter().map(|&p| p as usize).collect_vec();
        let requesters = abridged(&requesters);
        let priority = match options.priority {
            _ if !options.protocol.has_priority() => "",
            Priority::Sequence => ", priority by sequence number",
            Priority::Id => ", priority by id",
        };
        format!(
            "requesters {requesters}, {} channels{priority}",
            options.channels
        )
    }

    /// How the sets were read, what the protocol does not use of them, and what else would give an answer.
    fn notes(&self) -> Vec<String> {
        let (protocol, quorums) = (self.options.protocol, &self.system.quorums);
        let is_partial = self.system.origin != Origin::Size
            && quorums.sets().iter().any(|set| set.len() < quorums.n());
        let by_id = self.options.priority == Priority::Id;
        let deadlock = self.report.finding(Property::NoDeadlock).verdict();
        let notes = [
            (
                protocol == Protocol::Basic && deadlock == Verdict::Unknown,
                "has a test for deadlock at any size: `ringcheck quorum check`",
            ),
            (
                protocol.asks_everyone() && is_partial,
                "asks everyone, whatever the sets are",
            ),
            (
                protocol.asks_everyone() && by_id,
                "keeps its timestamps, whatever --priority is",
            ),
            (
                !protocol.uses_informs() && quorums.has_informs(),
                "does not use the inform sets; sanders and sanders-full do",
            ),
            (
                protocol == Protocol::Sanders && deadlock == Verdict::Fail,
                "has no priorities and no way to give a grant back; sanders-full has them",
            ),
            (
                protocol == Protocol::SandersFull && by_id && quorums.has_informs(),
                "relies on sequence numbers wherever a grant does not lock",
            ),
        ];
        let notes = notes.into_iter().filter(|&(applies, _)| applies);
        let notes = notes.map(|(_, note)| format!("Note: {protocol} {note}."));
        let is_plain = matches!(self.system.origin, Origin::Scheme(_)) && !self.system.self_added;
        let reading = origin::note(self.system).filter(|_| !is_plain);
        let cure = self
            .report
            .meet_with_self
            .then(|| format!("Note: {}.", origin::INCLUDE_SELF));
        reading.into_iter().chain(notes).chain(cure).collect()
    }

    fn coverage(&self) -> String {
        let (states, time) = (
            counted(self.report.states, "state"),
            seconds(self.report.time),
        );
        let mut verdicts = self
            .report
            .findings
            .iter()
            .map(|(_, finding)| finding.verdict());
        if verdicts.contains(&Verdict::Pass) {
            return format!("Examined all {states} that can be reached, in {time}.");
        }
        if self.report.states == 0 {
            return "The full search could not begin.".into();
        }
        let depth = counted(self.report.depth, "step");
        let cure = if self.report.cut_short() {
            " With --keep-going it goes on."
        } else {
            ""
        };
        format!("Examined the {states} within {depth} of the start, in {time}.{cure}")
    }
}

impl Presentation for Verified<'_> {
    fn text(&self) -> Text {
        let mut text = paint(Tone::Strong, self.title()) + "\n" + self.setting() + "\n";
        text += Text::lines(self.notes());
        let rows = self.report.findings.each_ref().map(|(property, finding)| {
            [
                property.to_string().into(),
                Text::from(finding.verdict()),
                remark(*property, finding).into(),
            ]
        });
        let table = Table::new([""; 3].map(Column::left)).indented();
        text += Text::from("\n") + table.render(rows) + "\n" + self.coverage() + "\n";
        for (property, found) in self.report.counterexamples() {
            let steps = (1..).zip(&found.trace.steps);
            let row = |(number, step): (usize, _)| {
                vec![number.to_string(), story::event(step), story::effect(step)]
            };
            let table = Table::new([Column::right(""), Column::left(""), Column::left("")]);
            let (state, waits) = story::ending(&found.trace);
            text += Text::from("\n") + paint(Tone::Strong, property) + ": " + story::heading(found);
            text += Text::from("\n") + table.indented().render(steps.map(row)) + state + "\n";
            text += Text::lines(waits.iter().map(|wait| format!("  {wait}")));
        }
        text
    }

    fn page(&self) -> String {
        let body = html! {
            section {
                p { (self.setting()) }
                @for note in self.notes() { p.note { (note) } }
                table {
                    @for (property, finding) in &self.report.findings {
                        tr {
                            th { (property) }
                            td { (html::verdict(finding.verdict())) }
                            td { (remark(*property, finding)) }
                        }
                    }
                }
                p.faint { (self.coverage()) }
            }
            @for (property, found) in self.report.counterexamples() {
                @let (state, waits) = story::ending(&found.trace);
                section {
                    h2 { (property) ": " (story::heading(found)) }
                    (Chart::new(&found.trace).figure(&format!("{}-{property}", self.options.protocol)))
                    p { (state) }
                    ul { @for wait in waits { li { (wait) } } }
                }
            }
            @if !self.options.protocol.asks_everyone() { (layout::section(self.system, &[])) }
        };
        page(&self.title(), body)
    }

    fn json(&self) -> Text {
        let property = |(property, finding): &(Property, Finding<Counterexample>)| {
            let mut json = json!({"verdict": finding.verdict()});
            match finding {
                Finding::Pass => {}
                Finding::Fail(found) => {
                    json["shortest"] = found.shortest.into();
                    json["trace"] = json!(found.trace);
                }
                Finding::Unknown(limit) => json["limit"] = limit.to_string().into(),
            }
            (property.to_string(), json)
        };
        let (options, report) = (self.options, &self.report);
        Text::json(&json!({
            "protocol": options.protocol,
            "sets": self.system.name,
            "n": self.system.quorums.n(),
            "lines": origin::lines(self.system),
            "separate_arbiters": origin::separate_arbiters(&self.system.quorums),
            "requesters": options.requesters,
            "channels": options.channels,
            "priority": options.protocol.has_priority().then_some(options.priority),
            "notes": self.notes(),
            "verdict": report.verdict(),
            "states": report.states,
            "depth": report.depth,
            "seconds": self.report.time.as_secs_f64(),
            "properties": report.findings.iter().map(property).collect::<Map<_, _>>(),
        }))
    }
}

fn remark(property: Property, finding: &Finding<Counterexample>) -> String {
    match (finding, property) {
        (Finding::Pass, Property::Exclusion) => "at most one process is ever inside".into(),
        (Finding::Pass, Property::NoDeadlock) => "no request is ever stuck".into(),
        (Finding::Fail(_), Property::Exclusion) => "two processes can be inside".into(),
        (Finding::Fail(_), Property::NoDeadlock) => "a request can wait for ever".into(),
        (Finding::Unknown(limit), _) => limit.to_string(),
    }
}
