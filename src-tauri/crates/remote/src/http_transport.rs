//! The real network. This is where a token is kept from travelling in the clear.

use std::{
    error::Error,
    net::SocketAddr,
    sync::OnceLock,
    task::{Context, Poll},
    time::Duration,
};

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, TryStreamExt, future::BoxFuture};
use http::{HeaderValue, Request, Response, header};
use http_body_util::{BodyExt, Full};
use hyper_util::{
    client::legacy::{
        Client,
        connect::{HttpConnector, dns::Name},
    },
    rt::{TokioExecutor, TokioTimer},
};
use reqwest::{redirect, retry};
use url::Url;

use crate::{
    Body, Broken, Transport,
    address::{is_private, is_private_host},
};

const USER_AGENT: HeaderValue = HeaderValue::from_static(concat!("Clawtray/", env!("CARGO_PKG_VERSION")));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(8);
/// The server closes idle connections after about five seconds. Reusing one just then would lose a request.
const IDLE_TIMEOUT: Duration = Duration::from_secs(3);
/// Three unanswered probes, this far apart, end a connection whose network has gone. reqwest does the same.
const KEEPALIVE: Duration = Duration::from_secs(15);

/// Each client is built on first use.
#[derive(Default)]
pub struct HttpTransport {
    /// Plain HTTP only. Uses no proxy, and connects to private addresses only. It is not a reqwest
    /// client, because building one loads the system's certificates: 45 ms and 3 MiB with OpenSSL 3.0.
    private: OnceLock<Client<HttpConnector<PrivateOnly>, Full<Bytes>>>,
    general: OnceLock<reqwest::Result<reqwest::Client>>,
}

/// Whether `request` must stay on a private network.
fn stays_private(request: &Request<Bytes>) -> Result<bool, Broken> {
    let url = Url::parse(&request.uri().to_string()).map_err(|error| broken(&error, true))?;
    let (plain, private) = (url.scheme() == "http", is_private_host(&url));
    let has_token = request.headers().contains_key(header::AUTHORIZATION);
    // An IP address never reaches the resolver, so it is judged here.
    if plain && has_token && !private && url.domain().is_none() {
        return Err(Broken::Exposed);
    }
    Ok(plain && (has_token || private))
}

impl HttpTransport {
    async fn send_privately(&self, request: Request<Bytes>) -> Result<Response<Body>, Broken> {
        let client = self.private.get_or_init(|| {
            let mut connector = HttpConnector::new_with_resolver(PrivateOnly);
            connector.set_connect_timeout(Some(CONNECT_TIMEOUT));
            connector.set_nodelay(true);
            connector.set_keepalive(Some(KEEPALIVE));
            connector.set_keepalive_interval(Some(KEEPALIVE));
            connector.set_keepalive_retries(Some(3));
            Client::builder(TokioExecutor::new())
                .pool_timer(TokioTimer::new())
                .pool_idle_timeout(IDLE_TIMEOUT)
                .build(connector)
        });
        let reply = client.request(request.map(Full::new)).await;
        Ok(reply.map_err(|error| broken(&error, error.is_connect()))?.map(stream))
    }

    async fn send_anywhere(&self, request: Request<Bytes>) -> Result<Response<Body>, Broken> {
        let client = self.general.get_or_init(|| {
            reqwest::Client::builder()
                .redirect(redirect::Policy::none())
                .retry(retry::never())
                .connect_timeout(CONNECT_TIMEOUT)
                .pool_idle_timeout(IDLE_TIMEOUT)
                .build()
        });
        let request = request.try_into().map_err(|error| broken(&error, true))?;
        let reply = client.as_ref().map_err(|error| broken(error, true))?.execute(request).await;
        Ok(Response::from(reply.map_err(|error| broken(&error, error.is_connect()))?).map(stream))
    }
}

impl Transport for HttpTransport {
    fn send(&self, mut request: Request<Bytes>) -> BoxFuture<'_, Result<Response<Body>, Broken>> {
        request.headers_mut().entry(header::USER_AGENT).or_insert(USER_AGENT);
        async move {
            if stays_private(&request)? {
                self.send_privately(request).await
            } else {
                self.send_anywhere(request).await
            }
        }
        .boxed()
    }
}

fn stream(body: impl BodyExt<Data = Bytes, Error: Error + 'static> + Send + 'static) -> Body {
    body.into_data_stream().map_err(|error| broken(&error, false)).boxed()
}

/// Judges a name by the addresses that the connection will really use.
#[derive(Clone)]
struct PrivateOnly;

impl tower_service::Service<Name> for PrivateOnly {
    type Response = std::vec::IntoIter<SocketAddr>;
    type Error = Box<dyn Error + Send + Sync>;
    type Future = BoxFuture<'static, Result<Self::Response, Self::Error>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, name: Name) -> Self::Future {
        async move { Ok(private_only(tokio::net::lookup_host((name.as_str(), 0)).await?)?.into_iter()) }
            .boxed()
    }
}

fn private_only(found: impl Iterator<Item = SocketAddr>) -> Result<Vec<SocketAddr>, Broken> {
    let private: Vec<_> = found.filter(|address| is_private(address.ip())).collect();
    if private.is_empty() { Err(Broken::Exposed) } else { Ok(private) }
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

/// `is_unsent` says that the request certainly did not leave.
fn broken(error: &(dyn Error + 'static), is_unsent: bool) -> Broken {
    let root = root_cause(error);
    if let Some(broken) = root.downcast_ref::<Broken>() {
        return broken.clone();
    }
    if !is_unsent {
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

    fn with_token(url: &str) -> Result<bool, Broken> {
        stays_private(&Request::get(url).header("authorization", "Bearer t").body(Bytes::new()).unwrap())
    }

    #[test]
    fn a_token_goes_to_a_public_ip_address_only_over_https() {
        assert_eq!(with_token("http://203.0.113.9/"), Err(Broken::Exposed));
        assert_eq!(with_token("https://203.0.113.9/"), Ok(false));
        assert_eq!(with_token("http://100.100.1.1/"), Ok(true));
        assert_eq!(with_token("http://tasks.example/"), Ok(true));
    }

    #[test]
    fn a_name_is_followed_only_to_its_private_addresses() {
        let [public, private] = ["203.0.113.9:0", "10.0.0.9:0"].map(|text| text.parse().unwrap());
        assert_eq!(private_only([public, private].into_iter()).unwrap(), [private]);
        assert!(private_only([public].into_iter()).is_err());
    }
}
