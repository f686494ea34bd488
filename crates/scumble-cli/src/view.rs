//! The flags that change the view. Each overrides that one setting of the first input.

use clap::{Args, ValueEnum};
use scumble::glam::DVec3;
use scumble::import::{CameraChoice, Imported};
use scumble::{Color, Lens, Msaa, OpaqueSort, Scene, ToneMapping, Transparency, View};

use crate::stills::StillFlags;
use crate::{Result, values};

#[derive(Args, Clone)]
#[command(next_help_heading = "View options")]
pub struct ViewFlags {
    /// The image's width and height in pixels [default: 1280x720, or the size in the camera's intrinsics]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<[u32; 2]>,
    /// One of the first input's cameras, by its name or its number from 0 [default: the first]
    #[arg(long, value_name = "NAME")]
    pub camera: Option<String>,
    /// One of the first input's saved views, by its name or its number from 0
    #[arg(long, value_name = "NAME", conflicts_with_all = ["camera", "eye", "target", "fov"])]
    pub saved_view: Option<String>,
    /// Where the camera stands
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::point)]
    pub eye: Option<DVec3>,
    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::point)]
    pub target: Option<DVec3>,
    /// The vertical field of view, in degrees
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = values::fov)]
    pub fov: Option<f32>,
    /// Samples in each pixel [default: 4]
    #[arg(long)]
    msaa: Option<Samples>,
    /// How bright light is fitted to the display [default: neutral]
    #[arg(long)]
    tonemap: Option<Tonemap>,
    /// How blended surfaces are put in order [default: exact]
    #[arg(long)]
    transparency: Option<TransparencyMode>,
    /// The order of opaque draws [default: state]
    #[arg(long)]
    sort: Option<Sort>,
    /// Give every item a draw of its own
    #[arg(long)]
    no_batching: bool,
    /// Draw what is hidden or outside the view too
    #[arg(long)]
    no_culling: bool,
    /// Simplify meshes for as long as no surface moves by more than this [default: 0; in the viewer, 1 for a heavy scene]
    #[arg(long, value_name = "PIXELS", value_parser = values::not_negative)]
    pub lod_error: Option<f32>,
    /// See all around, in an equirectangular picture
    #[arg(long, conflicts_with = "fov")]
    panorama: bool,
    /// Labels and picks pass through a blended surface where its alpha is below this [default: 0]
    #[arg(long, value_name = "F", value_parser = values::fraction)]
    alpha_threshold: Option<f32>,
    /// sRGB hex such as '#3366ff', or linear R,G,B[,A] [default: transparent]
    #[arg(long, value_name = "COLOR", value_parser = values::color)]
    background: Option<Color>,
    #[command(flatten)]
    pub still: StillFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Samples {
    #[value(name = "1")]
    One,
    #[value(name = "4")]
    Four,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tonemap {
    None,
    Neutral,
    Aces,
    Agx,
}

#[derive(Clone, Copy, ValueEnum)]
enum Sort {
    Submission,
    State,
    FrontToBack,
    BackToFront,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TransparencyMode {
    Sorted,
    Weighted,
    Exact,
}

impl From<TransparencyMode> for Transparency {
    fn from(mode: TransparencyMode) -> Self {
        match mode {
            TransparencyMode::Sorted => Self::Sorted,
            TransparencyMode::Weighted => Self::Weighted,
            TransparencyMode::Exact => Self::Exact,
        }
    }
}

impl ViewFlags {
    /// Whether the flags leave it to the input where the camera stands and looks.
    pub fn keep_aim(&self) -> bool {
        self.eye.is_none() && self.target.is_none() && !self.replace_camera()
    }

    /// Whether the camera owes nothing to the input's.
    pub fn replace_camera(&self) -> bool {
        self.saved_view.is_some() || self.still.side.is_some()
    }

    /// The view through one of the first input's cameras; with `None`, the one that the flags choose.
    pub fn view(&self, scene: &Scene, first: &Imported, index: Option<usize>) -> Result<View> {
        let mut camera = CameraChoice::new();
        (camera.eye, camera.target, camera.fov) = (self.eye, self.target, self.fov);
        camera.index = index.or(self.camera.as_ref().map(|name| first.camera_index(name)).transpose()?);
        let mut view = first.view_with(scene, self.size.unwrap_or([1280, 720]), &camera)?;
        if let Some(name) = &self.saved_view {
            view = view.restore(first.saved_view(name)?);
        }
        if self.panorama {
            view.camera.projection = Lens::Panorama.into();
        }
        view.alpha_threshold = self.alpha_threshold.unwrap_or(view.alpha_threshold);
        if let (None, Lens::Panorama) = (self.size, view.camera.projection.lens) {
            view.size = [2048, 1024];
        }
        if let (None, Lens::Intrinsics(intrinsics)) = (self.size, view.camera.projection.lens) {
            view.size = intrinsics.size;
        }
        view.msaa = self.msaa.map_or(view.msaa, |samples| match samples {
            Samples::One => Msaa::Off,
            Samples::Four => Msaa::X4,
        });
        view.tone_mapping = self.tonemap.map_or(view.tone_mapping, |tonemap| match tonemap {
            Tonemap::None => ToneMapping::None,
            Tonemap::Neutral => ToneMapping::Neutral,
            Tonemap::Aces => ToneMapping::Aces,
            Tonemap::Agx => ToneMapping::Agx,
        });
        view.opaque_sort = self.sort.map_or(view.opaque_sort, |sort| match sort {
            Sort::Submission => OpaqueSort::Submission,
            Sort::State => OpaqueSort::State,
            Sort::FrontToBack => OpaqueSort::FrontToBack,
            Sort::BackToFront => OpaqueSort::BackToFront,
        });
        if let Some(mode) = self.transparency {
            view = view.transparency(mode.into());
        }
        view.batching &= !self.no_batching;
        view.culling &= !self.no_culling;
        view.lod_error = self.lod_error.unwrap_or(view.lod_error);
        view.background = self.background.unwrap_or(view.background);
        if let Some(environment) = &mut view.environment {
            environment.skybox &= self.background.is_none();
        }
        Ok(view)
    }
}
