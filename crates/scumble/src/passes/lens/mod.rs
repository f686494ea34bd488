//! Lenses that bend. Their view is drawn as one or more pinhole faces, in which each pixel then looks its ray up.
//!
//! Ids, and colours without MSAA, take the very same texel of a face, so a pick gives what is seen.

use std::sync::Arc;

use glam::{Mat3, Vec4};
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Face, Warp};
use scumble_scene::{Color, Msaa, Projection, View};
use wgpu::{TextureFormat, TextureUsages};

use super::ids::{self, Planes};
use crate::error::Result;
use crate::gpu::{self, Inputs, Recorder, Region, RenderState};
use crate::view::{self, padded};

/// The lenses whose rays are kept.
const KEPT: usize = 8;

crate::shader::shared_struct! {
    struct FaceUniform = "passes::lens::remap::Face" {
        texel_from_ray: [Vec4; 3],
        ray_from_texel: [Vec4; 3],
        camera_from_world: [Vec4; 3],
        size: [u32; 2],
        number: f32,
        focal: f32,
    }
}

/// Some rays, on the CPU and on the GPU.
#[derive(Clone)]
pub(crate) struct Rays {
    pub(crate) warp: Arc<Warp>,
    pub(crate) texture: wgpu::TextureView,
}

/// The rays of the lenses that were last used, the latest last.
#[derive(Default)]
pub(crate) struct Lenses(Vec<((Projection, [u32; 2]), Rays)>);

impl Lenses {
    pub(crate) fn rays(&mut self, recorder: &mut Recorder<'_>, view: &View) -> Result<Rays> {
        let key = (Projection::from(view.camera.projection.lens), view.size);
        let key = (view.camera.projection.aspect.map_or(key.0, |aspect| key.0.aspect(aspect)), key.1);
        let known = self.0.iter().position(|(own, _)| *own == key).map(|place| self.0.remove(place).1);
        let rays = known.map_or_else(|| Rays::upload(recorder, Warp::of_lens(&key.0, key.1)), Ok)?;
        self.0.drain(..(self.0.len() + 1).saturating_sub(KEPT));
        self.0.push((key, rays.clone()));
        Ok(rays)
    }
}

/// The view that draws one face of another.
pub(crate) fn face_view(view: &View, face: &Face) -> View {
    let mut own = view.through_face(face.camera(&view.camera), face.size).background(Color::TRANSPARENT);
    (own.scale_factor, own.lod_error) = (view.scale_factor * face.density, view.lod_error * face.density);
    own
}

impl Rays {
    pub(crate) fn upload(recorder: &mut Recorder<'_>, warp: Warp) -> Result<Self> {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let descriptor = gpu::describe_texture("rays", warp.size, TextureFormat::Rgba32Float, usage);
        let texture = recorder.gpu.device.create_texture(&descriptor);
        recorder.write_texture((&texture, 0), Region::of_size(warp.size), bytemuck::cast_slice(&warp.rays))?;
        Ok(Self { warp: Arc::new(warp), texture: texture.create_view(&Default::default()) })
    }

    /// The texel of a face that each pixel of a region looks up, row by row.
    pub(crate) fn texels(&self, face: &Face, region: Region) -> impl Iterator<Item = Option<[u32; 2]>> {
        let row = move |y: u32| {
            &self.warp.rays[(y * self.warp.size[0]) as usize..][region.min[0] as usize..region.max[0] as usize]
        };
        (region.min[1]..region.max[1]).flat_map(row).map(|&ray| face.texel_of(ray))
    }

    /// The part of a face that a region looks up, with a texel to spare for rounding.
    pub(crate) fn region_on(&self, face: &Face, region: Region) -> Option<Region> {
        if region == Region::of_size(self.warp.size) {
            return Some(Region::of_size(face.size));
        }
        let texels = self.texels(face, region).flatten().map(glam::UVec2::from).map(|texel| (texel, texel));
        let (min, max) = texels.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Region { min: (min - 1).into(), max: (max + 2).min(face.size.into()).into() })
    }

    fn inputs(&self, recorder: &mut Recorder<'_>, view: &View, face: &Face) -> Result<Inputs> {
        let uniform = FaceUniform {
            texel_from_ray: padded(face.texel_from_ray),
            ray_from_texel: padded(face.texel_from_ray.as_dmat3().inverse().as_mat3()),
            camera_from_world: padded(Mat3::from_quat(view.camera.rotation.normalize().inverse().as_quat())),
            size: face.size,
            number: face.number as f32,
            focal: face.focal,
        };
        Ok(Inputs::new().bind("face", &recorder.uniform("face of a lens", &uniform)?).bind("rays", &self.texture))
    }

    /// Fills the pixels of a view's `picture` that look at a face, and empties those that have no ray.
    pub(crate) fn remap_colors(
        &self,
        recorder: &mut Recorder<'_>,
        (view, picture): (&View, &wgpu::TextureView),
        (face, colors): (&Face, &wgpu::TextureView),
    ) -> Result<()> {
        let inputs =
            self.inputs(recorder, view, face)?.bind("face_colors", colors).define("SMOOTH", view.msaa != Msaa::Off);
        let state = RenderState::fullscreen("passes::lens::remap::remap_color", Some(view::COLOR_FORMAT.into()));
        let pipeline = recorder.render_pipeline(state, &[&inputs])?;
        let mut pass = recorder.render_pass("lens", &[gpu::attachment(picture, wgpu::LoadOp::Load)], None);
        Region::of_size(view.size).restrict(&mut pass, view.size);
        pipeline.draw_fullscreen(&mut pass);
        Ok(())
    }

    /// The same for the planes of an id pass.
    pub(crate) fn remap_ids(
        &self,
        recorder: &mut Recorder<'_>,
        (view, planes): (&View, &Planes),
        (face, of_face): (&Face, &Planes),
    ) -> Result<()> {
        let targets = ids::formats(planes.albedos.is_some()).iter().map(|&format| Some(format.into())).collect();
        let state = RenderState { targets, ..RenderState::fullscreen("passes::lens::remap::remap_ids", None) };
        let inputs = self.inputs(recorder, view, face)?;
        let pipeline = recorder.render_pipeline(state, &[&inputs, &of_face.inputs()])?;
        pipeline.draw_fullscreen(&mut planes.begin(recorder, wgpu::LoadOp::Load));
        Ok(())
    }
}
