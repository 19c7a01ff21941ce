//! The sample in chunks, whose positions are searched once and kept on the disk.
//!
//! A chunk's file is only a cache. Its name says what it was made from, and one that is missing or
//! damaged is made again.

use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tabiya_board::Game;
use tabiya_human::{Candidates, Example, Scores};

use super::error::TrainError;
use super::folder::{self, SCORES};
use super::games::Seat;
use crate::interrupt::{Interrupt, Interrupted};

const SEATS_A_CHUNK: usize = 1000;
/// So many chunks are searched deeply, which is enough to learn what deep scores mean. The rest
/// cost a fifth as much.
const DEEP_CHUNKS: usize = 16;
const MAX_HELD_OUT_SEATS: usize = 4000;
const MAGIC: [u8; 12] = *b"TABHUMSC\x01\0\0\0";
const MAX_BYTES: u64 = 1 << 30;

#[derive(Debug)]
pub(super) struct Chunks {
    seats: Vec<Seat>,
    /// The seats before this one are held out.
    boundary: usize,
    checksum: u32,
    folder: PathBuf,
}

/// A seat's game, with the scores of each position in which its player moved.
pub(super) struct Scored {
    game: Game,
    pub(super) rating: u16,
    pub(super) plies: Vec<(usize, Scores)>,
}

impl Scored {
    /// The player's move number `index`, with only the last `known` moves before it, at most.
    pub(super) fn example(&self, index: usize, known: usize) -> Example {
        let (ply, scores) = (self.plies[index].0, &self.plies[index].1);
        let candidates =
            Candidates::with_scores(&self.game, ply.saturating_sub(known)..=ply, scores);
        let played = candidates.index_of(self.game.moves()[ply]).expect("a game's moves are legal");
        Example { candidates, played, rating: self.rating.into() }
    }
}

impl Chunks {
    /// Holds out a tenth of the seats, up to a limit, and never splits a game.
    pub(super) fn new(seats: Vec<Seat>, run: &Path) -> Self {
        let wanted = (seats.len() / 10).min(MAX_HELD_OUT_SEATS);
        let is_between_games =
            |&at: &usize| at == 0 || seats[at].game_key != seats[at - 1].game_key;
        let boundary = (wanted..seats.len()).find(is_between_games).unwrap_or(0);
        let mut hasher = crc32fast::Hasher::new();
        for seat in &seats {
            seat.hash(&mut hasher);
        }
        Self { seats, boundary, checksum: hasher.finalize(), folder: run.join(SCORES) }
    }

    pub(super) fn checksum(&self) -> u32 {
        self.checksum
    }

    pub(super) fn held_out(&self) -> Range<usize> {
        0..self.boundary
    }

    pub(super) fn training(&self) -> Range<usize> {
        self.boundary..self.seats.len()
    }

    pub(super) fn positions(&self, seats: Range<usize>) -> u64 {
        self.seats[seats].iter().map(|seat| seat.plies().len() as u64).sum()
    }

    /// Cuts a range of seats at the chunks' ends.
    pub(super) fn pieces(seats: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let Range { start, end } = seats;
        let chunks = start / SEATS_A_CHUNK..end.div_ceil(SEATS_A_CHUNK);
        chunks.map(move |chunk| {
            start.max(chunk * SEATS_A_CHUNK)..end.min((chunk + 1) * SEATS_A_CHUNK)
        })
    }

    /// The seats of one of the [`pieces`](Self::pieces). Their chunk is searched if it has not been.
    pub(super) fn load(
        &self,
        piece: Range<usize>,
        interrupt: &Interrupt,
    ) -> Result<Vec<Scored>, TrainError> {
        let chunk = piece.start / SEATS_A_CHUNK;
        let first = chunk * SEATS_A_CHUNK;
        let seats = &self.seats[first..self.seats.len().min(first + SEATS_A_CHUNK)];
        let (path, is_deep) = (self.path(chunk), chunk < DEEP_CHUNKS);
        let mut scored = if let Some(scored) = read(&path, seats) {
            scored
        } else {
            let scored = search(seats, is_deep, interrupt)?;
            fs::create_dir_all(&self.folder).map_err(TrainError::io(&self.folder))?;
            folder::write(&path, &encode(&scored))?;
            scored
        };
        Ok(scored.drain(piece.start - first..piece.end - first).collect())
    }

    pub(super) fn is_searched(&self, piece: &Range<usize>) -> bool {
        self.path(piece.start / SEATS_A_CHUNK).exists()
    }

    fn path(&self, chunk: usize) -> PathBuf {
        self.folder.join(format!("{:08x}-{chunk}.scores", self.checksum))
    }

    /// Deletes the files, with those of a run that this one replaced. One that stays behind only
    /// wastes room.
    pub(super) fn discard(&self) {
        for path in
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path())
        {
            let mut magic = [0; MAGIC.len()];
            let read = tabiya_files::open(&path).and_then(|mut file| file.read_exact(&mut magic));
            if read.is_ok() && magic == MAGIC {
                let _ = fs::remove_file(path);
            }
        }
        let _ = fs::remove_dir(&self.folder);
    }
}

fn search(
    seats: &[Seat],
    is_deep: bool,
    interrupt: &Interrupt,
) -> Result<Vec<Scored>, Interrupted> {
    let score = if is_deep { Scores::deep } else { Scores::shallow };
    let search = |seat: &Seat| {
        interrupt.check()?;
        let game = seat.game();
        let plies = seat.plies().map(|ply| (ply, score(&game.positions()[ply]))).collect();
        Ok(Scored { game, rating: seat.rating, plies })
    };
    seats.par_iter().map(search).collect()
}

fn encode(scored: &[Scored]) -> Vec<u8> {
    let mut numbers = Vec::new();
    scored.iter().flat_map(|seat| &seat.plies).for_each(|(_, scores)| scores.store(&mut numbers));
    let body: Vec<_> = numbers.into_iter().flat_map(i16::to_le_bytes).collect();
    [&MAGIC[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

fn read(path: &Path, seats: &[Seat]) -> Option<Vec<Scored>> {
    let bytes = tabiya_files::read(path, MAX_BYTES).ok()?;
    let (checksum, body) = bytes.strip_prefix(&MAGIC)?.split_first_chunk()?;
    if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
        return None;
    }
    let numbers: Vec<_> = body.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    let mut numbers = &numbers[..];
    let restore = |seat: &Seat| {
        let game = seat.game();
        let restore = |ply| Some((ply, Scores::restore(&game.positions()[ply], &mut numbers)?));
        let plies = seat.plies().map(restore).collect::<Option<_>>()?;
        Some(Scored { game, rating: seat.rating, plies })
    };
    seats.iter().map(restore).collect()
}
