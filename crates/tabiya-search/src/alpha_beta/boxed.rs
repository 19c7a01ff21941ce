//! Large arrays.

/// A table on the heap that was never on the stack.
pub(super) fn boxed_rows<T: Clone, const N: usize>(row: T) -> Box<[T; N]> {
    vec![row; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N rows"))
}
