//! The vector that every layer is made of.
//!
//! Sums keep a fixed order and nothing is fused, so all instruction sets give the same result.

use std::ops::{Add, AddAssign, Mul};

/// The width of each layer.
pub(crate) const WIDTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Row(pub(crate) [f32; WIDTH]);

impl Row {
    pub(crate) const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    pub(crate) fn from_fn(mut value: impl FnMut(usize) -> f32) -> Self {
        let mut row = Self::ZERO;
        for (lane, slot) in row.0.iter_mut().enumerate() {
            *slot = value(lane);
        }
        row
    }

    #[inline(always)]
    pub(crate) fn relu(self) -> Self {
        self.where_active(&self)
    }

    /// Keeps the lanes in which `activation` is positive.
    #[inline(always)]
    pub(crate) fn where_active(self, activation: &Self) -> Self {
        Self::from_fn(|lane| if activation.0[lane] > 0.0 { self.0[lane] } else { 0.0 })
    }

    /// The positive lanes. Most are not, and a layer skips those.
    #[inline(always)]
    pub(crate) fn active_lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let mut lanes = 0_u64;
        for (lane, &value) in self.0.iter().enumerate() {
            lanes |= u64::from(value > 0.0) << lane;
        }
        std::iter::from_fn(move || {
            let lane = (lanes != 0).then_some(lanes.trailing_zeros() as usize % WIDTH);
            lanes &= lanes.wrapping_sub(1);
            lane
        })
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> f32 {
        let products = (self * other).0;
        let mut sums = [0.0; 16];
        for part in products.as_chunks::<16>().0 {
            for (sum, product) in sums.iter_mut().zip(part) {
                *sum += product;
            }
        }
        let eight: [f32; 8] = std::array::from_fn(|lane| sums[lane] + sums[lane + 8]);
        let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
        (four[0] + four[2]) + (four[1] + four[3])
    }
}

impl Add for Row {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_fn(|lane| self.0[lane] + other.0[lane])
    }
}

impl AddAssign for Row {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Row {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::from_fn(|lane| self.0[lane] * other.0[lane])
    }
}

impl Mul<f32> for Row {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self::from_fn(|lane| self.0[lane] * factor)
    }
}
