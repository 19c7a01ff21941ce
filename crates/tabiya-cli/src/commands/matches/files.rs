//! The files that a match reads, and its drawing.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, anyhow};
use tabiya_arena::{OpeningNote, Openings, Spsa};
use tabiya_files::FileKind;

use crate::input::{Log, open};
use crate::output::save_svg;

const MAX_PARAMETER_BYTES: u64 = 1 << 20;
const MAX_DRAWING_BYTES: u64 = 64 << 20;
/// The skipped openings that are named one by one.
const EXAMPLES: u64 = 10;

/// Reads EPD or PGN, and warns of the openings that cannot be played.
pub(crate) fn read_openings(path: &Path, plies: Option<usize>) -> anyhow::Result<Openings> {
    let (log, mut skipped) = (Log::new(path), 0);
    let openings = Openings::read_noting(open(path)?, plies, |note| {
        if let OpeningNote::Text(text) = note {
            return log.say("note", text);
        }
        skipped += 1;
        if skipped <= EXAMPLES {
            log.say("warning", format_args!("{note}; opening skipped"));
        }
    });
    if skipped > EXAMPLES {
        log.say("warning", format_args!("{skipped} openings skipped in all"));
    }
    let error =
        |error| misplaced(path, &[FileKind::Pgn, FileKind::Epd], "openings").unwrap_or(error);
    openings.map_err(|cause| error(anyhow::Error::from(cause).context(log.name)))
}

pub(super) fn read_parameters(path: &Path, games: u32) -> anyhow::Result<Spsa> {
    let read =
        || anyhow::Ok(Spsa::new(&tabiya_files::read_text(path, MAX_PARAMETER_BYTES)?, games)?);
    let spsa = read().with_context(|| path.display().to_string());
    spsa.map_err(|error| misplaced(path, &[], "a list of parameters").unwrap_or(error))
}

/// Says what a file is, if it is known to be of a kind that is not `expected`.
pub(super) fn misplaced(path: &Path, expected: &[FileKind], wanted: &str) -> Option<anyhow::Error> {
    let is_vague = |kind: &FileKind| matches!(kind, FileKind::Text | FileKind::Compressed(_));
    let kind =
        FileKind::of_file(path).filter(|kind| !is_vague(kind) && !expected.contains(kind))?;
    Some(anyhow!("{}: this is {kind}, not {wanted}", path.display()))
}

/// Saves a drawing, marked so that a later run of the match in `pgn` may replace it.
pub(super) fn save_drawing(path: &Path, svg: &str, pgn: Option<&Path>) -> anyhow::Result<()> {
    save_svg(path, &(svg.to_owned() + &pgn.and_then(mark).unwrap_or_default()))
}

/// Whether an earlier run of the match in `pgn` saved this drawing.
pub(super) fn is_own_drawing(path: &Path, pgn: Option<&Path>) -> bool {
    let ends_with = |mark: String| {
        tabiya_files::read(path, MAX_DRAWING_BYTES).is_ok_and(|svg| svg.ends_with(mark.as_bytes()))
    };
    pgn.and_then(mark).is_some_and(ends_with)
}

/// The start of a match's PGN never changes, and holds the players and the time of the first game.
fn mark(pgn: &Path) -> Option<String> {
    let mut start = [0; 256];
    tabiya_files::open(pgn).ok()?.read_exact(&mut start).ok()?;
    Some(format!("<!-- match {:08x} -->\n", crc32fast::hash(&start)))
}
