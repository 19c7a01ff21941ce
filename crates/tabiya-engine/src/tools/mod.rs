//! Commands for people and test systems, which work in both protocols.

mod bench;
mod genfens;

use std::str::FromStr;

use tabiya_board::Position;
use tabiya_protocol::Excerpt;
use tabiya_search::Signals;

use crate::player::Player;
use crate::{CommandSpec, Refusal};

type Tool = (CommandSpec, fn(&mut Player, &str) -> Result<(), Refusal>);

const TOOLS: &[Tool] = &[
    (CommandSpec::new("d", "", "draw the board"), draw),
    (CommandSpec::new("db", "", "the same"), draw),
    (CommandSpec::new("moves", "", "list the legal moves"), moves),
    (CommandSpec::new("eval", "", "explain the static evaluation"), eval),
    #[cfg(feature = "book")]
    (CommandSpec::new("bk", "", "list the book's moves"), |player, _| {
        player.parts.book.list(player.game()?.position(), &mut player.console);
        Ok(())
    }),
    (
        CommandSpec::new("perft", "DEPTH", "count move paths; also go perft DEPTH"),
        |player, text| perft(player, number("perft", text)?),
    ),
    (
        CommandSpec::new("bench", "[DEPTH]", "search fixed positions, and print nodes and speed"),
        bench::start,
    ),
    (
        CommandSpec::new("genfens", "N seed S book FILE|None [plies P]", "print random openings"),
        genfens::start,
    ),
    #[cfg(feature = "tune")]
    (CommandSpec::new("spsa", "", "list the search's parameters for OpenBench"), |player, _| {
        crate::parts::tuning::list(&mut player.console);
        Ok(())
    }),
    (CommandSpec::new("help", "", "print this"), help),
];

/// Far beyond what can be counted, but within any stack.
const MAX_PERFT_DEPTH: u32 = 32;

/// Runs `line` if it is one of these commands or of the extension's.
pub(crate) fn run(player: &mut Player, line: &str) -> Option<Result<(), Refusal>> {
    let line = line.trim();
    let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let arguments = arguments.trim_start();
    if player.extension.commands().iter().any(|spec| spec.name == name) {
        return Some(player.extension.run_command(
            name,
            arguments,
            player.game.as_deref(),
            &mut player.console,
        ));
    }
    let (spec, tool) = TOOLS.iter().find(|(spec, _)| spec.name == name)?;
    Some(if spec.arguments.is_empty() && !arguments.is_empty() {
        Err(format!("{name} takes no arguments").into())
    } else {
        tool(player, arguments)
    })
}

fn number<T: FromStr>(field: &str, text: &str) -> Result<T, Refusal> {
    text.parse().map_err(|_| format!("{field} needs a whole number, not {}", Excerpt(text)).into())
}

#[expect(clippy::unnecessary_wraps, reason = "tools share one signature")]
fn help(player: &mut Player, _: &str) -> Result<(), Refusal> {
    let console = &mut player.console;
    console.print(format_args!(
        "{} speaks UCI (start with uci) and xboard (start with xboard). It also knows:",
        player.name
    ));
    for CommandSpec { name, arguments, summary } in
        TOOLS.iter().map(|(spec, _)| spec).chain(player.extension.commands())
    {
        console.print(format_args!("  {:<43}{summary}", format!("{name} {arguments}")));
    }
    Ok(())
}

fn draw(player: &mut Player, _: &str) -> Result<(), Refusal> {
    let position = *player.game()?.position();
    player.console.print(position.diagram());
    player.console.print(format_args!("Fen: {position}\nKey: {:016x}", position.key().0));
    Ok(())
}

fn moves(player: &mut Player, _: &str) -> Result<(), Refusal> {
    let position = *player.game()?.position();
    let mut moves: Vec<_> =
        position.legal_moves().into_iter().map(|mv| position.san(mv).to_string()).collect();
    moves.sort();
    player.console.print(format_args!("Legal moves ({}): {}", moves.len(), moves.join(" ")));
    Ok(())
}

fn eval(player: &mut Player, _: &str) -> Result<(), Refusal> {
    let position = *player.game()?.position();
    let score = (player.equipment()?.static_score)(&position);
    #[cfg(feature = "evaluators")]
    if player.options.has(crate::parts::EVAL) {
        player.console.print(player.parts.evaluators.chosen().explain(&position));
    }
    player.extension.explain(&position, score, &mut player.console);
    player.console.print(format_args!("Static evaluation: {score} for the side to move"));
    Ok(())
}

pub(crate) fn perft(player: &mut Player, depth: u32) -> Result<(), Refusal> {
    if depth > MAX_PERFT_DEPTH {
        return Err(format!("perft goes to depth {MAX_PERFT_DEPTH} at most").into());
    }
    let (position, mode) = (*player.game()?.position(), player.console.mode);
    player.start_chore(move |signals, print| {
        let mut total = u64::from(depth == 0);
        for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
            let nodes = count_paths(&position.play_unchecked(mv), depth - 1, signals)
                .ok_or("perft was stopped")?;
            print(&format!("{}: {nodes}", position.uci(mv, mode)));
            total += nodes;
        }
        print(&format!("\nNodes searched: {total}"));
        Ok(())
    });
    Ok(())
}

/// Perft in pieces small enough for `stop` to be prompt.
fn count_paths(position: &Position, depth: u32, signals: &Signals) -> Option<u64> {
    match depth {
        _ if signals.is_stopped() => None,
        ..=4 => Some(tabiya_board::perft(position, depth)),
        _ => position
            .legal_moves()
            .into_iter()
            .map(|mv| count_paths(&position.play_unchecked(mv), depth - 1, signals))
            .sum(),
    }
}
