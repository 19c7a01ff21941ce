//! What is learned outlasts kills, other writers and a full disk.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Key, Position};
use tabiya_eval::Score;
use tabiya_experience::{Entry, Record, Store};
use tempfile::TempDir;

use crate::SAVANT;
use crate::learning::{LOSS, SELF, first_moves, place, run_in};

const STORED: &str = "Experience: stored";

/// An engine that has been sent `commands` and waits for more, and its output.
fn start(folder: &TempDir, commands: &str) -> (Child, impl Iterator<Item = String> + use<>) {
    let mut command = Command::new(SAVANT);
    command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "setoption name Hash value 1\n{SELF}\n{commands}")
        .unwrap();
    let output = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
    (child, output)
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

fn random_position(rng: &mut impl Rng) -> Position {
    (0..12).fold(Position::start(), |position, _| {
        let next = position.play_unchecked(*position.legal_moves().choose(rng).unwrap());
        if next.has_legal_move() { next } else { position }
    })
}

/// Kills an engine at a random moment. Returns the positions that it said it had stored, and how
/// often it compacted the file.
fn one_life(folder: &TempDir, rng: &mut impl Rng) -> (Vec<Position>, usize) {
    let positions: Vec<_> = (0..40).map(|_| random_position(rng)).collect();
    let searches =
        positions.iter().map(|position| format!("\nposition fen {position}\ngo depth 1"));
    let cap = "setoption name Experience Max MB value 1".to_owned();
    let (child, mut output) = start(folder, &searches.fold(cap, |all, search| all + &search));

    let mut lines: Vec<_> = output.by_ref().take(rng.random_range(0..30)).collect();
    thread::sleep(Duration::from_micros(rng.random_range(0..4000)));
    kill(child);
    lines.extend(output);

    let (mut answered, mut stored) = (0, Vec::new());
    for line in &lines {
        answered += usize::from(line.starts_with("bestmove"));
        if line.contains(STORED) {
            stored.push(positions[answered - 1]);
        }
    }
    (stored, lines.iter().filter(|line| line.contains("compacted")).count())
}

#[test]
fn two_hundred_kills_of_four_simultaneous_writers_lose_no_acknowledged_record() {
    let (folder, file) = place();
    // Records of depth 0 push the file over its cap, so that kills also strike compactions, and
    // are all that those drop.
    let overfill = |rng: &mut Xoshiro256PlusPlus| {
        let entry = Entry::new(Position::start().legal_moves()[0], Score::ZERO, 0);
        let mut store = Store::open(&file).unwrap();
        let missing = (1_u64 << 20).saturating_sub(store.bytes()) / 26;
        let filler: Vec<_> =
            (0..missing).map(|_| Record { key: Key(rng.random()), entry }).collect();
        store.merge(&filler).unwrap();
    };
    let writer = |seed| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let life = |number| {
            if seed == 0 && number % 5 == 0 {
                overfill(&mut rng);
            }
            one_life(&folder, &mut rng)
        };
        (0..50).map(life).collect::<Vec<_>>()
    };
    let lives = thread::scope(|scope| {
        [0, 1, 2, 3]
            .map(|seed| scope.spawn(move || writer(seed)))
            .map(|thread| thread.join().unwrap())
    });

    let store = Store::open(&file).unwrap();
    let (stored, compactions): (Vec<_>, Vec<_>) = lives.concat().into_iter().unzip();
    let (stored, compactions) = (stored.concat(), compactions.iter().sum::<usize>());
    assert!(
        stored.len() >= 200 && compactions > 0,
        "{} records, {compactions} compactions",
        stored.len()
    );
    for position in stored {
        assert!(!store.table().moves(&position).is_empty(), "{position} is lost");
    }
    assert!(store.damage().is_none_or(|torn| torn.offset + torn.bytes == store.bytes()));
}

#[test]
fn a_killed_engines_game_is_backed_up_by_the_next_but_not_before() {
    let (folder, file) = place();
    // The last command is answered only once all before it is done.
    let (child, mut output) = start(&folder, &format!("{}\nexperience", LOSS.join("\n")));
    assert!(output.any(|line| line.starts_with("move ")));
    run_in(&folder, &[SELF, "experience"]);
    assert_eq!(first_moves(&file)[0].games, 0);

    kill(child);
    run_in(&folder, &[SELF]);
    let e4 = first_moves(&file)[0];
    assert!(e4.games == 1 && e4.is_in_doubt());
}

/// An engine for which a limit on the size of files, in blocks, stands in for the disk's.
#[cfg(unix)]
fn on_small_disk(folder: &TempDir, blocks: u32) -> Command {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
    let mut command = Command::new("sh");
    command.current_dir(folder).args(["-c", &script, "sh", SAVANT, SELF]);
    command
}

#[cfg(unix)]
#[test]
fn a_game_that_a_full_disk_kept_from_being_backed_up_is_backed_up_later() {
    let (folder, file) = place();
    let (child, mut output) = start(&folder, &format!("{}\nexperience", LOSS.join("\n")));
    assert!(output.any(|line| line.starts_with("move ")));
    kill(child);

    let output = on_small_disk(&folder, 0).arg("go depth 1").output().unwrap().stdout;
    let output = String::from_utf8(output).unwrap();
    assert!(output.contains("Experience: failed"), "{output}");
    run_in(&folder, &[SELF]);
    assert_eq!(first_moves(&file)[0].games, 1);
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_reported_and_loses_nothing_that_was_acknowledged() {
    let (folder, file) = place();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(9);
    let positions: Vec<_> = (0..60).map(|_| random_position(&mut rng)).collect();
    let mut command = on_small_disk(&folder, 1);
    for position in &positions {
        command.arg(format!("position fen {position}")).arg("go depth 1");
    }
    let output = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert_eq!(output.matches("bestmove").count(), 60);
    assert_eq!(output.matches("Experience: failed").count(), 1, "{output}");

    assert_eq!(Store::open(&file).unwrap().damage(), None, "half a record is left");

    run_in(&folder, &[SELF, "go depth 1"]);
    let (store, stored) = (Store::open(&file).unwrap(), output.matches(STORED).count());
    assert!((10..60).contains(&stored) && store.damage().is_none());
    assert!(positions[..stored].iter().all(|position| store.table().moves(position).len() == 1));
}
