//! From numbers to colours.

mod palette;

use std::sync::Arc;

pub use palette::Palette;

use crate::color::Color;
use crate::error::Result;
use crate::scalars::Scalars;

/// The most whole numbers from the least category to the greatest.
const MAX_CATEGORIES: i64 = 1 << 16;
/// A palette with more colours is taken for a smooth one, in which neighbours look alike.
const MOST_DISTINCT: usize = 32;

/// A whole number that stands for a class.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Category {
    /// The number.
    pub value: i32,
    /// What a colour bar calls it, in place of its number.
    pub name: Option<String>,
    /// In place of the palette's.
    pub color: Option<Color>,
}

impl Category {
    /// One with no name, in the palette's colour.
    pub fn new(value: i32) -> Self {
        Self { value, name: None, color: None }
    }

    /// Sets the name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}

setters!(Category: color: Color);

/// How values are spread over a palette.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorScale {
    /// Evenly.
    #[default]
    Linear,
    /// Evenly by their logarithms. One that is not positive counts as NaN.
    Log,
    /// Each whole number has a colour, and values are never mixed.
    Categories,
}

/// Colours a mesh, points, lines or a volume by their numbers.
///
/// ```
/// # use scumble_scene::*;
/// let map = ColorMap::from_name("magma")?.scalars("pressure").range([1e3, 1e6]).scale(ColorScale::Log);
/// assert_eq!(map.color_of(1e6).to_srgba8(), [252, 253, 191, 255]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ColorMap {
    /// The name of the [`Scalars`] that it shows; by default, the first. What has none of that name keeps its own colours.
    pub scalars: Option<String>,
    /// Its colours.
    pub palette: Palette,
    /// The values at the palette's two ends, whose colours go on beyond them. By default they are those of the data.
    pub range: Option<[f64; 2]>,
    /// How values are spread between those.
    pub scale: ColorScale,
    /// For [`ColorScale::Categories`], those that there are; any other value counts as NaN. By default, every whole number is one.
    pub categories: Arc<[Category]>,
    /// For a value that is NaN or missing. Grey by default.
    pub nan_color: Color,
}

setters!(ColorMap: palette: Palette, range: [f64; 2], scale: ColorScale, nan_color: impl Into<Color>);

impl Default for ColorMap {
    fn default() -> Self {
        Self::new(Palette::default())
    }
}

/// A colour map's colours in sRGB, as shaders look them up.
pub struct ColorTable {
    /// At even steps over the range, or one for each whole number.
    pub colors: Vec<[u8; 4]>,
    /// The number that has the first. With `None`, that is 0 and they repeat.
    pub first: Option<i32>,
}

impl ColorMap {
    /// A linear map over the range of the data.
    pub fn new(palette: Palette) -> Self {
        let (scale, nan_color) = (ColorScale::Linear, Color::from_srgba8([128, 128, 128, 255]));
        Self { scalars: None, palette, range: None, scale, categories: Arc::default(), nan_color }
    }

    /// The same with a [named](Palette::from_name) palette.
    pub fn from_name(palette: &str) -> Result<Self> {
        Palette::from_name(palette).map(Self::new)
    }

    /// A map of these categories or, if there are none, of every whole number. Its palette is `tab10`.
    pub fn of_categories(categories: impl IntoIterator<Item = Category>) -> Self {
        let categories = categories.into_iter().collect();
        Self { categories, scale: ColorScale::Categories, ..Self::new(Palette::known("tab10")) }
    }

    /// Sets the name of the scalars that it shows.
    #[must_use]
    pub fn scalars(self, name: impl Into<String>) -> Self {
        Self { scalars: Some(name.into()), ..self }
    }

    /// The same for other scalars or on another scale, without what suited only the old ones: the range, the categories, and a
    /// palette of the wrong kind.
    #[must_use]
    #[doc(hidden)]
    pub fn showing(self, scalars: Option<&str>, scale: Option<ColorScale>) -> Self {
        let is_other = scalars.is_some_and(|name| self.scalars.as_deref() != Some(name));
        let scale = scale.unwrap_or(if is_other { ColorScale::Linear } else { self.scale });
        if !is_other && scale == self.scale {
            return self;
        }
        let palette = match [self.scale, scale].map(|it| it == ColorScale::Categories) {
            [false, true] => Palette::known("tab10"),
            [true, false] => Palette::default(),
            _ => self.palette,
        };
        Self {
            scalars: scalars.map(Into::into).or(self.scalars),
            scale,
            nan_color: self.nan_color,
            ..Self::new(palette)
        }
    }

    /// The colour of a value. Without a range, that is from 0 to 1, or from 1 to 10 on a log scale.
    pub fn color_of(&self, value: f64) -> Color {
        if self.scale != ColorScale::Categories {
            return self.place_of(value).map_or(self.nan_color, |place| self.palette.at(place));
        }
        let whole = value.round_ties_even();
        match self.categories.iter().find(|category| f64::from(category.value) == whole) {
            Some(category) => self.color_of_category(category),
            None if self.categories.is_empty() && whole.is_finite() => self.distinct_color(whole as i64),
            None => self.nan_color,
        }
    }

    /// Where a value lies, from 0 at the range's low end to 1 at its high one.
    pub(crate) fn place_of(&self, value: f64) -> Option<f64> {
        let is_log = self.scale == ColorScale::Log;
        let [low, high] = self.range.unwrap_or(if is_log { [1.0, 10.0] } else { [0.0, 1.0] });
        let is_valid = !value.is_nan() && (!is_log || value > 0.0);
        let [value, low, high] = [value, low, high].map(|it| if is_log { it.ln() } else { it });
        is_valid.then_some(if high > low { (value - low) / (high - low) } else { 0.5 })
    }

    fn color_of_category(&self, category: &Category) -> Color {
        category.color.unwrap_or_else(|| self.distinct_color(category.value.into()))
    }

    /// A smooth palette is crossed in steps of about the golden ratio, so that no two close numbers look alike.
    fn distinct_color(&self, number: i64) -> Color {
        match self.palette.colors() {
            colors if (3..=MOST_DISTINCT).contains(&colors.len()) => {
                colors[number.rem_euclid(colors.len() as i64) as usize]
            }
            _ => self.palette.at((number.rem_euclid(256) * 159 % 256) as f64 / 255.0),
        }
    }

    pub(crate) fn table(&self) -> ColorTable {
        let (own, values) = (self.palette.colors(), || self.categories.iter().map(|category| category.value));
        if self.scale != ColorScale::Categories {
            return ColorTable { colors: own.iter().map(|color| color.to_srgba8()).collect(), first: None };
        }
        let Some((first, last)) = values().min().zip(values().max()) else {
            let period = if (3..=MOST_DISTINCT).contains(&own.len()) { own.len() as i64 } else { 256 };
            return ColorTable {
                colors: (0..period).map(|it| self.distinct_color(it).to_srgba8()).collect(),
                first: None,
            };
        };
        let mut colors = vec![self.nan_color.to_srgba8(); (last - first) as usize + 1];
        for category in self.categories.iter().rev() {
            colors[(category.value - first) as usize] = self.color_of_category(category).to_srgba8();
        }
        ColorTable { colors, first: Some(first) }
    }

    /// Which of some scalars it shows.
    pub(crate) fn chosen<'a>(&self, mut all: impl Iterator<Item = &'a Scalars>) -> Option<&'a Scalars> {
        all.find(|scalars| self.scalars.as_deref().is_none_or(|name| name == scalars.name()))
    }

    /// Its range, or else that of some scalars.
    pub(crate) fn range_for<'a>(&self, all: impl Iterator<Item = &'a Scalars>) -> [f64; 2] {
        self.range.unwrap_or_else(|| {
            let lowest = if self.scale == ColorScale::Log { 2 } else { 0 };
            let ranges = all.map(Scalars::extremes).map(|it| [it[lowest], it[1]]).filter(|[low, high]| low <= high);
            ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([1.0; 2])
        })
    }

    /// The same for one.
    pub(crate) fn range_with(&self, scalars: &Scalars) -> [f64; 2] {
        self.range_for([scalars].into_iter())
    }

    fn colors(&self) -> impl Iterator<Item = Color> {
        let of_categories = self.categories.iter().filter_map(|category| category.color);
        self.palette.colors().iter().copied().chain(of_categories).chain([self.nan_color])
    }

    pub(crate) fn is_translucent(&self) -> bool {
        self.colors().any(|color| color.a < 1.0)
    }

    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        let [low, high] = self.range.unwrap_or([1.0; 2]);
        let values = || self.categories.iter().map(|category| i64::from(category.value));
        let span = values().max().zip(values().min()).map_or(0, |(last, first)| last - first);
        let checks = [
            (
                (1..=Palette::MAX_COLORS).contains(&self.palette.colors().len()),
                "its palette needs from 1 to 65,536 colours",
            ),
            (self.colors().all(Color::is_finite), "a colour of its colour map is not finite"),
            (low.is_finite() && high.is_finite(), "the range of its colour map is not finite"),
            (
                low <= high,
                "the range of its colour map runs backwards; reverse the palette instead, as in \"viridis_r\"",
            ),
            (self.scale != ColorScale::Log || low > 0.0, "the range of a log scale must be above 0"),
            (span < MAX_CATEGORIES, "its categories span more than 65,536 whole numbers"),
        ];
        checks.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, cause)| Err(cause))
    }
}
