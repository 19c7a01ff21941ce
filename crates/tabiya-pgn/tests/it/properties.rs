//! Round trips of random records, and robustness against random text.

use std::time::Duration;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tabiya_board::{GameResult, Position};
use tabiya_pgn::{Epd, EpdReader, Eval, GameRecord, Line, Nag, Reader, VariationError};

use crate::games;

/// Pieces of text that mean something to a reader.
const SYNTAX: &[&str] = &[
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    ";",
    "%",
    "\"",
    "\\",
    "\"]",
    "\n",
    "\r",
    " ",
    " ",
    " ",
    "\t",
    "*",
    "$1",
    "1.",
    "1-0",
    "e4",
    "e5",
    "Nf3",
    "--",
    "!?",
    "0",
    "12",
    "é",
    "\u{feff}",
    "\u{2028}",
    "…",
    "[Event \"x\"]",
    "\n[Site \"y\"]\n",
    "[%eval 0.5]",
    "[%clk 0:00:01]",
    "[%eval",
    "hmvc",
    "bm",
    "-",
    "\n\n",
    "2.",
    "1...",
    "0.",
    "a-word-long-enough-to-make-the-line-wrap",
];

pub(crate) fn text(pieces: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => select(SYNTAX).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    vec(piece, 0..pieces).prop_map(|pieces| pieces.concat())
}

/// A move by its index among the legal ones, with its notes.
type Step = (usize, Vec<u8>, Option<Eval>, Option<Duration>, String);

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let score =
        prop_oneof![any::<i32>().prop_map(Eval::centipawns), any::<i32>().prop_map(Eval::mate)];
    let eval = (score, any::<Option<u32>>()).prop_map(|(eval, depth)| eval.with_depth(depth));
    let clock = (any::<u64>(), 0..1_000_000_000_u32).prop_map(|(s, n)| Duration::new(s, n));
    let comment = prop_oneof![Just(String::new()), text(12)];
    vec((0..200_usize, vec(any::<u8>(), 0..2), option::of(eval), option::of(clock), comment), 0..8)
}

fn extend(line: &mut Line, intro: &str, steps: Vec<Step>) {
    line.intro.push(intro);
    for (index, nags, eval, clock, comment) in steps {
        let moves = line.end().legal_moves();
        let notes = match moves.get(index % (moves.len() + 1)) {
            Some(&mv) => line.push(mv).ok(),
            None => line.push_null(),
        };
        let Some(notes) = notes else { return };
        notes.nags = nags.into_iter().map(Nag).collect();
        (notes.eval, notes.clock) = (eval, clock);
        notes.comment.push(&comment);
    }
}

fn start() -> impl Strategy<Value = Position> {
    prop_oneof![Just(518), 0..960_u32].prop_map(|number| Position::chess960(number).unwrap())
}

pub(crate) fn record() -> impl Strategy<Value = GameRecord> {
    let result = option::of(select(&[GameResult::WhiteWins, GameResult::Draw][..]));
    let lines = vec((text(8), steps(), 0..8_usize), 1..4);
    (start(), vec((text(3), text(8)), 0..3), result, lines).prop_map(
        |(start, tags, result, mut lines)| {
            let mut record = GameRecord::new(start);
            for (name, value) in tags {
                record.tags.set(&name, value);
            }
            record.set_result(result);
            let (intro, steps, _) = lines.remove(0);
            extend(&mut record.line, &intro, steps);
            for (intro, steps, index) in lines {
                let Some((before, _)) = record.line.replay().nth(index) else { continue };
                let mut line = Line::new(before);
                extend(&mut line, &intro, steps);
                let added = record.line.add_variation(index, line);
                assert!(matches!(added, Ok(()) | Err(VariationError::Empty)));
            }
            record
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1851),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn records_read_back_the_same(records in vec(record(), 1..3)) {
        let text: String = records.iter().map(|record| record.to_pgn().unwrap()).collect();
        prop_assert_eq!(games(&text), records, "{}", text);
    }

    #[test]
    fn whatever_is_read_can_be_written_and_read_again(text in text(30)) {
        for game in Reader::new(format!("[Round \"1\"] 1. e4 {text}").as_bytes()).flatten() {
            prop_assert_eq!(games(game.to_pgn().unwrap()), [game]);
        }
    }

    #[test]
    fn no_text_hides_the_game_after_it(text in text(30)) {
        let text = format!("[Event \"first\"] {text}\n1. e4\n[Event \"last\"]\n1. d4 {{x}} *");
        let last = Reader::new(text.as_bytes()).last().unwrap().unwrap();
        prop_assert_eq!(last.tags.get("Event"), Some("last"));
    }

    #[test]
    fn epd_reads_back_the_same(start in start(), operations in vec((text(3), vec(text(4), 0..3)), 0..4)) {
        let mut epd = Epd::new(start);
        for (opcode, operands) in operations {
            epd.set(&opcode, operands);
        }
        let read: Vec<_> = EpdReader::new(epd.to_string().as_bytes()).map(Result::unwrap).collect();
        prop_assert_eq!(read, [epd]);
    }
}
