//! The port and its connections.

use std::{convert::Infallible, io, net::Ipv4Addr, ops::Range, sync::Arc, time::Duration};

use clawtray_engine::model::Id;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::{net::TcpListener, task::JoinSet, time::sleep};

use crate::session::Session;

/// Below the ports that systems lend to outgoing connections, so that ours is seldom taken.
const PORTS: Range<u16> = 20_000..32_000;
const NEW_PORTS_TO_TRY: usize = 32;
const AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// Takes the first of the `remembered` ports that is free, and otherwise a new one. The browser keeps
/// a page's settings by port.
pub async fn bind(remembered: &[u16]) -> io::Result<TcpListener> {
    let random = || PORTS.start + (Id::new_v4().as_fields().0 % PORTS.len() as u32) as u16;
    for port in remembered.iter().copied().chain(std::iter::repeat_with(random).take(NEW_PORTS_TO_TRY)) {
        if let Ok(listener) = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
            return Ok(listener);
        }
    }
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await
}

/// Dropping this future ends every connection too.
pub async fn serve(listener: TcpListener, session: Arc<Session>) {
    let mut connections = JoinSet::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(AFTER_FAILED_ACCEPT).await;
            continue;
        };
        while connections.try_join_next().is_some() {}
        _ = stream.set_nodelay(true);
        let session = session.clone();
        let service = service_fn(move |request| {
            let session = session.clone();
            async move { Ok::<_, Infallible>(session.answer(request).await) }
        });
        connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}
