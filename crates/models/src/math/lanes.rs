//! The one SIMD type in memory. [`Vector`](super::simd::Vector) is the same in registers.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

use num_traits::{ConstZero, Zero};
use pulp::bytemuck::{Pod, Zeroable};

pub const F32_LANES: usize = 8;

/// N numbers side by side, aligned so that no load straddles a cache line.
///
/// Its own arithmetic is lane by lane and never fused, so it rounds alike on every processor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(32))]
pub struct Lanes<T = f32, const N: usize = F32_LANES>(pub [T; N]);

impl<T: ConstZero, const N: usize> Lanes<T, N> {
    pub const ZERO: Self = Self([T::ZERO; N]);
}

macro_rules! plain_data {
    ($($shape:ty),*) => {$(
        // SAFETY: floats in a multiple of 32 bytes have no padding, and any bits are a valid float.
        unsafe impl Zeroable for $shape {}
        // SAFETY: as above.
        unsafe impl Pod for $shape {}
    )*};
}
plain_data!(Lanes<f64, 4>, Lanes<f32, 8>, Lanes<f32, 16>);

impl Lanes {
    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([value; F32_LANES])
    }

    #[inline(always)]
    fn zip(mut self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..F32_LANES {
            self.0[lane] = join(self.0[lane], other.0[lane]);
        }
        self
    }

    /// 0 where there is nothing to divide by.
    #[inline(always)]
    pub fn over(self, divisor: Self) -> Self {
        self.zip(divisor, |a, b| if b > 0.0 { a / b } else { 0.0 })
    }

    #[inline(always)]
    pub fn clamp(self, min: f32, max: f32) -> Self {
        self.zip(Self::splat(min), |a, b| if a > b { a } else { b })
            .zip(Self::splat(max), |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.zip(self, |a, _| a.sqrt())
    }

    /// The sum across the lanes.
    #[inline(always)]
    pub fn sum(self) -> f32 {
        let [a, b, c, d, e, f, g, h] = self.0;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// The sum within each lane, accumulated in double precision.
    pub fn total(terms: impl Iterator<Item = Self>) -> Self {
        let add = |sums: [f64; F32_LANES], term: Self| {
            std::array::from_fn(|lane| sums[lane] + f64::from(term.0[lane]))
        };
        Self(terms.fold([0.0; F32_LANES], add).map(|sum| sum as f32))
    }

    pub fn dot(a: &[Self], b: &[Self]) -> Self {
        Self::total(a.iter().zip(b).map(|(&a, &b)| a * b))
    }

    /// Writes `values` to the first lanes of `out`.
    pub fn write(out: &mut [Self], values: impl Iterator<Item = f32>) {
        let lanes: &mut [f32] = pulp::bytemuck::cast_slice_mut(out);
        (lanes.iter_mut().zip(values)).for_each(|(lane, value)| *lane = value);
    }
}

macro_rules! by_lane {
    ($($operation:ident $method:ident),*) => {$(
        impl $operation for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }
    )*};
}
by_lane!(Add add, Sub sub, Mul mul, Div div);

// The rest is what sprs needs of a dense vector's elements.

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl sprs::MulAcc<f32, Self> for Lanes {
    #[inline]
    fn mul_acc(&mut self, factor: &f32, lanes: &Self) {
        *self += Self::splat(*factor) * *lanes;
    }
}

impl Zero for Lanes {
    fn zero() -> Self {
        Self::ZERO
    }

    fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }
}
