use tabiya_human::{Model, ModelError};

use crate::{chance, game};

fn fixture(name: &str) -> String {
    format!("{}/../../fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_embedded_model_is_small_and_reads_back() {
    let model = Model::embedded();
    assert!(model.to_bytes().len() < 1_000_000);
    assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap(), model);
    assert_eq!(model.player_rating(), None);
}

/// Users' models depend on the features keeping their meaning.
#[test]
fn version_1_predicts_as_it_did() {
    let model = Model::read(fixture("human-v1.human")).unwrap();
    let game = game("e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Nxe4 d4 b5 Bb3 d5 dxe5");
    let found = [900.0, 2100.0]
        .map(|rating| (chance(&model, &game, "Be6", rating) * 1000.0).round() as u32);
    assert_eq!(found, [104, 487], "in thousandths");
}

#[test]
fn each_kind_of_damage_is_named() {
    let sound = Model::embedded().to_bytes();
    let altered = |at: usize, bytes: &[u8], is_sealed: bool| {
        let mut file = sound.clone();
        file[at..][..bytes.len()].copy_from_slice(bytes);
        if is_sealed {
            let checksum = crc32fast::hash(&file[16..]);
            file[12..16].copy_from_slice(&checksum.to_le_bytes());
        }
        Model::from_bytes(&file).unwrap_err()
    };
    assert_eq!(altered(8, &[2], false), ModelError::Version(2));
    assert_eq!(altered(5000, b"damage", false), ModelError::Checksum);
    for (at, number) in [(16, f32::NAN), (16, -1.0), (20, f32::NAN), (20, 1e30)] {
        assert_eq!(altered(at, &number.to_le_bytes(), true), ModelError::OutOfRange);
    }
    for length in [8, 13, 19, 20, sound.len() - 1] {
        assert_eq!(Model::from_bytes(&sound[..length]), Err(ModelError::Length(length)));
    }
    assert_eq!(Model::from_bytes(&[]), Err(ModelError::Foreign(None)));
}

#[test]
fn a_file_in_the_wrong_place_is_named() {
    let message = |name| Model::read(fixture(name)).unwrap_err().to_string();
    let expected = "network-v1.nnue: this is a Tabiya network, not a model of people's moves";
    assert!(message("network-v1.nnue").ends_with(expected));
    assert!(message("pgn").ends_with("pgn: it is a folder, not a file"));
}
