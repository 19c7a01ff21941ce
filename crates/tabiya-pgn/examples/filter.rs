//! Copies the games that one player won, without their variations.
//!
//! ```sh
//! cargo run -p tabiya-pgn --example filter -- games.pgn.zst Carlsen > wins.pgn
//! ```

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use tabiya_board::GameResult;
use tabiya_pgn::{Filter, GameRecord, PlayerName, Reader, Selection};

fn is_won(record: &GameRecord, filter: &Filter) -> bool {
    record.result().and_then(GameResult::winner) == filter.side_of(&record.tags)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [path, player] = &arguments[..] else { return Err("usage: filter FILE PLAYER".into()) };

    let mut filter = Filter::default();
    filter.player = Some(PlayerName::new(player));
    let (mut selection, mut reader) = (Selection::new(filter), Reader::open(path)?);

    let mut out = BufWriter::new(io::stdout().lock());
    let mut status = ExitCode::SUCCESS;
    while let Some(record) = selection.next_game(&mut reader) {
        match record {
            Ok(mut record) if is_won(&record, selection.filter()) => {
                record.line.remove_variations();
                record.write_to(&mut out)?;
            }
            Ok(_) => {}
            // The reader goes on with the next game.
            Err(error) => {
                writeln!(io::stderr(), "{path}, {error}")?;
                status = ExitCode::FAILURE;
            }
        }
    }
    out.flush()?;
    Ok(status)
}
