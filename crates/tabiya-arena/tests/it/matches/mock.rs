//! A UCI engine that plays the alphabetically first move, and misbehaves on request.

use std::error::Error;
use std::fs::File;
use std::io::{self, Write};
use std::thread::sleep;
use std::time::Duration;

use tabiya_board::{CastlingMode, Game};
use tabiya_protocol::uci::Command;

/// The test harness takes the words after this test's name as filters that match nothing.
#[test]
#[ignore = "not a test, but the engine that the others start"]
fn engine() {
    let is_before = |word: &String| word != "matches::mock::engine";
    let words: Vec<_> = std::env::args().skip_while(is_before).skip(1).collect();
    if !words.is_empty() {
        run(&words).unwrap();
    }
}

/// The first word names a file that logs every command. The others are the script:
///
/// - `crash`, `hang`, `flood`, `slow`: on `go`, exit, fall silent, print for ever, or take 50 ms;
/// - `chatty`: print thousands of lines before each move;
/// - `crash-on-new-game`: exit on `ucinewgame`;
/// - `no-net`: start with `UseNet` off;
/// - `peak=N`: score the position the better, the nearer `Hash` is to N;
/// - `score=TEXT`, `pv=TEXT`, `move=TEXT`: say these, with `@` for the move that it would play.
fn run(words: &[String]) -> Result<(), Box<dyn Error>> {
    let has = |word: &str| words.iter().any(|other| other == word);
    let mut log = File::options().append(true).create(true).open(&words[0])?;
    log.write_all(format!("process {}\n", std::process::id()).as_bytes())?;
    let (mut out, mut game) = (io::stdout().lock(), Game::default());
    let (mut hash, mut uses_net) = (1_i32, !has("no-net"));
    for line in io::stdin().lines() {
        let line = line?;
        log.write_all(format!("{line}\n").as_bytes())?;
        match line.parse()? {
            Command::Uci => {
                writeln!(out, "option name Hash type spin default 1 min 1 max 64")?;
                writeln!(out, "option name Threads type spin default 1 min 1 max 4")?;
                writeln!(out, "option name Net type string default <empty>")?;
                writeln!(out, "option name UseNet type check default true")?;
                writeln!(out, "option name UCI_Chess960 type check default false\nuciok")?;
            }
            Command::SetOption { name, value: Some(value) } => match &*name {
                "Hash" => hash = value.parse()?,
                "UseNet" => uses_net = value == "true",
                "Net" if File::open(&value).is_err() => {
                    writeln!(out, "info string error: Net is unchanged: cannot read {value}")?;
                }
                "Net" if !uses_net => {
                    writeln!(out, "info string Net takes effect when UseNet is true")?;
                }
                _ => {}
            },
            Command::IsReady => writeln!(out, "readyok")?,
            Command::NewGame if has("crash-on-new-game") => std::process::exit(3),
            Command::Position(position) => game = position.to_game(CastlingMode::Chess960)?,
            Command::Go(_) if has("crash") => std::process::exit(3),
            Command::Go(_) if has("hang") => sleep(Duration::from_mins(10)),
            Command::Go(_) => {
                if has("slow") {
                    sleep(Duration::from_millis(50));
                }
                let chatter = if has("flood") { u64::MAX } else { 3000 * u64::from(has("chatty")) };
                for nodes in 0..chatter {
                    writeln!(out, "info nodes {nodes}")?;
                }
                let peak = words.iter().find_map(|word| word.strip_prefix("peak=")?.parse().ok());
                let miss = |peak: i32| format!("score=cp -{}", 100 * (hash - peak).abs());
                answer(&mut out, &game, &[words, peak.map(miss).as_slice()].concat())?;
            }
            Command::Quit => break,
            _ => {}
        }
    }
    Ok(())
}

fn answer(out: &mut impl Write, game: &Game, words: &[String]) -> io::Result<()> {
    let position = game.position();
    let moves = position.legal_moves().into_iter();
    let choice =
        moves.map(|mv| position.uci(mv, CastlingMode::Chess960).to_string()).min().unwrap();
    let text = |key, default| {
        words
            .iter()
            .find_map(|word| word.strip_prefix(key))
            .unwrap_or(default)
            .replace('@', &choice)
    };
    writeln!(
        out,
        "info depth 7 nodes 99 score {} pv {}",
        text("score=", "cp 25"),
        text("pv=", "@")
    )?;
    writeln!(out, "bestmove {}", text("move=", "@"))
}
