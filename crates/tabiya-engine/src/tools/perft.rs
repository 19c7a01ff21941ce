//! `perft`: counting move paths.

use tabiya_board::Position;
use tabiya_search::Signals;

use crate::error::Refusal;
use crate::state::State;

/// Far beyond what can be counted, but within any stack.
const MAX_PERFT_DEPTH: u32 = 32;

pub(crate) fn perft(state: &mut State, depth: u32) -> Result<(), Refusal> {
    if depth > MAX_PERFT_DEPTH {
        return Err(format!("perft goes to depth {MAX_PERFT_DEPTH} at most").into());
    }
    let (position, mode) = (*state.game()?.position(), state.console.mode);
    state.start_tool(move |signals, print| {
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
