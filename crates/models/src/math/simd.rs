//! Four-lane vectors, on AVX2 where the processor has it and on plain arithmetic elsewhere.
//!
//! The lane count is fixed, so that one memory layout and one order of summation serve every
//! machine. A kernel is an `#[inline(always)]` function of an [`Isa`], entered by `vectorized!`.
//! Kernels use loops, not closures: a closure that is not inlined loses the AVX2 instructions.

use pulp::bytemuck::cast;
use pulp::{Simd, f64x4};

use super::lanes::Lanes;

pub const LANES: usize = 4;

pub type Quad = Lanes<f64, LANES>;

#[inline(always)]
pub fn flat(quads: &[Quad]) -> &[f64] {
    pulp::bytemuck::cast_slice(quads)
}

#[inline(always)]
pub fn flat_mut(quads: &mut [Quad]) -> &mut [f64] {
    pulp::bytemuck::cast_slice_mut(quads)
}

/// An instruction set.
pub trait Isa: Simd<f64s = f64x4> {
    /// Whether a fused multiply-add is an instruction, and not a slow library call.
    const FUSED: bool;

    #[inline(always)]
    fn splat(self, value: f64) -> Vector<Self> {
        Vector(self.splat_f64s(value), self)
    }

    #[inline(always)]
    fn load(self, quad: Quad) -> Vector<Self> {
        Vector(cast(quad), self)
    }

    /// `b` if either is NaN, as on x86. `f64::max` would hide a NaN, and with it an overflow.
    #[inline(always)]
    fn larger(self, a: Vector<Self>, b: Vector<Self>) -> Vector<Self> {
        b.if_below(a, a, b)
    }

    /// `b` if either is NaN.
    #[inline(always)]
    fn smaller(self, a: Vector<Self>, b: Vector<Self>) -> Vector<Self> {
        a.if_below(b, a, b)
    }

    /// Lane i is the sum of the lanes of vector i.
    #[inline(always)]
    fn totals(self, [a, b, c, d]: [Vector<Self>; LANES]) -> Vector<Self> {
        self.load(Lanes([a.total(), b.total(), c.total(), d.total()]))
    }
}

impl Isa for pulp::Scalar256b {
    const FUSED: bool = false;
}

#[cfg(target_arch = "x86_64")]
impl Isa for pulp::x86::V3 {
    const FUSED: bool = true;

    #[inline(always)]
    fn larger(self, a: Vector<Self>, b: Vector<Self>) -> Vector<Self> {
        Vector(self.max_f64s(a.0, b.0), self)
    }

    #[inline(always)]
    fn smaller(self, a: Vector<Self>, b: Vector<Self>) -> Vector<Self> {
        Vector(self.min_f64s(a.0, b.0), self)
    }

    #[inline(always)]
    fn totals(self, [a, b, c, d]: [Vector<Self>; LANES]) -> Vector<Self> {
        let ab = self.avx._mm256_hadd_pd(cast(a.0), cast(b.0));
        let cd = self.avx._mm256_hadd_pd(cast(c.0), cast(d.0));
        let crossed = self.avx._mm256_permute2f128_pd::<0x21>(ab, cd);
        let straight = self.avx._mm256_blend_pd::<0b1100>(ab, cd);
        Vector(cast(self.avx._mm256_add_pd(crossed, straight)), self)
    }
}

/// AVX2 with FMA, unless the processor lacks it or `RANKBENCH_PORTABLE` is set.
#[cfg(target_arch = "x86_64")]
#[inline]
pub fn avx2() -> Option<pulp::x86::V3> {
    static CHOICE: std::sync::LazyLock<Option<pulp::x86::V3>> = std::sync::LazyLock::new(|| {
        pulp::x86::V3::try_new().filter(|_| std::env::var_os("RANKBENCH_PORTABLE").is_none())
    });
    *CHOICE
}

pub use pulp::Scalar256b as Portable;

/// As `vectorized!`, with `$width` a constant in the usual cases, so that its loops are unrolled.
macro_rules! unrolled {
    ($width:ident => $body:expr) => {
        match $width {
            1 => $crate::vectorized!(_isa => { let $width = 1; $body }),
            2 => $crate::vectorized!(_isa => { let $width = 2; $body }),
            _ => $crate::vectorized!(_isa => $body),
        }
    };
}
pub(crate) use unrolled;

/// Evaluates the body with `$isa` bound to the best instruction set of this machine.
#[macro_export]
macro_rules! vectorized {
    ($isa:ident => $body:expr) => {
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let Some($isa) = $crate::math::simd::avx2() {
                break 'chosen $crate::math::simd::with_avx2(
                    $isa,
                    #[inline(always)]
                    || $body,
                );
            }
            let $isa = $crate::math::simd::Portable;
            break 'chosen $crate::math::simd::out_of_line(|| $body);
        }
    };
}
pub use vectorized;

/// Runs plain loops, which the compiler vectorises, with the best instruction set of this machine.
#[inline(always)]
pub fn widest<T>(body: impl FnOnce() -> T) -> T {
    vectorized!(_isa => body())
}

/// The `FnOnce` bound matters: any other closure is called through a shim that is not inlined.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn with_avx2<R>(isa: pulp::x86::V3, body: impl FnOnce() -> R) -> R {
    isa.vectorize(body)
}

/// Keeps the portable copy of a kernel out of its callers.
#[inline(never)]
pub fn out_of_line<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Asks for an item that will soon be read. It may lie past the end.
#[inline(always)]
pub fn prefetch<T>(items: &[T], at: usize) {
    let _place = items.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_place.cast());
    }
}

/// [`Lanes`] in registers, with the instruction set that works on them. By default, a [`Quad`].
#[derive(Clone, Copy)]
pub struct Vector<I, Registers = f64x4>(pub(super) Registers, pub(super) I);

/// The four operators of a kind of vector, with another and with a number. `$apply` is a macro that
/// runs an instruction on the registers, and `$splat` fills them with a number.
macro_rules! operators {
    ($set:ident, $vector:ident, $number:ty, $splat:ident, $apply:ident;
     $($operator:ident $method:ident $instruction:ident),*) => {$(
        impl<I: $set> std::ops::$operator for $vector<I> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                $apply!(self.1, $instruction(self, other))
            }
        }
        impl<I: $set> std::ops::$operator<$number> for $vector<I> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: $number) -> Self {
                $apply!(self.1, $instruction(self, self.1.$splat(other)))
            }
        }
    )*};
}
pub(super) use operators;

macro_rules! whole {
    ($isa:expr, $instruction:ident($($operand:expr),*)) => {
        Vector($isa.$instruction($($operand.0),*), $isa)
    };
}
operators!(Isa, Vector, f64, splat, whole;
    Add add add_f64s, Sub sub sub_f64s, Mul mul mul_f64s, Div div div_f64s);

impl<I: Isa> Vector<I> {
    #[inline(always)]
    pub fn quad(self) -> Quad {
        cast(self.0)
    }

    #[inline(always)]
    pub fn total(self) -> f64 {
        (self.0.0 + self.0.1) + (self.0.2 + self.0.3)
    }

    /// `self * factor + addend`.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        if I::FUSED {
            Self(self.1.mul_add_f64s(self.0, factor.0, addend.0), self.1)
        } else {
            self * factor + addend
        }
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.1.abs_f64s(self.0), self.1)
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.1.sqrt_f64s(self.0), self.1)
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.1.larger(self, other)
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.1.smaller(self, other)
    }

    /// In each lane, `then` if `self < bound` and `otherwise` if not.
    #[inline(always)]
    pub fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
        let below = self.1.less_than_f64s(self.0, bound.0);
        Self(self.1.select_f64s(below, then.0, otherwise.0), self.1)
    }

    /// Moves the low bits of each lane into its exponent.
    #[inline(always)]
    pub fn low_bits_as_exponent(self) -> Self {
        let [a, b, c, d]: [u64; LANES] = cast(self.0);
        Self(cast([a << 52, b << 52, c << 52, d << 52]), self.1)
    }

    /// A positive number as m 2^k with m in [1, 2): m, then k.
    #[inline(always)]
    pub fn mantissa_and_exponent(self) -> (Self, Self) {
        // From here up floats are the integers, so small ones can be written into the low bits.
        const INTEGERS: f64 = (1u64 << 52) as f64;
        let (mut mantissas, mut exponents): ([u64; LANES], [u64; LANES]) =
            (cast(self.0), cast(self.0));
        for lane in 0..LANES {
            mantissas[lane] = (mantissas[lane] << 12 >> 12) | 1f64.to_bits();
            exponents[lane] = (exponents[lane] >> 52) | INTEGERS.to_bits();
        }
        (
            Self(cast(mantissas), self.1),
            Self(cast(exponents), self.1) - (INTEGERS + 1023.0),
        )
    }
}
