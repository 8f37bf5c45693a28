//! A line on the terminal that says what a long run is doing.
//!
//! It appears only after a delay, and goes for good before anything is printed, so a short run and
//! a run whose standard error is no terminal write not one byte more.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(120);

static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);

pub fn start() {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    let (true, Ok(style)) = (std::io::stderr().is_terminal(), style) else { return };
    with_line(|line| *line = Some(ProgressBar::hidden().with_style(style)));
    let reveal = || {
        std::thread::sleep(DELAY);
        with_line(|line| {
            if let Some(line) = line {
                line.set_draw_target(ProgressDrawTarget::stderr());
                line.enable_steady_tick(TICK);
            }
        });
    };
    // With no thread to spare, the run goes on in silence.
    _ = std::thread::Builder::new().spawn(reveal);
}

/// `doing` is called only if there is a line to show it on.
pub fn say(doing: impl FnOnce() -> String) {
    with_line(|line| {
        if let Some(line) = line {
            line.set_message(doing());
        }
    });
}

pub fn stop() {
    with_line(|line| line.take().iter().for_each(ProgressBar::finish_and_clear));
}

fn with_line(act: impl FnOnce(&mut Option<ProgressBar>)) {
    if let Ok(mut line) = LINE.lock() {
        act(&mut line);
    }
}
