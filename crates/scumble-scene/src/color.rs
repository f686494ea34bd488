//! Colours: linear RGB with straight alpha.

use std::str::FromStr;

use crate::error::Error;

/// A linear colour with straight (not premultiplied) alpha. Components may exceed 1.
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Color {
    /// Linear red.
    pub r: f32,
    /// Linear green.
    pub g: f32,
    /// Linear blue.
    pub b: f32,
    /// Opacity, from 0 to 1.
    pub a: f32,
}

#[expect(missing_docs, reason = "the names say it all")]
impl Color {
    pub const TRANSPARENT: Self = Self::rgba(0.0, 0.0, 0.0, 0.0);
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    pub const RED: Self = Self::rgb(1.0, 0.0, 0.0);
    pub const GREEN: Self = Self::rgb(0.0, 1.0, 0.0);
    pub const BLUE: Self = Self::rgb(0.0, 0.0, 1.0);
    pub const CYAN: Self = Self::rgb(0.0, 1.0, 1.0);
    pub const MAGENTA: Self = Self::rgb(1.0, 0.0, 1.0);
    pub const YELLOW: Self = Self::rgb(1.0, 1.0, 0.0);
}

impl Color {
    /// An opaque colour from linear components.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self::rgba(r, g, b, 1.0)
    }

    /// A colour from linear components and straight alpha.
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from sRGB-encoded components between 0 and 1.
    pub fn srgb(r: f32, g: f32, b: f32) -> Self {
        let decode = |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        Self::rgb(decode(r), decode(g), decode(b))
    }

    /// A colour from sRGB bytes and alpha, as image editors show them.
    pub fn from_srgba8(bytes: [u8; 4]) -> Self {
        let [r, g, b, a] = bytes.map(|byte| f32::from(byte) / 255.0);
        Self::srgb(r, g, b).with_alpha(a)
    }

    /// The nearest sRGB bytes and alpha.
    pub fn to_srgba8(self) -> [u8; 4] {
        let encode = |c: f32| if c <= 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        [encode(self.r), encode(self.g), encode(self.b), self.a].map(|channel| (channel * 255.0).round() as u8)
    }

    /// The same colour with another alpha.
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// `[r, g, b, a]`.
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// `[r·a, g·a, b·a, a]`.
    pub const fn premultiplied(self) -> [f32; 4] {
        [self.r * self.a, self.g * self.a, self.b * self.a, self.a]
    }

    /// Whether no component is NaN or infinite.
    pub fn is_finite(self) -> bool {
        self.to_array().iter().all(|c| c.is_finite())
    }
}

impl From<[f32; 3]> for Color {
    fn from([r, g, b]: [f32; 3]) -> Self {
        Self::rgb(r, g, b)
    }
}

impl From<[f32; 4]> for Color {
    fn from([r, g, b, a]: [f32; 4]) -> Self {
        Self::rgba(r, g, b, a)
    }
}

impl std::ops::Mul for Color {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::rgba(self.r * other.r, self.g * other.g, self.b * other.b, self.a * other.a)
    }
}

/// Reads sRGB hex: `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`, in either case. The `#` is optional.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let hex = text.trim();
        let hex = hex.strip_prefix('#').unwrap_or(hex);
        let digits: Option<Vec<u8>> = hex.chars().map(|c| c.to_digit(16).map(|digit| digit as u8)).collect();
        let bytes: Vec<u8> = match digits {
            Some(digits) if matches!(digits.len(), 3 | 4) => digits.iter().map(|digit| digit * 17).collect(),
            Some(digits) if matches!(digits.len(), 6 | 8) => digits.chunks(2).map(|d| d[0] * 16 + d[1]).collect(),
            _ => return Err(Error::invalid("colour", Some(text), "expected sRGB hex such as #3366ff or #3366ff80")),
        };
        Ok(Self::from_srgba8([bytes[0], bytes[1], bytes[2], bytes.get(3).copied().unwrap_or(255)]))
    }
}
