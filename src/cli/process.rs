//! The threads that a command runs on, and its end if the system runs out of memory.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use super::terminal;
use crate::base::{Code, Diagnostic, Sources, Status};

/// Holds the deepest recursion that the ceiling on `nesting` allows, on every system.
const STACK: usize = if cfg!(debug_assertions) { 64 << 20 } else { 16 << 20 };
/// A thread reserves its stack and a heap of 64 MB. With one for each this many bytes of address
/// space, most of that is left for the input.
const SPACE_PER_THREAD: u64 = 1 << 30;

static NEVER_FAILS: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Runs `command` in a pool of threads, which its parallel iterators then share.
pub fn within_means(command: impl FnOnce() -> Status + Send) -> Status {
    exit_on_abort();
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    let cores = asked.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let threads = threads(cores, address_space());
    match rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).build() {
        Ok(pool) => pool.install(command),
        Err(error) => {
            let error = Diagnostic::error(Code::Io, format!("cannot start a thread: {error}"));
            terminal::complain(&[error], &Sources::default())
        }
    }
}

/// From now on, a run that is cut short exits with 0 all the same.
pub fn never_fail() {
    NEVER_FAILS.store(true, Ordering::SeqCst);
}

/// Ends a run that cannot go on.
pub fn exit(status: Status) -> ! {
    std::process::exit(if NEVER_FAILS.load(Ordering::SeqCst) { 0 } else { status as i32 })
}

/// Leaves `work` for the system to free, which is quicker than freeing it piece by piece.
pub fn ending_with<T>(status: Status, work: T) -> Status {
    std::mem::forget(work);
    status
}

fn threads(cores: usize, address_space: Option<u64>) -> usize {
    address_space.map_or(cores, |bytes| bytes.div_ceil(SPACE_PER_THREAD).min(cores as u64) as usize)
}

/// What `ulimit -v` allows, if it is set and the system is Linux.
fn address_space() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    limits.split_once("Max address space")?.1.split_whitespace().next()?.parse().ok()
}

/// Input within every limit may still need more memory than there is. Rust then says that an
/// allocation failed, and aborts. That is a run with no verdict, so it exits as one.
fn exit_on_abort() {
    // The first whose condition holds ends the process.
    for (status, condition) in
        [(Status::Holds, NEVER_FAILS.clone()), (Status::Undecided, Arc::new(true.into()))]
    {
        let signal = signal_hook::consts::SIGABRT;
        _ = signal_hook::flag::register_conditional_shutdown(signal, status as i32, condition);
    }
}

#[cfg(test)]
mod tests {
    use super::threads;

    #[test]
    fn a_bound_on_address_space_bounds_the_threads() {
        assert_eq!(threads(64, None), 64);
        assert_eq!(threads(64, Some(2_000_000 << 10)), 2);
        assert_eq!(threads(64, Some(100 << 20)), 1);
        assert_eq!(threads(4, Some(1 << 40)), 4);
    }
}
