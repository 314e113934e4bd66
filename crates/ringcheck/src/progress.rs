//! A progress bar on standard error, drawn only on a terminal and only for work that lasts.

use indicatif::{ProgressBar, ProgressStyle};
use ringcheck_base::Progress;
use ringcheck_report::text::Text;
use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// The work that has gone on since the last output.
struct Work {
    started: Instant,
    phase: String,
    total: Option<u64>,
    bar: Option<ProgressBar>,
}

static WORK: Mutex<Option<Work>> = Mutex::new(None);
static DONE: AtomicU64 = AtomicU64::new(0);

fn work() -> MutexGuard<'static, Option<Work>> {
    WORK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Engines only note their progress here. A thread of its own does the drawing.
struct Reporter;

impl Progress for Reporter {
    fn phase(&self, name: &str, total: Option<u64>) {
        let mut work = work();
        let (started, bar) = match work.take() {
            Some(earlier) => (earlier.started, earlier.bar),
            None => (Instant::now(), None),
        };
        DONE.store(0, Relaxed);
        *work = Some(Work {
            started,
            phase: name.to_owned(),
            total,
            bar,
        });
    }

    fn advance(&self, units: u64) {
        DONE.fetch_add(units, Relaxed);
    }
}

/// Starts to show progress, if standard error is a terminal.
pub fn start() -> Option<Arc<dyn Progress>> {
    if !std::io::stderr().is_terminal() {
        return None;
    }
    std::thread::spawn(|| {
        loop {
            std::thread::sleep(TICK);
            if let Some(work) = work()
                .as_mut()
                .filter(|work| work.started.elapsed() >= DELAY)
            {
                work.draw();
            }
        }
    });
    Some(Arc::new(Reporter))
}

/// Takes the bar away until the next phase begins.
pub fn clear() {
    if let Some(bar) = work().take().and_then(|work| work.bar) {
        bar.finish_and_clear();
    }
}

impl Work {
    fn draw(&mut self) {
        let done = DONE.load(Relaxed);
        let template = match self.total {
            Some(_) => "{spinner} {elapsed:>3} {msg} [{bar:24}] {percent}%",
            None if done > 0 => "{spinner} {elapsed:>3} {msg}: {human_pos}",
            None => "{spinner} {elapsed:>3} {msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let message = Text::from(&*self.phase).to_string();
        let bar = self.bar.get_or_insert_with(|| {
            ProgressBar::no_length()
                .with_elapsed(self.started.elapsed())
                .with_message(message.clone())
        });
        bar.set_style(style.progress_chars("=> "));
        bar.update(|state| {
            state.set_len(self.total.unwrap_or(u64::MAX));
            state.set_pos(done);
        });
        bar.set_message(message);
    }
}
