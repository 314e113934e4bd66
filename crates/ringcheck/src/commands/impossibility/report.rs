//! The findings in words and in JSON. A search alone is never called impossibility.

use super::{Findings, argument};
use crate::commands::tables::{self, none_works};
use ringcheck_base::Verdict;
use ringcheck_cnf::Encoding;
use ringcheck_report::document::{Block, Document, Section};
use ringcheck_report::format::{counted, grouped};
use ringcheck_synth::Climb;
use serde_json::Value;

impl Findings {
    fn verdict(&self) -> (Verdict, &'static str) {
        if self.period.is_some() {
            (Verdict::Pass, "impossible")
        } else if self.found.is_some() || self.known.is_some() {
            (Verdict::Fail, "possible")
        } else {
            (Verdict::Unknown, "unknown")
        }
    }

    /// The most states refuted over periodic configurations, or over all.
    fn refuted(&self, periodic: bool) -> usize {
        let climb = if periodic {
            &self.periodic
        } else {
            &self.whole
        };
        let outside = (self.outside.iter())
            .filter(|outside| matches!(outside.encoding, Encoding::Periodic(_)) == periodic)
            .map(|outside| outside.problem.states);
        outside.fold(climb.as_ref().map_or(0, Climb::refuted_states), usize::max)
    }

    fn searched_states(&self) -> usize {
        self.refuted(false).max(self.refuted(true))
    }

    fn summary(&self) -> String {
        let searched = counted(self.searched_states(), "state");
        match (
            &self.found,
            &self.known,
            self.period,
            self.searched_states(),
        ) {
            (Some(found), ..) => {
                format!(
                    "a table with {} works",
                    counted(found.table.states(), "state")
                )
            }
            (_, Some(known), ..) => format!("{} works", known.name),
            (.., Some(_), 0) => "for any number of states, by symmetry".into(),
            (.., Some(_), _) => {
                format!("for any number of states by symmetry, and for up to {searched} by search")
            }
            (.., 0) => "no table was found, and none was ruled out".into(),
            _ => format!("no table with up to {searched} works, but a larger one may"),
        }
    }

    pub(super) fn document(&self) -> Document {
        let mut sections = Vec::new();
        if let Some(whole) = &self.whole {
            sections.push(self.whole_section(whole));
        }
        if let (Some(periodic), Some(period)) = (&self.periodic, self.period) {
            let mut sentences = self.search_sentences(periodic, true);
            sentences.push(
                "This search assumes step 3 below, that the daemon can keep the period.".into(),
            );
            let heading = format!(
                "The search over the configurations of period {}",
                grouped(period)
            );
            sections.push(section(heading, sentences));
        }
        sections.push(argument::section(self.setting, self.period));
        sections.extend(self.algorithm_section());
        Document {
            title: tables::title(self.setting),
            verdict: self.verdict(),
            summary: self.summary(),
            sections,
        }
    }

    fn whole_section(&self, whole: &Climb) -> Section {
        let mut sentences = Vec::from_iter(whole.enumerated.map(|working| {
            let all = self.setting.with_states(2).tables() - self.setting.with_states(1).tables();
            let working = match working {
                0 => "none works".into(),
                _ => format!("{} of them work", grouped(working)),
            };
            format!(
                "All {} tables with 2 states were tried one by one: {working}.",
                grouped(all)
            )
        }));
        sentences.extend(self.search_sentences(whole, false));
        if let Some(table) = &whole.table {
            sentences.push(format!(
                "It found a table with {}.",
                counted(table.states(), "state")
            ));
        }
        if sentences.is_empty() {
            sentences.push("The ring is too large for a quick search.".into());
        }
        section("The search over all configurations".into(), sentences)
    }

    fn search_sentences(&self, climb: &Climb, periodic: bool) -> Vec<String> {
        let checked = |problem, whose: &str, lemmas| {
            let lemmas = counted(lemmas, "lemma");
            format!(
                "{} {whose} proof of {lemmas} has been checked.",
                none_works(problem)
            )
        };
        let own = (climb.refutation.iter())
            .map(|own| checked(own.problem, "The solver's", own.proof.lemmas()));
        let outside = (self.outside.iter())
            .filter(|outside| matches!(outside.encoding, Encoding::Periodic(_)) == periodic)
            .map(|outside| checked(outside.problem, "The outside solver's", outside.lemmas));
        let stopped = climb.stopped.iter().map(tables::stopped);
        own.chain(outside).chain(stopped).collect()
    }

    fn algorithm_section(&self) -> Option<Section> {
        let blocks = match (&self.found, &self.known, &self.limit) {
            (Some(found), ..) => vec![
                Block::Paragraph(found.verified.clone()),
                Block::Verbatim(found.source.clone()),
            ],
            (_, Some(known), _) => vec![Block::Paragraph(format!(
                "The built-in model {name} is uniform. {} `ringcheck models {name}` prints it.",
                known.verified,
                name = known.name
            ))],
            (.., Some(limit)) => vec![Block::Paragraph(tables::unverified(limit))],
            _ => return None,
        };
        Some(Section {
            heading: "An algorithm".into(),
            blocks,
        })
    }

    pub(super) fn json(&self) -> Value {
        let mut json = tables::json_head(self.setting, self.verdict().1, self.found.as_ref());
        let climbs = self.whole.iter().chain(&self.periodic);
        let stopped = climbs.filter_map(|climb| Some(&climb.stopped.as_ref()?.1));
        let searched = self.setting.with_states(self.searched_states());
        json["model"] = self.known.as_ref().map(|known| known.name).into();
        json["period"] = self.period.into();
        json["searched_states"] = searched.states.into();
        json["searched_all_configurations"] = self.refuted(false).into();
        json["searched_periodic"] = self.refuted(true).into();
        json["proof"] = self.outside.as_ref().map(|_| "valid").into();
        json["limit"] = stopped
            .chain(&self.limit)
            .next()
            .map(ToString::to_string)
            .into();
        json
    }
}

fn section(heading: String, sentences: Vec<String>) -> Section {
    Section {
        heading,
        blocks: sentences.into_iter().map(Block::Paragraph).collect(),
    }
}
