//! Reads `Fix login fri !high @ops-agent #backend every week` as a title and the fields that it sets.

#[cfg(test)]
mod tests;
mod when;

use jiff::civil::Date;
use serde::Serialize;
use ts_rs::TS;
pub use when::day_of_month;

use crate::{Fields, Id, Priority, Project, Shelf, fields::*, search::letters, validate::MAX_LABEL};

/// As in `due on 15 jan 2027`.
const LONGEST_PHRASE: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct QuickAdd {
    pub title: String,
    pub tokens: Vec<QuickToken>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct QuickToken {
    pub kind: QuickTokenKind,
    /// As typed. Empty for the first date of a repeat, when none was typed.
    pub text: String,
    /// As understood. Dates are YYYY-MM-DD.
    pub value: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum QuickTokenKind {
    Due,
    Priority,
    Owner,
    Label,
    Repeat,
    Project,
}

use QuickTokenKind as Kind;

struct Word<'a> {
    text: &'a str,
    is_quoted: bool,
}

/// What a phrase means.
struct Meaning {
    kind: Kind,
    value: String,
    /// The day on which a repeat begins.
    first: Option<Date>,
}

impl Meaning {
    fn new(kind: Kind, value: impl ToString) -> Self {
        Self { kind, value: value.to_string(), first: None }
    }
}

impl QuickAdd {
    pub fn literal(text: &str) -> Self {
        Self { title: text.trim().to_owned(), tokens: Vec::new() }
    }

    /// Reads from the end, so that of two dates the last counts and the first stays in the title.
    pub fn parse(text: &str, today: Date, projects: &[Project]) -> Self {
        let words = words(text);
        let (mut title, mut tokens, mut first_day) = (Vec::new(), Vec::<QuickToken>::new(), None);
        let (mut end, mut filled) = (words.len(), Vec::new());
        while end > 0 {
            let found = (end.saturating_sub(LONGEST_PHRASE)..end).find_map(|start| {
                let phrase = &words[start..end];
                let is_last = title.is_empty() && !words[..start].last().is_some_and(is_article);
                let meaning = understand(phrase, is_last, today, projects)?;
                (!filled.contains(&meaning.kind)).then_some((start, meaning))
            });
            let Some((start, Meaning { kind, value, first })) = found else {
                end -= 1;
                title.push(words[end].text);
                continue;
            };
            let mut typed: Vec<&str> = words[start..end].iter().map(|word| word.text).collect();
            end = start;
            if typed.iter().any(|word| word.starts_with('\\')) {
                typed.reverse();
                title.extend(typed.into_iter().map(unescaped));
                continue;
            }
            filled.extend((kind != Kind::Label).then_some(kind));
            first_day = first_day.or(first);
            tokens.push(QuickToken { kind, text: typed.join(" "), value });
        }
        if title.is_empty() || (tokens.is_empty() && !text.contains('\\')) {
            return Self::literal(text);
        }
        title.reverse();
        tokens.reverse();
        if let Some(day) = first_day.filter(|_| !filled.contains(&Kind::Due)) {
            tokens.push(QuickToken { kind: Kind::Due, text: String::new(), value: day.to_string() });
        }
        Self { title: title.join(" "), tokens }
    }

    /// The task's fields. `projects` are those that it was parsed with.
    pub fn fields(&self, projects: &[Project]) -> Fields {
        let (mut fields, mut labels) = (one(TITLE, &self.title), Vec::new());
        for QuickToken { kind, value, .. } in &self.tokens {
            match kind {
                Kind::Due => fields.extend(one(DUE, value)),
                Kind::Priority => fields.extend(one(PRIORITY, value)),
                Kind::Owner => fields.extend(one(OWNER, value)),
                Kind::Repeat => fields.extend(one(REPEAT, value)),
                Kind::Project => fields.extend(one(PROJECT, project(value, projects).map(|(id, _)| id))),
                Kind::Label => labels.push(value),
            }
        }
        if !labels.is_empty() {
            fields.extend(one(LABELS, labels));
        }
        fields
    }
}

/// A quote that is never closed, as in `a 27" monitor`, protects nothing.
fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut opened = None;
    for text in text.split_whitespace() {
        let quotes = text.matches(['"', '“', '”', '„']).count();
        let opens = !text.starts_with(char::is_alphanumeric);
        words.push(Word { text, is_quoted: false });
        match opened {
            Some(start) if quotes % 2 == 1 => {
                words[start..].iter_mut().for_each(|word| word.is_quoted = true);
                opened = None;
            }
            None if quotes % 2 == 1 && opens => opened = Some(words.len() - 1),
            _ => {}
        }
    }
    words
}

fn unescaped(word: &str) -> &str {
    word.strip_prefix('\\').unwrap_or(word)
}

/// What follows one is a noun: `Sit in the sun`.
fn is_article(word: &Word) -> bool {
    ["the", "a", "an"].iter().any(|article| word.text.eq_ignore_ascii_case(article))
}

/// `is_last` says that none of the title follows.
fn understand(phrase: &[Word], is_last: bool, today: Date, projects: &[Project]) -> Option<Meaning> {
    if phrase.iter().any(|word| word.is_quoted) {
        return None;
    }
    if let [word] = phrase
        && let Some(meaning) = marked(unescaped(word.text), projects)
    {
        return Some(meaning);
    }
    let lower: Vec<String> = phrase.iter().map(|word| unescaped(word.text).to_lowercase()).collect();
    let lower: Vec<&str> = lower.iter().map(String::as_str).collect();
    if let Some((rule, first)) = when::repeat(&lower, today).filter(|_| is_last) {
        return Some(Meaning { first: Some(first), ..Meaning::new(Kind::Repeat, rule) });
    }
    when::due(&lower, is_last, today).map(|day| Meaning::new(Kind::Due, day))
}

/// A word that begins with `!`, `@`, `#` or `+`.
fn marked(word: &str, projects: &[Project]) -> Option<Meaning> {
    let (mark, name) = word.split_at_checked(1)?;
    let is_name = name.starts_with(char::is_alphanumeric)
        && !name.ends_with(|c: char| c.is_ascii_punctuation())
        && name.chars().all(|c| !c.is_ascii_punctuation() || "-_.:".contains(c));
    match mark {
        _ if !is_name => None,
        "!" => Priority::parse(name).map(|priority| Meaning::new(Kind::Priority, priority.as_str())),
        "+" => project(name, projects).map(|(_, name)| Meaning::new(Kind::Project, name)),
        // `#123` is a ticket, and `@9:30` a time.
        _ if !name.contains(char::is_alphabetic) => None,
        "@" => Some(Meaning::new(Kind::Owner, name)),
        "#" if name.chars().count() <= MAX_LABEL => Some(Meaning::new(Kind::Label, name)),
        _ => None,
    }
}

/// The one active project with this name, whatever its case, accents, spaces and punctuation.
fn project<'a>(name: &str, projects: &'a [Project]) -> Option<(Id, &'a str)> {
    let wanted = letters(name);
    let mut matching =
        projects.iter().filter(|project| project.shelf == Shelf::Active && letters(&project.name) == wanted);
    matching.next().filter(|_| matching.next().is_none()).map(|project| (project.id, project.name.as_str()))
}
