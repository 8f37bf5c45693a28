//! The threads that a command runs on, and the memory that they may take.

use std::num::NonZero;

use super::{exit, terminal};
use crate::base::{Code, Diagnostic, Sources, Status};

/// Holds the deepest recursion that the ceiling on `nesting` allows, on every system.
const STACK: usize = if cfg!(debug_assertions) { 64 << 20 } else { 16 << 20 };
/// A thread reserves its stack and a heap of 64 MB. With one for each this many bytes of address
/// space, most of that is left for the input.
const SPACE_PER_THREAD: u64 = 1 << 30;

/// Runs `command` in a pool of threads, which its parallel iterators then share.
pub fn within_means(command: impl FnOnce() -> Status + Send) -> Status {
    exit::on_abort();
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
