//! The words by which a task is found: the same for what is indexed and for what is typed.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::Task;

/// More words than this narrow no real search, and each one costs a scan of the index.
const MAX_TERMS: usize = 32;

/// `text` in lower case and without accents.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for letter in text.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase) {
        // Unicode has no decomposition for these.
        match letter {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            other => folded.push(other),
        }
    }
    folded
}

/// `text` folded, and with only its letters and digits: for matching names however they are typed.
pub fn letters(text: &str) -> String {
    fold(text).replace(|c: char| !c.is_alphanumeric(), "")
}

/// Thai, kana, Han and emoji, which are written without spaces.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{2600}'..='\u{27bf}' | '\u{3040}'..='\u{9fff}' | '\u{1f000}'..='\u{3ffff}')
}

/// Splits `text` into words. An unspaced character makes a word together with the one after it, so
/// that any stretch of Chinese or Japanese can be found.
fn each_word(text: &str, mut found: impl FnMut(&str)) {
    let folded = fold(text);
    let mut rest = folded.as_str();
    while let Some(first) = rest.chars().next() {
        let mut taken = first.len_utf8();
        if is_unspaced(first) {
            let second = rest[taken..].chars().next().filter(|c| is_unspaced(*c));
            found(&rest[..taken + second.map_or(0, char::len_utf8)]);
        } else if first.is_alphanumeric() {
            taken = rest.find(|c: char| !c.is_alphanumeric() || is_unspaced(c)).unwrap_or(rest.len());
            found(&rest[..taken]);
        }
        rest = &rest[taken..];
    }
}

/// The words of a task's title, description, labels and owner, with spaces between.
pub fn indexed_words(task: &Task) -> String {
    let mut words = String::new();
    for text in [&task.title, &task.description].into_iter().chain(&task.labels).chain(&task.owner) {
        each_word(text, |word| words.extend([word, " "]));
    }
    words
}

/// The beginnings of words that a task must all have to match `query`. They hold no punctuation.
pub fn terms(query: &str) -> Vec<String> {
    let mut terms = Vec::new();
    each_word(query, |word| terms.push(word.to_owned()));
    terms.truncate(MAX_TERMS);
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_punctuation_do_not_matter() {
        assert_eq!(terms("\"CAFÉ\" -Straße* Łódź"), ["cafe", "strasse", "lodz"]);
    }

    #[test]
    fn unspaced_scripts_become_overlapping_pairs() {
        assert_eq!(terms("API文档更新"), ["api", "文档", "档更", "更新", "新"]);
    }
}
