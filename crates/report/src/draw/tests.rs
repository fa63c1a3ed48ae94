use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Shape};
use super::critical::CriticalDifference;
use super::dots::{Dot, Dots};
use super::export::Picture;
use super::lines::{Lines, Panel, Series};
use super::plot::Chart;
use super::scatter::{Pairing, Scatter};
use super::*;
use crate::stats::Estimate;

/// One chart of each kind that shows these values under this name.
fn charts(name: &str, values: &[f64]) -> Vec<Box<dyn Chart>> {
    let estimates = || {
        values
            .iter()
            .map(|&value| Estimate::around(value, Some(value.abs() / 2.0)))
    };
    let points = || values.iter().map(|&value| (value, value));
    let lines = |axis: fn(String) -> Axis| Lines {
        x: axis(name.to_owned()),
        y: axis(name.to_owned()),
        legend: vec![name.to_owned(); 2],
        panels: vec![Panel {
            title: name.to_owned(),
            series: vec![
                Series::new(0, points()),
                Series {
                    dashed: true,
                    ..Series::new(1, points())
                },
            ],
        }],
        reference: None,
    };
    let pairing = Pairing {
        x: name.to_owned(),
        y: name.to_owned(),
        title: name.to_owned(),
        points: points().map(|point| (name.to_owned(), point)).collect(),
    };
    vec![
        Box::new(lines(Axis::linear)),
        Box::new(lines(Axis::log)),
        Box::new(Intervals::single(
            name,
            estimates().map(|estimate| (name.to_owned(), estimate)),
        )),
        Box::new(Scatter {
            label: name.to_owned(),
            panels: vec![pairing],
        }),
        Box::new(Dots {
            axis: Axis::linear(name),
            rows: vec![name.to_owned(); values.len()],
            panels: vec![(
                name.to_owned(),
                estimates()
                    .map(|estimate| {
                        Some(Dot {
                            estimate,
                            off_scale: estimate.value > 1.0,
                        })
                    })
                    .collect(),
            )],
        }),
    ]
}

fn points_of(shape: &Shape) -> Vec<(f64, f64)> {
    match shape {
        Shape::Line { points, .. }
        | Shape::Polygon {
            corners: points, ..
        } => points.clone(),
        Shape::Rectangle { corners, .. } => corners.to_vec(),
        Shape::Disc { centre, .. } => vec![*centre],
    }
}

#[track_caller]
fn assert_within_bounds(canvas: &Canvas) {
    let inside = |(x, y): (f64, f64)| {
        (0.0..=canvas.width).contains(&x) && (0.0..=canvas.height).contains(&y)
    };
    for shape in &canvas.shapes {
        assert!(points_of(shape).into_iter().all(inside), "{shape:?}");
    }
    for text in &canvas.texts {
        let length = font::width(&text.text, text.size);
        let start = -length * f64::from(text.anchor as u8) / 2.0;
        let end = |along: f64| {
            if text.upward {
                (text.at.0, text.at.1 - along)
            } else {
                (text.at.0 + along, text.at.1)
            }
        };
        assert!(
            inside(end(start)) && inside(end(start + length)),
            "{text:?}"
        );
    }
}

#[test]
fn any_values_stay_on_the_canvas() {
    let cases: [&[f64]; 8] = [
        &[],
        &[0.0],
        &[0.5, 0.5],
        &[1.0, 1.0 + 1e-15],
        &[-1e300, 1e300],
        &[1e-310, 2e-310],
        &[1e-9, 1e9],
        &[-3.0, 0.0, 2.0],
    ];
    for values in cases {
        for chart in charts("name", values) {
            let canvas = chart.draw();
            assert_within_bounds(&canvas);
            assert!(Picture::new(&canvas).pdf().starts_with(b"%PDF"));
        }
    }
}

#[test]
fn a_line_leaves_out_what_it_cannot_show() {
    for chart in &charts("name", &[1.0, f64::NAN, f64::INFINITY, 2.0])[..2] {
        assert_within_bounds(&chart.draw());
    }
}

#[test]
fn long_names_stay_on_the_canvas() {
    for name in [
        "W".repeat(300),
        "threshold mtl-feat posterior balanced rbf width=0.5 tol=1e-5".to_owned(),
    ] {
        charts(&name, &[0.1, 0.7])
            .iter()
            .for_each(|chart| assert_within_bounds(&chart.draw()));
    }
}

#[test]
fn names_stay_text_in_svg() {
    let mut canvas = Canvas::new(100.0);
    canvas.text("<b>&\u{1}\" opacity=\"1\"", (0.0, 0.0), 10.0, Anchor::Start);
    assert!(svg::in_inches(&canvas).contains("&lt;b&gt;&amp; &quot; opacity=&quot;1&quot;"));
}

#[test]
fn a_png_keeps_its_flat_colours() {
    let mut canvas = Canvas::new(20.0);
    canvas.rectangle([(0.0, 0.0), (10.0, 16.0)], canvas::color(0));
    let decoder = png::Decoder::new(std::io::Cursor::new(Picture::new(&canvas).png()));
    let mut pixels = vec![0; 60 * 48 * 3];
    decoder
        .read_info()
        .unwrap()
        .next_frame(&mut pixels)
        .unwrap();
    assert_eq!(
        (&pixels[..3], &pixels[177..180]),
        (&[0, 114, 178][..], &[255; 3][..])
    );
}

#[test]
fn a_pdf_embeds_the_glyphs_that_it_needs_and_is_the_same_each_time() {
    // The font has no Chinese.
    for chart in charts("größe <&> 模型", &[0.1, 0.7]) {
        let pdf = || Picture::new(&chart.draw()).pdf();
        let first = pdf();
        let text = String::from_utf8_lossy(&first);
        assert!(text.contains("+DejaVuSans") && text.contains("/FontFile2"));
        assert!(first.len() < dejavu::sans::regular().len() / 20);
        assert!((0..4).all(|_| pdf() == first));
    }
}

#[test]
fn interleaved_groups_get_a_bar_each_with_a_dot_on_each_member() {
    let chart = CriticalDifference {
        label: String::new(),
        methods: [1.5, 2.3, 2.7, 3.5, 5.0]
            .map(|rank| (rank.to_string(), rank))
            .into(),
        critical: Some(1.36),
        groups: vec![(0, 2), (1, 3)],
    };
    let canvas = chart.draw();
    assert_within_bounds(&canvas);
    let dots: Vec<_> = canvas
        .shapes
        .iter()
        .filter(|shape| matches!(shape, Shape::Disc { .. }))
        .flat_map(points_of)
        .collect();
    let bars: Vec<_> = dots.chunk_by(|a, b| a.1 == b.1).collect();
    assert_eq!(bars.iter().map(|bar| bar.len()).collect::<Vec<_>>(), [3, 3]);
    assert!(bars[1][0].1 - bars[0][0].1 > 6.0);
    assert_eq!(bars[0][1].0, bars[1][0].0);
}
