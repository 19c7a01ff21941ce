//! Plain Rust, for any processor. The compiler vectorises it as far as the target allows.

use tabiya_board::cpu::Baseline;

use super::{Block, Kernel, LANES};

type Vector = [i16; LANES];

#[inline(always)]
fn lanewise(mut a: Vector, b: Vector, operation: impl Fn(i16, i16) -> i16) -> Vector {
    for lane in 0..LANES {
        a[lane] = operation(a[lane], b[lane]);
    }
    a
}

impl Kernel for Baseline {
    type Vector = Vector;
    type Sum = i32;

    #[inline(always)]
    fn load(self, block: &Block) -> Vector {
        block.0
    }

    #[inline(always)]
    fn store(self, vector: Vector) -> Block {
        Block(vector)
    }

    #[inline(always)]
    fn add(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, i16::wrapping_add)
    }

    #[inline(always)]
    fn subtract(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, i16::wrapping_sub)
    }

    #[inline(always)]
    fn multiply(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, i16::wrapping_mul)
    }

    #[inline(always)]
    fn clip(self, vector: Vector, ceiling: i16) -> Vector {
        lanewise(lanewise(vector, [0; LANES], i16::max), [ceiling; LANES], i16::min)
    }

    #[inline(always)]
    fn zero(self) -> i32 {
        0
    }

    #[inline(always)]
    fn dot(self, mut sum: i32, a: Vector, b: Vector) -> i32 {
        // Stops the compiler from vectorising the caller's loop over blocks instead of this one,
        // which would gather the values one by one.
        std::hint::black_box(());
        for lane in 0..LANES {
            sum = sum.wrapping_add(i32::from(a[lane]) * i32::from(b[lane]));
        }
        sum
    }

    #[inline(always)]
    fn total(self, sum: i32) -> i32 {
        sum
    }
}
