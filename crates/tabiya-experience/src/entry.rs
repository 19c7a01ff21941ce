//! What is known of one move.

use std::time::Duration;

use tabiya_board::{Key, Move};
use tabiya_eval::Score;

/// Games shift a move by at most this many centipawns when it is compared with others. A loss
/// blames several moves, and must not make the search prefer a blunder to a forced recapture.
pub(crate) const MAX_SHIFT: i32 = 100;
/// A move's value may fall by this many centipawns, plus an eighth, before the move is in doubt.
const DOUBT_MARGIN: i32 = 20;
/// Scores differ clearly if they are this many centipawns apart, plus an eighth of the higher.
const CLEAR_MARGIN: i32 = 50;

/// What is known of one move in one position. Scores are for the side that makes it.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_eval::Score;
/// use tabiya_experience::Entry;
///
/// let mut entry = Entry::new(Position::start().parse_san("e4")?, Score::cp(40), 18);
/// assert!(entry.is_best && !entry.is_in_doubt());
/// entry.value = Score::cp(-36); // as after a lost game
/// assert!(entry.is_in_doubt());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The move.
    pub mv: Move,
    /// What the deepest search of it found.
    pub score: Score,
    /// The depth of that search, in plies.
    pub depth: u8,
    /// Whether that search could choose any move, and found none better.
    pub is_best: bool,
    /// The score as games have changed it.
    pub value: Score,
    /// The games that were backed up through it.
    pub games: u16,
    /// The value at which a search last preferred it to the other moves.
    pub(crate) baseline: Score,
    pub(crate) effort: Effort,
    pub(crate) flags: Flags,
}

impl Entry {
    /// The best move of a search that was made elsewhere. Depths beyond 255 count as 255.
    pub fn new(mv: Move, score: Score, depth: u32) -> Self {
        Self {
            mv,
            score,
            depth: depth.try_into().unwrap_or(u8::MAX),
            is_best: true,
            value: score,
            games: 0,
            baseline: score,
            effort: Effort::default(),
            flags: Flags::default(),
        }
    }

    /// Whether games went so much worse than expected that other moves deserve a look.
    pub fn is_in_doubt(&self) -> bool {
        self.value.raw() < self.baseline.raw() - DOUBT_MARGIN - self.baseline.raw().abs() / 8
    }

    /// Whether the score comes from the engine's own search. Any other may belong to a blunder, so
    /// it is only a lower bound on what the position is worth.
    pub fn is_own(&self) -> bool {
        self.origin() != Origin::Imported
    }

    pub(crate) fn origin(&self) -> Origin {
        match (self.flags.has(Flags::ORIGIN_HIGH), self.flags.has(Flags::ORIGIN_LOW)) {
            (false, false) => Origin::Imported,
            (false, true) => Origin::Game,
            (true, false) => Origin::ToDepth,
            (true, true) => Origin::Analysis,
        }
    }

    /// The same entry with another score, and with what games have added to the old one.
    pub(crate) fn with_score(self, score: Score) -> Self {
        let moved = |old: Score| {
            if score.is_decisive() || self.score.is_decisive() {
                score
            } else {
                Score::cp(old.raw() + score.raw() - self.score.raw())
            }
        };
        Self { score, value: moved(self.value), baseline: moved(self.baseline), ..self }
    }

    /// Whether the engine has searched the position and settled on this move.
    pub(crate) fn is_chosen(&self) -> bool {
        self.flags.has(Flags::CHOSEN)
    }

    /// The thinking time that stands behind the choice of this move.
    pub(crate) fn effort_if_chosen(&self) -> Effort {
        if self.is_chosen() { self.effort } else { Effort::default() }
    }

    /// The centipawns by which games have raised the move.
    pub(crate) fn shift(&self) -> i32 {
        (self.value.raw() - self.score.raw()).clamp(-MAX_SHIFT, MAX_SHIFT)
    }

    /// Whether a search that reached `depth` with `score` has clearly found something better.
    pub(crate) fn yields_to(&self, score: Score, depth: u32) -> bool {
        // Far below the depth of our own search, a higher score is that search's horizon effect.
        let is_comparable = !self.is_own() || 2 * depth >= self.depth.into();
        is_comparable && is_clearly_below(self.score, score)
    }

    /// The score, if it is a proven win or loss, and otherwise zero.
    pub(crate) fn proof(&self) -> i32 {
        if self.score.is_decisive() { self.score.raw() } else { 0 }
    }

    /// The shorter proof or else the deeper search of the two, with the value that rests on more
    /// games. Among equals our own search wins, and then `newer`.
    pub(crate) fn merged(self, newer: Self) -> Self {
        let authority = |entry: &Self| (entry.proof().abs(), entry.depth, entry.is_own());
        let (searched, other) =
            if authority(&self) > authority(&newer) { (self, newer) } else { (newer, self) };
        let played = if self.games > newer.games { self } else { newer };
        let (value, baseline) = played.rebased_on(searched.score);

        // A second search to the same depth takes no title away. Nor does a proof of a win, nor an
        // imported score that agrees with ours.
        let keeps_title = (self.depth == newer.depth && other == self)
            || searched.proof() > 0
            || (!searched.is_own()
                && other.is_chosen()
                && !is_clearly_below(searched.score, other.score));
        let is_chosen = searched.is_chosen() || (keeps_title && other.is_chosen());
        let effort = if is_chosen {
            self.effort_if_chosen().max(newer.effort_if_chosen())
        } else {
            self.effort.max(newer.effort)
        };
        // An analysed move stays a part of the tree when a game searches it deeper.
        let origin =
            if searched.is_own() { self.origin().max(newer.origin()) } else { Origin::Imported };
        let is_shashchess = self.flags.has(Flags::SHASHCHESS) || newer.flags.has(Flags::SHASHCHESS);
        Self {
            is_best: searched.is_best || (keeps_title && other.is_best),
            depth: self.depth.max(newer.depth),
            value,
            games: played.games,
            baseline,
            effort,
            flags: (searched.flags)
                .with_origin(origin)
                .with(Flags::CHOSEN, is_chosen)
                .with(Flags::SHASHCHESS, is_shashchess),
            ..searched
        }
    }

    /// The value and the baseline, once a better search has changed the score to `score`.
    fn rebased_on(&self, score: Score) -> (Score, Score) {
        let both = [self.value, self.baseline];
        let is_unmoved = self.games == 0 || self.value == self.score;
        if is_unmoved || score.is_decisive() || self.score.is_decisive() {
            (score, score)
        } else if is_clearly_below(score, self.score) {
            // Games that were won with a refuted move were won by luck.
            both.map(|it| it.min(score)).into()
        } else if is_clearly_below(self.score, score) {
            // Left where it was, the value would count the discovery against the move.
            both.map(|it| Score::cp(it.raw() + score.raw() - self.score.raw())).into()
        } else {
            both.into()
        }
    }
}

/// Whether `score` is lower than `other` by more than the noise of a search.
pub(crate) fn is_clearly_below(score: Score, other: Score) -> bool {
    score.raw() < other.raw() - CLEAR_MARGIN - other.raw().abs() / 8
}

/// What an entry's search was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    /// It is not known: the entry was imported, or written by a release that did not say.
    Imported,
    /// For a move, within a time or a number of nodes.
    Game,
    /// To a depth, which both games and analysis ask for.
    ToDepth,
    Analysis,
}

impl From<Origin> for Flags {
    fn from(origin: Origin) -> Self {
        Self::default().with_origin(origin)
    }
}

/// Where an entry comes from. The bits are those of the file, which keeps `is_best` in the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags(pub(crate) u8);

impl Flags {
    /// It was read from ShashChess or BrainLearn, so its key may be in their dialect.
    pub(crate) const SHASHCHESS: u8 = 2;
    const ORIGIN_LOW: u8 = 4;
    /// See [`Entry::is_chosen`].
    pub(crate) const CHOSEN: u8 = 8;
    const ORIGIN_HIGH: u8 = 16;
    const TAG_SHIFT: u32 = 5;
    /// The greatest tag of a profile.
    pub(crate) const MAX_TAG: u8 = u8::MAX >> Self::TAG_SHIFT;

    pub(crate) fn has(self, bit: u8) -> bool {
        self.0 & bit != 0
    }

    pub(crate) fn with(self, bits: u8, is_set: bool) -> Self {
        Self(if is_set { self.0 | bits } else { self.0 & !bits })
    }

    pub(crate) fn with_origin(self, origin: Origin) -> Self {
        let bits = origin as u8;
        self.with(Self::ORIGIN_LOW, bits & 1 != 0).with(Self::ORIGIN_HIGH, bits & 2 != 0)
    }

    /// The tag of the entry's profile, which is zero only for the default one.
    pub(crate) fn tag(self) -> u8 {
        self.0 >> Self::TAG_SHIFT
    }

    pub(crate) fn with_tag(self, tag: u8) -> Self {
        Self(self.0 & !(u8::MAX << Self::TAG_SHIFT) | tag << Self::TAG_SHIFT)
    }
}

/// The longest thinking time that has not improved on an entry. It is kept as the square root of
/// tenths of a millisecond, which spans five days in 16 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Effort(pub(crate) u16);

impl From<Duration> for Effort {
    fn from(time: Duration) -> Self {
        Self((time.as_micros() / 100).isqrt().try_into().unwrap_or(u16::MAX))
    }
}

/// An entry and the key of its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// The position's key.
    pub key: Key,
    /// What is known of one of its moves.
    pub entry: Entry,
}

const _: () = assert!(size_of::<Record>() == 24);

/// From b1 to b1, which no position allows.
const MARKER_MOVE: Move = Move::from_bits(0x41).unwrap();

impl Record {
    /// Marks the imported game with this hash as backed up. As a record it travels with the backup
    /// in one write, and every reader of the format can pass it on.
    pub(crate) fn game_marker(hash: u64) -> Self {
        let entry = Entry { is_best: false, ..Entry::new(MARKER_MOVE, Score::ZERO, 0) };
        Self { key: Key(hash), entry }
    }

    pub(crate) fn is_game_marker(&self) -> bool {
        self.entry.mv == MARKER_MOVE
    }
}
