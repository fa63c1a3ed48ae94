//! The keys and sizes that all learners with penalised linear weights have in common.

use serde::Serialize;

use crate::contract::{Complexity, Context, Key, Range, SIZES, Size, Unsupported, Value};
use crate::convex::{Penalty, should_form_hessians};
use crate::prepare::{Preprocessing, Rbf};

/// The gammas that inner folds choose from, unless others are given.
pub const GAMMAS: [f64; 6] = [100.0, 10.0, 1.0, 0.1, 0.01, 0.001];
/// About as many passes over the rows as Newton's method takes, down a path.
pub const NEWTON_PASSES: f64 = 5.0;

const TOLERANCES: Range = Range {
    words: "a number above 0 and below 1",
    holds: |tol| tol > 0.0 && tol < 1.0,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Kernel {
    Linear,
    Rbf,
}

const KERNELS: [(&str, Kernel); 2] = [("linear", Kernel::Linear), ("rbf", Kernel::Rbf)];

#[derive(Clone, Debug, Serialize)]
pub struct PenaltyOptions {
    pub gamma: f64,
    pub tol: f64,
    pub standardize: bool,
    pub kernel: Kernel,
    pub landmarks: usize,
    pub width: f64,
}

impl PenaltyOptions {
    pub fn new(context: Context) -> Self {
        Self {
            gamma: 1.0,
            tol: 1e-5,
            standardize: context.standardize,
            kernel: Kernel::Linear,
            landmarks: 100,
            width: 0.5,
        }
    }

    pub fn keys(&mut self) -> [Key<'_>; 6] {
        let (rbf, is_rbf) = ("`kernel: rbf`", self.kernel == Kernel::Rbf);
        let scientific = |value: &Value| match value {
            Value::Number(tol) => format!("{tol:e}"),
            other => other.to_string(),
        };
        [
            Key::number("gamma", &mut self.gamma, Range::NOT_NEGATIVE).tuned_over(&GAMMAS),
            Key::number("tol", &mut self.tol, TOLERANCES).shown_as(scientific),
            Key::flag("standardize", &mut self.standardize),
            Key::word("kernel", &mut self.kernel, &KERNELS),
            Key::count("landmarks", &mut self.landmarks, SIZES).only_with(rbf, is_rbf),
            Key::number("width", &mut self.width, Range::POSITIVE).only_with(rbf, is_rbf),
        ]
    }

    pub fn needs_penalty(&self) -> Result<(), (&'static str, Unsupported)> {
        let remedy = "use a small gamma, such as 1e-6, so that an optimum exists";
        match self.gamma > 0.0 {
            true => Ok(()),
            false => Err((
                "gamma",
                Unsupported::new("only `learner: pom` takes a gamma of 0", remedy),
            )),
        }
    }

    /// A kernel makes any learner flexible.
    pub fn complexity(&self, when_linear: Complexity) -> Complexity {
        self.preprocessing()
            .rbf
            .map_or(when_linear, |_| Complexity::Flexible)
    }

    pub fn preprocessing(&self) -> Preprocessing {
        Preprocessing {
            standardize: self.standardize,
            rbf: (self.kernel == Kernel::Rbf).then_some(Rbf {
                landmarks: self.landmarks,
                width: self.width,
            }),
        }
    }

    pub fn advice(&self) -> &'static str {
        match self.standardize {
            true => "a larger gamma or tol helps",
            false => "`standardize: true` helps where the columns' scales differ",
        }
    }

    pub fn features(&self, size: Size) -> f64 {
        match self.kernel {
            Kernel::Linear => size.features(),
            Kernel::Rbf => size.rows.min(self.landmarks as f64),
        }
    }

    /// Of one pass over rows that each take part in `tasks_per_row` tasks.
    pub fn pass_cost(&self, size: Size, tasks_per_row: f64) -> f64 {
        /// Exponentials and logarithms cost about as much as a Hessian of ten features.
        const ELEMENTARY: f64 = 100.0;
        /// Past this width no Hessian is formed.
        const WIDEST_HESSIAN: f64 = 128.0;
        let width = self.features(size);
        size.rows * tasks_per_row.max(1.0) * (ELEMENTARY + width * width.min(WIDEST_HESSIAN))
    }

    pub fn memory(&self, size: Size, tasks: f64, tasks_per_row: f64) -> f64 {
        let width = self.features(size);
        let kernel = match self.kernel {
            Kernel::Linear => 0.0,
            Kernel::Rbf => width * (size.features() + 4.0 * width),
        };
        let side = width.min(size.rows) + 1.0;
        let hessians = match should_form_hessians(side as usize, tasks as usize, Penalty::Trace) {
            true => 2.0 * tasks * side * side,
            false => 0.0,
        };
        let weights = tasks * width * (size.path + 8.0);
        Size::NUMBER * (size.rows * (width + 3.0 * tasks_per_row) + kernel + hessians + weights)
    }
}
