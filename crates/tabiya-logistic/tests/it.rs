//! Tests of the logistic evaluation through its public interface.

use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use tabiya_board::{Position, Role};
use tabiya_eval::{Evaluator, Score};
use tabiya_logistic::{Calibration, Feature, Logistic, ModelError, features};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/logistic-v1.json");

fn value(fen: &str, feature: Feature) -> f32 {
    features(&fen.parse().unwrap())[feature as usize]
}

#[test]
fn features_count_what_they_say() {
    for (fen, feature, expected) in [
        ("4k3/8/8/8/8/8/PPP5/4K3 b - - 0 1", Feature::Pawns, -3.0),
        // The knight attacks d4 and e5, and the pawn d4.
        ("4k3/8/8/8/8/4PN2/8/4K3 w - - 0 1", Feature::Center, 3.0),
        // Of the knight's b3 and c2, the pawn guards b3.
        ("4k3/8/8/8/p7/8/8/N3K3 w - - 0 1", Feature::Activity, 1.0),
        ("4k3/8/8/8/5P2/7P/4P1P1/6K1 w - - 0 1", Feature::KingShield, 2.0),
        // Both a-pawns are isolated, and one is doubled.
        ("4k3/8/8/8/8/P7/P4PP1/4K3 w - - 0 1", Feature::PawnStructure, -3.0),
        ("4k3/7p/P7/8/8/8/6P1/4K3 w - - 0 1", Feature::PassedPawns, 5.0),
        ("4k3/8/8/2n1r3/3P4/8/8/K7 b - - 0 1", Feature::Tempo, -2.0),
        ("3qk3/8/8/8/8/8/8/4K3 b - - 0 1", Feature::QueensByPhase, 9.0 / 62.0),
        ("qqqqkqqq/8/8/8/8/8/3PPP2/QQ2K3 w - - 0 1", Feature::Phase, 1.0),
    ] {
        assert!((value(fen, feature) - expected).abs() < 1e-6, "{feature} in {fen}");
    }
}

#[test]
fn a_file_of_version_1_keeps_its_meaning() {
    let mut model = Logistic::load(FIXTURE).unwrap();
    // Only bias and phase count: 200 * (0.05 + 0.1) / 1.25 - 4.
    assert_eq!(model.evaluate(&Position::start()), Score::cp(20));
    assert!((model.probability(&Position::start()) - 0.525).abs() < 1e-3);
    assert_eq!(model.piece_value(Role::Rook, 0.5), Some(500.0));
    assert_eq!(model.to_string(), fs::read_to_string(FIXTURE).unwrap().replace('\r', ""));
    assert_eq!(format!("\u{feff}{model}").parse::<Logistic>().unwrap(), model);
}

#[test]
fn a_file_saved_as_utf_16_is_the_same_model() {
    let folder = tempfile::tempdir().unwrap();
    let (path, model) = (folder.path().join("model.json"), Logistic::default());
    let text = format!("\u{feff}{model}").replace('\n', "\r\n");
    fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    assert_eq!(Logistic::load(&path).unwrap(), model);
}

#[test]
fn the_embedded_model_knows_the_pieces_and_calls_the_start_level() {
    let mut model = Logistic::default();
    assert!(model.evaluate(&Position::start()).raw().abs() <= 40);
    for phase in [0.0, 0.5, 1.0] {
        let [pawn, knight, bishop, rook, queen, _] =
            Role::ALL.map(|role| model.piece_value(role, phase).unwrap_or_default());
        assert!(0.0 < pawn && pawn < knight.min(bishop), "at phase {phase}");
        assert!(knight.max(bishop) < rook && rook < queen, "at phase {phase}");
    }
}

#[test]
fn a_faulty_model_is_refused_with_the_cause() {
    let good = fs::read_to_string(FIXTURE).unwrap();
    for (old, new, expected) in [
        ("tabiya-logistic", "other", "not a logistic model"),
        ("\"version\": 1", "\"version\": 2, \"more\": 1", "version 2"),
        ("\"center\"", "\"centre\"", "\"centre\" is unknown or given twice at line 14"),
        ("\"center\"", "\"bias\"", "\"bias\" is unknown or given twice"),
        ("\"tempo\": 0.2,", "", "missing field `tempo`"),
        ("\"scale\"", "\"sale\"", "unknown field `sale`"),
        ("1.25", "0", "temperature is 0, but must be from 0.01 to 100"),
        ("6.0", "1e30", "queens is"),
        ("6.0", "null", "line 13"),
        ("{", "[", "a JSON object"),
    ] {
        let message = good.replacen(old, new, 1).parse::<Logistic>().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(Logistic::new([f32::NAN; Feature::COUNT], Calibration::new(200.0)).is_err());

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.json");
    fs::write(&path, good + &" ".repeat(Logistic::MAX_FILE_BYTES as usize)).unwrap();
    assert!(Logistic::load(&path).unwrap_err().to_string().ends_with("limit of 64 KiB"));
    fs::write(&path, "tabiya-hce 1\n").unwrap();
    assert!(matches!(Logistic::load(&path).unwrap_err().cause, ModelError::OtherKind(_)));
    assert!(Logistic::load(folder.path()).unwrap_err().to_string().ends_with("not a file"));
}

fn positions() -> impl Strategy<Value = Position> {
    prop::collection::vec(any::<Index>(), 0..150).prop_map(|choices| {
        choices.iter().fold(Position::start(), |position, choice| {
            let moves = position.legal_moves();
            if moves.is_empty() { position } else { position.play_unchecked(*choice.get(&moves)) }
        })
    })
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn swapping_colours_changes_nothing(position in positions()) {
        let model = Logistic::default();
        prop_assert_eq!(model.explain(&position), model.explain(&position.flipped()));
    }

    #[test]
    fn contributions_add_up_to_the_score(position in positions()) {
        let mut model = Logistic::load(FIXTURE).unwrap();
        let explanation = model.explain(&position);
        let sum: f32 = explanation.largest().map(|part| part.centipawns).sum();
        prop_assert!((sum - model.evaluate(&position).raw() as f32).abs() < 0.51);
    }

    #[test]
    fn any_model_survives_its_file(weights in prop::array::uniform16(-100f32..100.0)) {
        let model = Logistic::new(weights, Calibration::new(173.3)).unwrap();
        prop_assert_eq!(model.to_string().parse::<Logistic>().unwrap(), model);
    }
}
