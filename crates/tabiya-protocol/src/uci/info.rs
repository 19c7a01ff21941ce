//! The `info` reply.

use std::fmt::{self, Display};
use std::time::Duration;

use tabiya_eval::Bound;

use super::MILLISECOND;
use crate::score::saturate;
use crate::words::{OneLine, Words, write_field, write_list};
use crate::{MoveText, ParseError, ScoreText};

/// What an engine says while it searches. Fields that are not listed here are passed over.
///
/// ```
/// use tabiya_protocol::uci::Reply;
///
/// let Reply::Info(info) = "info depth 9 score cp 31 pv e2e4 e7e5".parse()? else { panic!() };
/// assert_eq!((info.depth, info.pv.len()), (Some(9), 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// Plies searched.
    pub depth: Option<u32>,
    /// The longest line searched.
    pub selective_depth: Option<u32>,
    /// The rank of this line, from 1.
    pub multipv: Option<u32>,
    /// The score, and whether it is exact.
    pub score: Option<(ScoreText, Bound)>,
    /// Chances of a win, a draw and a loss, per mille.
    pub wdl: Option<[u32; 3]>,
    /// Nodes searched.
    pub nodes: Option<u64>,
    /// Nodes a second.
    pub nps: Option<u64>,
    /// How full the hash table is, per mille.
    pub hashfull: Option<u32>,
    /// Positions found in endgame tables.
    pub tbhits: Option<u64>,
    /// Time searched.
    pub time: Option<Duration>,
    /// The root move being searched.
    pub current_move: Option<MoveText>,
    /// Its place among the root moves, from 1.
    pub current_move_number: Option<u32>,
    /// The expected line, up to the first word that is not a move.
    pub pv: Vec<MoveText>,
    /// Free text.
    pub string: Option<String>,
}

impl Info {
    /// An `info string` line.
    pub fn string(text: impl Into<String>) -> Self {
        Self { string: Some(text.into()), ..Self::default() }
    }

    /// Whether this gives a score for the best line.
    pub fn scores_best_line(&self) -> bool {
        self.score.is_some() && self.multipv.is_none_or(|rank| rank <= 1)
    }

    pub(super) fn read(mut words: Words<'_>) -> Result<Self, ParseError> {
        let mut info = Self::default();
        let mut score = None;
        let mut bound = Bound::Exact;
        while let Some(word) = words.next() {
            match word {
                "depth" => info.depth = Some(words.small_amount("depth")?),
                "seldepth" => info.selective_depth = Some(words.small_amount("seldepth")?),
                "multipv" => info.multipv = Some(words.small_amount("multipv")?),
                "cp" => score = Some(ScoreText::Centipawns(saturate(words.integer("cp")?))),
                "mate" => score = Some(ScoreText::Mate(saturate(words.integer("mate")?))),
                "lowerbound" => bound = Bound::Lower,
                "upperbound" => bound = Bound::Upper,
                "wdl" => {
                    info.wdl = Some([
                        words.small_amount("wdl")?,
                        words.small_amount("wdl")?,
                        words.small_amount("wdl")?,
                    ]);
                }
                "nodes" => info.nodes = Some(words.amount("nodes")?),
                // Engines that divide by a time of zero print `inf` or `nan` here; the rest of the line is good.
                "nps" => info.nps = words.amount("nps").ok(),
                "hashfull" => info.hashfull = Some(words.small_amount("hashfull")?),
                "tbhits" => info.tbhits = Some(words.amount("tbhits")?),
                "time" => info.time = Some(words.duration("time", MILLISECOND)?),
                "currmove" => info.current_move = words.next_if(MoveText::read),
                "currmovenumber" => {
                    info.current_move_number = Some(words.small_amount("currmovenumber")?);
                }
                "pv" => info.pv = std::iter::from_fn(|| words.next_if(MoveText::read)).collect(),
                "string" => info.string = Some(words.rest().into()),
                _ => {}
            }
        }
        info.score = score.map(|score| (score, bound));
        Ok(info)
    }
}

impl Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("info")?;
        write_field(f, "depth", self.depth)?;
        write_field(f, "seldepth", self.selective_depth)?;
        write_field(f, "multipv", self.multipv)?;
        if let Some((score, bound)) = self.score {
            match score {
                ScoreText::Centipawns(centipawns) => write!(f, " score cp {centipawns}")?,
                ScoreText::Mate(moves) => write!(f, " score mate {moves}")?,
            }
            f.write_str(match bound {
                Bound::Exact => "",
                Bound::Lower => " lowerbound",
                Bound::Upper => " upperbound",
            })?;
        }
        if let Some(wdl) = self.wdl {
            write_list(f, "wdl", &wdl)?;
        }
        write_field(f, "nodes", self.nodes)?;
        write_field(f, "nps", self.nps)?;
        write_field(f, "hashfull", self.hashfull)?;
        write_field(f, "tbhits", self.tbhits)?;
        write_field(f, "time", self.time.map(|time| time.as_millis()))?;
        write_field(f, "currmove", self.current_move)?;
        write_field(f, "currmovenumber", self.current_move_number)?;
        write_list(f, "pv", &self.pv)?;
        write_field(f, "string", self.string.as_deref().map(OneLine))
    }
}
