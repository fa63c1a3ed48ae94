//! Names beside a chart's points, each where it covers no line, point or other name.

use std::f64::consts::TAU;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axes::{self, Axes, XY};
use super::font::{self, SMALL};
use super::style::{GREY, INK, Marker};
use super::svg::Drawn;

/// From a point to its name, the nearest first.
const DISTANCES: [f64; 6] = [30.0, 50.0, 72.0, 96.0, 124.0, 156.0];
/// In sixteenths of a turn, anticlockwise from the right. Above a front there is most room.
const DIRECTIONS: [u8; 16] = [2, 1, 3, 0, 4, 10, 9, 11, 8, 12, 15, 5, 14, 6, 13, 7];
/// The radius of the ring around a point that stands out.
const RING: i32 = 18;
/// Kept free around a name: more than a marker's radius.
const CLEARANCE: i32 = 12;
/// Up to so many names, other orders are tried too.
const FEW_NAMES: usize = 12;

type Pixel = (i32, i32);

pub struct PointLabel {
    pub text: String,
    pub at: XY,
    /// Of its marker, which is small if no line has the point.
    pub style: usize,
    pub is_ringed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Bounds {
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
}

impl Bounds {
    fn is_near(self, (x, y): Pixel, margin: i32) -> bool {
        (self.left - margin..=self.right + margin).contains(&x)
            && (self.top - margin..=self.bottom + margin).contains(&y)
    }

    fn touches(self, other: Self) -> bool {
        self.left - 2 * CLEARANCE < other.right
            && other.left < self.right + 2 * CLEARANCE
            && self.top - CLEARANCE / 2 < other.bottom
            && other.top < self.bottom + CLEARANCE / 2
    }

    fn holds(self, other: Self) -> bool {
        self.is_near((other.left, other.top), 0) && self.is_near((other.right, other.bottom), 0)
    }
}

/// Where a name stands, and the line that leads to it.
#[derive(Clone, Copy, Debug)]
struct Placement {
    text: Bounds,
    leader: [Pixel; 2],
}

impl Placement {
    fn new((x, y): Pixel, width: i32, distance: f64, direction: u8) -> Self {
        let (sin, cos) = (-f64::from(direction) * TAU / 16.0).sin_cos();
        let out = |by: f64| (x + (by * cos).round() as i32, y + (by * sin).round() as i32);
        // The name's nearest side or corner lies at the end of the leader.
        let start = |end: i32, size: i32, way: f64| match way {
            0.1.. => end,
            ..-0.1 => end - size,
            _ => end - size / 2,
        };
        let end = out(distance);
        let (left, top) = (start(end.0, width, cos), start(end.1, SMALL, sin));
        Self {
            text: Bounds {
                left,
                top,
                right: left + width,
                bottom: top + SMALL,
            },
            leader: [out(10.0), out(distance - 3.0)],
        }
    }

    /// Whether the leader, once clear of its own point, passes so near `other` as to seem its own.
    fn misleads(self, own: Pixel, other: Pixel) -> bool {
        let distance = |a: Pixel, b: Pixel| f64::from(a.0 - b.0).hypot(f64::from(a.1 - b.1));
        let is_nearer = |at, reach: f64| distance(at, other) < reach.min(distance(at, own) - 6.0);
        is_nearer(self.leader[1], 45.0) || along(self.leader).any(|at| is_nearer(at, 14.0))
    }

    /// Whether either's leader runs into the other's name or leader.
    fn crosses(self, other: Self) -> bool {
        let strikes = |a: Self, b: Self| along(a.leader).any(|at| b.text.is_near(at, 4));
        let is_close = |a: Pixel, b: Pixel| (a.0 - b.0).abs().max((a.1 - b.1).abs()) < 4;
        strikes(self, other)
            || strikes(other, self)
            || along(self.leader).any(|a| along(other.leader).any(|b| is_close(a, b)))
    }
}

/// Points a few pixels apart, from one end to the other.
fn along([from, to]: [Pixel; 2]) -> impl Iterator<Item = Pixel> {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let steps = across.abs().max(down.abs()) / 4 + 1;
    (0..=steps).map(move |i| (from.0 + across * i / steps, from.1 + down * i / steps))
}

/// `names` has each one's point and width. The earlier matter more, and one may find no room.
fn place(names: &[(Pixel, i32)], ink: &[Pixel], room: Bounds) -> Vec<Option<Placement>> {
    let mut order = Vec::from_iter(0..names.len());
    let mut placed = place_in_turn(names, &order, ink, room);
    // One that the others have boxed in chooses earlier, if they all still find room then.
    for name in (0..names.len()).filter(|_| names.len() <= FEW_NAMES) {
        let mut earlier = order.clone();
        for turn in (0..name).rev() {
            if placed[name].is_some() {
                break;
            }
            earlier.swap(turn, turn + 1);
            let again = place_in_turn(names, &earlier, ink, room);
            let loses =
                (placed.iter().zip(&again)).any(|(old, new)| old.is_some() && new.is_none());
            if again[name].is_some() && !loses {
                (order, placed) = (earlier.clone(), again);
            }
        }
    }
    placed
}

fn place_in_turn(
    names: &[(Pixel, i32)],
    order: &[usize],
    ink: &[Pixel],
    room: Bounds,
) -> Vec<Option<Placement>> {
    let mut placed: Vec<Option<Placement>> = vec![None; names.len()];
    for &name in order {
        let (at, width) = names[name];
        let around = |distance| DIRECTIONS.map(|way| Placement::new(at, width, distance, way));
        let others = || placed.iter().flatten();
        // The cheapest tests come first.
        let is_free = |one: &Placement| {
            room.holds(one.text)
                && !others().any(|other| one.text.touches(other.text))
                && !ink.iter().any(|&at| one.text.is_near(at, CLEARANCE))
                && !others().any(|&other| one.crosses(other))
                && !names.iter().any(|&(other, _)| one.misleads(at, other))
        };
        let found = DISTANCES.into_iter().flat_map(around).find(is_free);
        placed[name] = found;
    }
    placed
}

/// `lines` are drawn already. Give the `labels` that matter most first.
pub fn draw(axes: &Axes, labels: &[&PointLabel], lines: &[Vec<XY>]) -> Drawn {
    let pixel = |at: &XY| axes.backend_coord(at);
    let names = labels.iter();
    let names = Vec::from_iter(names.map(|one| (pixel(&one.at), font::width(&one.text, SMALL))));
    let segments = lines.iter().flat_map(|line| line.windows(2));
    let mut ink = Vec::from_iter(segments.flat_map(|ends| along([&ends[0], &ends[1]].map(pixel))));
    ink.extend(lines.iter().flatten().map(pixel));
    for (label, &((x, y), _)) in labels.iter().zip(&names) {
        let reach = i32::from(label.is_ringed) * (RING - CLEARANCE / 2);
        ink.extend([
            (x - reach, y),
            (x + reach, y),
            (x, y - reach),
            (x, y + reach),
        ]);
    }
    let (xs, ys) = axes.plotting_area().get_pixel_range();
    let room = Bounds {
        left: xs.start + 6,
        top: ys.start,
        right: xs.end,
        bottom: ys.end - 6,
    };
    for (label, placement) in labels.iter().zip(place(&names, &ink, room)) {
        let (origin, anchor) = (pixel(&label.at), || EmptyElement::at(label.at));
        let is_on_a_line = lines.iter().any(|line| line.contains(&label.at));
        let radius = if is_on_a_line { 9 } else { 5 };
        axes::marker(axes, label.at, Marker::new(label.style, radius))?;
        if label.is_ringed {
            let ring = Circle::new((0, 0), RING, INK.stroke_width(3));
            axes.plotting_area().draw(&(anchor() + ring))?;
        }
        let Some(Placement { text, leader }) = placement else {
            continue;
        };
        let offset = |(x, y): Pixel| (x - origin.0, y - origin.1);
        let leader = PathElement::new(leader.map(offset), GREY.stroke_width(2));
        axes.plotting_area().draw(&(anchor() + leader))?;
        let start = offset((text.left, text.top + SMALL / 2));
        let style = font::aligned(SMALL, HPos::Left);
        axes::annotate(axes, &label.text, label.at, start, style)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOM: Bounds = Bounds {
        left: 0,
        top: 0,
        right: 1200,
        bottom: 750,
    };

    #[test]
    fn crowded_names_cover_nothing_and_the_first_are_kept() {
        let ink = Vec::from_iter(along([(100, 100), (1100, 700)]));
        for (count, fewest) in [(6, 6), (200, 4)] {
            let names = Vec::from_iter((0..count).map(|i| (ink[100 + i * 40 / count], 180)));
            let placed = place(&names, &ink, ROOM);
            assert!(placed[0].is_some());
            let texts = Vec::from_iter(placed.iter().flatten().map(|one| one.text));
            assert!(texts.len() >= fewest, "{} of {count}", texts.len());
            for (i, &text) in texts.iter().enumerate() {
                assert!(ROOM.holds(text) && !ink.iter().any(|&at| text.is_near(at, 0)));
                assert!(!texts[..i].iter().any(|&other| text.touches(other)));
            }
        }
    }

    #[test]
    fn a_name_wider_than_the_panel_is_left_out() {
        assert!(place(&[((600, 300), 1300)], &[], ROOM)[0].is_none());
    }
}
