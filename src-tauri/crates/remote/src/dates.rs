//! Calendar dates. The server stores a date, but returns its own local midnight, in UTC.

use clawtray_model::{Date, Timestamp};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Which side of the date line a server is on. It matters only for midnights at 10:00Z and 11:00Z,
/// each of which belongs to two zones a day apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DateLine {
    /// UTC+13 or +14: New Zealand in summer, Samoa, Kiribati.
    Ahead,
    /// UTC−10 or −11: Hawaii, American Samoa.
    Behind,
}

/// The date that the server means by `text`. With no `side` known, 10:00Z is Hawaii and 11:00Z is New Zealand.
pub fn read_date(text: &str, side: Option<DateLine>) -> Option<Date> {
    let Ok(instant) = text.parse::<Timestamp>() else { return text.parse().ok() };
    let utc = TimeZone::UTC.to_datetime(instant);
    let is_next_day = match ((utc.hour(), utc.minute()), side) {
        ((10 | 11, 0), Some(side)) => side == DateLine::Ahead,
        (time, _) => time > (10, 0),
    };
    if is_next_day { utc.date().tomorrow().ok() } else { Some(utc.date()) }
}

/// What it shows that `written` came back as `returned`, if that is one of the ambiguous times.
pub(crate) fn learn(written: &str, returned: &str) -> Option<DateLine> {
    let written = written.parse().ok();
    let [ahead, behind] =
        [DateLine::Ahead, DateLine::Behind].map(|side| read_date(returned, Some(side)) == written);
    (ahead != behind).then_some(if ahead { DateLine::Ahead } else { DateLine::Behind })
}

#[cfg(test)]
mod tests {
    use jiff::{ToSpan, civil::date, tz::Offset};

    use super::*;

    #[test]
    fn every_offset_gives_back_the_date_once_one_write_has_been_seen() {
        for day in date(2027, 12, 30).series(1.day()).take(4) {
            for quarter_hours in -44..=56 {
                let zone = TimeZone::fixed(Offset::from_seconds(quarter_hours * 900).unwrap());
                let returned = zone.to_timestamp(day.at(0, 0, 0, 0)).unwrap().to_string();
                // No inhabited place is between UTC−11 and UTC−10.
                if !(-43..=-41).contains(&quarter_hours) {
                    assert_eq!(
                        read_date(&returned, learn(&day.to_string(), &returned)),
                        Some(day),
                        "{returned}"
                    );
                }
            }
        }
    }

    #[test]
    fn until_then_hawaii_and_new_zealand_are_assumed() {
        for text in ["2027-01-15T10:00:00.000Z", "2027-01-14T11:00:00.000Z", "2027-01-15"] {
            assert_eq!(read_date(text, None), Some(date(2027, 1, 15)));
        }
    }
}
