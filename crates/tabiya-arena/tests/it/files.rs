//! Reading openings, and other programs' games.

use tabiya_arena::{Openings, Player, Standings};
use tabiya_pgn::{Input, Reader};

fn game(round: &str, white: &str, black: &str, result: &str) -> String {
    format!("[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\n1. e4 {result}\n\n")
}

fn read(games: &[String], range: std::ops::RangeInclusive<u64>) -> (Standings, Vec<String>) {
    let (mut standings, mut skipped) = (Standings::default(), Vec::new());
    standings
        .add_pgn(Reader::new(games.concat().as_bytes()), &range, |s| skipped.push(s.to_string()));
    (standings, skipped)
}

#[test]
fn games_are_paired_by_round_and_then_in_order() {
    let games = [
        game("1.1", "a", "b", "1-0"),
        game("2.1", "a", "b", "0-1"),
        game("2.2", "b", "a", "1-0"),
        game("1.2", "b", "a", "0-1"),
        game("3", "a", "b", "1-0"),
        game("4", "b", "a", "1/2-1/2"),
        game("5", "b", "a", "1-0"),
    ];
    let all = read(&games, 1..=7).0.results().between("a", "b");
    assert_eq!((all.pairs, all.singles), ([1, 0, 0, 1, 1], [1, 0, 0]));
    let some = read(&games, 2..=4).0.results().between("b", "a");
    assert_eq!((some.pairs, some.singles), ([0, 0, 0, 0, 1], [1, 0, 0]));
}

#[test]
fn games_that_cannot_count_are_reported() {
    let games = [
        game("1", "a", "b", "*"),
        game("2", "a", "?", "1-0"),
        game("3", "a", "a", "1-0"),
        game("4", "a", "b", "Ke3 1-0"),
        game("5", "a", "b", "1-0"),
    ];
    let (standings, skipped) = read(&games, 1..=5);
    assert_eq!((standings.games(), skipped.len()), (1, 4));
    assert_eq!(skipped[0], "game 1, line 1: it has no result");
    assert!(skipped[3].starts_with("game 4, line 23"));
}

#[test]
fn unplayable_openings_are_skipped_and_unreadable_ones_refused_by_line() {
    let read = |text: &str, plies| Openings::read(Input::new(text.as_bytes()), plies);
    let refusal = |text| read(text, None).unwrap_err().to_string();
    let book = "1. e4 *\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. d4 *\n\n\
                1. e4 e5 2. d4 -- *\n\n1. c4 *";
    let mut notes = Vec::new();
    let openings =
        Openings::read_noting(Input::new(book.as_bytes()), None, |n| notes.push(n.to_string()));
    let openings = openings.unwrap().starting_at(2.try_into().unwrap());
    let moves: Vec<_> =
        openings.games().map(|game| game.start().san(game.moves()[0]).to_string()).collect();
    assert_eq!(moves, ["c4", "e4"]);
    assert!(
        notes[0].starts_with("line 3: the game is over")
            && notes[1].starts_with("line 5: the game is over")
    );
    assert_eq!(notes[2..], ["line 7: the opening has a null move"]);
    assert_eq!(read(book, Some(3)).unwrap().count(), 5);
    assert_eq!(refusal("1. e4 -- *"), "none of the openings can be played");
    assert!(refusal("4k3/8/8/8/8/8/4P3/4K3 w - -\n8/8/8 w - -").starts_with("line 2"));
    assert_eq!(refusal(""), "there are no openings");
}

#[test]
fn arguments_split_outside_quotes_and_keep_their_backslashes() {
    let mut player = Player::new("engine");
    player.set(r#"args=--net C:\nets\a.nnue  "it's here" #1 ''"#).unwrap();
    assert_eq!(player.arguments, ["--net", r"C:\nets\a.nnue", "it's here", "#1", ""]);
    assert!(player.set("args='open").is_err());
}

#[test]
fn an_engines_own_limit_replaces_all_shared_ones() {
    let shared = ["tc=1+0.01", "nodes=9", "option.Move Overhead=5"];
    let player = |own: &[&str]| Player::with_settings("bin/augur.exe", &shared, own);
    assert_eq!(player(&["depth=4"]).unwrap().limits.to_string(), "depth=4");
    let plain = player(&["args=--net 'my net'", "option.move overhead=a=b"]).unwrap();
    assert_eq!((&*plain.name, &*plain.limits.to_string()), ("augur", "tc=1+0.01 nodes=9"));
    assert_eq!(plain.arguments, ["--net", "my net"]);
    assert_eq!(plain.options, [("move overhead".to_owned(), "a=b".to_owned())]);
    for setting in ["Hash=1", "depth=0", "nodes=1k", "args='", "restart=yes", "option.=1", "name"] {
        assert!(player(&[setting]).is_err(), "{setting}");
    }
}
