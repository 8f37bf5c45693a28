//! What can be reached in a graph whose nodes are numbers.

/// For each of `nodes` nodes, whether it is one of `roots` or `next` leads to it from one.
pub fn reachable<I: IntoIterator<Item = usize>>(
    nodes: usize,
    roots: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; nodes], Vec::from_iter(roots));
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            pending.extend(next(node));
        }
    }
    reached
}
