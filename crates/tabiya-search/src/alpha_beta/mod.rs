//! One thread's alpha-beta search, in two halves.
//!
//! | Half | Files | Compiled |
//! |---|---|---|
//! | The root | [`deepening`] drives [`root`], [`favour`] and [`mate_hunt`] | Once |
//! | The nodes below it | [`pvs`], [`pruning`] and [`qsearch`], as methods of [`kernel`]'s type | For each evaluator, guide and instruction set |
//!
//! The first calls the second through [`NodeSearch`]. Both keep their state in a [`Worker`].

mod boxed;
mod correction;
mod deepening;
mod dispatch;
mod favour;
mod history;
mod hooks;
mod kernel;
mod lmr;
mod mate_hunt;
mod mating_net;
mod node;
mod node_search;
mod picker;
mod pruning;
mod pvs;
mod qsearch;
mod rivals;
mod root;
mod shared;
mod stack;
mod stopping;
mod thread_data;
mod updates;
mod worker;

pub(crate) use self::deepening::{Companion, iterative_deepening, widen};
pub(crate) use self::dispatch::{Driver, dispatch};
pub(crate) use self::node::{LATE_HALFMOVE, MoveInfo, Node, Query};
pub(crate) use self::node_search::NodeSearch;
pub(crate) use self::picker::MovePicker;
pub(crate) use self::shared::{Job, Progress, Shared};
pub(crate) use self::stopping::Stability;
pub(crate) use self::thread_data::ThreadData;
pub(crate) use self::worker::Worker;
