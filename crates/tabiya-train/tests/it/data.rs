use bulletformat::{BulletFormat, ChessBoard};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Color, GameResult, Position};
use tabiya_eval::{ChancesModel, Score};
use tabiya_train::Interrupt;
use tabiya_train::data::{CalibrationError, Export, Statistics, calibrate};
use tabiya_train::shard::Record;
use tempfile::tempdir;

use crate::support::{random_game, save};

#[test]
fn the_export_is_what_bulletformat_makes_of_the_same_positions() {
    let mut games: Vec<_> = (0..8).map(random_game).collect();
    games[0].result = None;
    let mut expected = Vec::new();
    for labelled in games.iter().flat_map(Record::labelled) {
        let (Some(score), Some(result)) = (labelled.target(), labelled.result) else { continue };
        let score = if labelled.position.side_to_move() == Color::White { score } else { -score };
        let line = format!("{} | {score} | {:.1}", labelled.position, result.points(Color::White));
        expected.push(line.parse::<ChessBoard>().unwrap());
    }

    let folder = tempdir().unwrap();
    let mut bytes = Vec::new();
    let count =
        Export::new(folder.path()).write(&save(folder.path(), 0, &games), &mut bytes).unwrap();
    assert!(count > 500);
    assert!(sorted(&bytes) == sorted(ChessBoard::as_bytes_slice(&expected)));
}

fn sorted(export: &[u8]) -> Vec<&[u8]> {
    let mut records: Vec<_> = export.chunks(32).collect();
    records.sort_unstable();
    records
}

#[test]
fn the_export_is_shuffled_over_all_the_data_within_its_memory() {
    // Each position's score is the number of its game, so a record tells where it came from.
    let numbered = |number: i32| {
        let mut record = Record::new(Position::start());
        for san in ["Nf3", "Nf6", "Ng1", "Ng8"].into_iter().cycle().take(100) {
            record.push(record.end().parse_san(san).unwrap(), Some(Score::cp(number))).unwrap();
        }
        record.result = Some(GameResult::Draw);
        record
    };
    let folder = tempdir().unwrap();
    let shards = save(folder.path(), 0, &(0..700).map(numbered).collect::<Vec<_>>());
    let [roomy, tight] = [100, 1].map(|megabytes| {
        let mut bytes = Vec::new();
        Export::new(folder.path())
            .with_memory_megabytes(megabytes)
            .write(&shards, &mut bytes)
            .unwrap();
        for batch in bytes.chunks(32 * 1000) {
            let games =
                batch.chunks(32).map(|one| i32::from(i16::from_le_bytes([one[24], one[25]])));
            let mean = games.sum::<i32>() / 1000;
            assert!((320..380).contains(&mean), "{mean}");
        }
        bytes
    });
    assert!(roomy.len() == 32 * 70_000 && sorted(&roomy) == sorted(&tight));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);

    let interrupted = Export::new(folder.path()).with_interrupt(Interrupt::when(|| true));
    assert_eq!(interrupted.write(&shards, &mut Vec::new()).unwrap_err().to_string(), "interrupted");
}

#[test]
fn statistics_count_games_and_positions() {
    let mut first = Record::new(Position::start());
    for (san, score) in [("e4", Some(49)), ("d5", Some(-50)), ("exd5", Some(0)), ("Qxd5", None)] {
        first.push(first.end().parse_san(san).unwrap(), score.map(Score::cp)).unwrap();
    }
    (first.result, first.adjudicated) = (Some(GameResult::BlackWins), true);
    let mut more = first.clone();
    more.same_game = true;

    let folder = tempdir().unwrap();
    let shards = save(folder.path(), 0, &[first, more, Record::new(Position::start())]);
    let counts = Statistics::of(&shards).unwrap();
    assert_eq!((counts.games, counts.black_wins, counts.without_result), (2, 1, 1));
    assert_eq!((counts.adjudicated, counts.positions, counts.trainable), (1, 6, 4));
    assert_eq!((counts.by_score, counts.by_pieces), ([2, 2, 0, 0, 0, 0], [0, 0, 0, 4]));
}

#[test]
fn calibration_finds_the_model_that_decided_the_games() {
    let truth = ChancesModel::new([260.0, 90.0], [60.0, 150.0]);
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let starts = [Position::start(), "4k3/p7/8/8/8/8/P7/4K3 b - - 0 1".parse().unwrap()];
    let game = |index: usize| {
        let start = starts[index % 2];
        let score = Score::cp(25 * random.random_range(-20..=20));
        let (chances, luck) = (truth.chances(score, &start), random.random_range(0..1000));
        let mut record = Record::new(start);
        record.push(start.legal_moves()[0], Some(score)).unwrap();
        record.result = Some(match luck {
            _ if luck < chances.win => GameResult::won_by(start.side_to_move()),
            _ if luck < chances.win + chances.draw => GameResult::Draw,
            _ => GameResult::won_by(!start.side_to_move()),
        });
        record
    };
    let folder = tempdir().unwrap();
    let empty = save(folder.path(), 0, &[]);
    assert!(matches!(calibrate(&empty), Err(CalibrationError::NoPositions)));

    let fit =
        calibrate(&save(folder.path(), 0, &(0..20_000).map(game).collect::<Vec<_>>())).unwrap();
    let constants = |model: ChancesModel| [model.midpoint, model.spread].concat();
    for (found, wanted) in constants(fit.model).into_iter().zip(constants(truth)) {
        assert!((found - wanted).abs() < 8.0, "{fit:?}");
    }
    assert!(fit.loss < fit.current_loss);
}
