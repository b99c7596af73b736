//! The several ways in which the server tells the time.

use jiff::{
    Timestamp,
    civil::{Date, DateTime},
    tz::TimeZone,
};
use serde::{Serialize, Serializer};

/// An instant that is stored and compared in microseconds, but shown in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp(pub Timestamp);

impl Stamp {
    /// As the application stamps a new row: in whole milliseconds.
    pub fn by_application(now: Timestamp) -> Self {
        Self(Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now))
    }

    /// As the database stamps a change. It is never a whole millisecond, even on a coarse test
    /// clock, so a row is always newer than the time it shows.
    pub fn by_database(now: Timestamp) -> Self {
        Self(Timestamp::from_microsecond(now.as_microsecond() | 1).unwrap_or(now))
    }

    /// As a column with no zone comes back: written in UTC, and read as local time.
    pub fn zoneless(now: Timestamp, zone: &TimeZone) -> Self {
        Self::local(TimeZone::UTC.to_datetime(now), zone)
    }

    /// As a calendar date comes back: the local midnight that begins it.
    pub fn midnight(date: Date, zone: &TimeZone) -> Self {
        Self::local(date.into(), zone)
    }

    fn local(time: DateTime, zone: &TimeZone) -> Self {
        Self(zone.to_timestamp(time).unwrap_or(Timestamp::MAX))
    }
}

impl std::fmt::Display for Stamp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.3}", self.0)
    }
}

impl Serialize for Stamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
