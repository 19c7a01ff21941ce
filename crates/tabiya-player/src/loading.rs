//! Evaluations from files.

use std::error::Error;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tabiya_hce::Weights;
use tabiya_logistic::Logistic;
use tabiya_nnue::Network;
use tabiya_sfnet::is_stockfish_network;

use crate::evaluation::{AnyNetwork, EvalKind, Evaluation};

/// Stockfish's small networks are 128 wide, and its large ones at least 1024.
const MAX_SMALL_WIDTH: usize = 512;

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
        let network = if is_stockfish_network(bytes) {
            let network = tabiya_sfnet::Network::from_bytes(bytes).map_err(LoadError::new)?;
            AnyNetwork::Stockfish(Arc::new(network))
        } else {
            AnyNetwork::Tabiya(Arc::new(Network::from_bytes(bytes).map_err(LoadError::new)?))
        };
        Ok(network.into())
    }

    /// Replaces the model of `kind` by the one in `file`. The kind that plays stays the same.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or holds no model of the kind. Nothing has changed then.
    pub fn load(&mut self, kind: EvalKind, file: &Path) -> Result<(), LoadError> {
        match kind {
            EvalKind::Nnue => self.network = load_network(file)?,
            EvalKind::Hce => self.weights = Weights::load(file).map_err(LoadError::new)?,
            EvalKind::Logistic => self.logistic = Logistic::load(file).map_err(LoadError::new)?,
        }
        Ok(())
    }

    /// Replaces the [small network](Self::small_network) by the one in `file`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or holds no small Stockfish network. Nothing has changed then.
    pub fn load_small_network(&mut self, file: &Path) -> Result<(), LoadError> {
        let network = tabiya_sfnet::Network::load(file).map_err(LoadError::new)?;
        // With the two files swapped, an engine would play on, but far more weakly.
        if network.width() > MAX_SMALL_WIDTH {
            let (file, width) = (file.display(), network.width());
            let message =
                format!("cannot use {file} as the small network: it is a large one, {width} wide");
            return Err(LoadError(message.into()));
        }
        self.small_network = Some(Arc::new(network));
        Ok(())
    }

    /// Replaces the model of `kind` by the one in `other`.
    pub fn restore(&mut self, kind: EvalKind, other: &Self) {
        match kind {
            EvalKind::Nnue => self.network = other.network.clone(),
            EvalKind::Hce => self.weights = other.weights.clone(),
            EvalKind::Logistic => self.logistic = other.logistic.clone(),
        }
    }
}

/// Tells the format from the contents, since all of them go by the extension `.nnue`.
fn load_network(file: &Path) -> Result<AnyNetwork, LoadError> {
    let mut first_bytes = [0; 4];
    // If the file cannot be read, our own loader says why.
    let is_read =
        tabiya_files::open(file).and_then(|mut file| file.read_exact(&mut first_bytes)).is_ok();
    Ok(if is_read && is_stockfish_network(&first_bytes) {
        AnyNetwork::Stockfish(Arc::new(tabiya_sfnet::Network::load(file).map_err(LoadError::new)?))
    } else {
        AnyNetwork::Tabiya(Arc::new(Network::load(file).map_err(LoadError::new)?))
    })
}
