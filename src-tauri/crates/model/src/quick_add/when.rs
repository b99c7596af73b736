//! Dates and repeats in words. Phrases arrive in lower case.

use jiff::{
    Span,
    civil::{Date, Weekday},
};

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The rule's name, and the day on which it begins.
pub fn repeat(phrase: &[&str], today: Date) -> Option<(&'static str, Date)> {
    match phrase {
        ["every", "day"] => Some(("daily", today)),
        ["every", "week"] => Some(("weekly", today)),
        ["every", "month"] => Some(("monthly", today)),
        ["every", "year"] => Some(("yearly", today)),
        ["every", day] => Some(("weekly", coming(weekday(day)?, today)?)),
        _ => None,
    }
}

/// Inside a title (`Black Friday sale`, `Turn on sat nav`), only what can mean nothing else is a date.
pub fn due(phrase: &[&str], is_last: bool, today: Date) -> Option<Date> {
    let (date, is_introduced) = match phrase {
        ["due", "on" | "by", date @ ..] | ["due" | "on" | "by", date @ ..] => (date, true),
        date => (date, false),
    };
    let is_plain = match date {
        ["today" | "tomorrow"] => true,
        [day] if weekday(day).is_some() => is_introduced && WEEKDAYS.contains(day),
        _ => is_introduced,
    };
    // `Log on tomorrow` needs its `on`.
    let is_idiom =
        phrase.first() == Some(&"on") && matches!(date, ["today" | "tomorrow"] | ["next" | "in", ..]);
    if (is_last || is_plain) && !is_idiom { day(date, today) } else { None }
}

fn day(phrase: &[&str], today: Date) -> Option<Date> {
    let next_week = || today.nth_weekday(1, Weekday::Monday).ok();
    let day = match phrase {
        ["today"] => Some(today),
        ["tomorrow"] => today.tomorrow().ok(),
        ["next", "week"] => next_week(),
        ["next", "month"] => today.last_of_month().tomorrow().ok(),
        ["next", day] => coming(weekday(day)?, next_week()?),
        ["this", day] => coming(weekday(day)?, today),
        ["in", count, unit] => today.checked_add(span(count, unit)?).ok(),
        [iso] if iso.len() == 10 && iso.find('-') == Some(4) => Date::strptime("%Y-%m-%d", iso).ok(),
        [day] => coming(weekday(day)?, today),
        // Eight years always hold a 29 February.
        [a, b] => (0..=8).filter_map(|ahead| in_year(a, b, today.year() + ahead)).find(|day| *day >= today),
        [a, b, year] => in_year(a, b.trim_end_matches(','), year.parse().ok()?),
        _ => None,
    };
    day.filter(|day| day.year() >= 1000)
}

fn span(count: &str, unit: &str) -> Option<Span> {
    let count: u16 = if count == "a" { 1 } else { count.parse().ok()? };
    match unit.strip_suffix('s').unwrap_or(unit) {
        "day" => Span::new().try_days(count).ok(),
        "week" => Span::new().try_weeks(count).ok(),
        "month" => Span::new().try_months(count).ok(),
        "year" => Span::new().try_years(count).ok(),
        _ => None,
    }
}

/// `jan 15` or `15th january`.
fn in_year(a: &str, b: &str, year: i16) -> Option<Date> {
    let (month, day) = named(&MONTHS, a).map(|month| (month, b)).or_else(|| Some((named(&MONTHS, b)?, a)))?;
    Date::new(year, month, day_of_month(day)?).ok()
}

/// `15` or `15th`.
pub fn day_of_month(text: &str) -> Option<i8> {
    ["st", "nd", "rd", "th"].iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(text).parse().ok()
}

fn weekday(word: &str) -> Option<Weekday> {
    Weekday::from_monday_one_offset(named(&WEEKDAYS, word)?).ok()
}

/// The place of `word` among `names`, from 1. It may be one's usual short form.
fn named(names: &[&str], word: &str) -> Option<i8> {
    let is_short = word.len() == 3 || ["tues", "thur", "thurs", "sept"].contains(&word);
    (1..).zip(names).find(|(_, name)| **name == word || (is_short && name.starts_with(word))).map(|(n, _)| n)
}

/// `from` itself, if it is that day.
fn coming(weekday: Weekday, from: Date) -> Option<Date> {
    from.yesterday().ok()?.nth_weekday(1, weekday).ok()
}
