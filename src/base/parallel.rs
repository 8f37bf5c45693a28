//! The one place where the library may use threads.

/// Maps `items` in order: on all cores with the `cli` feature, and on this thread without it.
pub fn map<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    #[cfg(feature = "cli")]
    use rayon::prelude::*;
    #[cfg(feature = "cli")]
    let items = Vec::from_iter(items).into_par_iter();
    #[cfg(not(feature = "cli"))]
    let items = items.into_iter();
    items.map(work).collect()
}
