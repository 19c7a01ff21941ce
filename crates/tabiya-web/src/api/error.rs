//! Why a request gets no answer.

use std::fmt::Display;

use serde_json::Value;
use thiserror::Error;

pub(super) type Answer = Result<Value, ApiError>;

/// Why [`Api::answer`](crate::Api::answer) has no answer.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ApiError {
    /// No route has this name.
    #[error("there is no such route")]
    UnknownRoute,
    /// What the request holds is wrong, for this reason.
    #[error("{0}")]
    Invalid(String),
    /// The caller stopped the work.
    #[error("the work was stopped")]
    Stopped,
}

impl ApiError {
    pub(super) fn invalid(reason: impl Display) -> Self {
        Self::Invalid(reason.to_string())
    }
}

pub(super) fn check_limit(count: usize, limit: usize, what: &str) -> Result<(), ApiError> {
    if count > limit {
        return Err(ApiError::invalid(format!(
            "the game has {count} {what}, and the limit is {limit}"
        )));
    }
    Ok(())
}
