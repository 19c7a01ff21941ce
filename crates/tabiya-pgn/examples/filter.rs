//! Copies the games that one player won, without their variations.
//!
//! ```sh
//! cargo run -p tabiya-pgn --example filter -- games.pgn.zst Carlsen > wins.pgn
//! ```

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use tabiya_board::GameResult;
use tabiya_pgn::{GameRecord, Reader};

fn is_won_by(record: &GameRecord, player: &str) -> bool {
    let winner = record.result().and_then(GameResult::winner);
    let name = winner.and_then(|side| record.tags.get(&side.to_string()));
    name.is_some_and(|name| name.to_lowercase().contains(&player.to_lowercase()))
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [path, player] = &arguments[..] else { return Err("usage: filter FILE PLAYER".into()) };

    let mut out = BufWriter::new(io::stdout().lock());
    let mut status = ExitCode::SUCCESS;
    for record in Reader::open(path)? {
        match record {
            Ok(mut record) if is_won_by(&record, player) => {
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
