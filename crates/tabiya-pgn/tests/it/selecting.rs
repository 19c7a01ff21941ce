//! Filters, and reading on several threads.

use std::convert::Infallible;
use std::io::{self, Read};
use std::num::NonZeroUsize;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tabiya_board::Color;
use tabiya_pgn::{Event, Filter, GameRecord, NoMatch, PlayerName, Reader, Selection};

use crate::game;

const GAMES: &str = r#"
[Event "Rated Blitz"] [White "Lee, Ann"] [Black "Bo"] [Date "1997.05.11"] [Result "1-0"]
[WhiteElo "2000"] [BlackElo "2200"]
1. d4 Nf6 2. c4 e6 1-0

[White "Bo"] [Black "ann lee"] [Date "1997.??.??"] [WhiteElo "2300"] [BlackElo "?"]
1. c4 Nf6 2. d4 0-1

[White "Lee, Cy"] [Date "????.??.??"] [UTCDate "2001-01-02"] [FEN "4k3/4p3/8/8/8/8/4R3/4K3 w"]
1. Rxe7+ Kxe7 1/2-1/2

1. d4 d5 (1... Nf6 2. c4) *
"#;

fn filter(conditions: &[(&str, &str)]) -> Filter {
    let mut filter = Filter::default();
    for (name, value) in conditions {
        filter.set(name, value).unwrap();
    }
    filter
}

/// The numbers of the games that are selected.
fn numbers(selection: &mut Selection, text: &str) -> Vec<u64> {
    let (mut reader, mut numbers) = (Reader::new(text.as_bytes()), Vec::new());
    while let Some(game) = selection.next_game(&mut reader) {
        game.unwrap();
        numbers.push(reader.game_number());
    }
    numbers
}

#[test]
fn each_condition_selects_its_games() {
    type Conditions<'a> = &'a [(&'a str, &'a str)];
    let cases: &[(Conditions, &[u64])] = &[
        (&[("player", " ")], &[1, 2, 3, 4]),
        (&[("player", "Ann Lee")], &[1, 2]),
        (&[("player", "Ann Lee"), ("side", "black")], &[2]),
        (&[("player", "lee")], &[1, 2, 3]),
        (&[("white", "bo"), ("black", "Lee,Ann")], &[2]),
        (&[("result", "0-1")], &[2]),
        (&[("result", "½-½, *")], &[3, 4]),
        (&[("since", "1997.06")], &[2, 3]),
        (&[("until", "1997")], &[1, 2]),
        (&[("since", "1997-5-11"), ("until", "1997/05/11")], &[1, 2]),
        (&[("until", "1997.05.10")], &[2]),
        (&[("min-elo", "2000")], &[1]),
        (&[("min-elo", "2001")], &[]),
        (&[("max-elo", "2200")], &[1]),
        (&[("max-elo", "2199")], &[]),
        (&[("tag", "event=blitz")], &[1]),
        (&[("tag", "Date=1997"), ("tag", "WhiteElo=23")], &[2]),
        (&[("position", "rnbqkb1r/pppppppp/5n2/8/2PP4/8/PP2PPPP/RNBQKBNR b")], &[1, 2]),
        (&[("position", "rnbqkb1r/pppppppp/5n2/8/2PP4/8/PP2PPPP/RNBQKBNR w")], &[]),
        (&[("material", "KPvKR")], &[3]),
        (&[("material", "kvk")], &[3]),
        (&[("material", "KPvK")], &[]),
    ];
    for &(conditions, expected) in cases {
        let filter = filter(conditions);
        let in_memory = (1..).zip(crate::games(GAMES)).filter(|(_, game)| filter.matches(game));
        assert!(in_memory.map(|(number, _)| number).eq(expected.iter().copied()), "{conditions:?}");
        assert_eq!(numbers(&mut Selection::new(filter), GAMES), expected, "{conditions:?}");
    }
}

#[test]
fn bad_conditions_say_what_to_write() {
    for (name, value, hint) in [
        ("since", "11.05.1997", "year first"),
        ("until", "1997.13", "year first"),
        ("result", "win", "1-0"),
        ("min-elo", "-1", "whole number"),
        ("tag", "Event", "NAME=TEXT"),
        ("position", "8/8", "bad FEN"),
        ("material", "RPvR", "KRPvKR"),
        ("side", "red", "white or black"),
        ("colour", "white", "no filter"),
    ] {
        let error = Filter::default().set(name, value).unwrap_err().to_string();
        assert!(error.contains(hint), "{name}: {error}");
    }
}

#[test]
fn a_name_matches_however_it_is_typed_but_not_in_part() {
    let game = game("[White \"Polgár, Judit\"] [Black \"Polgar,S.\"] *");
    let side = |name| filter(&[("player", name)]).side_of(&game.tags);
    assert_eq!(["JUDIT POLGÁR", " polgár ,judit", "polgár"].map(side), [Some(Color::White); 3]);
    assert_eq!(["s polgar", "Polg", "Judit"].map(side), [Some(Color::Black), None, None]);
    assert!(!PlayerName::new(",").matches(""));
}

#[test]
fn a_selection_tells_why_it_is_empty_and_whom_it_mixed() {
    let after = |conditions| {
        let mut selection = Selection::new(filter(conditions));
        numbers(&mut selection, GAMES);
        selection
    };
    let nearest = ["Lee, Ann", "ann lee", "Lee, Cy"].map(String::from).into();
    let name = "Anne Lee".into();
    assert_eq!(after(&[("white", "Anne Lee")]).check(), Err(NoMatch::Player { name, nearest }));
    assert_eq!(after(&[("player", "Bo"), ("since", "2000")]).check(), Err(NoMatch::Conditions));
    assert_eq!(
        after(&[("player", "Lee")]).namesakes().next().unwrap().1,
        ["Lee, Ann", "Lee, Cy", "ann lee"]
    );
    assert_eq!(after(&[("player", "Ann Lee")]).namesakes().count(), 0);
}

#[test]
fn a_surname_matches_with_or_without_a_comma() {
    for name in ["Menchik,V", "Vera Menchik", "V. Menchik", "Menchik V."] {
        assert!(PlayerName::new("menchik").matches(name), "{name}");
        assert!(!["vera", "v"].iter().any(|part| PlayerName::new(part).matches(name)), "{name}");
    }
}

#[test]
fn accents_do_not_matter_in_a_name() {
    for (one, other) in [
        ("reti richard", "Réti, Richard"),
        ("Re\u{301}ti", "RÉTI"),
        ("Radoslaw Wojtaszek", "Wojtaszek, Radosław"),
        ("Ostenstad", "Østenstad"),
    ] {
        assert!(PlayerName::new(one).matches(other), "{one}");
        assert!(PlayerName::new(other).matches(one), "{other}");
    }
    assert!(!PlayerName::new("rati").matches("Réti"));
}

#[test]
fn a_date_with_the_year_last_gives_its_year() {
    let date = |text| game(&format!("[Date \"{text}\"] *")).tags.date().map(|it| it.to_string());
    for text in ["15.03.2024", "3/4/2024", "15 March 2024"] {
        assert_eq!(date(text).as_deref(), Some("2024.??.??"), "{text}");
    }
    assert_eq!(date("15.03.24"), None);
}

#[test]
fn a_repeat_has_the_same_start_moves_and_players() {
    let mut selection = Selection::new(filter(&[("unique", "true")]));
    assert_eq!(numbers(&mut selection, GAMES), [1, 2, 3, 4]);
    let more = r#"[White "ANN LEE"] [Black "Bo"] 1. d2d4! {Again.} Nf6 (1... d5) 2. c4 e6 *
        [White "Bo"] [Black "Ann Lee"] 1. d4 Nf6 2. c4 e6 *
        [White "Ann Lee"] [Black "Bo"] 1. d4 Nf6 2. c4 *
        [White "Lee, Cy"] [FEN "4k3/4p3/8/8/8/8/4R3/5K2 w"] 1. Rxe7+ Kxe7 *
        [White "?"] [Black "?"] 1. d4 d5 *"#;
    assert_eq!(numbers(&mut selection, more), [2, 3, 4]);
    assert_eq!((selection.selected(), selection.repeats()), (7, 2));
}

#[test]
fn the_moves_of_a_game_that_its_tags_rule_out_are_not_played() {
    let text =
        "[White \"A\"]\n1. Ke4 1-0\n\n[White \"A\"] 1. Ke4 (1-0) * {x}\n[White \"B\"]\n1. e4 *";
    assert_eq!(numbers(&mut Selection::new(filter(&[("white", "B")])), text), [3]);
}

#[test]
fn an_error_of_the_caller_ends_the_reading_of_an_endless_stream() {
    struct Endless;
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            (&b"\n1. e4 *\n"[..]).read(buffer)
        }
    }
    let stop = |event| match event {
        Event::Progress(games) if games >= 100 => Err("enough"),
        _ => Ok(()),
    };
    let stream = "1. e4 *\n1. e4 *\n".as_bytes().chain(Endless);
    let mut selection = Selection::new(filter(&[("player", "Nobody")]));
    let threads = NonZeroUsize::new(3).unwrap();
    assert_eq!(selection.map_games(Reader::new(stream), threads, drop, stop), Err("enough"));
}

/// Games that end in every way, some of which look like ending earlier.
const GOOD: [&str; 14] = [
    "[Event \"a\"]\n[White \"A\"]\n\n1. e4 e5\n2. Nf3 1-0\n\n",
    "[Event \"b\"]\n[White \"B\"]\n\n1. d4 {\n[%clk 0:01:00]} d5 1/2-1/2\n\n",
    "[Event \"c\"]\n[White \"A\"]\n\n1. e4 {as in 1-0\n\n[Event \"quoted\"]\n} e5 *\n\n",
    "[Event \"d\"]\n[White \"B\"]\n\n1. e4 (1. d4 1-0\n) e5 0-1\n",
    "[Event \"e\"]\n; not 1-0\n[White \"A\"]\n1. c4 *\n",
    "[Event \"f\"]\n% not 1-0\n[White \"B\"]\n1. c4 *\n",
    "[Event \"g {\"]\n[White \"A\"]\n1. e4 (1. Ke2) *\n",
    "[Event \"h\"] [White \"B\"] 1. e4 1-0 [Event \"i\"] [White \"A\"] 1. d4 0-1\n",
    "[Event \"j\"]\n[White \"A\"]\n1. e4 1-0 {Resigned.}\n",
    "[Event \"k\"]\n[White \"B\"]\n1. e4 1-0\n1. d4 0-1\n",
    "[Event \"l\"]\n[White \"A\"]\n[Result \"1-0\"]\n1. e4 e5\n",
    "[Event \"m\"]\n[White \"B\"]\n\n*\n\n",
    "[Event \"n\"]\r\n[White \"A\"]\r\n\r\n1. e4 {\"best\"} *\r\n\r\n",
    "[Event \"o\"]\n[White \"B\"]\n1. e4 *\nThe match ended 1-0\n",
];

const BAD: [&str; 5] = [
    "[Event \"p\"]\n1. e5 1-0\n\n",
    "[Event \"q\"]\n1. e4 {open 1-0\n\n",
    "[Event \"r\"]\n1. e4 (1. d4 1-0\n\n",
    "[Event \"s 1-0\n[White \"A\"]\n1. e4 *\n",
    "A title\n",
];

/// All that a reader tells about the games that match, from playing every move on one thread.
fn plain_account(text: &str, filter: &Filter) -> Vec<String> {
    let (mut reader, mut account) = (Reader::new(text.as_bytes()), Vec::new());
    while let Some(game) = reader.next_noting(|text| account.push(text.to_string())) {
        match game {
            Ok(game) if filter.matches(&game) => {
                account.extend(reader.warnings().iter().map(ToString::to_string));
                account.push(format!("{} {} {game}", reader.game_number(), reader.is_cut_short()));
            }
            Ok(_) => {}
            Err(error) => account.push(error.to_string()),
        }
    }
    account.push(reader.game_number().to_string());
    account
}

fn account(text: &str, filter: Filter, threads: usize) -> Vec<String> {
    let mut account = Vec::new();
    let (reader, threads) = (Reader::new(text.as_bytes()), NonZeroUsize::new(threads).unwrap());
    let write = |game: GameRecord| game.to_string();
    let Ok(games) = Selection::new(filter).map_games(reader, threads, write, |event| {
        account.extend(match event {
            Event::Game { number, is_cut_short, value } => {
                Some(format!("{number} {is_cut_short} {value}"))
            }
            Event::Error(error) => Some(error.to_string()),
            Event::Warning(warning) => Some(warning.to_string()),
            Event::Skipped(text) => Some(text.to_string()),
            Event::Progress(_) => None,
        });
        Ok::<_, Infallible>(())
    });
    account.push(games.to_string());
    account
}

fn file_of(pieces: Vec<&'static str>) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..120).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn threads_change_nothing(text in file_of([&GOOD[..], &BAD[..]].concat()), threads in 1..4_usize) {
        prop_assert_eq!(account(&text, Filter::default(), threads), plain_account(&text, &Filter::default()));
    }

    #[test]
    fn skipping_changes_nothing(text in file_of(GOOD.into()), name in "[AB]", threads in 1..4_usize) {
        let filter = filter(&[("white", &name)]);
        let expected = plain_account(&text, &filter);
        prop_assert_eq!(account(&text, filter, threads), expected);
    }
}
