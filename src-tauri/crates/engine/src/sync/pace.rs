//! How many requests to have in flight: up to 16, and fewer while the server is slow.

use std::time::Duration;

const MOST: usize = 16;
/// A reply this much slower than the quickest so far is taken to have queued at the server.
const SLOW: Duration = Duration::from_secs(1);

pub(super) struct Pace {
    pub limit: usize,
    quickest: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        Self { limit: MOST, quickest: Duration::MAX }
    }
}

impl Pace {
    pub fn observe(&mut self, took: Duration) {
        self.quickest = self.quickest.min(took);
        self.limit =
            if took > self.quickest + SLOW { self.limit.div_ceil(2) } else { MOST.min(self.limit + 1) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_replies_halve_the_limit_and_quick_ones_win_it_back() {
        let mut pace = Pace::default();
        let limits = [2_000, 2_100, 4_000, 4_000, 2_000].map(|ms| {
            pace.observe(Duration::from_millis(ms));
            pace.limit
        });
        assert_eq!(limits, [16, 16, 8, 4, 5]);
    }
}
