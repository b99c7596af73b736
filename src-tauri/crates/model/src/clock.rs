//! Placing a local edit on the server's clock, when this machine's may be wrong or may have jumped.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// Both clocks, read at one moment.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ClockReading {
    pub local: Timestamp,
    pub server: Timestamp,
}

impl ClockReading {
    pub fn to_server(self, local: Timestamp) -> Timestamp {
        self.server.checked_add(local.duration_since(self.local)).unwrap_or(self.server)
    }
}

/// When, by the server's clock, an edit was `entered`, given a reading from before it and one from after.
///
/// If the local clock jumped in between, only one of the two converts correctly. That one puts the
/// edit between the readings, where we know it lies.
pub fn server_time(entered: Timestamp, earlier: Option<ClockReading>, later: ClockReading) -> Timestamp {
    let by_later = later.to_server(entered).min(later.server);
    let Some(earlier) = earlier else { return by_later };
    let by_earlier = earlier.to_server(entered);
    if (earlier.server..=later.server).contains(&by_earlier) { by_earlier } else { by_later }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: i64 = 86_400;

    #[test]
    fn an_edit_keeps_its_true_time_however_the_local_clock_errs() {
        let at = |second| Timestamp::from_second(1_800_000_000 + second).unwrap();
        let reading = |server, error| ClockReading { server: at(server), local: at(server + error) };
        // The local clock's error at the earlier reading, at the edit, and at the later reading.
        for (before, during, after) in
            [(0, 0, 0), (DAY, DAY, DAY), (0, -DAY, -DAY), (0, DAY, DAY), (DAY, DAY, 0)]
        {
            let placed = server_time(at(60 + during), Some(reading(0, before)), reading(600, after));
            assert_eq!(placed, at(60), "errors {before}, {during}, {after}");
        }
    }
}
