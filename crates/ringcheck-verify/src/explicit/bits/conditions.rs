//! The model's ring conditions and the sets of its obligations, as queries.

use super::query::{BitCounter, Query, QueryBuilder};
use super::space::Space;
use itertools::Itertools;
use ringcheck_base::Limit;
use ringcheck_model::{Labels, NeighbourTest, Process, RingCondition, Selection, Term};

impl<'a> Query<'a> {
    /// The configurations that meet `condition`.
    pub fn meeting(space: &'a Space<'a>, condition: &'a RingCondition) -> Result<Self, Limit> {
        let mut builder = QueryBuilder::new(space);
        let counter = |term: &Term| match *term {
            Term::View(bit) => builder.processes(&|_, _, view| view.labels.bits >> bit & 1 == 1),
            Term::Neighbours(ref test) => builder.neighbourhoods(test),
            Term::Different(index) => builder.different_values(index),
        };
        let counters = condition.terms().iter().map(counter).try_collect()?;
        Ok(builder.finish(counters, |low, high| condition.decide(low, high)))
    }

    /// The configurations of any region that have the count of `selection`, and in which it starves
    /// some process, or this `process`.
    pub fn selecting(
        space: &'a Space<'a>,
        selection: Selection,
        process: Option<Process>,
    ) -> Result<Self, Limit> {
        let Selection {
            count, starving, ..
        } = selection;
        let mut builder = QueryBuilder::new(space);
        let mut counters = vec![BitCounter::default(), BitCounter::default()];
        if let Some(count) = count {
            counters[0] = builder.processes(&|_, _, view| view.labels.has(count.flag))?;
        }
        if let Some(flag) = starving {
            counters[1] = builder.processes(&|other, _, view| {
                process.is_none_or(|process| process == other) && !view.labels.has(flag)
            })?;
        }
        Ok(builder.finish(counters, move |low, high| {
            let counted = count.map_or(Some(true), |c| c.decide(low[0] as usize, high[0] as usize));
            if counted == Some(false) || starving.is_some() && high[1] == 0 {
                return Some(false);
            }
            counted.filter(|_| starving.is_none() || low[1] > 0)
        }))
    }
}

impl<'a> QueryBuilder<'a> {
    /// One of each list of [`Labels::values`] that `process` can have.
    fn kinds_of_labels(&self, process: Process) -> Vec<&'a Labels> {
        let outcomes = self.space.tables.at(process).outcomes().iter();
        // In a ring of two, a view that cannot occur has no values.
        let labels = outcomes.map(|outcome| &outcome.labels);
        let labels = labels.filter(|labels| !labels.values.is_empty());
        labels.unique_by(|labels| &labels.values).collect()
    }

    fn different_values(&mut self, index: usize) -> Result<BitCounter, Limit> {
        let holders = self.space.tables.processes().flat_map(|process| {
            let labels = self.kinds_of_labels(process).into_iter();
            labels.map(move |labels| (labels.values[index], process))
        });
        let holders = holders.sorted().dedup().collect_vec();
        let mut counter = BitCounter::default();
        for run in holders.chunk_by(|a, b| a.0 == b.0) {
            let holds = |&(value, process): &(i64, Process)| {
                let atom = self.atom(process, &|_, _, view| view.labels.values[index] == value);
                atom.map(|atom| vec![atom])
            };
            counter.add_any(run.iter().map(holds).try_collect()?);
        }
        Ok(counter)
    }

    fn neighbourhoods(&mut self, test: &NeighbourTest) -> Result<BitCounter, Limit> {
        let n = self.space.sites.len();
        let mut counter = BitCounter::default();
        for process in Process::all(n) {
            let places = process.neighbourhood(n);
            let [lefts, owns, rights] = places.map(|place| self.kinds_of_labels(place));
            let mut products = Vec::new();
            for own in owns {
                // The left neighbours that go with the same right ones make one product.
                let mut groups: Vec<[Vec<&Labels>; 3]> = Vec::new();
                for &left in &lefts {
                    let passes = |right: &&Labels| test.holds([left, own, right]);
                    let passing = rights.iter().copied().filter(passes).collect_vec();
                    match groups.iter_mut().find(|group| group[2] == passing) {
                        Some(group) => group[0].push(left),
                        None if passing.is_empty() => {}
                        None => groups.push([vec![left], vec![own], passing]),
                    }
                    self.space.budget.check()?;
                }
                for group in groups {
                    let among = |(place, kinds): (Process, Vec<&Labels>)| {
                        self.atom(place, &|_, _, view| {
                            kinds.iter().any(|kind| kind.values == view.labels.values)
                        })
                    };
                    products.push(places.into_iter().zip(group).map(among).try_collect()?);
                }
            }
            counter.add_any(products);
        }
        Ok(counter)
    }
}
