use std::fs;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::Position;
use tabiya_eval::TableResult;
use tabiya_syzygy::{Distance, ProbeError, Tablebases};

use crate::{endings, folder, positions};

/// From -2 for a loss to 2 for a win.
fn signed(result: TableResult) -> i32 {
    result as i32 - TableResult::Draw as i32
}

#[test]
#[ignore = "needs the public tables"]
fn published_results_match() {
    let tables = Tablebases::open(folder());
    let expected = fs::read_to_string(folder().join("expected/endgame.epd")).unwrap();
    assert!(!expected.is_empty());
    for line in expected.lines() {
        let (fen, answers) = line.split_once(" wdl_table ").unwrap();
        let position: Position = fen.parse().unwrap();
        let wdl = signed(tables.result(&position).unwrap());
        // The file counts being mated as -1.
        let dtz = wdl.signum() * tables.distance(&position).unwrap().plies.max(1) as i32;
        assert!(answers.ends_with(&format!("; wdl {wdl}; dtz {dtz};")), "{line}: {wdl}, {dtz}");
    }
    assert!(tables.take_problems().is_empty());
}

#[test]
#[ignore = "needs the public tables"]
fn a_position_follows_from_its_successors() {
    let tables = Tablebases::open(folder());
    for ending in endings() {
        for position in positions(&ending).filter(Position::has_legal_move).take(300) {
            // As (result, plies), with the plies negated for the winner, who wants fewest.
            let outcome = |mv| {
                let next = position.play(mv).unwrap();
                let Distance { result, plies, .. } = tables.distance(&next).unwrap();
                let plies = if next.halfmove_clock() == 0 { 1 } else { plies as i32 + 1 };
                (-signed(result), signed(result).signum() * plies)
            };
            let (result, plies) = position.legal_moves().into_iter().map(outcome).max().unwrap();
            let distance = tables.distance(&position).unwrap();
            assert_eq!(signed(distance.result), result, "{position}");
            assert!(
                distance.plies.abs_diff(plies.unsigned_abs()) <= distance.rounded.into(),
                "{position}"
            );
        }
    }
    assert!(tables.take_problems().is_empty());
}

#[test]
#[ignore = "needs the public tables"]
fn cursed_wins_of_five_men_lie_beyond_the_fifty_moves() {
    let tables = Tablebases::from_folders([folder(), folder().with_file_name("syzygy-5")]);
    let mut cursed = 0;
    for position in positions("KBBvKN").filter(Position::has_legal_move).take(1000) {
        let Distance { result, plies, .. } = tables.distance(&position).unwrap();
        assert_eq!(signed(result).abs() == 1, plies > 100, "{position}");
        cursed += usize::from(plies > 100);
    }
    assert!(cursed > 100, "{cursed}");
    assert!(tables.take_problems().is_empty());
}

#[test]
#[ignore = "needs the public tables"]
fn damage_anywhere_is_reported_and_changes_no_answer() {
    let sound = Tablebases::open(folder());
    let copy = tempfile::tempdir().unwrap();
    let names: Vec<_> = endings()
        .into_iter()
        .flat_map(|ending| {
            ["rtbw", "rtbz"].map(|kind| (format!("{ending}.{kind}"), ending.clone()))
        })
        .collect();
    for (name, _) in &names {
        fs::write(copy.path().join(name), fs::read(folder().join(name)).unwrap()).unwrap();
    }

    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut reported = 0;
    for (name, ending) in &names {
        let original = fs::read(folder().join(name)).unwrap();
        for round in 0..8 {
            let mut bytes = original.clone();
            let at = rng.random_range(0..if round < 3 { 80 } else { bytes.len() });
            match round {
                6 => bytes.truncate(at),
                7 => bytes.truncate((at / 64 * 64).saturating_sub(48)),
                _ => bytes[at] ^= rng.random_range(1..=255_u8),
            }
            fs::write(copy.path().join(name), bytes).unwrap();

            let tables = Tablebases::open(copy.path());
            let mut refused = false;
            for position in positions(ending).take(50) {
                match tables.distance(&position) {
                    Err(ProbeError::Missing(_) | ProbeError::Unusable(_)) => refused = true,
                    answer => assert_eq!(answer, sound.distance(&position), "{name}, {position}"),
                }
            }
            // A table that no probe needed, such as the DTZ table of a drawn ending, stays unopened.
            let is_reported =
                tables.take_problems().iter().any(|problem| problem.to_string().contains(name));
            assert!(is_reported || !refused, "{name}");
            reported += usize::from(is_reported);
        }
        fs::write(copy.path().join(name), original).unwrap();
    }
    assert!(reported > names.len() * 6, "{reported}");
}
