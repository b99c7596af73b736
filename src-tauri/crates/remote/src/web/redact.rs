//! Taking the token out of replies. The later server writes it into its pages.

use std::{
    borrow::Cow,
    sync::{Arc, LazyLock},
};

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use regex::bytes::Regex;
use zeroize::Zeroizing;

use crate::{Body, Broken, Token, client::MAX_REPLY};

/// Where the later dashboard looks for its token. With none there, it asks the user for one.
pub const TOKEN_GLOBAL: &str = "__DASHBOARD_AUTH_TOKEN__";
/// What the page gets instead. It opens nothing.
pub const PLACEHOLDER_TOKEN: &str = "added-by-clawtray";

/// A short token, or one that may be a word of the page's own, counts only where it stands in quotes.
fn is_distinctive(token: &str) -> bool {
    token.len() >= if token.chars().all(char::is_alphabetic) { 20 } else { 8 }
}

/// Finds a token however it is escaped, and even if it is not the one that we hold.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let text = r#""(?:[^"\\]|\\.)+"|'(?:[^'\\]|\\.)+'"#;
    Regex::new(&format!(r#"(?s-u)({TOKEN_GLOBAL}["'\]\s]*=\s*)(?:{text})"#)).expect("a valid pattern")
});

/// The forms that the token may take, each with what replaces it.
#[derive(Clone)]
pub(super) struct Redactor(Arc<[(Zeroizing<String>, String)]>);

impl Redactor {
    pub fn new(token: Option<&Token>) -> Self {
        let Some(token) = token.map(Token::expose) else { return Self(Arc::new([])) };
        let mut spellings = vec![
            token.to_owned(),
            token.replace('\\', r"\\").replace('"', "\\\""),
            url::form_urlencoded::byte_serialize(token.as_bytes()).collect(),
        ];
        spellings.dedup();
        let quotes: &[&str] = if is_distinctive(token) { &[""] } else { &["\"", "'"] };
        let forms = spellings.into_iter().map(Zeroizing::new).flat_map(|spelling| {
            quotes.iter().map(move |quote| {
                (
                    [quote, spelling.as_str(), quote].concat().into(),
                    [quote, PLACEHOLDER_TOKEN, quote].concat(),
                )
            })
        });
        Self(forms.collect())
    }

    pub fn clean<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        self.0.iter().fold(Cow::Borrowed(text), |text, (form, replacement)| {
            let (mut cleaned, mut from) = (Vec::new(), 0);
            for at in memchr::memmem::find_iter(&text, form.as_bytes()) {
                cleaned.extend_from_slice(&text[from..at]);
                cleaned.extend_from_slice(replacement.as_bytes());
                from = at + form.len();
            }
            if from == 0 { text } else { [&cleaned, &text[from..]].concat().into() }
        })
    }

    /// How many bytes at the end of `text` could be the start of a token.
    fn undecided(&self, text: &[u8]) -> usize {
        let starts = self.0.iter().flat_map(|(form, _)| (1..form.len()).map(|end| &form.as_bytes()[..end]));
        starts.filter(|start| text.ends_with(start)).map(<[u8]>::len).max().unwrap_or_default()
    }

    /// Cleans a body as it arrives, holding back only what could begin a token. A page or a script
    /// is read whole, to find the assignment in it.
    pub fn stream(self, body: Body, is_code: bool) -> Body {
        let body = if is_code { stream::once(without_assignment(body)).boxed() } else { body };
        if self.0.is_empty() {
            return body;
        }
        let mut held = Vec::new();
        let pieces = body.map_ok(Some).chain(stream::iter([Ok(None)])).map_ok(move |chunk| {
            held.extend_from_slice(chunk.as_deref().unwrap_or_default());
            let mut text = self.clean(&held).into_owned();
            held = text.split_off(text.len() - chunk.map_or(0, |_| self.undecided(&text)));
            Bytes::from(text)
        });
        pieces.boxed()
    }
}

async fn without_assignment(mut body: Body) -> Result<Bytes, Broken> {
    let mut code = Vec::new();
    while let Some(chunk) = body.try_next().await? {
        code.extend_from_slice(&chunk);
        if code.len() > MAX_REPLY {
            return Err(Broken::Dropped(format!("a file is larger than {} MiB", MAX_REPLY >> 20)));
        }
    }
    if memchr::memmem::find(&code, TOKEN_GLOBAL.as_bytes()).is_some() {
        code =
            ASSIGNMENT.replace_all(&code, format!("${{1}}\"{PLACEHOLDER_TOKEN}\"").as_bytes()).into_owned();
    }
    Ok(code.into())
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn pieces(token: &str, text: &str, size: usize, is_code: bool) -> Vec<Bytes> {
        let chunks: Vec<_> = text.as_bytes().chunks(size).map(Bytes::copy_from_slice).map(Ok).collect();
        let redactor = Redactor::new(Token::parse(token).unwrap().as_ref());
        redactor.stream(stream::iter(chunks).boxed(), is_code).try_collect().now_or_never().unwrap().unwrap()
    }

    #[test]
    fn a_token_is_found_in_each_spelling_wherever_the_chunks_break() {
        let text = r#"ab"ab+cd1 {"t":"ab\"ab+cd1"} ?t=ab%22ab%2Bcd1 ab"a"#;
        for size in 1..text.len() {
            let cleaned = String::from_utf8(pieces("ab\"ab+cd1", text, size, false).concat()).unwrap();
            assert_eq!(cleaned.replace(PLACEHOLDER_TOKEN, "X"), r#"X {"t":"X"} ?t=X ab"a"#);
        }
    }

    #[test]
    fn an_event_is_not_held_back() {
        assert_eq!(pieces("long-enough", "data: l\n\ndata: 2\n\n", 9, false)[0], "data: l\n\n");
    }

    #[test]
    fn a_token_that_is_a_word_leaves_the_pages_own_use_of_it_alone() {
        assert_eq!(
            pieces("openclaw", "metadata.openclaw.runtime", 5, true).concat(),
            b"metadata.openclaw.runtime"
        );
    }

    #[test]
    fn a_short_token_spoils_no_word_and_a_strange_one_is_still_removed() {
        let code = format!(r#"latest('test'); globalThis.{TOKEN_GLOBAL} = "an\u003cother";"#);
        let cleaned = String::from_utf8(pieces("test", &code, 5, true).concat()).unwrap();
        assert_eq!(
            cleaned.replace(PLACEHOLDER_TOKEN, "X"),
            format!(r#"latest('X'); globalThis.{TOKEN_GLOBAL} = "X";"#)
        );
    }
}
