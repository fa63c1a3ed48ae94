//! An SVG drawn with plotters.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::font;

pub const PIXELS_PER_INCH: f32 = 300.0;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

pub struct Svg {
    /// Sized in pixels, so that its coordinates fall on those of a bitmap.
    pub text: String,
    size: (u32, u32),
}

impl Svg {
    pub fn draw((width, height): (i32, i32), content: impl FnOnce(&Area) -> Drawn) -> Self {
        let (mut text, size) = (String::new(), (width as u32, height as u32));
        let root = SVGBackend::with_string(&mut text, size).into_drawing_area();
        (root.fill(&WHITE).and_then(|()| content(&root))).expect("drawing in memory cannot fail");
        drop(root);
        // plotters repeats on each element what the root can say once. It escapes quotes in text,
        // so a user's text cannot match.
        let family = format!(r#" font-family="{}""#, font::FAMILY);
        let shared = format!(r#"{family} stroke-linejoin="round" viewBox="#);
        let text = text.replace(r#" opacity="1""#, "").replace(&family, "");
        let text = text.replacen(" viewBox=", &shared, 1);
        Self { text, size }
    }

    /// With its size on paper.
    pub fn in_inches(&self) -> String {
        let (width, height) = self.size;
        let inches = [width, height].map(|pixels| pixels as f32 / PIXELS_PER_INCH);
        self.text.replacen(
            &format!(r#"width="{width}" height="{height}""#),
            &format!(r#"width="{:.2}in" height="{:.2}in""#, inches[0], inches[1]),
            1,
        )
    }
}
