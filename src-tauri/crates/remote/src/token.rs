//! The bearer token. It cannot be printed or serialised, and is wiped when dropped.

use std::fmt;

use http::HeaderValue;
use zeroize::Zeroizing;

#[derive(Clone, PartialEq)]
pub struct Token(Zeroizing<String>);

#[derive(Debug, thiserror::Error)]
#[error("A token is one line of letters, digits and ASCII punctuation.")]
pub struct BadToken;

impl Token {
    /// Reads a token as it is pasted: perhaps with space around it, or `Bearer` in front. Blank is `None`.
    pub fn parse(text: &str) -> Result<Option<Self>, BadToken> {
        let text = text.trim();
        let text = text.strip_prefix("Bearer ").unwrap_or(text).trim_start();
        if !text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
            return Err(BadToken);
        }
        Ok((!text.is_empty()).then(|| Self(Zeroizing::new(text.to_owned()))))
    }

    /// For handing to the keyring.
    pub fn expose(&self) -> &str {
        &self.0
    }

    pub(crate) fn header(&self) -> HeaderValue {
        let text = Zeroizing::new(format!("Bearer {}", self.expose()));
        let mut header = HeaderValue::from_str(&text).expect("a token is printable ASCII");
        header.set_sensitive(true);
        header
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(…)")
    }
}
