use jiff::civil::date;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

/// A Wednesday.
const TODAY: Date = date(2027, 1, 6);

fn projects() -> Vec<Project> {
    let named =
        |(n, name): (u128, &str)| Project { id: Id::from_u128(n), name: name.into(), ..Project::default() };
    (1..).zip(["Café Site", "Twin", "twin"]).map(named).collect()
}

/// `title | value | value`
fn read(text: &str) -> String {
    let QuickAdd { title, tokens } = QuickAdd::parse(text, TODAY, &projects());
    tokens.into_iter().fold(title, |all, token| format!("{all} | {}", token.value))
}

#[test]
fn each_token_sets_its_field() {
    let parsed = QuickAdd::parse(
        "Fix login fri !high @ops-agent #backend #ui +cafe-site every week",
        TODAY,
        &projects(),
    );
    let expected = serde_json::json!({
        "title": "Fix login", "due_date": "2027-01-08", "priority": "high", "owner": "ops-agent",
        "labels": ["backend", "ui"], "project_id": Id::from_u128(1), "recurrence_rule": "weekly",
    });
    assert_eq!(json(parsed.fields(&projects())), expected);
}

#[test]
fn dates_are_the_next_day_that_fits() {
    for (words, day) in [
        ("today", "2027-01-06"),
        ("Tomorrow", "2027-01-07"),
        ("wed", "2027-01-06"),
        ("by tues", "2027-01-12"),
        ("next fri", "2027-01-15"),
        ("next week", "2027-01-11"),
        ("next month", "2027-02-01"),
        ("in 3 days", "2027-01-09"),
        ("in a week", "2027-01-13"),
        ("jan 15", "2027-01-15"),
        ("5th January", "2028-01-05"),
        ("feb 29", "2028-02-29"),
        ("due on may 1, 2030", "2030-05-01"),
        ("2027-01-15", "2027-01-15"),
    ] {
        assert_eq!(read(&format!("Pay {words}")), format!("Pay | {day}"));
    }
}

#[test]
fn a_repeat_starts_on_its_first_day_unless_a_date_is_typed() {
    assert_eq!(read("Water every day"), "Water | daily | 2027-01-06");
    assert_eq!(read("Review every friday"), "Review | weekly | 2027-01-08");
    assert_eq!(read("Rent every month feb 1"), "Rent | monthly | 2027-02-01");
}

#[test]
fn inside_a_title_only_a_plain_date_counts() {
    assert_eq!(read("Call Ana tomorrow about rent"), "Call Ana about rent | 2027-01-07");
    assert_eq!(read("Call on friday about rent"), "Call about rent | 2027-01-08");
    assert_eq!(read("Log on tomorrow"), "Log on | 2027-01-07");
    assert_eq!(read("Move today to fri"), "Move today to | 2027-01-08");
}

#[test]
fn ordinary_titles_are_left_alone() {
    for title in [
        "Email bob@example.org",
        "Fix #123",
        "C# port",
        "sat nav update",
        "Turn on sat nav",
        "may need review",
        "Wow!",
        "Monday's notes",
        "Black Friday sale",
        "Sit in the sun",
        "Update @types/node",
        "Remove !important",
        "Meet @9:30 +1 +twin",
        "Pay feb 30",
        "Log every day of  the trip",
        r"Mount \\server\share \n",
        "tomorrow !high",
    ] {
        assert_eq!(read(title), title);
    }
}

#[test]
fn quotes_and_a_backslash_keep_words_literal() {
    assert_eq!(
        read(r#"Watch "the day after tomorrow #2 @home" fri"#),
        r#"Watch "the day after tomorrow #2 @home" | 2027-01-08"#
    );
    assert_eq!(read("Watch “see you tomorrow then”"), "Watch “see you tomorrow then”");
    assert_eq!(read(r#"Buy 27" screen today"#), r#"Buy 27" screen | 2027-01-06"#);
    assert_eq!(read(r"Join \#general \next week !low"), "Join #general next week | low");
    assert_eq!(read(r"Plan \next fri"), "Plan next fri");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2_000, ..ProptestConfig::default() })]

    #[test]
    fn no_word_is_lost_or_doubled(
        words in prop::collection::vec(
            r#"[\\"“]?(on|by|due|in|next|every|week|days|years|fri|jan|today|[0-9]{1,5}|9999-12-31|!low|[#@+](twin|café-site)|\PC{1,3})"?"#,
            0..12,
        ),
        today in prop::sample::select(vec![TODAY, Date::MAX]),
    ) {
        let text = words.join(" ");
        let parsed = QuickAdd::parse(&text, today, &projects());
        let sorted = |text: &str| {
            let mut words = Vec::from_iter(text.split_whitespace().map(|word| word.replace('\\', "")));
            words.sort();
            words
        };
        let kept = parsed.tokens.iter().fold(parsed.title.clone(), |all, token| format!("{all} {}", token.text));
        prop_assert_eq!(sorted(&kept), sorted(&text));
        prop_assert_eq!(parsed.title.is_empty(), text.trim().is_empty());
    }
}
