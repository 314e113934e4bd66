//! What is left of a case that is given up while it runs.

use ringcheck_base::{Budget, Finding, Limit, Progress, Verdict};
use ringcheck_jobs::{Case, Row, Sweep, load_model};
use ringcheck_model::Property;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const LIMIT: Limit = Limit::Time(Duration::ZERO);

/// Abandons a clone of the case as the search for a livelock begins.
struct Impatient(Case, Mutex<Vec<Row>>);

impl Progress for Impatient {
    fn phase(&self, name: &str, _: Option<u64>) {
        if name == Property::NoLivelock.name() {
            self.1.lock().unwrap().push(self.0.clone().abandon(LIMIT));
        }
    }

    fn advance(&self, _: u64) {}
}

#[test]
fn an_abandoned_case_keeps_what_was_decided_and_claims_no_more() {
    let mut sweep = Sweep::new(Some(load_model("dijkstra-k-state").unwrap()), [4]);
    sweep.options.certificate = true;
    let case = sweep.cases().unwrap().remove(0);
    let impatient = Arc::new(Impatient(case.clone(), Mutex::default()));
    let budget = Budget::default().with_progress(impatient.clone());
    assert_eq!(case.run(&budget).unwrap().verdict(), Some(Verdict::Pass));

    let row = &impatient.1.lock().unwrap()[0];
    assert_eq!(row.verdict(), Some(Verdict::Unknown));
    assert!(matches!(row.certificate(), Some(Err(_))));
    let finding = |property| row.run().unwrap().report.finding(property).unwrap();
    assert_eq!(*finding(Property::Closure), Finding::Pass);
    assert_eq!(*finding(Property::NoLivelock), Finding::Unknown(LIMIT));
}
