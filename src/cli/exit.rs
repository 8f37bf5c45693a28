//! Ends a run that is cut short.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use crate::base::Status;

static NEVER_FAILS: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, a run that is cut short exits with 0 all the same.
pub fn never_fail() {
    NEVER_FAILS.store(true, Ordering::SeqCst);
}

/// Ends a run that cannot go on.
pub fn with(status: Status) -> ! {
    std::process::exit(if NEVER_FAILS.load(Ordering::SeqCst) { 0 } else { status as i32 })
}

/// Input within every limit may still need more memory than there is. Rust then says that an
/// allocation failed, and aborts. That is a run with no verdict, so it exits as one.
pub fn on_abort() {
    // The first whose condition holds ends the process.
    for (status, condition) in
        [(Status::Holds, NEVER_FAILS.clone()), (Status::Undecided, Arc::new(true.into()))]
    {
        let signal = signal_hook::consts::SIGABRT;
        _ = signal_hook::flag::register_conditional_shutdown(signal, status as i32, condition);
    }
}
