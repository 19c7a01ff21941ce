#![doc = include_str!("../README.md")]

pub use tabiya_analysis as analysis;
#[cfg(feature = "arena")]
pub use tabiya_arena as arena;
pub use tabiya_board as board;
pub use tabiya_book as book;
pub use tabiya_endgame as endgame;
#[cfg(feature = "engine")]
pub use tabiya_engine as engine;
pub use tabiya_eval as eval;
pub use tabiya_experience as experience;
pub use tabiya_files as files;
pub use tabiya_hce as hce;
pub use tabiya_human as human;
pub use tabiya_logistic as logistic;
pub use tabiya_nnue as nnue;
pub use tabiya_personality as personality;
pub use tabiya_pgn as pgn;
pub use tabiya_player as player;
pub use tabiya_protocol as protocol;
pub use tabiya_search as search;
pub use tabiya_sfnet as sfnet;
pub use tabiya_skill as skill;
pub use tabiya_syzygy as syzygy;
#[cfg(feature = "train")]
pub use tabiya_train as train;
#[cfg(feature = "web")]
pub use tabiya_web as web;
