//! Options that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use anyhow::ensure;
use tabiya_hce::Weights;
use tabiya_logistic::Logistic;
use tabiya_nnue::Network;
use tabiya_train::Player;

use crate::Usage;

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub(crate) fn count(&self) -> NonZeroUsize {
        let asked = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        asked.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}

#[derive(clap::Args)]
pub(crate) struct EvaluatorArgs {
    /// The evaluation to use [default: hce with --weights, logistic with --model, otherwise nnue]
    #[arg(long, value_name = "KIND")]
    eval: Option<Kind>,
    /// A network's file, in our format or Prophet's, in place of the embedded one
    #[arg(long, value_name = "FILE", conflicts_with = "weights")]
    net: Option<PathBuf>,
    /// A file of weights for the hand-crafted evaluation
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// A model's file for the logistic evaluation
    #[arg(long, value_name = "FILE", conflicts_with_all = ["net", "weights"])]
    model: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// A network
    Nnue,
    /// Hand-crafted
    Hce,
    /// A logistic regression on 16 features
    Logistic,
}

/// What an evaluation is made from.
pub(crate) enum Model {
    Nnue(Arc<Network>),
    Hce(Weights),
    Logistic(Logistic),
}

impl EvaluatorArgs {
    pub(crate) fn model(&self) -> anyhow::Result<Model> {
        let kind = self.eval.unwrap_or(match (&self.weights, &self.model) {
            (Some(_), _) => Kind::Hce,
            (_, Some(_)) => Kind::Logistic,
            _ => Kind::Nnue,
        });
        ensure!(
            self.net.is_none() || kind == Kind::Nnue,
            Usage("--net goes only with --eval nnue")
        );
        ensure!(
            self.weights.is_none() || kind == Kind::Hce,
            Usage("--weights goes only with --eval hce")
        );
        ensure!(
            self.model.is_none() || kind == Kind::Logistic,
            Usage("--model goes only with --eval logistic")
        );
        Ok(match kind {
            Kind::Nnue => {
                let network = self.net.as_ref().map(Network::load).transpose()?;
                Model::Nnue(Arc::new(network.unwrap_or_else(Network::embedded)))
            }
            Kind::Hce => Model::Hce(
                self.weights.as_ref().map(Weights::load).transpose()?.unwrap_or_default(),
            ),
            Kind::Logistic => Model::Logistic(
                self.model.as_ref().map(Logistic::load).transpose()?.unwrap_or_default(),
            ),
        })
    }

    pub(crate) fn player(&self) -> anyhow::Result<Player> {
        Ok(match self.model()? {
            Model::Nnue(network) => Player::nnue(network),
            Model::Hce(weights) => Player::hce(weights),
            Model::Logistic(model) => Player::logistic(model),
        })
    }
}
