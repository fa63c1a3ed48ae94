//! A canvas as SVG and as PNG, through plotters' backends.

use plotters::backend::{BitMapBackend, DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontTransform, TextStyle, WHITE};

use super::canvas::{Anchor, Canvas, Point, Shape};
use super::font;

/// Pixels to a unit of the canvas: 300 to the inch. The backends take whole pixels, in SVG too.
const SCALE: f64 = 3.0;
const PIXELS_PER_METRE: u32 = 11811;
/// plotters divides a font's size by this.
const PLOTTERS_EM: f64 = 1.24;
/// Degrees of coverage at a glyph's edge. At this resolution more would only swell the file.
const SHADES: f32 = 3.0;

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

pub fn svg(canvas: &Canvas) -> String {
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
    // The backend writes one size for both the page and the coordinates, and repeats what the
    // root can say once. It escapes quotes in text, so none of this can match a user's.
    let family = format!(r#" font-family="{}""#, font::FAMILY);
    let root = format!(
        r#"width="{:.2}in" height="{:.2}in"{family} stroke-linejoin="round""#,
        canvas.width / 100.0,
        canvas.height / 100.0
    );
    (text.replace(r#" opacity="1""#, "").replace(&family, "")).replacen(
        &format!(r#"width="{width}" height="{height}""#),
        &root,
        1,
    )
}

pub fn png(canvas: &Canvas) -> Vec<u8> {
    let (width, height) = size(canvas);
    let mut rgb = vec![255; 3 * width as usize * height as usize];
    let mut backend = BitMapBackend::with_buffer(&mut rgb, (width, height));
    for shape in &canvas.shapes {
        match shape {
            Shape::Line {
                points,
                color,
                width,
            } => stroke(points, *color, *width).for_each(|part| draw_shape(&mut backend, &part)),
            shape => draw_shape(&mut backend, shape),
        }
    }
    for label in &canvas.texts {
        let (x, y) = pixel(label.at);
        let before = f64::from(label.anchor as u8) / 2.0;
        font::rasterize(
            &label.text,
            (label.size * SCALE).round(),
            before,
            &mut |along, across, coverage| {
                let shade = (coverage.min(1.0) * SHADES).round() / SHADES;
                if shade > 0.0 {
                    let at = if label.upward {
                        (x + across, y - along)
                    } else {
                        (x + along, y + across)
                    };
                    backend
                        .draw_pixel(at, label.color.mix(shade.into()).to_backend_color())
                        .expect(IN_MEMORY);
                }
            },
        );
    }
    drop(backend);

    let (palette, indices) = index_colors(&rgb);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.concat());
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: PIXELS_PER_METRE,
        yppu: PIXELS_PER_METRE,
        unit: png::Unit::Meter,
    }));
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&indices))
        .expect(IN_MEMORY);
    bytes
}

/// A thick line as filled shapes. The bitmap backend's own has spikes at sharp bends.
fn stroke(
    points: &[Point],
    color: super::canvas::Color,
    width: f64,
) -> impl Iterator<Item = Shape> {
    let radius = width / 2.0;
    let joints = points[1..points.len() - 1]
        .iter()
        .map(move |&centre| Shape::Disc {
            centre,
            radius: radius - 0.2,
            color,
        });
    let segments = points.windows(2).map(move |ends| {
        let [(x0, y0), (x1, y1)] = [ends[0], ends[1]];
        if x0 == x1 || y0 == y1 {
            // From a whole pixel, so that lines of one width are equally thick.
            let snap = |value: f64| ((value - radius) * SCALE).round() / SCALE;
            let (left, top) = (snap(x0.min(x1)), snap(y0.min(y1)));
            let width = (width * SCALE).round() / SCALE;
            return Shape::Rectangle {
                corners: [
                    (left, top),
                    (
                        left + (x1 - x0).abs() + width,
                        top + (y1 - y0).abs() + width,
                    ),
                ],
                color,
            };
        }
        // A polygon takes in the pixels on its edges.
        let reach = (radius - 0.5 / SCALE) / (x1 - x0).hypot(y1 - y0);
        let (dx, dy) = ((y1 - y0) * reach, (x0 - x1) * reach);
        Shape::Polygon {
            corners: vec![
                (x0 + dx, y0 + dy),
                (x1 + dx, y1 + dy),
                (x1 - dx, y1 - dy),
                (x0 - dx, y0 - dy),
            ],
            color,
        }
    });
    segments.chain(joints)
}

/// The 256 commonest colours, and for each pixel the nearest of them: a third of the file's size.
fn index_colors(rgb: &[u8]) -> (Vec<[u8; 3]>, Vec<u8>) {
    const RUN: usize = 16;
    const BLANK: [[u8; 3]; RUN] = [[255; 3]; RUN];
    let bin = |[r, g, b]: [u8; 3]| {
        usize::from(r >> 3) << 10 | usize::from(g >> 3) << 5 | usize::from(b >> 3)
    };
    let pixels = rgb.as_chunks::<3>().0;
    let inked: Vec<_> = pixels
        .chunks(RUN)
        .enumerate()
        .filter(|(_, run)| *run != BLANK)
        .collect();

    // A bin is shown by its majority colour (Boyer and Moore's vote), so flat colours stay exact.
    let mut bins = vec![(0u32, 0u32, [0; 3]); 1 << 15];
    for &color in inked.iter().flat_map(|(_, run)| *run) {
        let (count, lead, shown) = &mut bins[bin(color)];
        if *lead == 0 {
            *shown = color;
        }
        *lead = if *shown == color {
            *lead + 1
        } else {
            *lead - 1
        };
        *count += 1;
    }
    bins[bin(BLANK[0])] = (u32::MAX, 0, BLANK[0]);
    bins.retain(|(count, ..)| *count > 0);
    bins.sort_by_key(|(count, ..)| std::cmp::Reverse(*count));
    let palette: Vec<[u8; 3]> = bins.iter().take(256).map(|(.., color)| *color).collect();

    let mut nearest = vec![0; 1 << 15];
    for (.., color) in bins {
        let distance = |other: [u8; 3]| {
            (0..3)
                .map(|i| u32::from(color[i].abs_diff(other[i])).pow(2))
                .sum::<u32>()
        };
        nearest[bin(color)] = (0..palette.len())
            .min_by_key(|&i| distance(palette[i]))
            .unwrap_or(0) as u8;
    }
    let mut indices = vec![0; pixels.len()];
    for (position, run) in inked {
        for (index, &color) in indices[position * RUN..].iter_mut().zip(run) {
            *index = nearest[bin(color)];
        }
    }
    (palette, indices)
}
