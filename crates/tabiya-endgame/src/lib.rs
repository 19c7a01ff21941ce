#![doc = include_str!("../README.md")]

mod basic_mate;
mod correction;
mod ending;
mod evaluator;
mod geometry;
mod guide;
mod kbnk;
mod kpk;
mod lone_king;
mod one_each;

pub use basic_mate::BasicMate;
pub use correction::correct;
pub use evaluator::WithEndgames;
pub use guide::EndgameGuide;
