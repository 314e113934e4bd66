//! A model with holes, and the terms on which it is to pass.

use crate::rules::{self, Wording};
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::{Daemon, Filling, InstanceError, Model, Sketch};
use ringcheck_verify::{Options, Report};

pub struct Specification {
    pub sketch: Sketch,
    /// The consts that are overridden.
    pub set: Vec<(String, i64)>,
    pub daemon: Daemon,
    pub fairness: Fairness,
    /// The sizes as an `expect` line names them.
    pub expected: String,
}

impl Specification {
    /// The model that has the rules of `filling` in place of its holes, and that states these terms.
    pub fn model(&self, filling: &Filling, wording: Wording) -> Model {
        let text = rules::write(self, filling, wording);
        Model::parse("the synthesized model", &text).unwrap_or_else(|fault| panic!("{fault}"))
    }

    /// The verifier's report on such a model, or `None` if no configuration meets its assumption.
    pub fn verify(
        &self,
        model: &Model,
        n: usize,
        certificate: bool,
        budget: &Budget,
    ) -> Option<Report> {
        let mut options = Options::for_model(model);
        options.certificate = certificate;
        match model
            .instantiate(n, &[])
            .and_then(|ring| ringcheck_verify::verify(&ring, &options, budget))
        {
            Ok(report) => Some(report),
            Err(InstanceError::Require(_)) => None,
            Err(fault) => panic!("a fault that the sketch did not show: {fault}"),
        }
    }
}
