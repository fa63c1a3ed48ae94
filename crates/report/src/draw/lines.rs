//! Lines through points, in one panel or a grid of them.

use plotters::prelude::*;

use super::axes::{self, Insets, TICK_LABELS, TITLE, XY};
use super::figure::{Figure, WIDTH, grid, series_legend};
use super::labels::{self, PointLabel};
use super::plot::Chart;
use super::scale::Axis;
use super::style::{GREY, Marker, color};
use super::svg::{Area, Drawn, Svg};

/// Above this many points a line has markers at only some.
const MOST_MARKERS: usize = 12;
/// The shares of their ranges that the axes grow by, for labels to the right and above.
const LABEL_ROOM: (f64, f64) = (0.12, 0.22);

/// Each panel has its own ranges. XYs that an axis cannot show, such as NaN, are left out.
#[derive(Default)]
pub struct Lines {
    pub x: Axis,
    pub y: Axis,
    /// The name of each style.
    pub legend: Vec<String>,
    pub panels: Vec<LinePanel>,
    /// A level to rule across each panel.
    pub reference: Option<f64>,
}

/// Lines with names at some points: a list for each panel.
pub struct LabelledLines(pub Lines, pub Vec<Vec<PointLabel>>);

#[derive(Default)]
pub struct LinePanel {
    pub title: String,
    pub series: Vec<Series>,
}

#[derive(Default)]
pub struct Series {
    /// A position in the legend, which gives the colour and the marker.
    pub style: usize,
    pub points: Vec<XY>,
    /// Vertical error bars: x, low and high.
    pub bars: Vec<[f64; 3]>,
    /// Whether the bars are joined into a band, around a line without markers.
    pub is_band: bool,
    /// A dashed line has no markers.
    pub dashed: bool,
}

impl Series {
    pub fn new(style: usize, points: impl IntoIterator<Item = XY>) -> Self {
        Self {
            style,
            points: points.into_iter().collect(),
            ..Self::default()
        }
    }
}

impl Lines {
    fn points<'a>(&'a self, series: &'a Series) -> impl Iterator<Item = XY> + 'a {
        series.points.iter().copied().filter(|&at| self.shows(at))
    }

    fn shows(&self, (x, y): XY) -> bool {
        self.x.shows(x) && self.y.shows(y)
    }

    /// The values that a panel's two axes must hold.
    fn extent(&self, panel: &LinePanel, labels: &[PointLabel]) -> (Vec<f64>, Vec<f64>) {
        let (mut xs, mut ys): (Vec<f64>, Vec<f64>) = panel
            .series
            .iter()
            .flat_map(|series| self.points(series))
            .chain(labels.iter().map(|label| label.at))
            .unzip();
        ys.extend(
            panel
                .series
                .iter()
                .flat_map(|series| &series.bars)
                .flat_map(|bar| [bar[1], bar[2]]),
        );
        ys.extend(self.reference);
        if !labels.is_empty() {
            xs.extend(beyond(&xs, LABEL_ROOM.0));
            ys.extend(beyond(&ys, LABEL_ROOM.1));
        }
        (xs, ys)
    }

    fn draw_panel(
        &self,
        panel: &LinePanel,
        labels: &[PointLabel],
        area: &Area,
        insets: Insets,
        height: i32,
    ) -> Drawn {
        let ((xs, ys), width) = (self.extent(panel, labels), insets.width(area));
        let x = self.x.horizontal(&xs, width);
        let mut axes = insets.axes(area, x.clone(), self.y.vertical(&ys, height))?;
        axes::mesh(&mut axes)?;
        axes::title(&axes, &panel.title, 0)?;
        if let Some(y) = self.reference {
            axes::segment(
                &axes,
                [(x.range().start, y), (x.range().end, y)],
                GREY.stroke_width(3),
            )?;
        }
        let radius = if width < 600 { 7 } else { 9 };
        // Error bars at one x would hide each other, so their series are moved apart.
        let has_bars = panel
            .series
            .iter()
            .any(|series| !series.bars.is_empty() && !series.is_band);
        let dodge = f64::from(has_bars) * 9.0 / f64::from(width);
        for (i, series) in panel.series.iter().enumerate() {
            let shift = dodge * (i as f64 - (panel.series.len() - 1) as f64 / 2.0);
            let place = |(a, b): XY| (x.shifted(a, shift), b);
            let (points, color) = (
                Vec::from_iter(self.points(series).map(place)),
                color(series.style),
            );
            if series.is_band {
                let bars = series
                    .bars
                    .iter()
                    .filter(|bar| self.y.shows(bar[1]) && self.y.shows(bar[2]));
                let lower = bars.clone().map(|bar| (bar[0], bar[1]));
                let outline = Vec::from_iter(lower.chain(bars.rev().map(|bar| (bar[0], bar[2]))));
                axes.draw_series([Polygon::new(outline, color.mix(0.2).filled())])?;
                axes.draw_series(LineSeries::new(points, color.stroke_width(4)))?;
                continue;
            }
            for &[at, low, high] in &series.bars {
                if low.is_finite() && high.is_finite() {
                    axes::segment(
                        &axes,
                        [(at, low), (at, high)].map(place),
                        color.stroke_width(3),
                    )?;
                }
            }
            if series.dashed {
                axes.draw_series(DashedLineSeries::new(points, 12, 12, color.stroke_width(3)))?;
                continue;
            }
            axes.draw_series(LineSeries::new(points.clone(), color.stroke_width(4)))?;
            let step = if points.len() > MOST_MARKERS {
                points.len().div_ceil(5)
            } else {
                1
            };
            for &point in points.iter().rev().step_by(step) {
                axes::marker(&axes, point, Marker::new(series.style, radius))?;
            }
        }
        if labels.is_empty() {
            return Ok(());
        }
        let lines = panel.series.iter().map(|one| self.points(one).collect());
        let shown = labels.iter().filter(|one| self.shows(one.at));
        labels::draw(&axes, &Vec::from_iter(shown), &Vec::from_iter(lines))
    }

    fn draw_with(&self, labels: &[Vec<PointLabel>]) -> Svg {
        let count = self.panels.len();
        let needs_room = count == 4 || !labels.is_empty();
        let (columns, rows) = grid(count, if needs_room { 2 } else { 4 });
        let labels = |i: usize| labels.get(i).map_or(&[][..], Vec::as_slice);
        let height = [750, 540, 405, 315][columns - 1];
        let has_titles = self.panels.iter().any(|panel| !panel.title.is_empty());
        let ticks = |i: usize| {
            let (_, ys) = self.extent(&self.panels[i], labels(i));
            self.y.vertical(&ys, height).label_width()
        };
        let insets = Insets {
            top: if has_titles { TITLE } else { 12 },
            bottom: TICK_LABELS,
            left: (0..count).map(ticks).max().unwrap_or(0) + 36,
        };
        let figure = Figure {
            width: if columns == 1 { 1440 } else { WIDTH },
            legend: series_legend(&self.legend),
            x_label: &self.x.label,
            y_label: &self.y.label,
            indent: 0,
            inset: insets.left,
            columns,
            heights: vec![insets.top + height + insets.bottom; rows],
        };
        figure.draw(count, |i, area| {
            self.draw_panel(&self.panels[i], labels(i), area, insets, height)
        })
    }
}

/// The value that lies this `share` of their range above them all.
fn beyond(values: &[f64], share: f64) -> Option<f64> {
    let [low, high] = [f64::min, f64::max].map(|end| values.iter().copied().reduce(end));
    Some(high? + share * (high? - low?))
}

impl Chart for Lines {
    fn draw(&self) -> Svg {
        self.draw_with(&[])
    }
}

impl Chart for LabelledLines {
    fn draw(&self) -> Svg {
        self.0.draw_with(&self.1)
    }
}
