//! Views through lenses that bend, which are drawn as pinhole faces.

use scumble_scene::internal::methods::*;
use scumble_scene::{Msaa, Scene, View};

use super::{Recorded, Renderer};
use crate::error::Result;
use crate::gpu::Recording;
use crate::passes::lens::{self, Rays};
use crate::passes::output;
use crate::target::Target;
use crate::view::{COLOR_FORMAT, Picture};

impl Renderer {
    /// The rays of a view whose lens bends.
    pub(crate) fn rays_of(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
    ) -> Result<Option<Rays>> {
        if !view.camera.projection.bends() {
            return Ok(None);
        }
        self.check_size(view)?;
        view.frame(scene)?;
        self.tidy_up();
        let (rays, _) = self.gpu.record(encoder, Recording::Pick, |recorder| self.lenses.rays(recorder, view))?;
        Ok(Some(rays))
    }

    /// Records a view through a lens that bends.
    pub(super) fn render_faces(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        (view, rays): (&View, &Rays),
        target: &Target<'_>,
        layers: f32,
    ) -> Result<Recorded> {
        target.refuse_depth("a distorted or panoramic lens has no depth buffer to share; draw with a pinhole")?;
        let picture = self.gpu.targets("bent picture", view.size, &[(COLOR_FORMAT, 1)]).remove(0);
        let mut all = Recorded::default();
        for face in &rays.warp.faces {
            let colors = self.gpu.targets("face", face.size, &[(COLOR_FORMAT, 1)]).remove(0);
            let own = lens::face_view(view, face);
            let (stats, demands) = self.render_with_room(encoder, scene, &own, Target::new(&colors), layers)?;
            all.0.add(stats);
            all.1.extend(demands);
            self.record_aside(encoder, |recorder| rays.remap_colors(recorder, (view, &picture), (face, &colors)))?;
        }
        let (resolved, picture) = (view.clone().msaa(Msaa::Off), Picture::Target(picture));
        self.record_aside(encoder, |it| output::write_color(it, scene.render_list(), &resolved, picture, target))?;
        Ok(all)
    }
}
