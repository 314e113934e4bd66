//! Whether any uniform algorithm exists.

use super::argument;
use super::exclusion::{self, none_works};
use crate::Format;
use crate::document::{Document, Section};
use crate::format::{counted, grouped};
use crate::text::{Text, Tone, paint};
use ringcheck_base::Limit;
use ringcheck_cnf::Setting;
use ringcheck_synth::{Climb, Impossibility, Possibility};
use serde_json::Value;
use std::time::Duration;

/// The result in words.
pub fn document(result: &Impossibility) -> Document {
    let mut sections = Vec::from_iter(
        result
            .whole
            .as_ref()
            .map(|whole| whole_section(result, whole)),
    );
    if let (Some(periodic), Some(period)) = (&result.periodic, result.period) {
        let mut sentences = search_sentences(result, periodic, true);
        sentences
            .push("This search assumes step 3 below, that the daemon can keep the period.".into());
        let heading = format!(
            "The search over the configurations of period {}",
            grouped(period)
        );
        sections.push(Section::of(heading, sentences));
    }
    sections.push(argument::section(result.setting, result.period));
    sections.extend(algorithm_section(result));
    if (result.setting.n, result.setting.k) == (6, 2) {
        let sentence = "All this is about rules without coins. With them, the uniform algorithm of \
                        examples/two-exclusion-by-coins.ring works under the weakly fair daemon.";
        sections.push(Section::of("Coins", [sentence.to_owned()]));
    }
    Document {
        title: exclusion::title(result.setting),
        verdict: (result.verdict().into(), result.verdict().into()),
        summary: summary(result),
        sections,
    }
}

/// The result, which took this `time`, as one object.
pub fn json(result: &Impossibility, time: Duration) -> Value {
    let mut json = exclusion::json_head(
        result.setting,
        result.verdict().into(),
        result.table.passed(),
    );
    json["model"] = result.known.passed().map(|known| known.name).into();
    json["period"] = result.period.into();
    json["searched_states"] = result.searched_states().into();
    json["searched_all_configurations"] = result.refuted_states(false).into();
    json["searched_periodic"] = result.refuted_states(true).into();
    json["proof"] = result
        .outside(false)
        .or(result.outside(true))
        .map(|_| "valid")
        .into();
    json["limit"] = result.limit().map(Limit::to_string).into();
    json["seconds"] = time.as_secs_f64().into();
    json
}

/// What is printed in place of a result when an outside solver's proof is invalid.
pub fn invalid_proof(setting: Setting, why: &str, format: Format) -> Text {
    if format == Format::Json {
        let mut json = exclusion::json_head(setting, Possibility::Unknown.into(), None);
        json["proof"] = "invalid".into();
        json["reason"] = why.into();
        return Text::json(&json);
    }
    paint(Tone::Bad, "invalid")
        + format!(": {why}\nGive --proof the same flags that --dimacs was given.\n")
}

fn summary(result: &Impossibility) -> String {
    if let Some(found) = result.table.passed() {
        return format!(
            "a table with {} works",
            counted(found.table.states(), "state")
        );
    }
    let searched = counted(result.searched_states(), "state");
    match (
        result.known.passed(),
        result.period,
        result.searched_states(),
    ) {
        (Some(known), ..) => format!("{} works", known.name),
        (_, Some(_), 0) => "for any number of states, by symmetry".into(),
        (_, Some(_), _) => {
            format!("for any number of states by symmetry, and for up to {searched} by search")
        }
        (.., 0) => "no table was found, and none was ruled out".into(),
        _ => format!("no table with up to {searched} works, but a larger one may"),
    }
}

fn whole_section(result: &Impossibility, whole: &Climb) -> Section {
    let mut sentences = Vec::from_iter(whole.enumerated.map(|working| {
        let all = result.setting.with_states(2).tables() - result.setting.with_states(1).tables();
        let working = match working {
            0 => "none works".into(),
            _ => format!("{} of them work", grouped(working)),
        };
        format!(
            "All {} tables with 2 states were tried one by one: {working}.",
            grouped(all)
        )
    }));
    sentences.extend(search_sentences(result, whole, false));
    if let Some(table) = &whole.table {
        sentences.push(format!(
            "It found a table with {}.",
            counted(table.states(), "state")
        ));
    }
    if sentences.is_empty() {
        sentences.push("The ring is too large for a quick search.".into());
    }
    Section::of("The search over all configurations", sentences)
}

fn search_sentences(result: &Impossibility, climb: &Climb, periodic: bool) -> Vec<String> {
    let checked = |problem, whose: &str, lemmas| {
        let lemmas = counted(lemmas, "lemma");
        format!(
            "{} {whose} proof of {lemmas} has been checked.",
            none_works(problem)
        )
    };
    let own = (climb.refutation.iter())
        .map(|own| checked(own.problem, "The solver's", own.proof.lemmas()));
    let outside = (result.outside(periodic))
        .map(|proof| checked(proof.problem(), "The outside solver's", proof.lemmas()));
    let stopped = climb.stopped.iter().map(exclusion::stopped);
    own.chain(outside).chain(stopped).collect()
}

fn algorithm_section(result: &Impossibility) -> Option<Section> {
    let sentence = match (result.table.passed(), result.known.passed()) {
        (Some(found), _) => exclusion::verified(&found.report),
        (_, Some(known)) => format!(
            "The built-in model {name} is uniform. {} `ringcheck models {name}` prints it.",
            exclusion::verified(&known.report),
            name = known.name
        ),
        _ => exclusion::unverified(result.table.limit().or(result.known.limit())?),
    };
    let mut section = Section::of("An algorithm", [sentence]);
    section
        .blocks
        .extend(result.table.passed().into_iter().flat_map(exclusion::shown));
    Some(section)
}
