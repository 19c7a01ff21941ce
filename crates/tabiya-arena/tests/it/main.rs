//! Tests of all that needs no engine.

mod files;
mod ratings;
mod simulation;
