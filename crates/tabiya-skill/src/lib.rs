#![doc = include_str!("../README.md")]

mod bandit;
mod choice;
mod engine_style;
mod human_style;
mod level;
#[cfg(feature = "evaluators")]
mod models;
mod rating;
mod settings;
mod skill;
mod technique;

pub use bandit::{Arm, ArmReport, Bandit, Verdict, quality};
pub use choice::{Choice, ChoiceKind};
pub use level::Level;
pub use rating::{Estimate, Rating, Tempering};
pub use skill::{Skill, SkillStyle};
