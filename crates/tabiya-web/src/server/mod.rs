//! Listening, and the life of a connection.

mod assets;
mod error;
mod guard;
mod http;
mod limits;

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::AbortHandle;
use tokio::time::{sleep, timeout};

use self::http::Site;
use crate::api::Api;

/// Serves the page from threads of its own, until it is dropped.
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    listening: AbortHandle,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    /// Listens on this port of 127.0.0.1, or on any free one if it is 0. Browsers keep the
    /// saved games of each port apart, so a player needs the same one every time.
    ///
    /// # Errors
    ///
    /// If the port is taken or forbidden, or no thread can be started.
    pub fn start(port: u16) -> io::Result<Self> {
        Self::start_with(port, Api::default())
    }

    /// [`start`](Self::start) with another evaluation, tablebases or threads. It takes an [`Api`] or a
    /// [`PlayerConfig`](tabiya_player::PlayerConfig).
    ///
    /// # Errors
    ///
    /// As for [`start`](Self::start).
    pub fn start_with(port: u16, api: impl Into<Api>) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(tabiya_search::STACK_SIZE)
            .build()?;
        let listener = {
            let _context = runtime.enter();
            TcpListener::from_std(listener)?
        };
        let task = runtime.spawn(listen(listener, Arc::new(Site::new(address.port(), api.into()))));
        let listening = task.abort_handle();
        // The task ends only by being aborted. Dropping the runtime then ends every request.
        let thread = thread::Builder::new().spawn(move || drop(runtime.block_on(task)))?;
        Ok(Self { address, listening, thread: Some(thread) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The address to open in a browser.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Serves until the process ends.
    pub fn wait(mut self) {
        self.join();
    }

    fn join(&mut self) {
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            tracing::error!("the server's thread panicked");
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.listening.abort();
        self.join();
    }
}

async fn listen(listener: TcpListener, site: Arc<Site>) {
    let places = Arc::new(Semaphore::new(limits::CONNECTIONS));
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                let site = Arc::clone(&site);
                tokio::spawn(async move {
                    let outcome = timeout(limits::CONNECTION_TIME, converse(stream, &site)).await;
                    tracing::trace!(?outcome, "a connection ended");
                    drop(place);
                });
            }
            // Running out of file descriptors passes, and trying again at once would spin.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

/// One request to a connection: on loopback a new one costs nothing, and none is left idle.
async fn converse(stream: TcpStream, site: &Arc<Site>) -> hyper::Result<()> {
    let service = service_fn(|request| async { Ok::<_, Infallible>(site.respond(request).await) });
    http1::Builder::new()
        .keep_alive(false)
        .timer(TokioTimer::new())
        .header_read_timeout(limits::READ_TIME)
        .max_buf_size(limits::HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .await
}
