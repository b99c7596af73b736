//! A server's address, from the ways people type one.

use std::{fmt, net::IpAddr};

use serde::{Deserialize, Serialize};
use url::{Host, Url};

/// The URL that the server's routes hang from. It ends in a slash.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address(Url);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadAddress {
    #[error("That is not a server address ({0}). It should look like http://localhost:3876.")]
    Malformed(#[from] url::ParseError),
    #[error("A server address starts with http:// or https://, not {0}://.")]
    Scheme(String),
    #[error("Leave the user name and password out of the address. Clawtray signs in with a token.")]
    Credentials,
}

impl Address {
    /// What `typed` may mean, likeliest first. With no scheme, that is HTTPS unless the host is on a private network.
    pub fn candidates(typed: &str) -> Result<Vec<Self>, BadAddress> {
        let typed = typed.trim();
        if typed.contains("://") {
            return Ok(vec![Self::parse(typed)?]);
        }
        let (http, https) =
            (Self::parse(&format!("http://{typed}"))?, Self::parse(&format!("https://{typed}"))?);
        Ok(if is_private_host(&http.0) { vec![http, https] } else { vec![https, http] })
    }

    fn parse(text: &str) -> Result<Self, BadAddress> {
        let mut url = Url::parse(text)?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(BadAddress::Scheme(url.scheme().to_owned()));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(BadAddress::Credentials);
        }
        let mut segments: Vec<&str> = url.path().split('/').filter(|segment| !segment.is_empty()).collect();
        match segments[..] {
            [.., "api", "health" | "stats" | "tasks" | "projects"] => segments.truncate(segments.len() - 2),
            [.., last] if last == "api" || last.ends_with(".html") => segments.truncate(segments.len() - 1),
            _ => {}
        }
        segments.push("");
        let path = segments.join("/");
        url.set_path(&path);
        url.set_query(None);
        url.set_fragment(None);
        Ok(Self(url))
    }

    /// Scheme, host and port. A token belongs to one of these.
    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// The URL of `route`, which has no leading slash.
    pub fn route(&self, route: &str) -> String {
        format!("{}{route}", self.0)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

/// Loopback, private and tailnet (100.64/10) addresses: the only ones that get a token over plain HTTP.
pub(crate) fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => v4.is_loopback() || v4.is_private() || matches!(v4.octets(), [100, 64..=127, ..]),
        IpAddr::V6(v6) => v6.is_loopback() || v6.is_unique_local(),
    }
}

/// Whether the host is known to be private without looking it up.
pub(crate) fn is_private_host(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => is_private(address.into()),
        Some(Host::Ipv6(address)) => is_private(address.into()),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_read_as_people_type_them() {
        for (typed, meant) in [
            (" localhost:3876 ", "http://localhost:3876/"),
            ("192.168.1.5:3876/", "http://192.168.1.5:3876/"),
            ("[::1]:3876/api", "http://[::1]:3876/"),
            ("Tasks.Example.org/api/", "https://tasks.example.org/"),
            ("HTTP://example.org/openclaw/api/health", "http://example.org/openclaw/"),
            ("https://example.org/openclaw/index.html?view=board#top", "https://example.org/openclaw/"),
        ] {
            assert_eq!(Address::candidates(typed).unwrap()[0].route(""), meant);
        }
    }

    #[test]
    fn what_is_no_address_is_refused_with_its_reason() {
        assert_eq!(Address::candidates("ftp://host"), Err(BadAddress::Scheme("ftp".into())));
        assert_eq!(Address::candidates("me:secret@host"), Err(BadAddress::Credentials));
        assert!(matches!(Address::candidates(""), Err(BadAddress::Malformed(_))));
    }

    #[test]
    fn only_loopback_private_and_tailnet_addresses_are_private() {
        let private = |text: &str| is_private(text.parse().unwrap());
        let inside = [
            "127.0.0.2",
            "10.1.2.3",
            "172.31.0.1",
            "100.64.0.1",
            "100.127.9.9",
            "fd7a::1",
            "::ffff:10.0.0.1",
        ];
        let outside =
            ["203.0.113.9", "172.32.0.1", "100.128.0.1", "169.254.0.9", "2001:db8::1", "::ffff:203.0.113.9"];
        assert!(inside.into_iter().all(private));
        assert!(!outside.into_iter().any(private));
    }
}
