//! From a request to its response.

use std::sync::Arc;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::json;
use tabiya_search::{Control, Signals, Stopwatch};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::error::HttpError;
use super::{assets, guard, limits};
use crate::api::Api;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'; trusted-types 'none'",
    ),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    // A cached script could outlive the server that it was written for.
    ("cache-control", "no-store"),
];

const JSON: &str = "application/json";

type Answer = Response<Full<Bytes>>;

/// What all connections share.
pub(crate) struct Site {
    port: u16,
    api: Api,
    workers: Arc<Semaphore>,
    quick_workers: Arc<Semaphore>,
}

impl Site {
    pub(crate) fn new(port: u16, api: Api) -> Self {
        let workers = || Arc::new(Semaphore::new(limits::WORKERS));
        Self { port, api, workers: workers(), quick_workers: workers() }
    }

    pub(crate) async fn respond(self: &Arc<Self>, request: Request<Incoming>) -> Answer {
        let mut response = self.answer(request).await.unwrap_or_else(|error| refuse(&error));
        for (name, value) in HEADERS {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }

    async fn answer(self: &Arc<Self>, request: Request<Incoming>) -> Result<Answer, HttpError> {
        guard::admit(&request, self.port)?;
        let (method, path) = (request.method(), request.uri().path());
        if let Some(route) = path.strip_prefix("/api/")
            && let Some(limit) = Api::max_request_bytes(route)
        {
            if method != Method::POST {
                return Ok(wrong_method("POST"));
            }
            let route = route.to_owned();
            let body = read(request.into_body(), limit).await?;
            let answer =
                timeout(limits::WORK_TIME, self.work(route, body)).await.map_err(|_| {
                    HttpError::new(
                        StatusCode::SERVICE_UNAVAILABLE,
                        "the machine is too busy to answer",
                    )
                })?;
            return Ok(response(JSON, answer?));
        }
        let (kind, bytes) = assets::find(path)
            .ok_or_else(|| HttpError::new(StatusCode::NOT_FOUND, "there is no such page"))?;
        let is_read = matches!(*method, Method::GET | Method::HEAD);
        Ok(if is_read { response(kind, bytes) } else { wrong_method("GET, HEAD") })
    }

    async fn work(self: &Arc<Self>, route: String, body: Bytes) -> Result<String, HttpError> {
        // Moves on the board must not queue behind searches.
        let workers = if Api::is_quick(&route) { &self.quick_workers } else { &self.workers };
        let worker = Arc::clone(workers).acquire_owned().await;
        // Hyper drops this future when the client goes away, and the search must end with it.
        let stop = StopOnDrop(Arc::default());
        let (site, signals) = (Arc::clone(self), Arc::clone(&stop.0));
        let job = tokio::task::spawn_blocking(move || {
            let _worker = worker;
            let control = Control { clock: &Stopwatch::start(), signals: &signals };
            site.api.answer(&route, &body, control)
        });
        Ok(job
            .await
            .map_err(|error| HttpError::new(StatusCode::INTERNAL_SERVER_ERROR, error))??)
    }
}

struct StopOnDrop(Arc<Signals>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

async fn read(body: Incoming, limit: usize) -> Result<Bytes, HttpError> {
    let too_large = || {
        let reason = format!("the request is past the limit of {} MiB", limit >> 20);
        HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, reason)
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    match timeout(limits::READ_TIME, Limited::new(body, limit).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(HttpError::new(StatusCode::BAD_REQUEST, error)),
        Err(_) => {
            Err(HttpError::new(StatusCode::REQUEST_TIMEOUT, "the request did not arrive whole"))
        }
    }
}

fn response(kind: &'static str, body: impl Into<Bytes>) -> Answer {
    let mut response = Response::new(Full::new(body.into()));
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}

fn refuse(error: &HttpError) -> Answer {
    let mut response = response(JSON, json!({ "error": error.reason }).to_string());
    *response.status_mut() = error.status;
    response
}

fn wrong_method(allowed: &'static str) -> Answer {
    let reason = format!("this address takes only {allowed}");
    let mut response = refuse(&HttpError::new(StatusCode::METHOD_NOT_ALLOWED, reason));
    response.headers_mut().insert(header::ALLOW, HeaderValue::from_static(allowed));
    response
}
