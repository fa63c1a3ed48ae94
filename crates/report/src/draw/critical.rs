//! Demšar's critical-difference diagram.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::figure::{Figure, MARGIN, WIDTH};
use super::font::{self, LEADING, NORMAL, SMALL};
use super::plot::Chart;
use super::style::{GREY, INK, Marker, color};
use super::svg::Svg;

/// From one bar to the next. Each has a level of its own, so two never run together.
const BAR_PITCH: i32 = 24;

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
    fn draw(&self) -> Svg {
        let count = self.methods.len();
        let names = Vec::from_iter(
            self.methods
                .iter()
                .map(|(name, _)| font::wrap(name, NORMAL, 555)),
        );
        let left = font::widest(names.iter().flatten(), NORMAL) + 108;
        let width = (2 * (MARGIN + left) + 600 + 60 * count as i32).min(WIDTH);
        let right = width - 2 * MARGIN - left;
        let axis = if self.critical.is_some() { 132 } else { 60 };
        // With few data sets the critical difference is longer than the whole range of ranks.
        let span = (count as f64 - 1.0).max(self.critical.unwrap_or(0.0));
        let at = |rank: f64| left + (f64::from(right - left) * (rank - 1.0) / span).round() as i32;
        let row_height = |&i: &usize| LEADING * names[i].len() as i32 + 18;
        let first_row = axis + 42 + BAR_PITCH * self.groups.len() as i32;
        // The better half is named on the left, and the rest on the right.
        let half = count.div_ceil(2);
        let sides = [
            (Vec::from_iter(0..half), left, -1, [HPos::Left, HPos::Right]),
            (
                Vec::from_iter((half..count).rev()),
                right,
                1,
                [HPos::Right, HPos::Left],
            ),
        ];
        let heights = sides
            .iter()
            .map(|side| side.0.iter().map(row_height).sum::<i32>());
        let figure = Figure {
            width,
            x_label: &self.label,
            columns: 1,
            heights: vec![first_row + heights.max().unwrap_or(0) + 6],
            ..Figure::default()
        };
        figure.draw(1, |_, area| {
            let line = |points: &[(i32, i32)], color: RGBColor, width: u32| {
                area.draw(&PathElement::new(points, color.stroke_width(width)))
            };
            let text =
                |text: &str, size, align, at| area.draw_text(text, &font::aligned(size, align), at);
            if let Some(critical) = self.critical {
                let (y, end) = (45, at(1.0 + critical));
                line(&[(left, y), (end, y)], INK, 3)?;
                for x in [left, end] {
                    line(&[(x, y - 9), (x, y + 9)], INK, 3)?;
                }
                let label = format!("Critical difference {critical:.2}");
                text(&label, SMALL, HPos::Left, (left, y - 30))?;
            }
            line(&[(left, axis), (at(count as f64), axis)], INK, 3)?;
            for rank in (1..=count).step_by(count.div_ceil(14)) {
                let x = at(rank as f64);
                line(&[(x, axis - 12), (x, axis)], INK, 3)?;
                text(&rank.to_string(), SMALL, HPos::Center, (x, axis - 36))?;
            }
            for &(ref members, edge, outward, [near, far]) in &sides {
                let mut top = first_row;
                for &i in members {
                    let (rank, end) = (self.methods[i].1, edge + outward * 93);
                    let y = top + LEADING * names[i].len() as i32 / 2;
                    line(&[(at(rank), axis), (at(rank), y), (end, y)], GREY, 2)?;
                    text(
                        &format!("{rank:.2}"),
                        SMALL,
                        near,
                        (end - outward * 6, y - 18),
                    )?;
                    for (name, y) in names[i]
                        .iter()
                        .zip((top + LEADING / 2..).step_by(LEADING as usize))
                    {
                        text(name, NORMAL, far, (end + outward * 12, y))?;
                    }
                    top += row_height(&i);
                }
            }
            for (&(first, last), level) in self.groups.iter().zip(0..) {
                let point = |i: usize| (at(self.methods[i].1), axis + 30 + BAR_PITCH * level);
                line(&[point(first), point(last)], color(0), 7)?;
                (first..=last).try_for_each(|i| area.draw(&Marker::new(0, 8).at(point(i))))?;
            }
            Ok(())
        })
    }
}
