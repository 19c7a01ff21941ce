//! Why a request gets no answer.

use std::fmt::Display;

use hyper::StatusCode;

#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) status: StatusCode,
    pub(crate) reason: String,
}

impl Refusal {
    pub(crate) fn new(status: StatusCode, reason: impl Display) -> Self {
        Self { status, reason: reason.to_string() }
    }

    /// The request is good HTTP, but what it holds is wrong.
    pub(crate) fn invalid(reason: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, reason)
    }
}
