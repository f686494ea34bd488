//! Pictures that face the camera.

use glam::{Affine2, Vec2};

use super::{Checked, check_paint, ensure, is_length};
use crate::color::Color;
use crate::material::AlphaMode;
use crate::style::Size;
use crate::texture::TextureRef;

/// An unlit rectangle at the node's origin that lies parallel to the screen. Sprites of one texture share a draw.
///
/// ```
/// # use scumble_scene::*;
/// # let mut scene = Scene::new();
/// let pin = scene.add_texture(Texture::rgba8([1, 2], [255; 8]))?;
/// scene.add(Node::sprite(Sprite::new(pin).height(Size::Pixels(32.0)).anchor([0.5, 0.0])).at([0.0, 2.0, 0.0]))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// The picture, which never wraps; `None` for a plain rectangle.
    pub texture: Option<TextureRef>,
    /// One world unit by default.
    pub height: Size,
    /// The width over the height; `None` for that of the texels shown.
    pub aspect: Option<f32>,
    /// The point that lies at the node's origin, from (0, 0) at the bottom left to (1, 1). The centre by default.
    pub anchor: Vec2,
    /// About the anchor, in radians, counter-clockwise on the screen.
    pub rotation: f32,
    /// Multiplies the texture.
    pub color: Color,
    /// What alpha does. By default a sprite with a texture is blended.
    pub alpha_mode: AlphaMode,
}

impl Default for Sprite {
    /// A plain white square.
    fn default() -> Self {
        Self {
            texture: None,
            height: Size::World(1.0),
            aspect: None,
            anchor: Vec2::splat(0.5),
            rotation: 0.0,
            color: Color::WHITE,
            alpha_mode: AlphaMode::Auto,
        }
    }
}

impl Sprite {
    /// A sprite that shows all of a texture.
    pub fn new(texture: impl Into<TextureRef>) -> Self {
        Self { texture: Some(texture.into()), ..Self::default() }
    }

    /// Shows only the part of the texture between two corners, in texture coordinates, as an atlas needs.
    #[must_use]
    pub fn region(mut self, top_left: impl Into<Vec2>, bottom_right: impl Into<Vec2>) -> Self {
        let (top_left, bottom_right) = (top_left.into(), bottom_right.into());
        if let Some(texture) = &mut self.texture {
            texture.uv_transform = Affine2::from_scale_angle_translation(bottom_right - top_left, 0.0, top_left);
        }
        self
    }

    /// The width over the height, given the size of the texture.
    pub(crate) fn aspect_with(&self, texels: [u32; 2]) -> f32 {
        let shown = self.texture.map_or(1.0, |texture| {
            let along = |axis: Vec2| (axis * Vec2::from(texels.map(|side| side as f32))).length();
            along(texture.uv_transform.x_axis) / along(texture.uv_transform.y_axis)
        });
        self.aspect.unwrap_or(if shown.is_normal() { shown } else { 1.0 })
    }

    pub(crate) fn validate(&self) -> Checked {
        ensure(is_length(self.height.value()), "its height is negative or not finite")?;
        ensure(self.aspect.is_none_or(is_length), "its aspect is negative or not finite")?;
        ensure(self.anchor.is_finite() && self.rotation.is_finite(), "its anchor or rotation is not finite")?;
        check_paint(self.color, self.alpha_mode)
    }
}

setters!(
    Sprite: height: impl Into<Size>, aspect: f32, anchor: impl Into<Vec2>, rotation: f32, color: impl Into<Color>,
    alpha_mode: AlphaMode
);
