//! Drawings.

mod canvas;
mod ratings;
mod spsa;
