//! Who scores the positions, and how hard it thinks.

use std::fmt::{self, Display};
use std::time::Duration;

use tabiya_board::{CastlingMode, Game, Position};
use tabiya_protocol::uci::Go;
use tabiya_protocol::{Client, ClientError, Launch};
use tabiya_search::Limits;

use crate::player::{self, Player};
use crate::run::Failure;
use crate::scoring::{Scored, Scorer, search_signature};
use crate::setting::{SettingError, check, setters};

/// How long each position is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// To this many plies.
    Depth(u32),
    /// For this many nodes. Our own search finishes its iteration, as in self-play.
    Nodes(u64),
}

impl Effort {
    pub(super) fn check(self) -> Result<(), SettingError> {
        match self {
            Self::Depth(depth) => check("depth", depth, 1..=100),
            Self::Nodes(nodes) => check("nodes", nodes, 1..=1_000_000_000),
        }
    }
}

impl Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Depth(depth) => write!(f, "depth {depth}"),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
        }
    }
}

/// The source of the scores.
#[derive(Debug)]
#[non_exhaustive]
pub enum Teacher {
    /// Our own search.
    Own(Player),
    /// Any UCI program, started once for each shard.
    Uci(Engine),
}

/// A UCI program and its settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Engine {
    /// How to start it.
    pub launch: Launch,
    /// Options to set, by name and value.
    pub options: Vec<(String, String)>,
    /// The longest that one position may take; a minute by default.
    pub timeout: Duration,
}

impl Engine {
    /// The program with its default options.
    pub fn new(launch: Launch) -> Self {
        Self { launch, options: Vec::new(), timeout: Duration::from_mins(1) }
    }

    setters! {
        with_options(options: Vec<(String, String)>),
        with_timeout(timeout: Duration),
    }

    fn start(&self) -> Result<Client, ClientError> {
        let mut client = Client::start(&self.launch)?;
        self.options.iter().try_for_each(|(name, value)| client.set_option(name, value))?;
        client.new_game()?;
        Ok(client)
    }
}

impl Teacher {
    /// A program is known by the name that it gives, since its path differs between machines.
    pub(super) fn identity(&self) -> Result<String, Failure> {
        let engine = match self {
            Self::Own(player) => return Ok(player.identity().to_owned()),
            Self::Uci(engine) => engine,
        };
        let mut words = vec![engine.start()?.name().to_owned()];
        words.extend(engine.launch.arguments.iter().map(|word| word.display().to_string()));
        words.extend(engine.options.iter().map(|(name, value)| format!("{name}={value}")));
        Ok(words.join(" "))
    }

    /// Tells builds of our own search apart. Another program's name has to do that for it.
    pub(super) fn signature(&self, effort: Effort) -> Result<Option<String>, Failure> {
        let Self::Own(player) = self else { return Ok(None) };
        let nodes = match effort {
            // Each ply takes about twice the nodes.
            Effort::Depth(depth) => 30 << depth.min(20),
            Effort::Nodes(nodes) => nodes,
        };
        search_signature(player, nodes).map(Some)
    }

    pub(super) fn start(&self, effort: Effort) -> Result<Labeller<'_>, Failure> {
        let (limits, go) = match effort {
            Effort::Depth(depth) => (Limits::depth(depth), Go::depth(depth)),
            Effort::Nodes(nodes) => {
                (player::node_limits(nodes, player::hard_nodes(nodes)), Go::nodes(nodes))
            }
        };
        Ok(match self {
            Self::Own(player) => Labeller::Own(Scorer::new(player, limits)?),
            Self::Uci(engine) => Labeller::Uci(Box::new((engine.start()?, go)), engine.timeout),
        })
    }
}

/// A teacher at work on one shard.
pub(super) enum Labeller<'a> {
    Own(Scorer<'a>),
    Uci(Box<(Client, Go)>, Duration),
}

impl Labeller<'_> {
    /// The best move and its score. Some programs give no score when their move is forced, and
    /// one that does not play Chess960 is not asked about a position that needs it.
    pub(super) fn score(&mut self, position: &Position) -> Result<Option<Scored>, Failure> {
        let game = Game::from(*position);
        match self {
            Self::Own(scorer) => Ok(scorer.search(&game)?),
            Self::Uci(program, timeout) => {
                let (client, go) = &mut **program;
                let mode = position.castling_mode();
                if mode == CastlingMode::Chess960 && client.option("UCI_Chess960").is_none() {
                    return Ok(None);
                }
                client.set_castling_mode(mode)?;
                client.set_position(&game)?;
                let answer = client.go(go, *timeout, |_| {})?;
                let best = answer.best.map(|best| best.to_move(position)).transpose()?;
                let score = answer.info.and_then(|info| info.score);
                let scored = best.zip(score.map(|(score, _)| score.to_score()));
                Ok(scored.map(|(best_move, score)| Scored { best_move, score, exact: None }))
            }
        }
    }
}
