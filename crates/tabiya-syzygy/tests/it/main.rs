//! Tests on the public tables of three and four men, in `syzygy` under the folder `TABIYA_DATA`.
//! Run them with `cargo test -p tabiya-syzygy -- --ignored`.

mod games;
mod probes;

use std::path::PathBuf;
use std::{env, fs};

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Color, Piece, Position, Role, Setup};

fn folder() -> PathBuf {
    PathBuf::from(env::var_os("TABIYA_DATA").expect("TABIYA_DATA names the data folder"))
        .join("syzygy")
}

/// Names such as `KQvKR`.
fn endings() -> Vec<String> {
    let names = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name());
    let mut endings: Vec<_> =
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".rtbw")?.to_owned())).collect();
    endings.sort();
    assert!(endings.len() >= 35);
    endings
}

/// Endless seeded positions of an ending, in both colourings.
fn positions(ending: &str) -> impl Iterator<Item = Position> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let attempt = move || {
        let mut setup = Setup::empty();
        setup.side_to_move = Color::ALL[rng.random_range(0..2)];
        for (color, letters) in Color::ALL.into_iter().zip(ending.split('v')) {
            for letter in letters.chars() {
                let piece = Piece::new(color, Role::ALL["PNBRQK".find(letter)?]);
                if setup.board[rng.random_range(0..64)].replace(piece).is_some() {
                    return None;
                }
            }
        }
        let position = Position::try_from(setup).ok()?;
        Some(if rng.random() { position } else { position.flipped() })
    };
    std::iter::repeat_with(attempt).flatten()
}
