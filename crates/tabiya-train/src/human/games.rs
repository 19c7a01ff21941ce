//! The games to learn from: a sample of a stream, of bounded size and balanced by rating.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use rand::RngCore;
use tabiya_board::{Color, Game, Move, Position};
use tabiya_pgn::{Filter, GameRecord};

use crate::random;

/// The sample is balanced over bands of ratings this wide.
const BAND: u16 = 200;
/// A tag outside this range is taken for a placeholder, such as 9999.
const PLAUSIBLE_RATINGS: RangeInclusive<u16> = 100..=3999;
const BANDS: usize = (*PLAUSIBLE_RATINGS.end() / BAND) as usize + 1;

/// One player's side of one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Seat {
    /// Seats with the lowest draws stay in the sample.
    draw: u64,
    /// Random, but the same for all seats of games with the same moves, so that they are held out
    /// together.
    pub(super) game_key: u64,
    pub(super) rating: u16,
    side: Color,
    start: Position,
    moves: Box<[Move]>,
}

impl Seat {
    /// The plies at which this player moved.
    pub(super) fn plies(&self) -> impl ExactSizeIterator<Item = usize> + use<> {
        (usize::from(self.start.side_to_move() != self.side)..self.moves.len()).step_by(2)
    }

    pub(super) fn game(&self) -> Game {
        let mut game = Game::from(self.start);
        self.moves.iter().for_each(|&mv| game.play(mv).expect("the PGN reader checked the move"));
        game
    }

    pub(super) fn hash(&self, hasher: &mut crc32fast::Hasher) {
        hasher.update(&self.draw.to_le_bytes());
        hasher.update(&self.rating.to_le_bytes());
    }
}

impl Ord for Seat {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.draw, self.rating).cmp(&(other.draw, other.rating))
    }
}

impl PartialOrd for Seat {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What became of the games that were offered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// All of them.
    pub games: u64,
    /// Left out, since nobody whose moves were wanted has a rating.
    pub unrated: u64,
    /// Used for one player only, since the other has no rating.
    pub half_rated: u64,
    /// Left out, since they have a null move, or no move that was wanted.
    pub without_moves: u64,
    /// The rated positions in the other games, of which the sample keeps up to its limit.
    pub positions: u64,
}

/// A random sample of the games that are [added](Self::add). When it is full, the band of ratings
/// with the most positions gives way, so rare ratings are kept whole.
#[derive(Debug)]
pub struct Games {
    limit: u64,
    assumed_rating: Option<u16>,
    bands: [Band; BANDS],
    counts: Counts,
    is_of_one_player: bool,
}

#[derive(Debug, Default)]
struct Band {
    seats: BinaryHeap<Seat>,
    positions: u64,
}

impl Games {
    /// The limit that the embedded model was trained with.
    pub const DEFAULT_LIMIT: u64 = 3_600_000;

    /// An empty sample that will keep at most `limit` positions, at about 10 bytes each.
    pub fn new(limit: u64) -> Self {
        Self {
            limit,
            assumed_rating: None,
            bands: Default::default(),
            counts: Counts::default(),
            is_of_one_player: false,
        }
    }

    /// Gives this rating to players without one, who are otherwise left out.
    #[must_use]
    pub fn with_assumed_rating(self, assumed_rating: Option<u16>) -> Self {
        Self { assumed_rating, ..self }
    }

    /// Offers the main line of a game that `filter` has selected. If the filter is about one
    /// person, only that person's moves are learnt.
    pub fn add(&mut self, record: &GameRecord, filter: &Filter) {
        self.counts.games += 1;
        self.is_of_one_player = filter.subject().is_some();
        let (start, moves) = (*record.line.start(), record.line.moves().collect::<Box<[_]>>());
        let bytes: Vec<_> = moves.iter().flat_map(|mv| mv.to_bits().to_le_bytes()).collect();
        let identity = [start.key().0, crc32fast::hash(&bytes).into(), moves.len() as u64];
        let game_key = random::stream(&identity).next_u64();

        let only = filter.side_of(&record.tags);
        let (mut rated, mut unrated) = (0, 0);
        for side in Color::ALL {
            let has_moved = moves.len() > usize::from(start.side_to_move() != side);
            let has_null_move = moves.len() != record.line.plies().len();
            if only.is_some_and(|only| only != side) || !has_moved || has_null_move {
                continue;
            }
            let rating = record.tags.elo(side).filter(|elo| PLAUSIBLE_RATINGS.contains(elo));
            let Some(rating) = rating.or(self.assumed_rating) else {
                unrated += 1;
                continue;
            };
            rated += 1;
            let draw = random::stream(&[game_key, side.index() as u64]).next_u64();
            self.keep(Seat { draw, game_key, rating, side, start, moves: moves.clone() });
        }
        match (rated, unrated) {
            (0, 0) => self.counts.without_moves += 1,
            (0, _) => self.counts.unrated += 1,
            (_, 1..) => self.counts.half_rated += 1,
            _ => {}
        }
    }

    fn keep(&mut self, seat: Seat) {
        let band = &mut self.bands[usize::from(seat.rating / BAND).min(BANDS - 1)];
        self.counts.positions += seat.plies().len() as u64;
        band.positions += seat.plies().len() as u64;
        band.seats.push(seat);
        while self.positions() > self.limit
            && let Some(fullest) = self.bands.iter_mut().max_by_key(|band| band.positions)
            && let Some(seat) = fullest.seats.pop()
        {
            fullest.positions -= seat.plies().len() as u64;
        }
    }

    /// What became of the games so far.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The positions in the sample.
    pub fn positions(&self) -> u64 {
        self.bands.iter().map(|band| band.positions).sum()
    }

    /// The mean rating of the one person whose games these are, if they are one person's.
    pub(super) fn player_rating(&self) -> Option<f32> {
        let ratings = || self.bands.iter().flat_map(|band| &band.seats).map(|seat| seat.rating);
        let mean = ratings().map(f64::from).sum::<f64>() / ratings().count() as f64;
        self.is_of_one_player.then_some(mean.round() as f32)
    }

    /// The seats in a random order, with those of one game together.
    pub(super) fn into_seats(self) -> Vec<Seat> {
        let mut seats: Vec<_> = self.bands.into_iter().flat_map(|band| band.seats).collect();
        seats.sort_unstable_by_key(|seat| (seat.game_key, seat.draw, seat.rating));
        seats
    }
}
