//! When a failed change is tried again.

use jiff::{SignedDuration, Timestamp};

pub const MAX_RETRIES: u32 = 5;
pub const MAX_JITTER_MS: u32 = 1_000;
const MAX_DELAY: SignedDuration = SignedDuration::from_secs(300);

/// The wait after a change has been retried `retries` times: `min(1000 * 2^retries + jitter, 300_000)` ms.
pub fn delay(retries: u32, jitter_ms: u32) -> SignedDuration {
    SignedDuration::from_millis((1_000 << retries.min(16)) + i64::from(jitter_ms)).min(MAX_DELAY)
}

/// How long is left until `until`. A time further off than any delay means that the clock has gone back.
pub fn remaining(until: Timestamp, now: Timestamp) -> SignedDuration {
    let left = until.duration_since(now);
    if left > MAX_DELAY { SignedDuration::ZERO } else { left.max(SignedDuration::ZERO) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_doubles_from_one_second_up_to_five_minutes() {
        let delays = [0, 1, 2, 3, 4, 9, 99].map(|retries| delay(retries, 250).as_millis());
        assert_eq!(delays, [1_250, 2_250, 4_250, 8_250, 16_250, 300_000, 300_000]);
    }

    #[test]
    fn a_clock_set_back_does_not_postpone_a_retry() {
        let now = Timestamp::UNIX_EPOCH;
        assert_eq!(remaining(now + SignedDuration::from_hours(24), now), SignedDuration::ZERO);
        assert_eq!(remaining(now + SignedDuration::from_secs(4), now), SignedDuration::from_secs(4));
    }
}
