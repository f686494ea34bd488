//! The colours of a colour map.

use std::sync::Arc;

use colorous as d3;

use crate::color::Color;
use crate::error::{Error, Result};

enum Source {
    Smooth(d3::Gradient),
    Distinct(&'static [d3::Color]),
    /// At even steps, as `0xrrggbb`.
    Stops(&'static [u32]),
}

/// Kenneth Moreland's diverging map (2009), at nine steps.
const COOL_WARM: &[u32] = &[0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddddd, 0xf5c4ad, 0xf49a7b, 0xde604d, 0xb40426];
const JET: &[u32] = &[0x000080, 0x0000ff, 0x0080ff, 0x00ffff, 0x80ff80, 0xffff00, 0xff8000, 0xff0000, 0x800000];
const HOT: &[u32] = &[0x0b0000, 0x5c0000, 0xae0000, 0xff0000, 0xff5500, 0xffaa00, 0xffff00, 0xffff80, 0xffffff];
const BONE: &[u32] = &[0x000000, 0x1c1c27, 0x38384e, 0x545474, 0x707b90, 0x8ca1ac, 0xa7c7c7, 0xd3e3e3, 0xffffff];
const TISSUE: &[u32] = &[0x9c4a34, 0xc9654e, 0xe8c9a4, 0xf1e4c8, 0xf6eedb, 0xfaf5e8, 0xfdfaf2, 0xffffff];

/// By the names that matplotlib has for them, but for `tissue`.
const NAMED: [(&str, Source); 24] = [
    ("viridis", Source::Smooth(d3::VIRIDIS)),
    ("plasma", Source::Smooth(d3::PLASMA)),
    ("inferno", Source::Smooth(d3::INFERNO)),
    ("magma", Source::Smooth(d3::MAGMA)),
    ("cividis", Source::Smooth(d3::CIVIDIS)),
    ("turbo", Source::Smooth(d3::TURBO)),
    ("cubehelix", Source::Smooth(d3::CUBEHELIX)),
    ("gray", Source::Stops(&[0x000000, 0xffffff])),
    ("bone", Source::Stops(BONE)),
    ("hot", Source::Stops(HOT)),
    ("jet", Source::Stops(JET)),
    ("tissue", Source::Stops(TISSUE)),
    ("coolwarm", Source::Stops(COOL_WARM)),
    ("RdBu", Source::Smooth(d3::RED_BLUE)),
    ("RdYlBu", Source::Smooth(d3::RED_YELLOW_BLUE)),
    ("BrBG", Source::Smooth(d3::BROWN_GREEN)),
    ("Spectral", Source::Smooth(d3::SPECTRAL)),
    ("Blues", Source::Smooth(d3::BLUES)),
    ("Greens", Source::Smooth(d3::GREENS)),
    ("Reds", Source::Smooth(d3::REDS)),
    ("YlOrRd", Source::Smooth(d3::YELLOW_ORANGE_RED)),
    ("tab10", Source::Distinct(&d3::CATEGORY10)),
    ("Set2", Source::Distinct(&d3::SET2)),
    ("Paired", Source::Distinct(&d3::PAIRED)),
];

/// Colours at even steps, which are mixed as sRGB values in between. The default is viridis.
#[derive(Debug, Clone, PartialEq)]
pub struct Palette {
    name: Option<Arc<str>>,
    colors: Arc<[Color]>,
}

impl Default for Palette {
    fn default() -> Self {
        Self::known("viridis")
    }
}

impl Palette {
    /// The most colours that one can have.
    pub const MAX_COLORS: usize = 1 << 16;

    /// These colours, from that of the lowest value up.
    pub fn new(colors: impl IntoIterator<Item = impl Into<Color>>) -> Self {
        Self { name: None, colors: colors.into_iter().map(Into::into).collect() }
    }

    /// One of the [`names`](Self::names), in any case. With `_r` at its end, it is reversed.
    pub fn from_name(name: &str) -> Result<Self> {
        let lower = name.trim().to_lowercase().replace("grey", "gray");
        let (base, suffix) = lower.strip_suffix("_r").map_or((&lower[..], ""), |base| (base, "_r"));
        let Some((own, source)) = NAMED.iter().find(|(own, _)| own.eq_ignore_ascii_case(base)) else {
            let known = Vec::from_iter(Self::names()).join(", ");
            return Err(Error::invalid("palette", Some(name), format!("it is none of {known}")));
        };
        let bytes = |color: d3::Color| [color.r, color.g, color.b];
        let mut all: Vec<[u8; 3]> = match source {
            Source::Smooth(gradient) => (0..256).map(|step| bytes(gradient.eval_rational(step, 256))).collect(),
            Source::Distinct(colors) => colors.iter().copied().map(bytes).collect(),
            Source::Stops(stops) => stops.iter().map(|stop| [16, 8, 0].map(|shift| (stop >> shift) as u8)).collect(),
        };
        if !suffix.is_empty() {
            all.reverse();
        }
        let colors = all.into_iter().map(|[r, g, b]| Color::from_srgba8([r, g, b, 255])).collect();
        Ok(Self { name: Some(format!("{own}{suffix}").into()), colors })
    }

    pub(crate) fn known(name: &str) -> Self {
        Self::from_name(name).expect("it is in the table")
    }

    /// The names of those that are built in.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.iter().map(|(name, _)| *name)
    }

    /// Its name, if it is built in.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its colours.
    pub fn colors(&self) -> &[Color] {
        &self.colors
    }

    /// Its colour at a place from 0 to 1.
    pub fn at(&self, place: f64) -> Color {
        let Some(last) = self.colors.len().checked_sub(1) else { return Color::TRANSPARENT };
        let step = place.clamp(0.0, 1.0) * last as f64;
        let [below, above] = [step.floor(), step.ceil()].map(|it| self.colors[it as usize].to_srgba8().map(f32::from));
        let [r, g, b, a] = std::array::from_fn(|i| (below[i] + (above[i] - below[i]) * step.fract() as f32) / 255.0);
        Color::srgb(r, g, b).with_alpha(a)
    }
}
