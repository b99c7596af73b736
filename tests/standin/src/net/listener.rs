//! The port, and the switch that takes it off the network.

use std::{
    future::poll_fn,
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::{Arc, Mutex, MutexGuard},
    task::{Poll, ready},
    time::Duration,
};

use bytes::Bytes;
use futures_util::{StreamExt, stream::BoxStream};
use http::{Request, Response};
use http_body_util::{BodyExt, Full};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    runtime::Handle,
    task::JoinSet,
};

use super::{Injected, Rule, exchange::Exchange};
use crate::Server;

/// Node.js closes an idle connection after about this long.
const IDLE: Duration = Duration::from_secs(5);

/// A server on 127.0.0.1, until this is dropped.
pub struct Listener {
    address: SocketAddr,
    exchange: Arc<Exchange>,
    port: Arc<Mutex<Port>>,
    /// Lets a test call `restore` from a thread of its own.
    runtime: Handle,
}

/// The socket lives here and not in the accepting task, so that `cut` closes it at once.
enum Port {
    /// Dropping the set ends the accepting task and every connection.
    Open(TcpListener, JoinSet<()>),
    /// Bound but not listening: connections are refused, and nobody else is given the port.
    Cut(TcpSocket),
    Closed,
}

impl Server {
    /// Listens on a free port.
    pub async fn listen(&self) -> Listener {
        self.listen_under("").await
    }

    /// Listens on a free port below a path such as `/tasks`, as behind a reverse proxy.
    pub async fn listen_under(&self, prefix: &str) -> Listener {
        Listener::start(self, 0, prefix).expect("a free port on loopback")
    }

    pub async fn listen_on(&self, port: u16) -> io::Result<Listener> {
        Listener::start(self, port, "")
    }
}

impl Listener {
    fn start(server: &Server, port: u16, prefix: &str) -> io::Result<Self> {
        let socket = bind((Ipv4Addr::LOCALHOST, port).into())?;
        let listener = Self {
            address: socket.local_addr()?,
            exchange: Arc::new(Exchange {
                server: server.clone(),
                prefix: match prefix.trim_matches('/') {
                    "" => String::new(),
                    prefix => format!("/{prefix}"),
                },
                conditions: Mutex::default(),
            }),
            port: Arc::new(Mutex::new(Port::Closed)),
            runtime: Handle::current(),
        };
        listener.open(&mut lock(&listener.port), socket)?;
        Ok(listener)
    }

    /// Such as `http://127.0.0.1:40123`, with any prefix and no slash at the end.
    pub fn url(&self) -> String {
        format!("http://{}{}", self.address, self.exchange.prefix)
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// Refuses new connections and drops open ones. Requests that have arrived still run.
    pub fn cut(&self) {
        let mut port = lock(&self.port);
        *port = Port::Closed;
        // A process that another test is starting holds a copy of the old socket until it execs.
        for _ in 0..500 {
            if let Ok(socket) = bind(self.address) {
                *port = Port::Cut(socket);
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("something else took {}", self.address);
    }

    /// Undoes [`cut`](Self::cut), on the same port.
    pub fn restore(&self) {
        let mut port = lock(&self.port);
        match std::mem::replace(&mut *port, Port::Closed) {
            Port::Cut(socket) => self.open(&mut port, socket).expect("the port was kept"),
            already_open => *port = already_open,
        }
    }

    /// Takes a request that has come by no socket, so that a test can run on Tokio's paused clock.
    /// It meets the same faults. A cut refuses new requests, but leaves a begun reply alone.
    pub async fn deliver(
        &self,
        request: Request<Bytes>,
    ) -> io::Result<Response<BoxStream<'static, io::Result<Bytes>>>> {
        if self.is_cut() {
            return Err(io::ErrorKind::ConnectionRefused.into());
        }
        let sent = self.exchange.clone().serve(request.map(Full::new)).await?;
        Ok(sent.map(|body| body.into_data_stream().boxed()))
    }

    pub fn is_cut(&self) -> bool {
        matches!(*lock(&self.port), Port::Cut(_))
    }

    /// Sets the round trip: half passes before a request runs, and half after.
    pub fn set_latency(&self, latency: Duration) {
        self.exchange.conditions().latency = latency;
    }

    /// The most requests that were ever waiting for a reply at once.
    pub fn peak_concurrency(&self) -> usize {
        self.exchange.conditions().peak
    }

    pub fn reset_peak_concurrency(&self) {
        let mut conditions = self.exchange.conditions();
        conditions.peak = conditions.in_flight;
    }

    pub fn inject(&self, rule: Rule) -> Injected {
        let injected = Injected::new(rule);
        self.exchange.conditions().rules.push(injected.clone());
        injected
    }

    /// Removes every rule, and releases whatever they hold.
    pub fn clear_faults(&self) {
        for rule in self.exchange.conditions().rules.drain(..) {
            rule.release();
        }
    }

    fn open(&self, port: &mut Port, socket: TcpSocket) -> io::Result<()> {
        let _runtime = self.runtime.enter();
        let socket = socket.listen(1024)?;
        let mut tasks = JoinSet::new();
        tasks.spawn(accept(self.port.clone(), self.exchange.clone()));
        *port = Port::Open(socket, tasks);
        Ok(())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        *lock(&self.port) = Port::Closed;
    }
}

fn lock(port: &Mutex<Port>) -> MutexGuard<'_, Port> {
    port.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

fn bind(address: SocketAddr) -> io::Result<TcpSocket> {
    let socket = TcpSocket::new_v4()?;
    // Connections that were just dropped linger on the port.
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    Ok(socket)
}

fn accept(port: Arc<Mutex<Port>>, exchange: Arc<Exchange>) -> impl Future<Output = ()> {
    poll_fn(move |cx| {
        let Port::Open(socket, tasks) = &mut *lock(&port) else {
            return Poll::Ready(());
        };
        loop {
            if let Ok((stream, _)) = ready!(socket.poll_accept(cx)) {
                tasks.spawn(converse(stream, exchange.clone()));
            }
            while tasks.try_join_next().is_some() {}
        }
    })
}

async fn converse(stream: TcpStream, exchange: Arc<Exchange>) {
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request: Request<Incoming>| exchange.clone().serve(request));
    // Broken connections are the stand-in's purpose, not its failure.
    let _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE)
        // A `Date` from the real clock would contradict the injected one.
        .auto_date_header(false)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}
