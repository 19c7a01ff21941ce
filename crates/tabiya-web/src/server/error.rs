//! Why a request gets no answer, in HTTP's terms.

use std::fmt::Display;

use hyper::StatusCode;

use crate::api::ApiError;

#[derive(Debug)]
pub(crate) struct HttpError {
    pub(crate) status: StatusCode,
    pub(crate) reason: String,
}

impl HttpError {
    pub(crate) fn new(status: StatusCode, reason: impl Display) -> Self {
        Self { status, reason: reason.to_string() }
    }
}

impl From<ApiError> for HttpError {
    fn from(error: ApiError) -> Self {
        let status = match error {
            ApiError::UnknownRoute => StatusCode::NOT_FOUND,
            ApiError::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            ApiError::Stopped => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, error)
    }
}
