//! A plot's SVG as PNG and as PDF.

use std::sync::LazyLock;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};

use super::svg::{PIXELS_PER_INCH, Svg};

const PIXELS_PER_METRE: u32 = 11811;

/// With the built-in font alone, so that the files are the same on every machine.
static OPTIONS: LazyLock<Options> = LazyLock::new(|| {
    let mut options = Options::default();
    (options.fontdb_mut()).load_font_data(dejavu::sans::regular().to_vec());
    options
});

/// A parsed SVG with its text laid out, which both formats share.
pub struct ParsedSvg(pub Tree);

impl ParsedSvg {
    pub fn new(svg: &Svg) -> Self {
        Self(Tree::from_str(&svg.text, &OPTIONS).expect("we wrote the SVG"))
    }

    pub fn png(&self) -> Vec<u8> {
        let (width, height) = self.0.size().to_int_size().dimensions();
        let mut pixmap = Pixmap::new(width, height).expect("a plot has an area");
        resvg::render(&self.0, Transform::identity(), &mut pixmap.as_mut());

        // The pixmap's own encoder cannot state the resolution.
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(4));
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: PIXELS_PER_METRE,
            yppu: PIXELS_PER_METRE,
            unit: png::Unit::Meter,
        }));
        let pixels = pixmap.data().as_chunks::<4>().0.iter();
        let opaque: Vec<[u8; 3]> = pixels.map(|&[r, g, b, _]| [r, g, b]).collect();
        (encoder.write_header())
            .and_then(|mut writer| writer.write_image_data(opaque.as_flattened()))
            .expect("memory takes any write");
        bytes
    }

    /// svg2pdf lists a page's resources in the order of a hash map. The bytes are the same in
    /// every run only while there is one of each kind: one font, and no transparency.
    pub fn pdf(&self) -> Vec<u8> {
        let page = svg2pdf::PageOptions {
            dpi: PIXELS_PER_INCH,
        };
        svg2pdf::to_pdf(&self.0, Default::default(), page).expect("the font is built in")
    }
}
