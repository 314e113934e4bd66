//! The synthesizer against the enumeration of all tables. Set `SEEDS` for more cases.

mod cases;

use crate::inspect::{Critic, Encoded, Inspector, Strategy};
use crate::lessons::{Experience, Lessons};
use crate::race::Encoder;
use crate::rules::Wording;
use crate::specification::Specification;
use crate::{Existence, Request, synthesize};
use cases::RandomSpecification;
use itertools::iproduct;
use ringcheck_base::Budget;
use ringcheck_cnf::{Fact, Scope};
use ringcheck_model::{Choice, ChoiceId, Filling, Model, Purpose, RowId, Sketch};

/// Runs `test` on some cases, in a pool of one thread, where the verifier has no hand-overs to wait for.
fn for_cases(usual: usize, mut test: impl FnMut(usize, RandomSpecification, &Budget) + Send) {
    let seeds = std::env::var("SEEDS").map_or(usual, |seeds| seeds.parse().unwrap());
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    let budget = Budget::default();
    pool.install(|| {
        (0..seeds).for_each(|seed| test(seed, RandomSpecification::new(seed), &budget))
    });
}

fn filling(case: &RandomSpecification, sketch: &Sketch, table: &[Option<i64>]) -> Filling {
    let choices = sketch.rows().iter().map(|row| {
        let is_it = |&open: &usize| {
            (case.rows[open].kind, &case.rows[open].values) == (row.hole, &row.values)
        };
        let next = table[case.open.iter().position(is_it).unwrap()];
        let choice = next.map_or(Choice::Idle, |next| Choice::Next(vec![next]));
        // A row that the written rules have taken whole has one choice.
        ChoiceId(row.choices.binary_search(&choice).unwrap_or(0) as u32)
    });
    Filling(choices.collect())
}

fn has(filling: &Filling, facts: &[(RowId, Fact)]) -> bool {
    facts.iter().all(|&(row, fact)| match fact {
        Fact::Is(choice) => filling[row] == choice,
        Fact::NotIdle => filling[row] != ChoiceId::IDLE,
    })
}

/// A table has flaws exactly if the verifier fails it, and their clauses block no other.
fn check_clauses(
    case: &RandomSpecification,
    model: &Model,
    tables: &[(Vec<Option<i64>>, Option<bool>)],
    seed: usize,
    budget: &Budget,
) {
    let specification = Specification {
        sketch: model
            .sketch(&case.sizes, &[], Purpose::Completion, budget)
            .unwrap(),
        set: Vec::new(),
        daemon: model.daemon(),
        fairness: model.fairness(),
        expected: "2".into(),
    };
    let listed = if seed.is_multiple_of(5) { 0 } else { u64::MAX };
    let inspector = Inspector::new(specification, Encoded::Table { listed }, budget).unwrap();
    let (sketch, experience) = (inspector.sketch(), Experience::default());
    let renamings = sketch.renamings(6, budget).unwrap();
    let tables = Vec::from_iter(
        tables
            .iter()
            .map(|(table, passes)| (filling(case, sketch, table), *passes)),
    );
    let mut critic = Critic::new([Strategy::Broad, Strategy::Focused][seed % 7 % 2], sketch);
    for (candidate, passes) in &tables {
        let flaws = inspector.flaws(candidate, &mut critic).unwrap();
        let text = || {
            inspector
                .specification
                .model(candidate, Wording::ByRows)
                .source()
                .to_owned()
        };
        assert_eq!(
            flaws.is_empty(),
            *passes != Some(false),
            "seed {seed}:\n{}",
            text()
        );
        let lessons = Lessons::new(
            &inspector.specification,
            &renamings,
            Scope::default(),
            &experience,
            budget,
        );
        let mut lessons = lessons.unwrap();
        lessons.block(candidate, flaws, budget).unwrap();
        let learned = lessons.flaws_of(&vec![true; lessons.cnf().count()]);
        assert_eq!(
            learned.iter().any(|flaw| has(candidate, &flaw.rows)),
            *passes == Some(false)
        );
        for (flaw, (other, passes)) in iproduct!(&learned, &tables) {
            assert!(
                *passes == Some(false) || !has(other, &flaw.rows),
                "seed {seed}: {flaw:?} of\n{}",
                text()
            );
        }
    }
}

#[test]
fn found_and_none_agree_with_the_enumeration_and_no_clause_blocks_a_working_table() {
    // For each daemon and fairness, whether each answer was seen.
    let mut seen = [[false; 2]; 12];
    for_cases(132, |seed, case, budget| {
        let model = case.specification();
        let tables = Vec::from_iter(
            case.tables()
                .map(|table| (table.clone(), case.passes(&case.completion(&table)))),
        );
        check_clauses(&case, &model, &tables, seed, budget);
        let result = synthesize(&model, &case.request(&model), budget).unwrap();
        let any = |verdict| tables.iter().any(|(_, passes)| *passes == verdict);
        match result.verdict() {
            Existence::Found => {
                let found = Model::parse("found", &result.algorithm.unwrap().source).unwrap();
                assert!(
                    any(Some(true)) && case.passes(&found) == Some(true),
                    "seed {seed}"
                );
            }
            Existence::None => assert!(!any(Some(true)), "seed {seed}:\n{}", model.source()),
            Existence::Unknown => assert!(any(None), "seed {seed}"),
        }
        seen[seed % 12][usize::from(any(Some(true)))] = true;
    });
    assert_eq!(seen, [[true; 2]; 12]);
}

#[test]
fn a_repair_changes_the_fewest_rows() {
    let mut seen = [0; 3];
    for_cases(132, |seed, case, budget| {
        // A kind without rules reads nothing, and so has other rows.
        let moves = |kind| {
            case.rows
                .iter()
                .any(|row| row.kind == kind && row.next.is_some())
        };
        let model = case.changed(None);
        if !case.rows.iter().all(|row| moves(row.kind)) || model.source().contains("assume count") {
            return;
        }
        let works = |change| case.passes(&case.changed(change)) == Some(true);
        let one =
            || iproduct!(0..case.rows.len(), case.choices()).any(|change| works(Some(change)));
        let fewest = if works(None) {
            0
        } else {
            2 - usize::from(one())
        };
        let request = Request {
            repair: true,
            ..case.request(&model)
        };
        let result = synthesize(&model, &request, budget).unwrap();
        assert!(
            result.is_fewest() || result.verdict() == Existence::None,
            "seed {seed}"
        );
        let changes = result
            .algorithm
            .map_or(usize::MAX, |repair| repair.changes.len());
        assert_eq!(changes.min(2), fewest, "seed {seed}:\n{}", model.source());
        seen[fewest] += 1;
    });
    assert!(seen.iter().all(|&count| count >= 10), "{seen:?}");
}
