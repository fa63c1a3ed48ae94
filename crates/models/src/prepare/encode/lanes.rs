//! Eight numbers side by side, so that one pass over a sparse matrix serves eight models.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Mul, Sub};

use num_traits::Zero;

pub const LANES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline]
    pub fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline]
    fn zip(self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self(from_fn(|lane| join(self.0[lane], other.0[lane])))
    }

    /// 0 where there is nothing to divide by.
    #[inline]
    pub fn over(self, divisor: Self) -> Self {
        self.zip(divisor, |a, b| if b > 0.0 { a / b } else { 0.0 })
    }

    /// Summed in double precision.
    pub fn total(terms: impl Iterator<Item = Self>) -> Self {
        let add =
            |sums: [f64; LANES], term: Self| from_fn(|lane| sums[lane] + f64::from(term.0[lane]));
        Self(terms.fold([0.0; LANES], add).map(|sum| sum as f32))
    }

    pub fn dot(a: &[Self], b: &[Self]) -> Self {
        Self::total(a.iter().zip(b).map(|(&a, &b)| a * b))
    }
}

macro_rules! by_lane {
    ($($operation:ident $method:ident),*) => {$(
        impl $operation for Lanes {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }
    )*};
}
by_lane!(Add add, Sub sub, Mul mul);

// The rest is what sprs needs of a dense vector's elements.

impl AddAssign for Lanes {
    #[inline]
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
