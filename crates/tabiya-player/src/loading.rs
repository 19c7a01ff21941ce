//! Evaluations from files.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tabiya_hce::Weights;
use tabiya_logistic::Logistic;
use tabiya_nnue::Network;

use crate::evaluation::{EvalKind, Evaluation};

/// Why a model's file cannot be used. The message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct LoadError(Box<dyn Error + Send + Sync>);

impl LoadError {
    fn new(error: impl Error + Send + Sync + 'static) -> Self {
        Self(Box::new(error))
    }
}

/// An evaluation as a user names it: a kind, and a file in place of its embedded model.
///
/// ```
/// use tabiya_player::{EvalKind, EvalSpec};
///
/// assert_eq!(EvalSpec::new(EvalKind::Hce).load()?.kind, EvalKind::Hce);
/// assert!(EvalSpec::new(EvalKind::Nnue).with_file("missing.nnue").load().is_err());
/// # Ok::<(), tabiya_player::LoadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EvalSpec {
    kind: EvalKind,
    file: Option<PathBuf>,
}

impl EvalSpec {
    /// The embedded model of this kind.
    pub fn new(kind: EvalKind) -> Self {
        Self { kind, file: None }
    }

    /// The model in this file instead.
    #[must_use]
    pub fn with_file(self, file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    /// The evaluation that this names.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or holds no model of the kind.
    pub fn load(&self) -> Result<Evaluation, LoadError> {
        let mut evaluation = Evaluation::default().with_kind(self.kind);
        if let Some(file) = &self.file {
            evaluation.load(self.kind, file)?;
        }
        Ok(evaluation)
    }
}

impl Evaluation {
    /// The network whose file holds these bytes, as for one that a program embeds.
    ///
    /// # Errors
    ///
    /// If they are no network, or a damaged one.
    pub fn from_network_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        Ok(Arc::new(Network::from_bytes(bytes).map_err(LoadError::new)?).into())
    }

    /// Replaces the model of `kind` by the one in `file`. The kind that plays stays the same.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or holds no model of the kind. Nothing has changed then.
    pub fn load(&mut self, kind: EvalKind, file: &Path) -> Result<(), LoadError> {
        match kind {
            EvalKind::Nnue => self.network = Arc::new(Network::load(file).map_err(LoadError::new)?),
            EvalKind::Hce => self.weights = Weights::load(file).map_err(LoadError::new)?,
            EvalKind::Logistic => self.logistic = Logistic::load(file).map_err(LoadError::new)?,
        }
        Ok(())
    }

    /// Replaces the model of `kind` by the one in `other`.
    pub fn restore(&mut self, kind: EvalKind, other: &Self) {
        match kind {
            EvalKind::Nnue => self.network = Arc::clone(&other.network),
            EvalKind::Hce => self.weights = other.weights.clone(),
            EvalKind::Logistic => self.logistic = other.logistic.clone(),
        }
    }
}
