//! Ends a command that has gone past its limits without noticing, with whatever it has decided.

use crate::status::Status;
use crate::{files, terminal};
use ringcheck_base::{Budget, Limit};
use ringcheck_jobs::Result;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How long the last words may take. They may be waiting for a thread that has been stopped.
const PATIENCE: Duration = Duration::from_millis(300);

type LastWords = Box<dyn FnOnce(Limit) -> Result<Status> + Send>;

static LAST_WORDS: Mutex<Option<LastWords>> = Mutex::new(None);
static DECIDED: Mutex<Status> = Mutex::new(Status::Holds);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts to watch. By default the command ends in a line on standard error that names the limit.
pub fn start(budget: &Budget) {
    budget.backstop(|limit| {
        // Each of these three ways to end says less than the one before, and needs fewer locks.
        let bare = limit.clone();
        after(PATIENCE, || end(Err(bare.into())));
        after(PATIENCE + PATIENCE / 4, || {
            std::process::exit(decide(Status::Unknown).code().into())
        });
        let last_words = lock(&LAST_WORDS).take();
        end(last_words.unwrap_or(Box::new(|limit| Err(limit.into())))(
            limit,
        ));
    });
}

fn after(delay: Duration, action: impl FnOnce() + Send + 'static) {
    std::thread::spawn(move || {
        std::thread::sleep(delay);
        action();
    });
}

fn end(result: Result<Status>) {
    let status = result.unwrap_or_else(|error| terminal::report(&error));
    files::exit(decide(status.max(Status::Unknown)).code())
}

/// Has `words` print what is known by then, on another thread, in place of that line.
pub fn last_words(words: impl FnOnce(Limit) -> Result<Status> + Send + 'static) {
    *lock(&LAST_WORDS) = Some(Box::new(words));
}

/// Notes the status of one part of the command, and gives that of all the parts so far.
fn decide(status: Status) -> Status {
    let mut decided = lock(&DECIDED);
    *decided = status.max(*decided);
    *decided
}

/// Takes the result of each job of a series.
pub type Sink<'a, Done> = &'a mut (dyn FnMut(Done) -> Result<()> + Send);

/// A command that works through jobs, and prints the result of each as it ends.
pub trait Series: Sized + Send + 'static {
    type Job: Clone + Send;
    type Done;

    /// Runs `jobs`, and gives `each` their results in order.
    fn run(jobs: &[Self::Job], budget: &Budget, each: Sink<Self::Done>) -> Result<()>;
    /// What is known of a job that will not be run to its end.
    fn abandon(job: Self::Job, limit: Limit) -> Self::Done;
    fn status(done: &Self::Done) -> Status;
    fn print(&mut self, done: Self::Done) -> Result<()>;
    fn finish(self) -> Result<()>;

    /// Runs and prints all of `jobs`. If the backstop ends that, it prints the rest as abandoned.
    fn run_all(self, jobs: Vec<Self::Job>, budget: &Budget) -> Result<Status> {
        // A job leaves the queue as it is printed, and whoever takes the series finishes it.
        let queue = Arc::new(Mutex::new((VecDeque::from(jobs.clone()), Some(self))));
        let shared = queue.clone();
        last_words(move |limit| {
            // The lock is kept to the end, so the main thread prints nothing more.
            let mut queue = std::mem::ManuallyDrop::new(lock(&shared));
            let Some(mut series) = queue.1.take() else {
                std::thread::sleep(PATIENCE / 2);
                return Err(limit.into());
            };
            for job in queue.0.drain(..) {
                let done = Self::abandon(job, limit.clone());
                decide(Self::status(&done));
                series.print(done)?;
            }
            series.finish().map(|()| Status::Unknown)
        });
        Self::run(&jobs, budget, &mut |done| {
            decide(Self::status(&done));
            let (jobs, series) = &mut *lock(&queue);
            jobs.pop_front();
            series.as_mut().map_or(Ok(()), |it| it.print(done))
        })?;
        let series = lock(&queue).1.take();
        series.map(Self::finish).transpose()?;
        Ok(decide(Status::Holds))
    }
}
