//! Several evaluators and styles in one table.

use tabiya_eval::{Guide, Score};
use tabiya_experience::{Action, Book, Entry, Learner, Occasion, Profile, Record, Store};

use crate::{fixture, game, learner, mv, place, play, search};

fn tal() -> Profile {
    Profile::named("Tal")
}

/// The score and depth that analysis of the start position is given, at the root and in a tree.
fn known(learner: &mut Learner) -> Option<(i32, u32)> {
    let (start, mut guide) = (game(""), learner.guide());
    let plan = learner.plan(&start, Occasion::Analysis, &[]);
    guide.advise_root(&start, &mut []);
    let at_root = plan.overrule(Score::ZERO, 1).map(|line| (line.score.raw(), line.depth));
    assert_eq!(at_root, guide.recall(start.position()).map(|it| (it.score.raw(), it.depth)));
    at_root
}

#[test]
fn each_profile_learns_from_its_own_searches_and_games() {
    let (_folder, path) = place();
    let (mut usual, mut styled) = (learner(&path), learner(&path));
    styled.settings.profile = tal();
    play(&mut styled, "e4:101 e5 Qh5:120");
    styled.end_game(Some(tabiya_board::GameResult::WhiteWins));
    assert_eq!((known(&mut usual), known(&mut styled)), (None, Some((101, 10))));

    search(&mut usual, &game(""), "e4", Score::cp(51), 20);
    assert_eq!((known(&mut usual), known(&mut styled)), (Some((51, 20)), Some((101, 10))));
    let table = usual.store().table();
    let games = |profile| table.view(profile).moves(game("").position())[0].games;
    assert_eq!((games(Profile::default()), games(tal())), (0, 1));

    let exported = |profile| {
        let at_start =
            table.view(profile).records().filter(|it| it.key == game("").position().key());
        (table.view(profile).records().count(), at_start.map(|it| it.entry.score.raw()).sum())
    };
    assert_eq!((exported(Profile::default()), exported(tal())), ((1, 51), (2, 101)));
}

#[test]
fn every_profile_sees_imports_and_borrows_the_default_ones_book() {
    let (_folder, path) = place();
    let (start, reply) = (game(""), game("e4"));
    let entry = Entry::new(mv(&start, "e4"), Score::cp(25), 30);
    Store::open(&path).unwrap().merge(&[Record { key: start.position().key(), entry }]).unwrap();
    search(&mut learner(&path), &reply, "c5", Score::cp(-25), 20);

    let mut styled = learner(&path);
    styled.settings.profile = tal();
    assert_eq!(known(&mut styled), Some((25, 30)));
    let plan = styled.plan(&start, Occasion::Fixed, &[]);
    let overrules = |cp, depth| plan.overrule(Score::cp(cp), depth).is_some();
    assert_eq!([overrules(25, 9), overrules(26, 9), overrules(60, 10)], [true, false, true]);
    assert_eq!(styled.plan(&reply, Occasion::Fixed, &[]).overrule(Score::ZERO, 1), None);
    styled.settings.book = Some(Book::default());
    assert_eq!(styled.plan(&reply, Occasion::Fixed, &[]).action(), Action::Check(mv(&reply, "c5")));
}

/// The hashes of profiles and of imported games are part of the format.
#[test]
fn a_table_with_profiles_and_game_markers_still_opens() {
    let (_folder, path) = place();
    std::fs::copy(fixture("version-1-profiles.experience"), &path).unwrap();
    assert_eq!(crate::imports::import(&path, "[White \"A\"]\n\n1. c4 {+0.10/9} 0-1"), [0, 0, 1]);
    let mut learner = learner(&path);
    assert_eq!(known(&mut learner), Some((20, 18)));
    learner.settings.profile = tal();
    assert_eq!(known(&mut learner), Some((101, 12)));
    assert!(learner.store().table().moves(game("").position())[0].is_own());
}
