"""Proximal Newton for the logistic loss in NumPy: the strongest Python peer.

A model is (features + 1) by tasks, with the intercepts in the last row.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr, expit

Array = NDArray[Any]


def standardize(train: Array, unseen: Array) -> tuple[Array, Array]:
    mean, scale = train.mean(0), train.std(0)
    scale[scale <= 1e-12 * np.abs(mean)] = 1
    return (train - mean) / scale, (unseen - mean) / scale


def one_against_one(ranks: int) -> Array:
    """Ranks by tasks, in {-1, 0, +1}."""
    eye = np.eye(ranks)
    return np.stack([eye[i] - eye[j] for i in range(ranks) for j in range(i)], axis=1)


class Tasks:
    """Binary tasks over one matrix."""

    def __init__(self, x: Array, y: Array, code: Array) -> None:
        self.x = np.c_[x, np.ones(len(x))]
        self.signs = code[y]
        self.member = np.abs(self.signs)
        self.rows = [np.flatnonzero(column) for column in self.member.T]
        self.blocks = [self.x[rows] for rows in self.rows]

    def zeros(self) -> Array:
        return np.zeros((self.x.shape[1], self.signs.shape[1]))

    def loss(self, v: Array) -> float:
        return float((self.member * np.logaddexp(0, -self.signs * (self.x @ v))).sum())

    def slopes(self, v: Array) -> Array:
        return np.asarray(self.member * expit(-self.signs * (self.x @ v)))

    def derivatives(self, v: Array) -> tuple[Array, Array]:
        p = self.slopes(v)
        curvature = p * (1 - p)
        hessians = [
            (block * curvature[rows, t, None]).T @ block
            for t, (rows, block) in enumerate(zip(self.rows, self.blocks, strict=True))
        ]
        return -self.x.T @ (self.signs * p), np.stack(hessians)


def objective(tasks: Tasks, v: Array, gamma: float, joint: bool) -> float:
    norm = np.linalg.norm(v[:-1], "nuc" if joint else "fro")
    return tasks.loss(v) + gamma * float(norm) ** 2


def relative_gap(tasks: Tasks, v: Array, gamma: float, joint: bool) -> float:
    """An upper bound on (objective - optimum) / objective."""
    a = tasks.slopes(v)
    positive, negative = tasks.signs > 0, tasks.signs < 0
    up, down = (a * positive).sum(0), (a * negative).sum(0)
    level = np.minimum(up, down)
    a = a * (positive * level / up + negative * level / down)
    g = tasks.x[:, :-1].T @ (tasks.signs * a)
    norm = np.linalg.norm(g, 2) if joint else np.linalg.norm(g)
    dual = (entr(a) + entr(1 - a)).sum() - norm**2 / (4 * gamma)
    return 1 - float(dual) / objective(tasks, v, gamma, joint)


def shrink(z: Array, c: float) -> Array:
    """The W that minimises |W - Z|^2 / 2 + c (trace norm of W)^2."""
    u, s, vt = np.linalg.svd(z, full_matrices=False)
    cuts = 2 * c * np.cumsum(s) / (1 + 2 * c * np.arange(1, len(s) + 1))
    kept = cuts[s > cuts]
    return np.asarray((u * np.maximum(s - (kept[-1] if len(kept) else 0), 0)) @ vt)


def ridge_step(v: Array, gradient: Array, hessians: Array, gamma: float) -> Array:
    ridge = np.r_[np.full(len(v) - 1, 2 * gamma), 1e-12]
    total = gradient + ridge[:, None] * v
    return -np.linalg.solve(hessians + np.diag(ridge), total.T[..., None])[..., 0].T


def trace_norm_step(v: Array, gradient: Array, hessians: Array, gamma: float) -> Array:
    """Minimises the quadratic model by ADMM, with the intercepts eliminated."""
    corner, edge = hessians[:, -1, -1] + 1e-12, hessians[:, :-1, -1]
    outer = edge[:, :, None] * edge[:, None, :]
    h = hessians[:, :-1, :-1] - outer / corner[:, None, None]
    g = gradient[:-1].T - edge * (gradient[-1] / corner)[:, None]
    values, vectors = np.linalg.eigh(h)
    start = v[:-1].T
    target = np.einsum("tij,tj->ti", h, start) - g
    rho = max(np.sqrt(6 * gamma * max(float(np.median(values)), 0)), gamma)
    z, u = start, (-g / rho if start.any() else np.zeros_like(start))
    for _ in range(1000):
        rotated = ((target + rho * (z - u))[:, None, :] @ vectors)[:, 0]
        w = (vectors @ (rotated / (values + rho))[..., None])[..., 0]
        relaxed = 1.6 * w - 0.6 * z
        previous, z = z, shrink(relaxed + u, gamma / rho)
        u = u + relaxed - z
        residual = np.linalg.norm(w - z) + np.linalg.norm(z - previous)
        if residual < 0.02 * np.linalg.norm(z - start) + 1e-13:
            break
    step = z - start
    return np.asarray(np.r_[step.T, [-(gradient[-1] + (edge * step).sum(1)) / corner]])


def solve(tasks: Tasks, gamma: float, joint: bool, v: Array, tol: float) -> Array:
    direction = trace_norm_step if joint else ridge_step
    value = objective(tasks, v, gamma, joint)
    for _ in range(200):
        step, size = direction(v, *tasks.derivatives(v), gamma), 1.0
        while True:
            trial = objective(tasks, v + size * step, gamma, joint)
            if trial <= value * (1 + 1e-14) or size <= 1e-8:
                break
            size /= 2
        v, value = v + size * step, trial
        if relative_gap(tasks, v, gamma, joint) <= tol:
            break
    return v


def weighted_vote(margins: Array, code: Array) -> Array:
    p = expit(margins)
    return np.asarray((p @ (code > 0).T + (1 - p) @ (code < 0).T).argmax(1))
