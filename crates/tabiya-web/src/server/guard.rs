//! Keeps other sites out. Any page in the browser can send a request to loopback, and by pointing a
//! name of its own at 127.0.0.1 it could read the answer too.

use hyper::header::{HOST, ORIGIN};
use hyper::{Request, StatusCode};

use super::error::HttpError;

pub(crate) fn admit<B>(request: &Request<B>, port: u16) -> Result<(), HttpError> {
    let forbid = |reason| Err(HttpError::new(StatusCode::FORBIDDEN, reason));
    let mut hosts = request.headers().get_all(HOST).iter();
    let host = match (hosts.next(), hosts.next()) {
        (Some(host), None) => host.to_str().unwrap_or_default(),
        _ => "",
    };
    if !is_ours(host, port) || request.uri().authority().is_some_and(|target| target != host) {
        return forbid(format!("the Host must be 127.0.0.1:{port} or localhost:{port}"));
    }
    let page = format!("http://{host}");
    let mut origins = request.headers().get_all(ORIGIN).iter();
    if !origins.all(|origin| origin.as_bytes().eq_ignore_ascii_case(page.as_bytes())) {
        return forbid(format!("the Origin must be {page}"));
    }
    Ok(())
}

fn is_ours(host: &str, port: u16) -> bool {
    let (name, named_port) = host.split_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        && named_port == port.to_string()
}
