//! A middlegame and an endgame value in one integer, so that one addition sums both.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub};

/// The phase of the starting position. Kings and pawns alone have phase 0.
pub(crate) const FULL_PHASE: i32 = 24;

/// Each half has 32 bits. A position's counts add up to a few thousand at most, so with weights
/// within [`crate::Weight::LIMIT`] neither half can spill into the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Packed(i64);

impl Packed {
    pub(crate) const ZERO: Self = Self(0);

    pub(crate) fn new(middlegame: i32, endgame: i32) -> Self {
        Self((i64::from(endgame) << 32) + i64::from(middlegame))
    }

    #[inline(always)]
    pub(crate) fn middlegame(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub(crate) fn endgame(self) -> i32 {
        // A negative lower half has borrowed one from the upper half; rounding gives it back.
        ((self.0 + (1 << 31)) >> 32) as i32
    }

    /// The value at `phase`. Division rounds towards zero, which treats both colours alike.
    #[inline(always)]
    pub(crate) fn taper(self, phase: i32) -> i32 {
        (self.middlegame() * phase + self.endgame() * (FULL_PHASE - phase)) / FULL_PHASE
    }
}

impl Add for Packed {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Packed {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Packed {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i32> for Packed {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: i32) -> Self {
        Self(self.0 * i64::from(count))
    }
}

impl Sum for Packed {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::ZERO, Add::add)
    }
}
