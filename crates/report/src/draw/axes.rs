//! One panel's axes, built and styled with plotters' `ChartBuilder`.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::font::{self, NORMAL, SMALL};
use super::scale::Scale;
use super::style::{GREY, GRID, INK, Marker, color};
use super::svg::{Area, Drawn};
use crate::stats::Estimate;
use crate::text::printable;

/// The height of a panel's title.
pub const TITLE: i32 = 50;
/// The height of a row of tick labels.
pub const TICK_LABELS: i32 = 58;

pub type Axes<'a> = ChartContext<'a, SVGBackend<'a>, Cartesian2d<Scale, Scale>>;
/// In the units of the axes.
pub type XY = (f64, f64);

/// The space around the plotting area, for the title and the tick labels.
#[derive(Clone, Copy)]
pub struct Insets {
    pub top: i32,
    pub bottom: i32,
    pub left: i32,
}

impl Insets {
    pub fn axes<'a>(self, area: &Area<'a>, x: Scale, y: Scale) -> Drawn<Axes<'a>> {
        ChartBuilder::on(area)
            .margin_top(self.top)
            .x_label_area_size(self.bottom)
            .y_label_area_size(self.left)
            .build_cartesian_2d(x, y)
    }

    /// The width of the plotting area.
    pub fn width(self, area: &Area) -> i32 {
        area.dim_in_pixel().0 as i32 - self.left
    }
}

/// Draws the axes with their grid. A categorical axis has only its names.
pub fn mesh(axes: &mut Axes) -> Drawn {
    let scales = axes.as_coord_spec();
    let passes = [
        (scales.y_spec().category_font, false),
        (scales.x_spec().category_font, true),
    ];
    // A mesh has one style for both axes, so each gets its own.
    for (category_font, is_x) in passes {
        let line = |color: RGBColor| {
            color
                .mix(f64::from(category_font.is_none()))
                .stroke_width(2)
        };
        let mut mesh = axes.configure_mesh();
        match is_x {
            true => mesh.disable_y_axis().disable_y_mesh(),
            false => mesh.disable_x_axis().disable_x_mesh(),
        };
        mesh.light_line_style(TRANSPARENT)
            .bold_line_style(line(GRID))
            .axis_style(line(GREY))
            .set_all_tick_mark_size(8)
            .label_style(font::style(category_font.unwrap_or(SMALL)))
            .draw()?;
    }
    Ok(())
}

/// Centres a title over the plotting area, where plotters' caption would count the tick labels in.
/// `line` counts upward from 0.
pub fn title(axes: &Axes, text: &str, line: i32) -> Drawn {
    let area = axes.plotting_area().strip_coord_spec();
    let width = area.dim_in_pixel().0 as i32;
    let room = width + 44;
    let size = if font::width(text, NORMAL) <= room {
        NORMAL
    } else {
        SMALL
    };
    let at = (width / 2, -24 - line * font::LEADING);
    area.draw_text(
        &font::shorten(text, size, room),
        &font::aligned(size, HPos::Center),
        at,
    )
}

pub fn segment(axes: &Axes, ends: [XY; 2], style: ShapeStyle) -> Drawn {
    axes.plotting_area().draw(&PathElement::new(ends, style))
}

pub fn marker(axes: &Axes, at: XY, marker: Marker) -> Drawn {
    axes.plotting_area().draw(&marker.at(at))
}

/// Text at `offset` pixels from a point.
pub fn annotate(
    axes: &Axes,
    text: &str,
    at: XY,
    offset: (i32, i32),
    style: TextStyle<'static>,
) -> Drawn {
    let text = EmptyElement::at(at) + Text::new(printable(text), offset, style);
    axes.plotting_area().draw(&text)
}

/// A marker with a horizontal error bar.
pub fn estimate(axes: &Axes, estimate: Estimate, y: f64, style: usize) -> Drawn {
    if let Some((low, high)) = estimate.interval {
        segment(axes, [(low, y), (high, y)], color(style).stroke_width(4))?;
    }
    marker(axes, (estimate.value, y), Marker::new(style, 9))
}

/// A filled rectangle with any `text` at its centre, in white if the fill is dark.
pub fn tile(axes: &Axes, [a, b]: [XY; 2], fill: RGBColor, text: &str) -> Drawn {
    axes.plotting_area()
        .draw(&Rectangle::new([a, b], fill.filled()))?;
    if text.is_empty() {
        return Ok(());
    }
    let is_dark = u32::from(fill.0) + 3 * u32::from(fill.1) < 520;
    let style = font::aligned(SMALL, HPos::Center).color(if is_dark { &WHITE } else { &INK });
    annotate(
        axes,
        text,
        (a.0.midpoint(b.0), a.1.midpoint(b.1)),
        (0, 0),
        style,
    )
}
