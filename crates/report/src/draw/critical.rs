//! Demšar's critical-difference diagram.

use super::canvas::{Anchor, Canvas, GREY, INK, MARGIN, WIDTH, color};
use super::font;
use super::font::{NORMAL, SMALL};
use super::layout::LEADING;
use super::plot::Chart;

/// From one bar to the next. Each has a level of its own, so two never run together.
const BAR_PITCH: f64 = 8.0;

pub struct CriticalDifference {
    pub label: String,
    /// Names and mean ranks, best first.
    pub methods: Vec<(String, f64)>,
    /// Of Nemenyi's test. Tests of pairs have none.
    pub critical: Option<f64>,
    /// The first and last of each run of methods that do not differ significantly.
    pub groups: Vec<(usize, usize)>,
}

impl Chart for CriticalDifference {
    fn draw(&self) -> Canvas {
        let count = self.methods.len();
        let names: Vec<Vec<String>> = self
            .methods
            .iter()
            .map(|(name, _)| font::wrap(name, NORMAL, 185.0))
            .collect();
        let flank = MARGIN + font::widest(names.iter().flatten(), NORMAL) + 36.0;
        let mut canvas = Canvas::new((2.0 * flank + 200.0 + 20.0 * count as f64).min(WIDTH));
        let (left, right, axis) = (
            flank,
            canvas.width - flank,
            MARGIN + if self.critical.is_some() { 44.0 } else { 20.0 },
        );
        // With few data sets the critical difference is longer than the whole range of ranks.
        let span = (count as f64 - 1.0).max(self.critical.unwrap_or(0.0));
        let at = |rank: f64| left + (right - left) * (rank - 1.0) / span;

        if let Some(critical) = self.critical {
            let (ruler, end) = (MARGIN + 15.0, at(1.0 + critical));
            canvas.line(&[(left, ruler), (end, ruler)], INK, 1.0);
            for x in [left, end] {
                canvas.line(&[(x, ruler - 3.0), (x, ruler + 3.0)], INK, 1.0);
            }
            canvas.text(
                &format!("Critical difference {critical:.2}"),
                (left, ruler - 10.0),
                SMALL,
                Anchor::Start,
            );
        }
        canvas.line(&[(left, axis), (at(count as f64), axis)], INK, 1.0);
        for rank in (1..=count).step_by(count.div_ceil(14)) {
            let x = at(rank as f64);
            canvas.line(&[(x, axis - 4.0), (x, axis)], INK, 1.0);
            canvas.text(&rank.to_string(), (x, axis - 12.0), SMALL, Anchor::Middle);
        }

        let first_row = axis + 14.0 + BAR_PITCH * self.groups.len() as f64;
        let better = count.div_ceil(2);
        let sides = [
            (Vec::from_iter(0..better), left, -1.0),
            ((better..count).rev().collect(), right, 1.0),
        ];
        let mut bottom = first_row;
        for (members, edge, outward) in sides {
            let (near, far) = if outward < 0.0 {
                (Anchor::Start, Anchor::End)
            } else {
                (Anchor::End, Anchor::Start)
            };
            let mut top = first_row;
            for i in members {
                let (rank, height) = (self.methods[i].1, LEADING * names[i].len() as f64);
                let (y, end) = (top + height / 2.0, edge + outward * 31.0);
                canvas.line(&[(at(rank), axis), (at(rank), y), (end, y)], GREY, 0.7);
                canvas.text(
                    &format!("{rank:.2}"),
                    (end - outward * 2.0, y - 6.0),
                    SMALL,
                    near,
                );
                for (line, text) in names[i].iter().enumerate() {
                    canvas.text(
                        text,
                        (end + outward * 4.0, top + LEADING * (line as f64 + 0.5)),
                        NORMAL,
                        far,
                    );
                }
                top += height + 6.0;
            }
            bottom = bottom.max(top);
        }
        for (level, &(first, last)) in self.groups.iter().enumerate() {
            let y = axis + 10.0 + BAR_PITCH * level as f64;
            canvas.line(
                &[
                    (at(self.methods[first].1), y),
                    (at(self.methods[last].1), y),
                ],
                color(0),
                2.3,
            );
            for (_, rank) in &self.methods[first..=last] {
                canvas.disc((at(*rank), y), 2.7, color(0));
            }
        }
        canvas.finish(&self.label, (left, right), bottom + 2.0)
    }
}
