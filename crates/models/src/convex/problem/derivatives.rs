//! One task's loss, gradient and curvature, as sums over its chunks.

use super::loss::{LossSums, differentiate};
use super::options::Loss;
use crate::convex::kernels::{CHUNK_QUADS, Chunk};
use crate::math::simd::{LANES, Quad, flat, vectorized};
use crate::math::{
    GRAM_STRIP, Panel, add_dots, add_several_dots, add_weighted_gram, combine, combine_several,
    update,
};

/// The rows of one label in one task.
#[derive(Clone, Debug)]
pub struct LabelSums {
    pub totals: LossSums,
    /// The sum of slope times row; the intercept's entry is the sum of the slopes.
    pub gradient: Vec<Quad>,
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
pub struct TaskDerivatives {
    /// The negative side, then the positive.
    pub sides: [LabelSums; 2],
    pub curvature: Curvature,
    /// Whether the next pass computes the curvature again.
    pub is_stale: bool,
}

impl TaskDerivatives {
    /// For `size` coefficients.
    pub fn new(size: usize, with_hessian: bool) -> Self {
        let side = LabelSums {
            totals: LossSums::default(),
            gradient: vec![Quad::ZERO; size.div_ceil(LANES)],
        };
        Self {
            sides: [side.clone(), side],
            curvature: match with_hessian {
                true => Curvature::Hessian(Panel::zeros(size, size)),
                false => Curvature::Rows(Vec::new()),
            },
            is_stale: true,
        }
    }

    /// Minus the gradient of the loss in one coefficient.
    pub fn negative_gradient(&self, coefficient: usize) -> f64 {
        flat(&self.sides[1].gradient)[coefficient] - flat(&self.sides[0].gradient)[coefficient]
    }

    pub fn total_curvature(&self) -> f64 {
        self.sides[0].totals.curvature + self.sides[1].totals.curvature
    }

    fn needs_hessian(&self) -> bool {
        self.is_stale && matches!(self.curvature, Curvature::Hessian(_))
    }

    /// Multiplications for each row in the next pass, roughly.
    pub fn row_cost(&self, size: usize) -> usize {
        40 + size * (4 + if self.needs_hessian() { size / 2 } else { 0 })
    }

    pub fn reset(&mut self) {
        for side in &mut self.sides {
            side.totals = LossSums::default();
            side.gradient.fill(Quad::ZERO);
        }
        match &mut self.curvature {
            Curvature::Hessian(hessian) if self.is_stale => hessian.quads.fill(Quad::ZERO),
            Curvature::Rows(rows) if self.is_stale => rows.clear(),
            _ => {}
        }
    }

    /// Empty sums for other rows of the same pass.
    pub fn blank(&self, size: usize) -> Self {
        Self {
            is_stale: self.is_stale,
            ..Self::new(size, self.needs_hessian())
        }
    }

    /// Adds what a [`Self::blank`] copy has gathered from later rows.
    pub fn merge(&mut self, later: &Self) {
        for (side, later) in self.sides.iter_mut().zip(&later.sides) {
            side.totals += later.totals;
            update(1.0, &mut side.gradient, 1.0, &later.gradient);
        }
        match (&mut self.curvature, &later.curvature) {
            (Curvature::Hessian(hessian), Curvature::Hessian(later)) => {
                update(1.0, &mut hessian.quads, 1.0, &later.quads);
            }
            (Curvature::Rows(rows), Curvature::Rows(later)) => rows.extend_from_slice(later),
            _ => debug_assert!(!self.is_stale),
        }
    }

    /// Adds rows whose label is `sign`, at the task's weights and intercept.
    pub fn add(
        &mut self,
        chunk: &Chunk,
        sign: f64,
        coefficients: &[f64],
        loss: Loss,
        workspace: &mut Workspace,
    ) {
        let slopes = &mut workspace.slopes[..chunk.length()];
        let curvatures = &mut workspace.curvatures[..chunk.length()];
        let side = &mut self.sides[usize::from(sign > 0.0)];
        vectorized!(isa => {
            combine(isa, slopes, coefficients, chunk.design());
            side.totals += differentiate(isa, loss, chunk, sign, slopes, curvatures);
            add_dots(isa, &mut side.gradient, slopes, chunk.design(), coefficients.len());
        });
        self.add_curvatures(chunk, curvatures, &mut workspace.strip);
    }

    fn add_curvatures(&mut self, chunk: &Chunk, curvatures: &[Quad], strip: &mut [Quad]) {
        match &mut self.curvature {
            Curvature::Hessian(hessian) if self.is_stale => {
                add_weighted_gram(hessian, chunk.design(), curvatures, strip);
            }
            Curvature::Rows(rows) if self.is_stale => rows.extend_from_slice(curvatures),
            _ => {}
        }
    }
}

/// [`TaskDerivatives::add`] for up to [`LANES`] tasks, each with its sign and coefficients.
pub fn add_several(
    tasks: Vec<(&mut TaskDerivatives, f64, &[f64])>,
    chunk: &Chunk,
    loss: Loss,
    workspace: &mut Workspace,
) {
    let (length, coefficients) = (
        chunk.length(),
        Vec::from_iter(tasks.iter().map(|task| task.2)),
    );
    let (slopes, curvatures) = (
        &mut workspace.slopes[..tasks.len() * length],
        &mut workspace.curvatures[..length],
    );
    combine_several(slopes, &coefficients, chunk.design());
    let mut gradients = Vec::new();
    for ((sums, sign, _), slopes) in tasks.into_iter().zip(slopes.chunks_mut(length)) {
        let totals = vectorized!(isa => differentiate(isa, loss, chunk, sign, slopes, curvatures));
        sums.add_curvatures(chunk, curvatures, &mut workspace.strip);
        let side = &mut sums.sides[usize::from(sign > 0.0)];
        side.totals += totals;
        gradients.push(&mut side.gradient[..]);
    }
    add_several_dots(
        &mut gradients,
        slopes,
        chunk.design(),
        coefficients[0].len(),
    );
}

/// One thread's working memory.
pub struct Workspace {
    slopes: [Quad; LANES * CHUNK_QUADS],
    curvatures: [Quad; CHUNK_QUADS],
    strip: [Quad; GRAM_STRIP * CHUNK_QUADS],
}

impl Workspace {
    pub const EMPTY: Self = Self {
        slopes: [Quad::ZERO; LANES * CHUNK_QUADS],
        curvatures: [Quad::ZERO; CHUNK_QUADS],
        strip: [Quad::ZERO; GRAM_STRIP * CHUNK_QUADS],
    };
}
