//! The real network. This is where a token is kept from travelling in the clear.

use std::{error::Error, sync::OnceLock, time::Duration};

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, TryStreamExt, future::BoxFuture};
use reqwest::{Client, ClientBuilder, dns, redirect, retry};

use crate::{
    Body, Broken, Transport,
    address::{is_private, is_private_host},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(8);
/// The server closes idle connections after about five seconds. Reusing one just then would lose a request.
const IDLE_TIMEOUT: Duration = Duration::from_secs(3);

/// Clients are built on first use, because loading the system's certificates takes a while.
#[derive(Default)]
pub struct HttpTransport {
    /// Plain HTTP only. Uses no proxy, and connects to private addresses only.
    private: OnceLock<reqwest::Result<Client>>,
    general: OnceLock<reqwest::Result<Client>>,
}

fn builder() -> ClientBuilder {
    Client::builder()
        .user_agent(concat!("Clawtray/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .retry(retry::never())
        .connect_timeout(CONNECT_TIMEOUT)
        .pool_idle_timeout(IDLE_TIMEOUT)
}

impl HttpTransport {
    fn client_for(&self, request: &reqwest::Request) -> Result<&Client, Broken> {
        let url = request.url();
        let (plain, private) = (url.scheme() == "http", is_private_host(url));
        let has_token = request.headers().contains_key(http::header::AUTHORIZATION);
        // An IP address never reaches the resolver, so it is judged here.
        if plain && has_token && !private && url.domain().is_none() {
            return Err(Broken::Exposed);
        }
        let client = if plain && (has_token || private) {
            self.private
                .get_or_init(|| builder().no_proxy().tls_certs_only([]).dns_resolver(PrivateOnly).build())
        } else {
            self.general.get_or_init(|| builder().build())
        };
        client.as_ref().map_err(|error| Broken::NoConnection(root_cause(error).to_string()))
    }
}

impl Transport for HttpTransport {
    fn send(&self, request: http::Request<Bytes>) -> BoxFuture<'_, Result<http::Response<Body>, Broken>> {
        async move {
            let request = reqwest::Request::try_from(request).map_err(broken)?;
            let reply = self.client_for(&request)?.execute(request).await.map_err(broken)?;
            let (status, headers) = (reply.status(), reply.headers().clone());
            let mut reply = http::Response::new(reply.bytes_stream().map_err(broken).boxed());
            (*reply.status_mut(), *reply.headers_mut()) = (status, headers);
            Ok(reply)
        }
        .boxed()
    }
}

/// Judges a name by the addresses that the connection will really use.
struct PrivateOnly;

impl dns::Resolve for PrivateOnly {
    fn resolve(&self, name: dns::Name) -> dns::Resolving {
        Box::pin(async move { Ok(private_only(tokio::net::lookup_host((name.as_str(), 0)).await?)?) })
    }
}

fn private_only(found: impl Iterator<Item = std::net::SocketAddr>) -> Result<dns::Addrs, Broken> {
    let private: Vec<_> = found.filter(|address| is_private(address.ip())).collect();
    if private.is_empty() { Err(Broken::Exposed) } else { Ok(Box::new(private.into_iter())) }
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

fn broken(error: reqwest::Error) -> Broken {
    let root = root_cause(&error);
    if let Some(broken) = root.downcast_ref::<Broken>() {
        return broken.clone();
    }
    if !error.is_connect() {
        return Broken::Dropped(root.to_string());
    }
    // The TLS libraries have no error kind for a certificate; each one says the word.
    let causes = std::iter::successors(error.source(), |cause| (*cause).source());
    match causes.map(ToString::to_string).find(|text| text.contains("certificate")) {
        Some(text) => {
            Broken::Certificate(text.rsplit('(').next().unwrap_or(&text).trim_end_matches(')').to_owned())
        }
        None => Broken::NoConnection(root.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str) -> Result<(), Broken> {
        let request = http::Request::get(url).header("authorization", "Bearer t").body(Bytes::new()).unwrap();
        HttpTransport::default().client_for(&request.try_into().unwrap()).map(drop)
    }

    #[test]
    fn a_token_goes_to_a_public_ip_address_only_over_https() {
        assert_eq!(chosen("http://203.0.113.9/"), Err(Broken::Exposed));
        assert_eq!(chosen("https://203.0.113.9/"), Ok(()));
        assert_eq!(chosen("http://100.100.1.1/"), Ok(()));
    }

    #[test]
    fn a_name_is_followed_only_to_its_private_addresses() {
        let [public, private] = ["203.0.113.9:0", "10.0.0.9:0"].map(|text| text.parse().unwrap());
        assert_eq!(private_only([public, private].into_iter()).unwrap().collect::<Vec<_>>(), [private]);
        assert!(private_only([public].into_iter()).is_err());
    }
}
