//! The id pass of a query, through any lens.

use scumble_scene::internal::Face;
use scumble_scene::{Scene, StepPose, View};

use crate::error::Result;
use crate::gpu::{Copies, Readback, Recording, Region};
use crate::passes::ids::gather::{self, Gather};
use crate::passes::ids::{Planes, Question, Wanted};
use crate::passes::lens::{self, Rays};
use crate::renderer::Renderer;
use crate::state::Request;

/// What a query looks at.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub(crate) request: Request<'a>,
    /// In place of those of a pinhole.
    pub(crate) rays: Option<&'a Rays>,
    pub(crate) region: Region,
    pub(crate) wanted: Wanted,
    pub(crate) albedo: bool,
}

/// A gather over the pixels of the region whose weights are not 0, and the copies that will bring its results.
pub(super) type Gathering<'a> = (Gather, &'a [u32], &'a Copies);

/// The results of a gather, with the face that it ran on if there are any.
pub(super) type Gathered = Vec<(Readback, Option<Face>)>;

/// All of a view, as its labels see it.
pub(crate) fn labelled<'a>(scene: &'a Scene, view: &'a View, rays: Option<&'a Rays>, albedo: bool) -> Sight<'a> {
    let request = Request { scene, view, pose: StepPose::Interpolated, recording: Recording::Labels, lent: &[] };
    Sight { request, rays, region: Region::of_size(view.size), wanted: Wanted::Labelled, albedo }
}

impl Renderer {
    /// Records the id pass. Its planes last until the next.
    pub(crate) fn look(&mut self, encoder: &mut wgpu::CommandEncoder, sight: Sight<'_>) -> Result<Planes> {
        Ok(self.look_and_gather(encoder, sight, None)?.0)
    }

    pub(super) fn look_and_gather(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        sight: Sight<'_>,
        gathering: Option<Gathering<'_>>,
    ) -> Result<(Planes, Gathered)> {
        let Sight { request, region, wanted, albedo, .. } = sight;
        let Some(rays) = sight.rays else {
            let recorded = self.record(encoder, request, |recorder, uploaded, _| {
                uploaded.with_surfaces(recorder, |recorder, surfaces| {
                    let question = Question::new(recorder, region, wanted)?.with_albedo(albedo);
                    let planes = question.draw(recorder, surfaces)?;
                    let Some((gather, weights, copies)) = gathering else { return Ok((planes, Vec::new())) };
                    let (results, size) = gather::run(recorder, surfaces, &question, &planes, weights, gather)?;
                    Ok((planes, vec![(copies.buffer(&mut recorder.commands, &results, size), None)]))
                })
            });
            return Ok(recorded?.0);
        };

        let named = ("bent ids", rays.warp.size);
        let planes = self.record_aside(encoder, |recorder| Ok(Planes::new(recorder, named, region, albedo, 0)))?;
        let faces = &rays.warp.faces;
        let mut seen = Vec::from_iter(faces.iter().filter_map(|face| Some((face, rays.region_on(face, region)?))));
        // Any face empties the pixels that have no ray.
        seen.extend(seen.is_empty().then(|| (&faces[0], Region::of_size([1, 1]))));
        let mut gathered = Vec::new();
        for (face, part) in seen {
            let view = &lens::face_view(request.view, face);
            let own = Sight { request: Request { view, ..request }, rays: None, region: part, ..sight };
            let weights = gathering.map(|(_, weights, _)| weights_on(part, rays.texels(face, region).zip(weights)));
            let gathering = gathering.zip(weights.as_deref()).map(|((gather, _, copies), own)| (gather, own, copies));
            let (of_face, results) = self.look_and_gather(encoder, own, gathering)?;
            gathered.extend(results.into_iter().map(|(results, _)| (results, Some(*face))));
            self.record_aside(encoder, |it| rays.remap_ids(it, (request.view, &planes), (face, &of_face)))?;
        }
        Ok((planes, gathered))
    }
}

/// The weights over a part of a face, from those of the pixels that look at its texels.
fn weights_on<'a>(part: Region, pixels: impl Iterator<Item = (Option<[u32; 2]>, &'a u32)>) -> Vec<u32> {
    let mut weights = vec![0; part.area() as usize];
    for ([x, y], &weight) in pixels.filter_map(|(texel, weight)| Some((texel?, weight))) {
        let own = &mut weights[((y - part.min[1]) * part.size()[0] + x - part.min[0]) as usize];
        *own = weight.max(*own);
    }
    weights
}
