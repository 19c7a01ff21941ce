//! Options that several commands share.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use anyhow::{bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tabiya_player::{AnyNetwork, EvalKind, EvalSpec, Evaluation, PlayerConfig};
use tabiya_syzygy::{TableGuide, Tablebases};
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
    /// A network, the hand-crafted evaluation or the logistic one [default: hce with --weights, logistic with --model, otherwise nnue]
    #[arg(long, value_name = "KIND", value_parser = eval_kind())]
    eval: Option<EvalKind>,
    /// A network's file, in our format, Stockfish's or Prophet's, in place of the embedded one
    #[arg(long, value_name = "FILE", conflicts_with = "weights")]
    net: Option<PathBuf>,
    /// The small network that Stockfish 17 and 18 pair with the large one in --net
    #[arg(long, value_name = "FILE", requires = "net")]
    net_small: Option<PathBuf>,
    /// A file of weights for the hand-crafted evaluation
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// A model's file for the logistic evaluation
    #[arg(long, value_name = "FILE", conflicts_with_all = ["net", "weights"])]
    model: Option<PathBuf>,
}

fn eval_kind() -> impl TypedValueParser<Value = EvalKind> {
    PossibleValuesParser::new(EvalKind::ALL.map(EvalKind::name)).try_map(|name| name.parse())
}

impl EvaluatorArgs {
    pub(crate) fn evaluation(&self) -> anyhow::Result<Evaluation> {
        let files = [
            (&self.net, EvalKind::Nnue, "--net goes only with --eval nnue"),
            (&self.weights, EvalKind::Hce, "--weights goes only with --eval hce"),
            (&self.model, EvalKind::Logistic, "--model goes only with --eval logistic"),
        ];
        let mut spec = EvalSpec::new(self.eval.unwrap_or_default());
        for (file, kind, usage) in files {
            if let Some(file) = file {
                ensure!(self.eval.is_none_or(|asked| asked == kind), Usage(usage));
                spec = EvalSpec::new(kind).with_file(file);
            }
        }
        let mut evaluation = spec.load()?;
        if let Some(file) = &self.net_small {
            let is_paired = matches!(evaluation.network, AnyNetwork::Stockfish(_));
            ensure!(is_paired, Usage("--net-small goes only with a Stockfish network in --net"));
            evaluation.load_small_network(file)?;
        }
        Ok(evaluation)
    }

    /// The files that the evaluator is read from, which no output may replace.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.net, &self.net_small, &self.weights, &self.model].into_iter().flatten()
    }

    pub(crate) fn config(&self) -> anyhow::Result<PlayerConfig> {
        Ok(PlayerConfig::new(self.evaluation()?))
    }

    pub(crate) fn player(&self) -> anyhow::Result<Player> {
        Ok(self.config()?.into())
    }
}

#[derive(clap::Args)]
pub(crate) struct SyzygyArgs {
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "DIR")]
    syzygy: Option<OsString>,
}

impl SyzygyArgs {
    pub(crate) fn folders(&self) -> Option<&OsString> {
        self.syzygy.as_ref()
    }

    /// Unlike an engine, which must play on, a command stops rather than work without what was asked for.
    pub(crate) fn open(&self) -> anyhow::Result<Option<TableGuide>> {
        let Some(folders) = &self.syzygy else { return Ok(None) };
        let tables = Tablebases::open(folders);
        if let Some(problem) = tables.take_problems().first() {
            bail!("--syzygy: {problem}");
        }
        ensure!(tables.max_men() > 0, "--syzygy: {} has no WDL tables", folders.display());
        Ok(Some(TableGuide::new(Arc::new(tables))))
    }
}
