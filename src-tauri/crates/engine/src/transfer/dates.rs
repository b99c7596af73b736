//! Dates and times, as servers, spreadsheets and people write them.

use clawtray_model::{Date, Timestamp, quick_add::day_of_month};
use clawtray_remote::{DateLine, read_date};
use jiff::{
    Span,
    civil::{Time, date},
    fmt::strtime,
    tz::TimeZone,
};

use super::DateOrder;

/// A spreadsheet's count of days, for the years 1954 to 2119.
const SERIALS: std::ops::Range<i32> = 20_000..80_000;

/// Reads one file's dates, and notes what they show about its order of day and month.
pub struct Dates {
    order: Option<DateOrder>,
    date_line: Option<DateLine>,
    zone: TimeZone,
    seen: Vec<DateOrder>,
    /// The first date that could be read both ways.
    pub ambiguous: Option<String>,
}

impl Dates {
    pub fn new(order: Option<DateOrder>, date_line: Option<DateLine>, zone: TimeZone) -> Self {
        Self { order, date_line, zone, seen: Vec::new(), ambiguous: None }
    }

    /// The order of those dates that can be read in only one, if they agree.
    pub fn shown_order(&self) -> Option<DateOrder> {
        self.seen.first().copied().filter(|_| self.seen.len() == 1)
    }

    /// A time in another zone than UTC is on the day written, unless the row `is_exported` from a server.
    pub fn date(&mut self, text: &str, is_exported: bool) -> Option<Date> {
        // Every zone's midnight falls on a quarter of an hour.
        let is_midnight = |instant: Timestamp| instant.as_millisecond() % (15 * 60_000) == 0;
        let is_utc = text.ends_with(['Z', 'z']) || text.ends_with("+00:00");
        if (is_utc || is_exported) && text.parse().is_ok_and(is_midnight) {
            return read_date(text, self.date_line);
        }
        match epoch(text) {
            Some(instant) => Some(self.zone.to_datetime(instant).date()),
            None => self.day(split_time(text).0),
        }
    }

    /// With no zone, it is taken to be local.
    pub fn time(&mut self, text: &str) -> Option<Timestamp> {
        instant(text).or_else(|| {
            let (day, time) = split_time(text);
            let time = match time {
                "" => Time::midnight(),
                time => ["%H:%M", "%H:%M:%S%.f", "%I:%M %p", "%I:%M:%S %p"]
                    .iter()
                    .find_map(|format| Time::strptime(format, time).ok())?,
            };
            let day = self.day(day)?;
            self.zone.to_timestamp(day.to_datetime(time)).ok()
        })
    }

    fn day(&mut self, text: &str) -> Option<Date> {
        let mut parts: Vec<&str> =
            text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty()).collect();
        if parts.first().is_some_and(|first| spelled(first, ["%a", "%A"]).is_some()) {
            parts.remove(0);
        }
        match parts[..] {
            [compact] if compact.len() == 8 => ymd(&compact[..4], &compact[4..6], &compact[6..]),
            [_] => {
                let serial = text.parse().ok().filter(|serial| SERIALS.contains(serial))?;
                date(1899, 12, 30).checked_add(Span::new().days(serial)).ok()
            }
            [year, month, day] if year.len() == 4 && year.parse::<u16>().is_ok() => ymd(year, month, day),
            [month, day, year] | [day, month, year] if month_named(month).is_some() => ymd(year, month, day),
            // No country writes the month first with dots.
            [day, month, year] if text.contains('.') && self.order.is_none() => ymd(year, month, day),
            [first, second, year] => self.either(text, ymd(year, second, first), ymd(year, first, second)),
            _ => None,
        }
    }

    fn either(&mut self, text: &str, dmy: Option<Date>, mdy: Option<Date>) -> Option<Date> {
        match (self.order, dmy, mdy) {
            (Some(DateOrder::Dmy), ..) => return dmy,
            (Some(DateOrder::Mdy), ..) => return mdy,
            _ if dmy == mdy => {}
            (None, Some(_), Some(_)) => _ = self.ambiguous.get_or_insert_with(|| text.to_owned()),
            (None, ..) => {
                let order = if dmy.is_some() { DateOrder::Dmy } else { DateOrder::Mdy };
                if !self.seen.contains(&order) {
                    self.seen.push(order);
                }
            }
        }
        dmy.or(mdy)
    }
}

/// A time that means the same wherever it is read.
pub fn instant(text: &str) -> Option<Timestamp> {
    text.parse().ok().or_else(|| epoch(text))
}

/// Seconds or milliseconds since 1970.
fn epoch(text: &str) -> Option<Timestamp> {
    match (text.len(), text.parse().ok()?) {
        (10, seconds) => Timestamp::from_second(seconds).ok(),
        (13, milliseconds) => Timestamp::from_millisecond(milliseconds).ok(),
        _ => None,
    }
}

fn split_time(text: &str) -> (&str, &str) {
    let Some((before, _)) = text.split_once(':') else { return (text, "") };
    let (day, time) = text.split_at(before.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    (day.trim_end_matches(['T', ' ', ',']), time)
}

fn ymd(year: &str, month: &str, day: &str) -> Option<Date> {
    let year = match year.len() {
        2 => strtime::parse("%y", year).ok()?.year()?,
        4 => year.parse().ok().filter(|year| *year > 0)?,
        _ => return None,
    };
    Date::new(year, month.parse().ok().or_else(|| month_named(month))?, day_of_month(day)?).ok()
}

fn month_named(word: &str) -> Option<i8> {
    if word.eq_ignore_ascii_case("sept") { Some(9) } else { spelled(word, ["%b", "%B"])?.month() }
}

fn spelled(word: &str, formats: [&str; 2]) -> Option<strtime::BrokenDownTime> {
    let word = Some(word).filter(|word| word.starts_with(char::is_alphabetic))?;
    formats.iter().find_map(|format| strtime::parse(format, word).ok())
}
