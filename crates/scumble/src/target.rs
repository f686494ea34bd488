//! Where a view is drawn, and what the host adds to it.

use scumble_scene::internal::methods::*;

use glam::{DVec3, Mat4};

use crate::error::{Error, Result};
use crate::{shading, view};

/// How the picture meets what the target already holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compositing {
    /// Replaces it with premultiplied colour.
    #[default]
    Premultiplied,
    /// Replaces it with straight colour, as a PNG stores it.
    Straight,
    /// Blends over it, so that it shows through a transparent background.
    Over,
}

type UserDraw<'a> = Box<dyn FnOnce(&mut wgpu::RenderPass<'_>, &UserPass) + 'a>;

/// The host's textures and draws for one view. Pixels outside the view's rectangle are left as they are.
///
/// An sRGB or floating-point target gets linear values. Any other gets sRGB-encoded ones, as windows expect.
pub struct Target<'a> {
    pub(crate) color: &'a wgpu::TextureView,
    pub(crate) format: wgpu::TextureFormat,
    pub(crate) compositing: Compositing,
    pub(crate) depth: Option<&'a wgpu::TextureView>,
    pub(crate) user_passes: Vec<(i16, UserDraw<'a>)>,
    /// What the renderer has drawn of the view's overlay.
    pub(crate) overlay: Option<wgpu::TextureView>,
}

impl<'a> Target<'a> {
    /// Draws into a view of the first mipmap of a single-sampled texture with `RENDER_ATTACHMENT` usage.
    pub fn new(color: &'a wgpu::TextureView) -> Self {
        let format = color.texture().format();
        Self { color, format, compositing: Compositing::default(), depth: None, user_passes: Vec::new(), overlay: None }
    }

    /// Gives the texture view's format, if that is not its texture's.
    #[must_use]
    pub fn format(self, format: wgpu::TextureFormat) -> Self {
        Self { format, ..self }
    }

    /// Sets how the picture meets what the target holds.
    #[must_use]
    pub fn compositing(self, compositing: Compositing) -> Self {
        Self { compositing, ..self }
    }

    /// Also writes the frame's depth, that of each pixel's nearest sample, into a single-sampled depth texture.
    /// It runs from 1 at the near plane to 0 at the far one. Render layers that clear depth erase none of it.
    #[must_use]
    pub fn depth(self, depth: &'a wgpu::TextureView) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// What [`format`](Self::format) has set.
    pub fn get_format(&self) -> wgpu::TextureFormat {
        self.format
    }

    /// What [`compositing`](Self::compositing) has set.
    pub fn get_compositing(&self) -> Compositing {
        self.compositing
    }

    /// What [`depth`](Self::depth) has set.
    pub fn get_depth(&self) -> Option<&'a wgpu::TextureView> {
        self.depth
    }

    /// Adds draws of the host's own between the opaque and the blended items of render layer 0, against the same
    /// colour and depth.
    #[must_use]
    pub fn user_pass(self, draw: impl FnOnce(&mut wgpu::RenderPass<'_>, &UserPass) + 'a) -> Self {
        self.user_pass_in(0, draw)
    }

    /// The same as [`user_pass`](Self::user_pass), in any render layer.
    #[must_use]
    pub fn user_pass_in(
        mut self,
        render_layer: i16,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>, &UserPass) + 'a,
    ) -> Self {
        self.user_passes.push((render_layer, Box::new(draw)));
        self
    }

    /// Fails if the host wants to share a depth buffer, for a picture that is made of several.
    pub(crate) fn refuse_depth(&self, cause: &str) -> Result<()> {
        match self.depth.is_some() || !self.user_passes.is_empty() {
            true => Err(Error::HostTexture { role: "target", cause: cause.into() }),
            false => Ok(()),
        }
    }

    pub(crate) fn validate(&self, features: wgpu::Features) -> Result<()> {
        let fail = |role, cause: String| Err(Error::HostTexture { role, cause });
        for (role, view) in [("colour target", Some(self.color)), ("depth target", self.depth)] {
            let Some(texture) = view.map(wgpu::TextureView::texture) else { continue };
            if !texture.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
                return fail(role, "it lacks RENDER_ATTACHMENT usage".into());
            }
            if texture.sample_count() != 1 {
                return fail(role, "it is multisampled; set the view's `msaa` instead".into());
            }
        }
        if !matches!(self.format.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. })) {
            return fail("colour target", format!("{:?} does not hold colours", self.format));
        }
        let flags = self.format.guaranteed_format_features(features).flags;
        if self.compositing == Compositing::Over && !flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE) {
            return fail("colour target", format!("{:?} cannot be blended over", self.format));
        }
        match self.depth.map(|depth| depth.texture().format()) {
            Some(format) if !format.has_depth_aspect() => fail("depth target", format!("{format:?} holds no depth")),
            _ => Ok(()),
        }
    }
}

impl std::fmt::Debug for Target<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Target").field("format", &self.format).finish_non_exhaustive()
    }
}

/// What the host's pipelines must match in a user pass. They should write linear, premultiplied colour.
///
/// That arrives as it is, as unlit colours do. Light should pass through [`tone_map_wgsl`](Self::tone_map_wgsl) first.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct UserPass {
    /// The number of samples in a pixel.
    pub samples: u32,
    /// The camera's position.
    pub eye: DVec3,
    /// The rotation to view space from world positions that have had `eye` subtracted.
    pub view_from_relative: Mat4,
    /// The projection, with depth from 1 at the near plane to 0 at the far one.
    pub clip_from_view: Mat4,
}

impl UserPass {
    /// The format of the colour attachment.
    pub const COLOR_FORMAT: wgpu::TextureFormat = view::COLOR_FORMAT;
    /// The format of the depth attachment.
    pub const DEPTH_FORMAT: wgpu::TextureFormat = view::DEPTH_FORMAT;
    /// The depth test that lets the nearer surface win, and the later one at equal depth.
    pub const DEPTH_COMPARE: wgpu::CompareFunction = view::DEPTH_COMPARE;

    /// The matrices that a view of this scene is drawn with, for uploads that must come before the pass.
    pub fn of(scene: &scumble_scene::Scene, view: &scumble_scene::View) -> Result<Self> {
        let frame = view.frame(scene)?;
        let (view_from_relative, clip_from_view) = (frame.view_from_world, frame.clip_from_view);
        Ok(Self { samples: view.msaa.samples(), eye: frame.eye, view_from_relative, clip_from_view })
    }

    /// WGSL for a host's shader that declares `fn tone_map(light: vec3f) -> vec3f`, which fits light to the display as
    /// Scumble's own lit surfaces are. Its other names start with `tone_map_`.
    pub fn tone_map_wgsl(tone_mapping: scumble_scene::ToneMapping) -> String {
        let (mappers, mapper) = (include_str!("shading/tone_map.wesl"), shading::tone_mapper(tone_mapping));
        format!("{mappers}\nfn tone_map(light: vec3f) -> vec3f {{\n    return tone_map_with({mapper}u, light);\n}}\n")
    }

    /// From world positions to clip space, for scenes near enough to the origin for single precision.
    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view * self.view_from_relative * Mat4::from_translation(-self.eye.as_vec3())
    }
}
