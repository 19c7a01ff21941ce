//! From a request to its response.

use std::sync::Arc;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::{Value, json};
use tabiya_player::PlayerConfig;
use tabiya_search::Signals;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::api::{self, Route};
use crate::engine::Engine;
use crate::refusal::Refusal;
use crate::{assets, guard, limits};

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

type Answer = Response<Full<Bytes>>;

/// What all connections share.
pub(crate) struct Site {
    port: u16,
    config: PlayerConfig,
    workers: Arc<Semaphore>,
}

impl Site {
    pub(crate) fn new(port: u16, config: PlayerConfig) -> Self {
        Self { port, config, workers: Semaphore::new(limits::WORKERS).into() }
    }

    pub(crate) async fn respond(self: &Arc<Self>, request: Request<Incoming>) -> Answer {
        let mut response = self.answer(request).await.unwrap_or_else(|refusal| refuse(&refusal));
        for (name, value) in HEADERS {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }

    async fn answer(self: &Arc<Self>, request: Request<Incoming>) -> Result<Answer, Refusal> {
        guard::admit(&request, self.port)?;
        let (method, path) = (request.method(), request.uri().path());
        if let Some(route) = api::route(path) {
            if method != Method::POST {
                return Ok(wrong_method("POST"));
            }
            let body = read(request.into_body()).await?;
            let answer =
                timeout(limits::WORK_TIME, self.work(route, body)).await.map_err(|_| {
                    Refusal::new(
                        StatusCode::SERVICE_UNAVAILABLE,
                        "the machine is too busy to answer",
                    )
                })?;
            return Ok(json_response(&answer?));
        }
        let (kind, text) = assets::find(path)
            .ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is no such page"))?;
        let is_read = matches!(*method, Method::GET | Method::HEAD);
        Ok(if is_read { response(kind, text.into_owned()) } else { wrong_method("GET, HEAD") })
    }

    async fn work(self: &Arc<Self>, route: Route, body: Bytes) -> Result<Value, Refusal> {
        let worker = Arc::clone(&self.workers).acquire_owned().await;
        // Hyper drops this future when the client goes away, and the search must end with it.
        let stop = StopOnDrop(Arc::default());
        let (site, signals) = (Arc::clone(self), Arc::clone(&stop.0));
        let job = tokio::task::spawn_blocking(move || {
            let _worker = worker;
            route(&Engine { config: &site.config, signals: &signals }, &body)
        });
        job.await.map_err(|error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error))?
    }
}

struct StopOnDrop(Arc<Signals>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    let too_large = || {
        let reason = format!("the request is past the limit of {} MiB", limits::BODY_BYTES >> 20);
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, reason)
    };
    if body.size_hint().lower() > limits::BODY_BYTES as u64 {
        return Err(too_large());
    }
    match timeout(limits::READ_TIME, Limited::new(body, limits::BODY_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(Refusal::new(StatusCode::BAD_REQUEST, error)),
        Err(_) => {
            Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request did not arrive whole"))
        }
    }
}

fn response(kind: &'static str, text: String) -> Answer {
    let mut response = Response::new(text.into());
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}

fn json_response(value: &Value) -> Answer {
    response("application/json", value.to_string())
}

fn refuse(refusal: &Refusal) -> Answer {
    let mut response = json_response(&json!({ "error": refusal.reason }));
    *response.status_mut() = refusal.status;
    response
}

fn wrong_method(allowed: &'static str) -> Answer {
    let reason = format!("this address takes only {allowed}");
    let mut response = refuse(&Refusal::new(StatusCode::METHOD_NOT_ALLOWED, reason));
    response.headers_mut().insert(header::ALLOW, HeaderValue::from_static(allowed));
    response
}
