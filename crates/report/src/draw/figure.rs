//! A grid of panels, with a legend and the axis labels that they share.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::font::{self, LEADING, NORMAL, SMALL};
use super::style::Marker;
use super::svg::{Area, Drawn, Svg};

/// The text width of a full page, or of two columns.
pub const WIDTH: i32 = 1980;
pub const MARGIN: i32 = 24;
/// The panels of a line chart that fill a page.
pub const MOST_PANELS: usize = 24;
/// plotters spaces a legend's lines by its own font size.
const LEGEND_LINE: i32 = 36;
/// Beside a name in the legend: its marker, and the gap to the next column.
const LEGEND_PADDING: i32 = 80;

#[derive(Default)]
pub struct Figure<'a> {
    pub width: i32,
    pub legend: Vec<(String, Marker)>,
    pub x_label: &'a str,
    pub y_label: &'a str,
    /// Left of the first column, for names that all the panels of a row share.
    pub indent: i32,
    /// The panels' left inset, so that `x_label` is centred under the plotting areas.
    pub inset: i32,
    pub columns: usize,
    /// Of each row of panels.
    pub heights: Vec<i32>,
}

/// Columns and rows for `panels`, with as few empty places as `most` columns allow.
pub fn grid(panels: usize, most: usize) -> (usize, usize) {
    let rows = panels.div_ceil(most.max(1)).max(1);
    (panels.div_ceil(rows).max(1), rows)
}

/// The legend of series with these names. A style with an empty name is not in use.
pub fn series_legend(names: &[String]) -> Vec<(String, Marker)> {
    let used = names
        .iter()
        .enumerate()
        .filter(|(_, name)| !name.is_empty());
    used.map(|(style, name)| (name.clone(), Marker::new(style, 10)))
        .collect()
}

/// Lines of text, the first centred on `(x, y)`. Upward lines read from bottom to top.
pub fn paragraph(
    area: &Area,
    lines: &[String],
    size: i32,
    (x, y): (i32, i32),
    upward: bool,
) -> Drawn {
    let style = font::aligned(size, HPos::Center);
    (lines.iter().zip(0..)).try_for_each(|(line, i)| match upward {
        true => area.draw_text(
            line,
            &style.transform(FontTransform::Rotate270),
            (x + i * LEADING, y),
        ),
        false => area.draw_text(line, &style, (x, y + i * LEADING)),
    })
}

impl Figure<'_> {
    /// `panel` is given each position below `panels`, and its area.
    pub fn draw(&self, panels: usize, panel: impl Fn(usize, &Area) -> Drawn) -> Svg {
        let (room, body) = (self.width - 2 * MARGIN, self.heights.iter().sum::<i32>());
        let names = self.legend.iter().map(|(name, _)| name);
        let entry = (font::widest(names, SMALL) + LEGEND_PADDING).min(room);
        let (_, legend_rows) = grid(self.legend.len(), (room / entry) as usize);
        let top =
            MARGIN + i32::from(!self.legend.is_empty()) * (legend_rows as i32 * LEGEND_LINE + 20);
        let y_label = font::wrap(self.y_label, NORMAL, body - 30);
        let left = MARGIN + y_label.len() as i32 * LEADING + self.indent;
        let centre = (left + self.inset + self.width - MARGIN) / 2;
        let x_label = font::wrap(self.x_label, NORMAL, 2 * (self.width - MARGIN - centre));
        let height = top + body + x_label.len() as i32 * LEADING + MARGIN;

        Svg::draw((self.width, height), |root| {
            self.draw_legend(root, entry, legend_rows)?;
            paragraph(root, &y_label, NORMAL, (MARGIN + 15, top + body / 2), true)?;
            paragraph(root, &x_label, NORMAL, (centre, top + body + 20), false)?;
            let width = (self.width - MARGIN - left) / self.columns as i32;
            (0..panels).try_for_each(|i| {
                let (row, column) = (i / self.columns, (i % self.columns) as i32);
                let corner = (
                    left + column * width,
                    top + self.heights[..row].iter().sum::<i32>(),
                );
                panel(i, &root.clone().shrink(corner, (width, self.heights[row])))
            })
        })
    }

    /// plotters' legend is one column within a chart, so each column gets an empty chart.
    fn draw_legend(&self, root: &Area, width: i32, rows: usize) -> Drawn {
        let columns = self.legend.chunks(rows);
        let left = (self.width - columns.len() as i32 * width + LEGEND_PADDING / 2) / 2;
        for (entries, column) in columns.zip(0..) {
            let size = (width, rows as i32 * LEGEND_LINE);
            let area = root.clone().shrink((left + column * width, MARGIN), size);
            let mut chart = ChartBuilder::on(&area).build_cartesian_2d(0..1, 0..1)?;
            for &(ref name, marker) in entries {
                chart
                    .draw_series(std::iter::empty::<Pixel<(i32, i32)>>())?
                    .label(font::shorten(name, SMALL, width - LEGEND_PADDING))
                    .legend(move |(x, y)| marker.at((x + 13, y)));
            }
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::Coordinate(0, 0))
                .margin(0)
                .legend_area_size(LEGEND_PADDING / 2)
                .label_font(font::style(SMALL))
                .draw()?;
        }
        Ok(())
    }
}
