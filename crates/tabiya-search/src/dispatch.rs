//! Which copies of the search are compiled.

use tabiya_board::cpu::{Baseline, Isa, Task};

/// A copy for each instruction set nearly triples the time to compile, so debug builds have one.
pub(crate) const ONLY_BASELINE: bool = cfg!(debug_assertions);

/// Runs the copy of `task` for `isa`, if this build has one.
pub(crate) fn dispatch<T: Task>(isa: Isa, task: T) -> T::Output {
    if ONLY_BASELINE { task.run(Baseline) } else { isa.dispatch(task) }
}
