//! A list of shapes, in hundredths of an inch from the top left corner.

use plotters::style::RGBColor;

use crate::text::printable;

pub type Point = (f64, f64);
pub type Color = RGBColor;

/// The text of a full page, or two columns.
pub const WIDTH: f64 = 660.0;
pub const MARGIN: f64 = 8.0;

pub const INK: Color = RGBColor(32, 32, 32);
pub const GREY: Color = RGBColor(128, 128, 128);
pub const GRID: Color = RGBColor(228, 228, 228);
pub const BAND: Color = RGBColor(226, 238, 247);

/// Okabe and Ito's colours, which colour-blind readers can tell apart, without the pale yellow.
const PALETTE: [Color; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    INK,
];

/// The corners of each marker after the circle, which tell series apart in black and white.
const MARKERS: [&[Point]; 4] = [
    &[(-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)],
    &[(0.0, -1.25), (1.2, 0.9), (-1.2, 0.9)],
    &[(0.0, -1.3), (1.15, 0.0), (0.0, 1.3), (-1.15, 0.0)],
    &[(0.0, 1.25), (1.2, -0.9), (-1.2, -0.9)],
];

/// The colour of the series with this index.
pub fn color(style: usize) -> Color {
    PALETTE[style % PALETTE.len()]
}

/// Which part of a text is at its position. Texts are centred across their direction.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Debug)]
pub enum Shape {
    Line {
        points: Vec<Point>,
        color: Color,
        width: f64,
    },
    Rectangle {
        corners: [Point; 2],
        color: Color,
    },
    Polygon {
        corners: Vec<Point>,
        color: Color,
    },
    Disc {
        centre: Point,
        radius: f64,
        color: Color,
    },
}

#[derive(Debug)]
pub struct Text {
    pub text: String,
    pub at: Point,
    pub size: f64,
    pub anchor: Anchor,
    pub color: Color,
    /// It reads from bottom to top.
    pub upward: bool,
}

#[derive(Debug)]
pub struct Canvas {
    pub width: f64,
    /// A chart sets it once it knows how far down it reached.
    pub height: f64,
    pub shapes: Vec<Shape>,
    /// Drawn over the shapes.
    pub texts: Vec<Text>,
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        Self {
            width,
            height: 2.0 * MARGIN,
            shapes: Vec::new(),
            texts: Vec::new(),
        }
    }

    pub fn line(&mut self, points: &[Point], color: Color, width: f64) {
        if points.len() > 1 {
            self.shapes.push(Shape::Line {
                points: points.to_vec(),
                color,
                width,
            });
        }
    }

    pub fn dashed(&mut self, points: &[Point], color: Color, width: f64) {
        const DASH: f64 = 4.0;
        let (mut dash, mut drawing, mut left) =
            (points[..points.len().min(1)].to_vec(), true, DASH);
        for segment in points.windows(2) {
            let (mut from, to) = (segment[0], segment[1]);
            let mut length = (to.0 - from.0).hypot(to.1 - from.1);
            while length > left {
                from = (
                    from.0 + (to.0 - from.0) * left / length,
                    from.1 + (to.1 - from.1) * left / length,
                );
                dash.push(from);
                if drawing {
                    self.line(&dash, color, width);
                }
                (length, dash, drawing, left) = (length - left, vec![from], !drawing, DASH);
            }
            left -= length;
            dash.push(to);
        }
        if drawing {
            self.line(&dash, color, width);
        }
    }

    pub fn rectangle(&mut self, corners: [Point; 2], color: Color) {
        self.shapes.push(Shape::Rectangle { corners, color });
    }

    pub fn disc(&mut self, centre: Point, radius: f64, color: Color) {
        self.shapes.push(Shape::Disc {
            centre,
            radius,
            color,
        });
    }

    /// The marker of the series with this index. Colours and shapes repeat only after 35.
    pub fn marker(&mut self, at: Point, radius: f64, style: usize) {
        match (style % (MARKERS.len() + 1)).checked_sub(1) {
            None => self.disc(at, radius, color(style)),
            Some(shape) => self.shapes.push(Shape::Polygon {
                corners: MARKERS[shape]
                    .iter()
                    .map(|(x, y)| (at.0 + x * radius, at.1 + y * radius))
                    .collect(),
                color: color(style),
            }),
        }
    }

    /// Returns the text, so that it can be recoloured or turned.
    pub fn text(&mut self, text: &str, at: Point, size: f64, anchor: Anchor) -> &mut Text {
        self.texts.push_mut(Text {
            text: printable(text),
            at,
            size,
            anchor,
            color: INK,
            upward: false,
        })
    }
}
