//! Colours and markers.

use plotters::element::ComposedElement;
use plotters::prelude::*;

pub const INK: RGBColor = RGBColor(32, 32, 32);
pub const GREY: RGBColor = RGBColor(128, 128, 128);
pub const GRID: RGBColor = RGBColor(228, 228, 228);
pub const BAND: RGBColor = RGBColor(226, 238, 247);

/// Okabe and Ito's colours, which colour-blind readers can tell apart, without the pale yellow.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    INK,
];

/// The corners of each marker, so that series differ in black and white. The first is a circle.
const SHAPES: [&[(f64, f64)]; 5] = [
    &[],
    &[(-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)],
    &[(0.0, -1.25), (1.2, 0.9), (-1.2, 0.9)],
    &[(0.0, -1.3), (1.15, 0.0), (0.0, 1.3), (-1.15, 0.0)],
    &[(0.0, 1.25), (1.2, -0.9), (-1.2, -0.9)],
];

/// The colour of the series with this index.
pub fn color(style: usize) -> RGBColor {
    PALETTE[style % PALETTE.len()]
}

/// The colour at `share` of the way from one to the other.
pub fn interpolate(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let mix = |a: u8, b: u8| (f64::from(a) + share * (f64::from(b) - f64::from(a))).round() as u8;
    RGBColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}

/// From blue at -1 through near white to vermilion at 1.
pub fn diverging(value: f64) -> RGBColor {
    let end = color(usize::from(value > 0.0));
    interpolate(RGBColor(247, 247, 247), end, value.abs())
}

type MarkerElement<'a, Coord> =
    ComposedElement<Coord, SVGBackend<'a>, Circle<(i32, i32), i32>, Polygon<(i32, i32)>>;

#[derive(Clone, Copy)]
pub struct Marker {
    corners: &'static [(f64, f64)],
    radius: i32,
    color: RGBColor,
}

impl Marker {
    /// That of the series with this index. Pairs of colour and shape repeat after 35.
    pub fn new(style: usize, radius: i32) -> Self {
        Self {
            corners: SHAPES[style % SHAPES.len()],
            radius,
            color: color(style),
        }
    }

    /// A square that stands for a filled area in a legend.
    pub fn swatch(color: RGBColor) -> Self {
        Self {
            color,
            ..Self::new(1, 15)
        }
    }

    /// Of its circle and its polygon, one is transparent, and plotters leaves that out.
    pub fn at<'a, Coord>(self, at: Coord) -> MarkerElement<'a, Coord> {
        let pixels = |length: f64| (length * f64::from(self.radius)).round() as i32;
        let corners = Vec::from_iter(self.corners.iter().map(|&(x, y)| (pixels(x), pixels(y))));
        let fill = |is_shown: bool| self.color.mix(f64::from(is_shown)).filled();
        let circle = Circle::new((0, 0), self.radius, fill(corners.is_empty()));
        EmptyElement::at(at) + circle + Polygon::new(corners, fill(!self.corners.is_empty()))
    }
}
