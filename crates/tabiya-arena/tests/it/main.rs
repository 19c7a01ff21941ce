//! The crate's tests, in one program.

mod files;
mod matches;
mod ratings;
mod simulation;
mod tuning;
mod verdicts;
