//! The light that comes from all around, and may be shown behind the scene.

mod studio;
mod sun;

use std::sync::{Arc, LazyLock, OnceLock};

use glam::Quat;
pub(crate) use sun::{EVEN_SKY, STUDIO_SUN, Sun};

use crate::color::Color;
use crate::error::{Error, Result};
use crate::file_stamp::FileStamp;
use crate::texture::{Texels, Texture};

/// The radiance in every direction, as an equirectangular image. Its clones are the same panorama to a renderer.
#[derive(Clone)]
pub struct Panorama(pub Arc<PanoramaImage>);

/// What a [`Panorama`] holds.
pub struct PanoramaImage {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Row by row from the top: finite, and not negative. The fourth number means nothing.
    pub pixels: Vec<[f32; 4]>,
    /// The file that it was read from, which a scene file can name in its place.
    pub file: OnceLock<FileStamp>,
    sun: OnceLock<Sun>,
}

impl PanoramaImage {
    fn new(size: [u32; 2], pixels: Vec<[f32; 4]>) -> Self {
        Self { size, pixels, file: OnceLock::new(), sun: OnceLock::new() }
    }

    fn sun(&self) -> &Sun {
        self.sun.get_or_init(|| Sun::of(self))
    }
}

impl PartialEq for Panorama {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Panorama {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Panorama").field(&self.0.size).finish()
    }
}

/// Light from infinitely far away, in all directions.
///
/// It is cheap to clone. A renderer filters its image in the first frame that uses it, and keeps the result while any
/// clone lives, so make it once and change its fields freely.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Environment {
    panorama: Panorama,
    /// Whether a light in the scene stands for the panorama's sun, which then shows in the skybox alone.
    sunless: bool,
    /// Turns the panorama in the world.
    pub rotation: Quat,
    /// Multiplies its light. At 0 it costs nothing.
    pub intensity: f32,
    /// Whether it shows where nothing is drawn, in place of the view's background.
    pub skybox: bool,
    /// Blurs the skybox as a surface of this roughness would, from 0 to 1.
    pub skybox_blur: f32,
}

impl Environment {
    fn of(panorama: Panorama) -> Self {
        Self { panorama, sunless: false, rotation: Quat::IDENTITY, intensity: 1.0, skybox: false, skybox_blur: 0.0 }
    }

    /// A grey photographer's studio with soft lights, in which a matte surface shows about its own colour.
    pub fn studio() -> Self {
        static STUDIO: LazyLock<Panorama> = LazyLock::new(|| Panorama(Arc::new(studio::paint())));
        Self::of(STUDIO.clone())
    }

    /// The same light from every direction.
    pub fn uniform(color: impl Into<Color>) -> Self {
        Self::of_pixels([1, 1], vec![color.into().to_array()])
    }

    /// An equirectangular image, with the scene's up axis along its top edge and +X at its centre. Bytes are read as sRGB. Values that
    /// are negative or not a number count as 0, and an infinite one as the brightest of the others.
    pub fn panorama(image: Texture) -> Result<Self> {
        image.validate()?;
        let pixels = match image.texels {
            Texels::Rgba32Float(values) => values.as_chunks().0.to_vec(),
            Texels::Rgba8(bytes) => {
                bytes.as_chunks().0.iter().map(|&texel| Color::from_srgba8(texel).to_array()).collect()
            }
            Texels::External => {
                return Err(Error::invalid("environment", image.name.as_deref(), "it cannot be an external texture"));
            }
        };
        Ok(Self::of_pixels(image.size, pixels))
    }

    fn of_pixels(size: [u32; 2], mut pixels: Vec<[f32; 4]>) -> Self {
        let values = pixels.as_flattened_mut();
        let brightest = values.iter().copied().filter(|value| value.is_finite()).fold(0.0, f32::max);
        values.iter_mut().for_each(|value| *value = if *value > 0.0 { value.min(brightest) } else { 0.0 });
        Self::of(Panorama(Arc::new(PanoramaImage::new(size, pixels))))
    }

    /// Sets the rotation.
    #[must_use]
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the intensity.
    #[must_use]
    pub fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets whether it shows behind the scene.
    #[must_use]
    pub fn skybox(self, skybox: bool) -> Self {
        Self { skybox, ..self }
    }

    /// Sets the blur of the skybox.
    #[must_use]
    pub fn skybox_blur(self, skybox_blur: f32) -> Self {
        Self { skybox_blur, ..self }
    }

    /// The same settings with the image of another environment. All of that image gives light, also a sun that
    /// [`Scene::add_shadows`](crate::Scene::add_shadows) had taken out of either.
    #[must_use]
    pub fn with_image_of(self, other: &Self) -> Self {
        Self { panorama: other.panorama.clone(), sunless: false, ..self }
    }

    /// Its image.
    pub(crate) fn image(&self) -> &Panorama {
        &self.panorama
    }

    /// The image that lights surfaces.
    pub(crate) fn lighting_image(&self) -> &Panorama {
        if self.sunless { &self.panorama.0.sun().sky } else { &self.panorama }
    }

    /// Its sun, unless it is dark or one colour.
    pub(crate) fn sun(&self) -> Option<&Sun> {
        (self.intensity > 0.0 && self.panorama.0.size != [1, 1]).then(|| self.panorama.0.sun())
    }

    /// Whether it has left its sun's light to a light in the scene.
    pub(crate) fn is_sunless(&self) -> bool {
        self.sunless
    }

    /// Leaves its sun's light to a light in the scene.
    pub(crate) fn give_up_sun(&mut self) {
        self.sunless = true;
    }

    /// Checks its numbers.
    pub(crate) fn validate(&self) -> Result<()> {
        let cause = if !(self.intensity.is_finite() && self.intensity >= 0.0) {
            "the intensity must be finite and not negative"
        } else if !self.rotation.length_squared().is_normal() {
            "the rotation must be finite and not zero"
        } else if !(0.0..=1.0).contains(&self.skybox_blur) {
            "the skybox's blur must be from 0 to 1"
        } else {
            return Ok(());
        };
        Err(Error::invalid("environment", None, cause))
    }
}
