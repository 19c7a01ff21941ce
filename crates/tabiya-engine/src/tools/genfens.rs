//! `genfens`: random, roughly level openings for OpenBench's data generation.

use std::iter;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Game, Position};
use tabiya_pgn::{EpdReader, Format, Input, Reader};
use tabiya_protocol::Excerpt;
use tabiya_search::{Control, Limits, Signals, Stopwatch};

use super::argument::number;
use crate::error::Refusal;
use crate::rig::AnySearch;
use crate::state::State;

/// Random moves from the start position, and from a book's. One more is played half of the time.
const PLIES: (u8, u8) = (8, 2);
/// The search that judges an opening, and the most centipawns that it may find.
const JUDGING_NODES: u64 = 5000;
const MAX_ADVANTAGE: i32 = 250;
const MAX_ATTEMPTS: usize = 500;
/// Positions drawn from a book of any size.
const SAMPLE_SIZE: usize = 1 << 14;

struct Order {
    count: u64,
    seed: u64,
    book: Option<String>,
    plies: Option<u8>,
}

impl Order {
    fn read(arguments: &str) -> Result<Self, Refusal> {
        let mut words = arguments.split_whitespace().peekable();
        let mut order = Self {
            count: number("genfens", words.next().unwrap_or_default())?,
            seed: 0,
            book: None,
            plies: None,
        };
        while let Some(field) = words.next() {
            match (field, words.next().unwrap_or_default()) {
                ("seed", value) => order.seed = number(field, value)?,
                ("plies", value) => order.plies = Some(number("plies, up to 255,", value)?),
                ("book", "None") => order.book = None,
                ("book", first) => {
                    // The path may have spaces in it.
                    let rest =
                        iter::from_fn(|| words.next_if(|&word| word != "seed" && word != "plies"));
                    order.book = Some(iter::once(first).chain(rest).collect::<Vec<_>>().join(" "));
                }
                _ => {
                    return Err(format!(
                        "genfens knows seed, book and plies, not {}",
                        Excerpt(field)
                    )
                    .into());
                }
            }
        }
        Ok(order)
    }
}

pub(super) fn start(state: &mut State, arguments: &str) -> Result<(), Refusal> {
    let order = Order::read(arguments)?;
    let mut judge = state.repeatable_searcher(1)?;
    state.start_tool(move |signals, print| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(order.seed);
        let (starts, plies) = match &order.book {
            None => (vec![Position::start()], PLIES.0),
            Some(path) => (
                sample(path, &mut rng)
                    .map_err(|reason| format!("cannot use the book {path}: {reason}"))?,
                PLIES.1,
            ),
        };
        for _ in 0..order.count {
            let opening = (0..MAX_ATTEMPTS)
                .take_while(|_| !signals.is_stopped())
                .filter_map(|_| wander(&starts, order.plies.unwrap_or(plies), &mut rng))
                .find(|position| is_level(position, &mut *judge));
            let why_not = if signals.is_stopped() {
                "genfens was stopped"
            } else {
                "genfens finds no level opening"
            };
            print(&format!("info string genfens {}", opening.ok_or(why_not)?));
        }
        Ok(())
    });
    Ok(())
}

/// A position some random moves after one of `starts`, unless the game ends on the way.
fn wander(starts: &[Position], plies: u8, rng: &mut impl Rng) -> Option<Position> {
    let mut game = Game::from(*starts.choose(rng)?);
    for _ in 0..u32::from(plies) + rng.random_range(0..=1) {
        game.play(*game.position().legal_moves().choose(rng)?).ok()?;
    }
    game.ending().is_none().then(|| *game.position())
}

fn is_level(position: &Position, judge: &mut dyn AnySearch) -> bool {
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    let outcome = judge.search_with(
        &Game::from(*position),
        &Limits::nodes(JUDGING_NODES),
        control,
        &mut |_| {},
    );
    outcome.score().raw().abs() <= MAX_ADVANTAGE
}

/// An even sample of the positions in a file of FEN or EPD lines, or at the ends of a PGN file's games.
fn sample(path: &str, rng: &mut impl Rng) -> Result<Vec<Position>, Refusal> {
    if !std::fs::metadata(path)?.is_file() {
        return Err("it is not a file".into());
    }
    let mut input = Input::open(path)?;
    let positions: Box<dyn Iterator<Item = Result<Position, Refusal>>> =
        if input.format() == Format::Epd {
            Box::new(EpdReader::from(input).map(|epd| Ok(epd?.position)))
        } else {
            Box::new(Reader::from(input).map(|record| Ok(*record?.line.end())))
        };
    let mut sample = Vec::new();
    for (seen, position) in (1_u64..).zip(positions) {
        let position = position?;
        if sample.len() < SAMPLE_SIZE {
            sample.push(position);
        } else if let Some(slot) = sample.get_mut(rng.random_range(0..seen) as usize) {
            *slot = position;
        }
    }
    if sample.is_empty() { Err("it has no positions".into()) } else { Ok(sample) }
}
