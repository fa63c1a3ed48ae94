//! Sixteen rows at a time in single precision, which is all that a network needs.
//!
//! The lanes are rows and never mix, so a row's result is the same to the bit in any batch.

use std::f32::consts::{LN_2, LOG2_E};

use pulp::bytemuck::cast;
use pulp::f32x8;

use super::lanes::Lanes;
use super::simd::{Isa, Vector, operators};

/// One quantity in sixteen rows.
pub type Strip = Lanes<f32, 16>;

impl Strip {
    pub const ROWS: usize = 16;
    pub const ONE: Self = Self([1.0; Self::ROWS]);
}

/// An instruction set, as it treats strips.
pub trait Singles: Isa<f32s = f32x8> {
    #[inline(always)]
    fn all(self, value: f32) -> Wide<Self> {
        Vector([self.splat_f32s(value); 2], self)
    }

    #[inline(always)]
    fn read(self, strip: Strip) -> Wide<Self> {
        Vector(cast(strip), self)
    }

    /// `a * b + c`.
    #[inline(always)]
    fn multiply_add(self, a: f32x8, b: f32x8, c: f32x8) -> f32x8 {
        match Self::FUSED {
            true => self.mul_add_f32s(a, b, c),
            false => self.add_f32s(self.mul_f32s(a, b), c),
        }
    }

    /// The sum of the lanes of each vector.
    #[inline(always)]
    fn sums(self, vectors: [f32x8; 4]) -> [f32; 4] {
        let mut sums = [0.0; 4];
        for (sum, vector) in sums.iter_mut().zip(vectors) {
            let [a, b, c, d, e, f, g, h]: [f32; 8] = cast(vector);
            *sum = ((a + b) + (c + d)) + ((e + f) + (g + h));
        }
        sums
    }
}

impl Singles for pulp::Scalar256b {}

#[cfg(target_arch = "x86_64")]
impl Singles for pulp::x86::V3 {
    #[inline(always)]
    fn sums(self, [a, b, c, d]: [f32x8; 4]) -> [f32; 4] {
        let ab = self.avx._mm256_hadd_ps(cast(a), cast(b));
        let cd = self.avx._mm256_hadd_ps(cast(c), cast(d));
        let [low, high]: [pulp::f32x4; 2] = cast(self.avx._mm256_hadd_ps(ab, cd));
        cast(self.sse._mm_add_ps(cast(low), cast(high)))
    }
}

/// A strip in registers.
pub type Wide<I> = Vector<I, [f32x8; 2]>;

macro_rules! halves {
    ($isa:expr, $instruction:ident($($operand:expr),*)) => {
        Vector([$isa.$instruction($($operand.0[0]),*), $isa.$instruction($($operand.0[1]),*)], $isa)
    };
}
operators!(Singles, Wide, f32, all, halves;
    Add add add_f32s, Sub sub sub_f32s, Mul mul mul_f32s, Div div div_f32s);

impl<I: Singles> Wide<I> {
    #[inline(always)]
    pub fn strip(self) -> Strip {
        cast(self.0)
    }

    #[inline(always)]
    pub fn total(self) -> f32 {
        let [a, b, c, d, e, f, g, h]: [f32; 8] = cast(self.1.add_f32s(self.0[0], self.0[1]));
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// `self * factor + addend`.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        halves!(self.1, multiply_add(self, factor, addend))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        halves!(self.1, abs_f32s(self))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        halves!(self.1, max_f32s(self, other))
    }

    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        let (raised, high) = (self.max(self.1.all(low)), self.1.all(high));
        halves!(self.1, min_f32s(raised, high))
    }

    /// In each lane, `then` if `self` is below 0 and `otherwise` if not.
    #[inline(always)]
    pub fn if_negative(self, then: Self, mut otherwise: Self) -> Self {
        for half in 0..2 {
            let below = self.1.less_than_f32s(self.0[half], self.1.splat_f32s(0.0));
            otherwise.0[half] = self.1.select_f32s(below, then.0[half], otherwise.0[half]);
        }
        otherwise
    }

    /// exp(-x) for x >= 0. It levels off before its square could become subnormal and slow.
    #[inline(always)]
    pub fn decay(self) -> Self {
        // Adding this rounds to an integer k and leaves k's biased exponent in the low bits.
        const ROUNDER: f32 = (3u32 << 22) as f32 + 127.0;
        const TAYLOR: [f32; 7] = [
            1.0,
            1.0,
            0.5,
            1.0 / 6.0,
            1.0 / 24.0,
            1.0 / 120.0,
            1.0 / 720.0,
        ];
        let (isa, x) = (self.1, self.clamp(0.0, 30.0) * -1.0);
        let rounded = x.mul_add(isa.all(LOG2_E), isa.all(ROUNDER));
        let rest = (rounded - ROUNDER).mul_add(isa.all(-LN_2), x);
        let mut powers: [u32; Strip::ROWS] = cast(rounded.0);
        for power in &mut powers {
            *power <<= 23;
        }
        rest.polynomial(&TAYLOR) * Self(cast(powers), isa)
    }

    /// ln(1 + x) for x from 0 to 1, as 2 atanh(s) with s = x / (2 + x).
    #[inline(always)]
    pub fn ln_one_plus(self) -> Self {
        const TAYLOR: [f32; 6] = [2.0, 2.0 / 3.0, 0.4, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0];
        let s = self / (self + 2.0);
        s * (s * s).polynomial(&TAYLOR)
    }

    #[inline(always)]
    fn polynomial<const N: usize>(self, terms: &[f32; N]) -> Self {
        let mut sum = self.1.all(terms[N - 1]);
        for power in (0..N - 1).rev() {
            sum = sum.mul_add(self, self.1.all(terms[power]));
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::super::simd::vectorized;
    use super::*;

    #[test]
    fn agree_with_the_standard_library() {
        for x in (0..3000).map(|step| step as f32 / 100.0) {
            let tail = vectorized!(isa => isa.all(x).decay().strip().0[9]);
            assert!((tail / (-x).exp() - 1.0).abs() < 3e-7 * (2.0 + x), "{x}");
            let logarithm = vectorized!(isa => isa.all(tail).ln_one_plus().strip().0[3]);
            assert!((logarithm / tail.ln_1p() - 1.0).abs() < 1e-6, "{x}");
        }
    }
}
