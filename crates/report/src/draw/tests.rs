use plotters::prelude::{Color, Rectangle};

use super::export::ParsedSvg;
use super::plot::Chart;
use super::svg::Svg;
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
        panels: vec![LinePanel {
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
    let labels = points().map(|at| PointLabel {
        text: name.to_owned(),
        at,
        style: 0,
        is_ringed: true,
    });
    let pairing = ScatterPanel {
        x: name.to_owned(),
        y: name.to_owned(),
        title: name.to_owned(),
        points: points().map(|point| (name.to_owned(), point)).collect(),
    };
    vec![
        Box::new(lines(Axis::linear)),
        Box::new(lines(Axis::log)),
        Box::new(LabelledLines(lines(Axis::linear), vec![labels.collect()])),
        Box::new(Intervals::single(
            name,
            estimates().map(|estimate| (name.to_owned(), estimate)),
        )),
        Box::new(Scatter {
            label: name.to_owned(),
            panels: vec![pairing],
        }),
        Box::new(Bars {
            label: name.to_owned(),
            segments: Vec::new(),
            is_ordered: true,
            panels: vec![BarPanel {
                title: name.to_owned(),
                rows: values.iter().map(|&v| (name.to_owned(), vec![v])).collect(),
            }],
        }),
        Box::new(Confusions(vec![Confusion {
            titles: vec![name.to_owned()],
            labels: vec![name.to_owned(); 3],
            counts: ndarray::Array2::eye(3),
        }])),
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

#[track_caller]
fn assert_within_bounds(svg: &Svg) {
    let ParsedSvg(tree) = ParsedSvg::new(svg);
    let (drawn, size) = (tree.root().abs_bounding_box(), tree.size());
    assert_eq!(
        [drawn.left(), drawn.top(), drawn.right(), drawn.bottom()],
        [0.0, 0.0, size.width(), size.height()],
        "{}",
        svg.text
    );
}

#[test]
fn ticks_are_round_and_labelled_alike() {
    let labels = |axis: Axis, values: &[f64]| {
        let ticks = axis.horizontal(values, 520).ticks;
        Vec::from_iter(ticks.into_iter().map(|tick| tick.1)).join(" ")
    };
    assert_eq!(labels(Axis::linear(""), &[-0.5, 1.5]), "−0.5 0 0.5 1.0 1.5");
    assert_eq!(
        labels(Axis::linear(""), &[-37.0, -12.0]),
        "−35 −30 −25 −20 −15"
    );
    assert_eq!(labels(Axis::log(""), &[0.1, 100.0]), "0.1 1 10 100");
    assert_eq!(labels(Axis::log(""), &[0.5, 4.0]), "0.5 1 2");
    assert_eq!(labels(Axis::log(""), &[1e-20, 1e-18]), "10⁻²⁰ 10⁻¹⁹ 10⁻¹⁸");
}

#[test]
fn any_values_stay_within_the_plot() {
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
            let svg = chart.draw();
            assert_within_bounds(&svg);
            assert!(ParsedSvg::new(&svg).pdf().starts_with(b"%PDF"));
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
fn long_names_stay_within_the_plot() {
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
    for chart in charts("<b>&\u{1}\" opacity=\"1\"", &[0.1, 0.7]) {
        let svg = chart.draw().in_inches();
        assert!(svg.contains("&lt;b&gt;&amp; &quot; opacity=&quot;1&quot;"));
        assert!(!svg.contains("<b>") && !svg.contains('\u{1}'));
    }
}

#[test]
fn a_png_keeps_its_flat_colours() {
    let half = Rectangle::new([(0, 0), (30, 48)], style::color(0).filled());
    let svg = Svg::draw((60, 48), |root| root.draw(&half));
    let decoder = png::Decoder::new(std::io::Cursor::new(ParsedSvg::new(&svg).png()));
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
        let pdf = || ParsedSvg::new(&chart.draw()).pdf();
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
    let svg = chart.draw();
    assert_within_bounds(&svg);
    let centre = |line: &str| {
        let mut values = line.strip_prefix("<circle cx=\"")?.split('"').step_by(2);
        Some((values.next()?.parse().ok()?, values.next()?.parse().ok()?))
    };
    let dots: Vec<(i32, i32)> = svg.text.lines().filter_map(centre).collect();
    let bars: Vec<_> = dots.chunk_by(|a, b| a.1 == b.1).collect();
    assert_eq!(bars.iter().map(|bar| bar.len()).collect::<Vec<_>>(), [3, 3]);
    assert!(bars[1][0].1 - bars[0][0].1 > 18);
    assert_eq!(bars[0][1].0, bars[1][0].0);
}
