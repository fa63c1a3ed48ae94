//! One task's loss, gradient and curvature, as sums over its chunks.

use super::loss::{Totals, differentiate};
use super::options::Loss;
use crate::convex::kernels::{CHUNK_QUADS, Chunk};
use crate::math::simd::{LANES, Quad, flat, vectorized};
use crate::math::{
    GRAM_STRIP, Panel, add_dots, add_several_dots, add_weighted_gram, combine, combine_several,
    update,
};

/// The rows of one label in one task.
#[derive(Clone, Debug)]
pub struct Side {
    pub totals: Totals,
    /// The sum of slope times row; the intercept's entry is the sum of the slopes.
    pub pull: Vec<Quad>,
}

#[derive(Clone, Debug)]
pub enum Curvature {
    /// The lower triangle of the Hessian.
    Hessian(Panel),
    /// Each row's second derivative, in the order of the chunks, for Hessian-free steps.
    Rows(Vec<Quad>),
}

/// What a pass learns about one task.
#[derive(Clone, Debug)]
pub struct Derivatives {
    /// The negative side, then the positive.
    pub sides: [Side; 2],
    pub curvature: Curvature,
    /// Whether the next pass renews the curvature.
    pub renew: bool,
}

impl Derivatives {
    /// For `size` coefficients.
    pub fn new(size: usize, with_hessian: bool) -> Self {
        let side = Side {
            totals: Totals::default(),
            pull: vec![Quad::ZERO; size.div_ceil(LANES)],
        };
        Self {
            sides: [side.clone(), side],
            curvature: match with_hessian {
                true => Curvature::Hessian(Panel::zeros(size, size)),
                false => Curvature::Rows(Vec::new()),
            },
            renew: true,
        }
    }

    /// Minus the gradient of the loss in one coefficient.
    pub fn descent(&self, coefficient: usize) -> f64 {
        flat(&self.sides[1].pull)[coefficient] - flat(&self.sides[0].pull)[coefficient]
    }

    pub fn total_curvature(&self) -> f64 {
        self.sides[0].totals.curvature + self.sides[1].totals.curvature
    }

    fn renews_hessian(&self) -> bool {
        self.renew && matches!(self.curvature, Curvature::Hessian(_))
    }

    /// Multiplications for each row in the next pass, roughly.
    pub fn row_cost(&self, size: usize) -> usize {
        40 + size * (4 + if self.renews_hessian() { size / 2 } else { 0 })
    }

    pub fn reset(&mut self) {
        for side in &mut self.sides {
            side.totals = Totals::default();
            side.pull.fill(Quad::ZERO);
        }
        match &mut self.curvature {
            Curvature::Hessian(hessian) if self.renew => hessian.quads.fill(Quad::ZERO),
            Curvature::Rows(rows) if self.renew => rows.clear(),
            _ => {}
        }
    }

    /// Empty sums for other rows of the same pass.
    pub fn blank(&self, size: usize) -> Self {
        Self {
            renew: self.renew,
            ..Self::new(size, self.renews_hessian())
        }
    }

    /// Adds what a [`Self::blank`] copy has gathered from later rows.
    pub fn absorb(&mut self, later: &Self) {
        for (side, later) in self.sides.iter_mut().zip(&later.sides) {
            side.totals += later.totals;
            update(1.0, &mut side.pull, 1.0, &later.pull);
        }
        match (&mut self.curvature, &later.curvature) {
            (Curvature::Hessian(hessian), Curvature::Hessian(later)) => {
                update(1.0, &mut hessian.quads, 1.0, &later.quads);
            }
            (Curvature::Rows(rows), Curvature::Rows(later)) => rows.extend_from_slice(later),
            _ => debug_assert!(!self.renew),
        }
    }

    /// Adds rows whose label is `sign`, at the task's weights and intercept.
    pub fn add(
        &mut self,
        chunk: &Chunk,
        sign: f64,
        coefficients: &[f64],
        loss: Loss,
        room: &mut Room,
    ) {
        let slopes = &mut room.slopes[..chunk.length()];
        let curvatures = &mut room.curvatures[..chunk.length()];
        let side = &mut self.sides[usize::from(sign > 0.0)];
        vectorized!(isa => {
            combine(isa, slopes, coefficients, chunk.design());
            side.totals += differentiate(isa, loss, chunk, sign, slopes, curvatures);
            add_dots(isa, &mut side.pull, slopes, chunk.design(), coefficients.len());
        });
        self.add_curvatures(chunk, curvatures, &mut room.strip);
    }

    fn add_curvatures(&mut self, chunk: &Chunk, curvatures: &[Quad], strip: &mut [Quad]) {
        match &mut self.curvature {
            Curvature::Hessian(hessian) if self.renew => {
                add_weighted_gram(hessian, chunk.design(), curvatures, strip);
            }
            Curvature::Rows(rows) if self.renew => rows.extend_from_slice(curvatures),
            _ => {}
        }
    }
}

/// [`Derivatives::add`] for up to [`LANES`] tasks, each with its sign and coefficients.
pub fn add_several(
    tasks: Vec<(&mut Derivatives, f64, &[f64])>,
    chunk: &Chunk,
    loss: Loss,
    room: &mut Room,
) {
    let (length, coefficients) = (
        chunk.length(),
        Vec::from_iter(tasks.iter().map(|task| task.2)),
    );
    let (slopes, curvatures) = (
        &mut room.slopes[..tasks.len() * length],
        &mut room.curvatures[..length],
    );
    combine_several(slopes, &coefficients, chunk.design());
    let mut pulls = Vec::new();
    for ((sums, sign, _), slopes) in tasks.into_iter().zip(slopes.chunks_mut(length)) {
        let totals = vectorized!(isa => differentiate(isa, loss, chunk, sign, slopes, curvatures));
        sums.add_curvatures(chunk, curvatures, &mut room.strip);
        let side = &mut sums.sides[usize::from(sign > 0.0)];
        side.totals += totals;
        pulls.push(&mut side.pull[..]);
    }
    add_several_dots(&mut pulls, slopes, chunk.design(), coefficients[0].len());
}

/// One thread's working memory.
pub struct Room {
    slopes: [Quad; LANES * CHUNK_QUADS],
    curvatures: [Quad; CHUNK_QUADS],
    strip: [Quad; GRAM_STRIP * CHUNK_QUADS],
}

impl Room {
    pub const EMPTY: Self = Self {
        slopes: [Quad::ZERO; LANES * CHUNK_QUADS],
        curvatures: [Quad::ZERO; CHUNK_QUADS],
        strip: [Quad::ZERO; GRAM_STRIP * CHUNK_QUADS],
    };
}
