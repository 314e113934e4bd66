//! Counts how many one-row mutants of some rings are proved free of livelock for every size.

use crate::Result;
use crate::measure::Ringcheck;
use crate::mutate::mutant;
use fastrand::Rng;
use ringcheck_model::{Model, builtin};
use std::collections::BTreeSet;
use std::fs;

/// A mutant that livelocks on a ring of up to so many processes does not count.
const SMALL: u64 = 8;

/// Prints a row for each ring, from the different ones among `draws` mutants of it.
pub fn run(ringcheck: &Ringcheck, draws: usize, seed: u64) -> Result<()> {
    let built_in = [
        "dijkstra-3-state",
        "dijkstra-4-state",
        "gouda-haddix",
        "independent-set",
    ];
    let sources = built_in
        .into_iter()
        .filter_map(builtin)
        .map(|it| it.source)
        .chain([
            include_str!("../models/matching.ring"),
            include_str!("../models/three-state-inferred.ring"),
            include_str!("../../examples/colouring.ring"),
        ]);
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("mutant.ring");
    let file = path
        .to_str()
        .ok_or("the temporary folder has no name in UTF-8")?;
    println!(
        "{:<22} livelock  fail later  unknown  proved  slowest s",
        "model"
    );
    let (mut all_proved, mut all_free) = (0, 0);
    for source in sources {
        let (model, mut rng) = (Model::parse("a benchmark", source)?, Rng::with_seed(seed));
        let mutants = (0..draws).map(|_| mutant(&model, &mut rng));
        let (mut small, mut later, mut unknown, mut proved, mut slowest) = (0, 0, 0, 0, 0f64);
        for text in mutants.collect::<Result<BTreeSet<_>>>()? {
            fs::write(file, text)?;
            let (run, report) = ringcheck.time(&["verify", file, "--n", "3.."])?;
            let finding = &report["properties"]["no-livelock"];
            *match finding["n"].as_u64() {
                Some(..=SMALL) => &mut small,
                Some(_) => &mut later,
                None if finding["verdict"] == "pass" => &mut proved,
                None => &mut unknown,
            } += 1;
            slowest = slowest.max(run.seconds);
        }
        let name = model.name();
        println!("{name:<22} {small:>8} {later:>11} {unknown:>8} {proved:>7} {slowest:>10.2}");
        (all_proved, all_free) = (all_proved + proved, all_free + proved + unknown + later);
    }
    let share = 100.0 * f64::from(all_proved) / f64::from(all_free);
    println!(
        "\n{all_proved} of the {all_free} with no livelock up to n = {SMALL} are proved: {share:.1}%"
    );
    Ok(())
}
