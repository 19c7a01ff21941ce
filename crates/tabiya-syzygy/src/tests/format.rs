use proptest::prelude::*;
use tabiya_board::Color;
use tabiya_eval::TableResult::{BlessedLoss, CursedWin, Draw, Loss, Win};

use super::solver::{ROOK, place};
use super::writer::{self, Section};
use super::{position, problems, seeded, tables_with};
use crate::layout::{Layout, View};
use crate::material::{Kind, Material};
use crate::table::flag;
use crate::{ProbeError, TableName, checksum};

/// Each line has the men in the header's order, the places of the first groups, a board, and the
/// index that python-chess computes for them.
const INDICES: &str = include_str!("indices.txt");

#[test]
fn indices_of_three_to_seven_men_match_python_chess() {
    for line in INDICES.lines() {
        let [men, places, board, index] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let places: Vec<_> = places.bytes().map(|digit| usize::from(digit - b'0')).collect();
        let layout = |file| Layout::new(writer::men(men), &places, file).unwrap();
        let position = position(&format!("{board} w - - 0 1"));
        let view = View { position: &position, flipped: false };
        assert_eq!(layout(layout(0).leading_file(view)).index(view).to_string(), index, "{line}");
    }
}

#[test]
fn checksums_stay_those_that_the_public_tables_pass() {
    let bytes: Vec<_> = (0..=250).cycle().take(1024).collect();
    let sums =
        [64, 256, 960, 1024].map(|length| u128::from_be_bytes(checksum::of(&bytes[..length])));
    assert_eq!(
        sums,
        [
            0x266c_bd6e_bb02_7997_2064_8342_e2f1_710c,
            0xf7b0_ce9f_3073_a674_ed24_3b55_6ae8_592e,
            0x8434_8914_1e19_30cf_0fb7_06b9_32ce_c5be,
            0x9812_082f_b70b_d22f_97c1_2af8_a4fc_f144
        ]
    );
}

#[test]
fn names_put_the_stronger_side_first() {
    let name = |text| {
        Material::parse(text).map(|material| TableName::new(material, Kind::Dtz).to_string())
    };
    assert_eq!(name("KRvKQ").unwrap(), "KQvKR.rtbz");
    assert_eq!(name("kqvkpn").unwrap(), "KNPvKQ.rtbz");
    for text in ["", "KvK", "KQvR", "KKvKQ", "KQXvK", "KQQQQvKRR", "KQvK (1)", "Kév K"] {
        assert_eq!(name(text), None, "{text}");
    }
}

#[test]
fn probes_return_the_solution_in_either_colouring() {
    let longest = ROOK.positions.iter().filter_map(|&(_, plies)| plies).max();
    assert_eq!(longest, Some(32), "the rook mates in at most sixteen moves");
    for dtz in [&ROOK.dtz_in_moves, &ROOK.dtz_in_plies] {
        let (tables, _folder) = tables_with(&[("KRvK.rtbw", &ROOK.wdl), ("KRvK.rtbz", dtz)]);
        for (number, &(position, plies)) in ROOK.positions.iter().enumerate().step_by(7) {
            let position = if number % 2 == 0 { position } else { position.flipped() };
            let result = plies.map_or(Draw, |plies| if plies % 2 == 1 { Win } else { Loss });
            let distance = tables.distance(&position).unwrap();
            assert_eq!(
                (distance.result, distance.plies),
                (result, plies.unwrap_or(0).into()),
                "{position}"
            );
        }
        assert_eq!(problems(&tables), [""; 0]);
    }
}

/// A table that claims one result for each side to move, whatever the position.
fn constant(men: &str, values: &[u16]) -> Vec<u8> {
    let files = if men.contains(['P', 'p']) { 4 } else { 1 };
    let sections: Vec<_> =
        values.repeat(files).into_iter().map(|value| Section::plain(vec![value])).collect();
    writer::table(Kind::Wdl, &writer::men(men), &sections)
}

#[test]
fn cursed_wins_have_their_own_map_and_lie_beyond_the_counter() {
    let section = Section {
        flags: flag::MAPPED | flag::WINS_IN_PLIES,
        values: vec![0],
        maps: [vec![1], vec![2], vec![3], vec![4]],
    };
    let dtz = writer::table(Kind::Dtz, &writer::men("KRk"), &[section]);
    let (tables, _folder) =
        tables_with(&[("KRvK.rtbw", &constant("KRk", &[3, 1])), ("KRvK.rtbz", &dtz)]);
    for (side, expected) in [("w", (CursedWin, 107)), ("b", (BlessedLoss, 108))] {
        let distance =
            tables.distance(&position(&format!("7k/8/8/8/8/8/8/R3K3 {side} - - 0 1"))).unwrap();
        assert_eq!((distance.result, distance.plies), expected);
    }
}

#[test]
fn captures_override_what_is_stored() {
    let (tables, _folder) =
        tables_with(&[("KRvK.rtbw", &ROOK.wdl), ("KRvKR.rtbw", &constant("KRkr", &[2]))]);
    let result = |fen| tables.result(&position(fen));
    assert_eq!(result("r6k/8/8/8/8/8/8/R6K w - - 0 1"), Ok(Win));
    assert_eq!(result("rk6/8/8/8/8/8/8/R6K w - - 0 1"), Ok(Draw));
    assert_eq!(result("rk6/8/8/8/8/8/8/R6K b - - 0 1"), Ok(Win));
}

#[test]
fn en_passant_overrides_what_is_stored() {
    let pawn_wins = constant("PKk", &[4, 0]);
    let (tables, _folder) =
        tables_with(&[("KPvK.rtbw", &pawn_wins), ("KPvKP.rtbw", &constant("PpKk", &[2]))]);
    assert_eq!(tables.result(&position("7k/8/8/Pp6/8/8/8/7K w - - 0 1")), Ok(Draw));
    let distance = tables.distance(&position("7k/8/8/Pp6/8/8/8/7K w - b6 0 1")).unwrap();
    assert_eq!((distance.result, distance.plies), (Win, 1));
}

#[test]
fn a_forced_en_passant_capture_overrides_the_stored_stalemate() {
    let (before, after) = (constant("PppKkq", &[2, 2]), constant("PpKkq", &[0, 4]));
    let (tables, _folder) = tables_with(&[("KQPPvKP.rtbw", &before), ("KQPvKP.rtbw", &after)]);
    assert_eq!(tables.result(&position("7k/8/p7/Pp6/8/6q1/8/7K w - - 0 1")), Ok(Draw));
    assert_eq!(tables.result(&position("7k/8/p7/Pp6/8/6q1/8/7K w - b6 0 1")), Ok(Loss));
}

#[test]
fn each_file_of_the_leading_pawn_has_its_own_sections() {
    let men = writer::men("PKk");
    // White's turn alternates between a draw and a win from file to file.
    let section = |number: usize| {
        let size = Layout::new(men.clone(), &[0], number / 2).unwrap().size();
        Section::plain(vec![[2, 0, 4, 2][number % 4]; size as usize])
    };
    let file = writer::table(Kind::Wdl, &men, &(0..8).map(section).collect::<Vec<_>>());
    let (tables, _folder) = tables_with(&[("KPvK.rtbw", &file)]);
    let results = |side| {
        (24..32)
            .map(|pawn| tables.result(&place(&men, &[pawn, 0, 63], side).unwrap()).unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(results(Color::White), [Draw, Win, Draw, Win, Win, Draw, Win, Draw]);
    assert_eq!(results(Color::Black), [Loss, Draw, Loss, Draw, Draw, Loss, Draw, Loss]);
}

#[test]
fn positions_beyond_the_tables_say_why() {
    let (tables, _folder) = tables_with(&[("KRvK.rtbw", &ROOK.wdl)]);
    let error = |fen| tables.distance(&position(fen)).unwrap_err();
    assert_eq!(error("4k3/8/8/8/8/8/8/4K2R w K - 0 1"), ProbeError::Castling);
    assert_eq!(error("4k3/ppp5/8/8/8/8/PPP5/4K3 w - - 0 1"), ProbeError::TooManyMen);
    assert_eq!(error("q3k3/8/8/8/8/8/8/4K3 w - - 0 1").to_string(), "KQvK.rtbw is missing");
    assert_eq!(error("4k3/8/8/8/8/8/8/4K2R w - - 0 1").to_string(), "KRvK.rtbz is missing");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_accepted_header_gives_indices_in_range(
        men in prop::sample::select(&["KNNk", "KkRRnn", "PPppKkQ", "PPPPPKk", "pPPKkr", "KQRBkqn"][..])
            .prop_flat_map(|men| prop_oneof![Just(writer::men(men).to_vec()), Just(writer::men(men).to_vec()).prop_shuffle()]),
        squares in Just((0..64).collect::<Vec<_>>()).prop_shuffle(),
        places in [0..4_usize, 0..4_usize],
    ) {
        let places = &places[..Material::of_pieces(&men).sides_with_pawns().max(1)];
        let layout = |file| Layout::new(men.iter().copied().collect(), places, file);
        if let (Ok(first), Some(position)) = (layout(0), place(&men, &squares, Color::White)) {
            let view = View { position: &position, flipped: false };
            let layout = layout(first.leading_file(view)).unwrap();
            prop_assert!(layout.index(view) < layout.size());
        }
    }
}
