//! Commands for people and test systems, which work in both protocols.

mod argument;
mod bench;
mod genfens;
mod perft;

use argument::number;
pub(crate) use perft::perft;

use crate::error::Refusal;
use crate::extension::CommandSpec;
use crate::state::State;

type Tool = (CommandSpec, fn(&mut State, &str) -> Result<(), Refusal>);

const TOOLS: &[Tool] = &[
    (CommandSpec::new("d", "", "draw the board"), draw),
    (CommandSpec::new("db", "", "the same"), draw),
    (CommandSpec::new("moves", "", "list the legal moves"), moves),
    (CommandSpec::new("eval", "", "explain the static evaluation"), eval),
    #[cfg(feature = "book")]
    (CommandSpec::new("bk", "", "list the book's moves"), |state, _| {
        state.parts.book.list(state.game()?.position(), &mut state.console);
        Ok(())
    }),
    (CommandSpec::new("perft", "DEPTH", "count move paths; also go perft DEPTH"), |state, text| {
        perft(state, number("perft", text)?)
    }),
    (
        CommandSpec::new("bench", "[DEPTH]", "search fixed positions, and print nodes and speed"),
        bench::start,
    ),
    (
        CommandSpec::new("genfens", "N seed S book FILE|None [plies P]", "print random openings"),
        genfens::start,
    ),
    #[cfg(feature = "tune")]
    (CommandSpec::new("spsa", "", "list the search's parameters for OpenBench"), |state, _| {
        crate::parts::tuning::list(&mut state.console);
        Ok(())
    }),
    (CommandSpec::new("help", "", "print this"), help),
];

/// Runs `line` if it is one of these commands or of the extension's.
pub(crate) fn run(state: &mut State, line: &str) -> Option<Result<(), Refusal>> {
    let line = line.trim();
    let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let arguments = arguments.trim_start();
    if state.extension.commands().iter().any(|spec| spec.name == name) {
        return Some(state.extension.run_command(
            name,
            arguments,
            state.game.as_deref(),
            &mut state.console,
        ));
    }
    let (spec, tool) = TOOLS.iter().find(|(spec, _)| spec.name == name)?;
    Some(if spec.arguments.is_empty() && !arguments.is_empty() {
        Err(format!("{name} takes no arguments").into())
    } else {
        tool(state, arguments)
    })
}

#[expect(clippy::unnecessary_wraps, reason = "tools share one signature")]
fn help(state: &mut State, _: &str) -> Result<(), Refusal> {
    let console = &mut state.console;
    console.print(format_args!(
        "{} speaks UCI (start with uci) and xboard (start with xboard). It also knows:",
        state.name
    ));
    for CommandSpec { name, arguments, summary } in
        TOOLS.iter().map(|(spec, _)| spec).chain(state.extension.commands())
    {
        console.print(format_args!("  {:<43}{summary}", format!("{name} {arguments}")));
    }
    Ok(())
}

fn draw(state: &mut State, _: &str) -> Result<(), Refusal> {
    let position = *state.game()?.position();
    state.console.print(position.diagram());
    state.console.print(format_args!("Fen: {position}\nKey: {:016x}", position.key().0));
    Ok(())
}

fn moves(state: &mut State, _: &str) -> Result<(), Refusal> {
    let position = *state.game()?.position();
    let mut moves: Vec<_> =
        position.legal_moves().into_iter().map(|mv| position.san(mv).to_string()).collect();
    moves.sort();
    state.console.print(format_args!("Legal moves ({}): {}", moves.len(), moves.join(" ")));
    Ok(())
}

fn eval(state: &mut State, _: &str) -> Result<(), Refusal> {
    let position = *state.game()?.position();
    let score = (state.equipment()?.static_score)(&position);
    #[cfg(feature = "evaluators")]
    if state.options.has(crate::parts::EVAL) {
        state.console.print(state.parts.evaluators.evaluation.evaluator().explain(&position));
    }
    state.extension.explain(&position, score, &mut state.console);
    state.console.print(format_args!("Static evaluation: {score} for the side to move"));
    Ok(())
}
