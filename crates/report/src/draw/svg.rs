//! A canvas as SVG, through plotters' backend.

use plotters::backend::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontTransform, TextStyle, WHITE};

use super::canvas::{Anchor, Canvas, Point, Shape};
use super::font;

/// Pixels to a unit of the canvas: 300 to the inch. The backend takes whole pixels.
const SCALE: f64 = 3.0;
/// plotters divides a font's size by this.
const PLOTTERS_EM: f64 = 1.24;

const IN_MEMORY: &str = "drawing in memory cannot fail";

fn pixel((x, y): Point) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}

fn size(canvas: &Canvas) -> (u32, u32) {
    (
        (canvas.width * SCALE) as u32,
        (canvas.height * SCALE) as u32,
    )
}

fn draw_shape(backend: &mut impl DrawingBackend, shape: &Shape) {
    let pixels = |points: &[Point]| points.iter().copied().map(pixel).collect::<Vec<_>>();
    let drawn = match shape {
        Shape::Line {
            points,
            color,
            width,
        } => backend.draw_path(
            pixels(points),
            &color.stroke_width((width * SCALE).round() as u32),
        ),
        Shape::Rectangle { corners, color } => {
            backend.draw_rect(pixel(corners[0]), pixel(corners[1]), color, true)
        }
        Shape::Polygon { corners, color } => backend.fill_polygon(pixels(corners), color),
        Shape::Disc {
            centre,
            radius,
            color,
        } => backend.draw_circle(pixel(*centre), (radius * SCALE).round() as u32, color, true),
    };
    drawn.expect(IN_MEMORY);
}

fn background(canvas: &Canvas) -> Shape {
    Shape::Rectangle {
        corners: [(0.0, 0.0), (canvas.width, canvas.height)],
        color: WHITE,
    }
}

/// Its size is in pixels, so that they fall on those of a bitmap.
pub fn in_pixels(canvas: &Canvas) -> String {
    let (mut text, (width, height)) = (String::new(), size(canvas));
    let mut backend = SVGBackend::with_string(&mut text, (width, height));
    for shape in [&background(canvas)].into_iter().chain(&canvas.shapes) {
        draw_shape(&mut backend, shape);
    }
    for label in &canvas.texts {
        let along = match label.anchor {
            Anchor::Start => HPos::Left,
            Anchor::Middle => HPos::Center,
            Anchor::End => HPos::Right,
        };
        let style = TextStyle::from((font::FAMILY, (label.size * SCALE).round() * PLOTTERS_EM))
            .color(&label.color)
            .pos(Pos::new(along, VPos::Center))
            .transform(if label.upward {
                FontTransform::Rotate270
            } else {
                FontTransform::None
            });
        backend
            .draw_text(&label.text, &style, pixel(label.at))
            .expect(IN_MEMORY);
    }
    drop(backend);
    // The backend repeats what the root can say once. It escapes quotes in text, so none of this
    // can match a user's.
    let family = format!(r#" font-family="{}""#, font::FAMILY);
    let shared = format!(r#"{family} stroke-linejoin="round" viewBox="#);
    (text.replace(r#" opacity="1""#, "").replace(&family, "")).replacen(" viewBox=", &shared, 1)
}

/// Its size is that on paper.
pub fn in_inches(canvas: &Canvas) -> String {
    let (width, height) = size(canvas);
    let inches = [canvas.width, canvas.height].map(|hundredths| hundredths / 100.0);
    in_pixels(canvas).replacen(
        &format!(r#"width="{width}" height="{height}""#),
        &format!(r#"width="{:.2}in" height="{:.2}in""#, inches[0], inches[1]),
        1,
    )
}
