//! Arithmetic on eight of a row's outputs at once.

use std::ops::{Add, Div, Mul, Sub};

use pulp::bytemuck::cast;

use crate::math::simd::Isa;

pub const LANES: usize = 8;
/// Some of a row's outputs. Spare lanes stay at or next to 0.
pub type Lanes = [f32; LANES];

pub fn fill(lanes: &mut [Lanes], values: impl Iterator<Item = f32>) {
    (lanes.as_flattened_mut().iter_mut().zip(values)).for_each(|(lane, value)| *lane = value);
}

/// The same in a register. Each operation rounds alike on every instruction set.
#[derive(Clone, Copy)]
pub struct Wide<I>(pub Lanes, pub I);

impl<I: Isa> Wide<I> {
    #[inline(always)]
    pub fn splat(value: f32, isa: I) -> Self {
        Self([value; LANES], isa)
    }

    #[inline(always)]
    pub fn total(self) -> f32 {
        let [a, b, c, d, e, f, g, h] = self.0;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    #[inline(always)]
    pub fn clamp(self, least: f32, most: f32) -> Self {
        let isa = self.1;
        let raised = isa.max_f32s(cast(self.0), isa.splat_f32s(least));
        Self(cast(isa.min_f32s(raised, isa.splat_f32s(most))), isa)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $instruction:ident),*) => {$(
        impl<I: Isa> $operator for Wide<I> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(cast(self.1.$instruction(cast(self.0), cast(other.0))), self.1)
            }
        }
    )*};
}
operators!(Add add add_f32s, Sub sub sub_f32s, Mul mul mul_f32s, Div div div_f32s);

/// As `vectorized!`, with `$width` a constant in the usual cases, so that its loops are unrolled.
macro_rules! unrolled {
    ($isa:ident, $width:ident => $body:expr) => {
        match $width {
            1 => $crate::vectorized!($isa => { let $width = 1; $body }),
            2 => $crate::vectorized!($isa => { let $width = 2; $body }),
            _ => $crate::vectorized!($isa => $body),
        }
    };
}
pub(super) use unrolled;
