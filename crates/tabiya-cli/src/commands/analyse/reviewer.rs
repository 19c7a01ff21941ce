//! What reviews a game: our own search, or another engine.

use anyhow::ensure;
use indicatif::ProgressBar;
use tabiya_analysis::{Analyst, Review, Stopped, UciSearch};
use tabiya_pgn::GameRecord;
use tabiya_player::{AnySearcher, PlayerConfig};
use tabiya_search::{Limits, Search, Stopwatch};

use super::args::Args;
use crate::search;

enum Engine {
    Own(Box<AnySearcher>),
    Other(Box<UciSearch>),
}

pub(super) struct Reviewer {
    engine: Engine,
    limits: Limits,
    scale: u16,
    finds_puzzles: bool,
    /// Whatever decides a review, for the journal.
    pub(super) settings: String,
}

impl Reviewer {
    pub(super) fn new(args: &Args, config: &PlayerConfig) -> anyhow::Result<Self> {
        let (limits, finds_puzzles) = (args.search.limits(), args.puzzles.is_some());
        let (engine, name) = if let Some(engine) = start(args)? {
            let name = engine.client().map(|client| client.name().to_owned());
            (Engine::Other(Box::new(engine)), name.unwrap_or_default())
        } else {
            (Engine::Own(Box::new(args.search.searcher(config)?)), config.evaluation().identity())
        };
        // Most engines follow Stockfish's centipawns.
        let is_ours = match &engine {
            Engine::Own(_) => true,
            Engine::Other(engine) => {
                engine.client().is_some_and(|client| client.author().contains("Tabiya"))
            }
        };
        let scale = args.scale.unwrap_or(if is_ours { Analyst::DEFAULT_SCALE } else { 100 });
        let settings = [
            Some(name),
            limits.depth.map(|depth| format!("depth {depth}")),
            limits.nodes.map(|nodes| format!("{nodes} nodes")),
            limits.move_time.map(|time| format!("{} ms", time.as_millis())),
            Some(format!("scale {scale}")),
            config.tablebases().map(|_| "tablebases".into()),
            finds_puzzles.then(|| "puzzles".into()),
        ];
        let options = args.uci.options.iter().map(|(name, value)| format!("{name}={value}"));
        let settings = settings.into_iter().flatten().chain(options).collect::<Vec<_>>().join(", ");
        Ok(Self { engine, limits, scale, finds_puzzles, settings })
    }

    /// The review, or `None` if it was interrupted. An error is the engine's, and costs only this game.
    pub(super) fn review(
        &mut self,
        game: &GameRecord,
        bar: &ProgressBar,
    ) -> anyhow::Result<Option<Review>> {
        let search: &mut dyn Search = match &mut self.engine {
            Engine::Own(searcher) => &mut **searcher,
            Engine::Other(engine) => &mut **engine,
        };
        let clock = Stopwatch::start();
        let mut analyst = Analyst::new(search, self.limits.clone(), search::control(&clock))
            .with_scale(self.scale);
        let review = analyst.review(game, |_| bar.inc(1)).and_then(|mut review| {
            if self.finds_puzzles {
                analyst.find_puzzles(&mut review)?;
            }
            Ok::<_, Stopped>(review)
        });
        if let Engine::Other(engine) = &mut self.engine
            && let Some(failure) = engine.take_failure()
        {
            return Err(failure.into());
        }
        Ok(review.ok())
    }
}

fn start(args: &Args) -> anyhow::Result<Option<UciSearch>> {
    let engine = args.uci.start(Some(&args.search.tablebases), args.timeout())?;
    let Some(mut engine) = engine else { return Ok(None) };
    let has_lines = engine.client().is_some_and(|client| client.option("MultiPV").is_some());
    ensure!(
        has_lines || args.puzzles.is_none(),
        "--puzzles needs an engine with the option MultiPV"
    );
    engine.set_threads(args.search.threads.into());
    engine.set_table_size(args.search.hash as usize)?;
    Ok(Some(engine))
}
