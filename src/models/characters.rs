//! Sets of code points, for character classes and for exceptions between them.

/// Inclusive ranges, in order, none touching another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Characters(Vec<(u32, u32)>);

impl Characters {
    pub fn new(mut ranges: Vec<(u32, u32)>) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        Self(ranges)
    }

    pub fn all() -> Self {
        Self(vec![(0, char::MAX.into())])
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for &(first, last) in &self.0 {
            let mut next = Some(first);
            let holes = &other.0[other.0.partition_point(|hole| hole.1 < first)..];
            for &(start, end) in holes.iter().take_while(|hole| hole.0 <= last) {
                left.extend(next.filter(|&next| next < start).map(|next| (next, start - 1)));
                next = end.checked_add(1);
            }
            left.extend(next.filter(|&next| next <= last).map(|next| (next, last)));
        }
        Self(left)
    }
}
