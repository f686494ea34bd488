//! Random edits under views that last, so that everything kept for the scene and for each view is put to the test.

use scumble::*;

use super::{Sequence, for_each_seed, seeds_or};
use crate::support::{differing, headless_with};

impl Sequence {
    /// A whole view, a cut one and an orthographic one with highlights.
    fn lasting_views(&mut self) -> [View; 3] {
        let mut views = [[1.0, 2.0, 5.0], [1.0, 2.0, 5.0], [-4.0, 1.0, 1.0]]
            .map(|eye| View::new(Camera::look_at(eye, [0.0; 3], [0.0, 1.0, 0.0]), [40, 30]).msaa(Msaa::Off));
        views[1].sections = vec![Section::new([0.0; 3], [0.2, 0.1, 1.0])];
        views[2].camera.projection = Projection::orthographic(5.0);
        self.change_view(&mut views[2], 0);
        views
    }

    fn change_view(&mut self, view: &mut View, how: u8) {
        let Self { dice, handles, .. } = self;
        match how {
            0 => {
                let line = SelectionOutline::new(dice.color(), 1.0);
                let highlight = Highlight::new(dice.up_to(6, |dice| dice.choose(&handles.nodes)), line);
                view.highlights =
                    vec![highlight.with_instances(dice.up_to(9, |dice| (dice.choose(&handles.nodes), dice.index(2))))];
            }
            1 => view.camera.position += 0.2 * dice.dvec3(),
            2 => view.sections.iter_mut().for_each(|section| section.point += 0.2 * dice.dvec3()),
            3 => view.layers = dice.choose(&[1, 2, u32::MAX, u32::MAX]),
            4 => view.visibility = dice.visibility(&handles.nodes),
            _ => {}
        }
    }
}

/// The picture, and what is under each pixel.
fn look(headless: &mut Headless, scene: &Scene, view: &View) -> Result<(LinearImage, Vec<Option<Hit>>)> {
    let (picture, labels) = (headless.render_linear(scene, view)?, headless.labels(scene, view)?);
    let [width, height] = view.size;
    Ok((picture, (0..width * height).map(|at| labels.hit([at % width, at / width])).collect()))
}

#[test]
fn any_edits_under_several_views_give_the_bytes_and_ids_of_a_fresh_renderer() {
    let mut hits = 0;
    for_each_seed(seeds_or(0..2), |mut sequence| {
        sequence.dice.wildness = 0.0;
        let settings = Settings::default().draw_path(sequence.dice.choose(&[DrawPath::Auto, DrawPath::Indirect]));
        let [mut lasting, mut fresh] = [(); 2].map(|()| headless_with(settings.clone()));
        let sun = Light::directional(1.0).shadow(Shadow::new().resolution(64));
        sequence.scene.add(Node::light(sun)).unwrap();
        sequence.edit(30);
        let mut views = sequence.lasting_views();
        for round in 0..25 {
            let calls = sequence.dice.choose(&[0, 1, 1, 2, 8]);
            sequence.edit(calls);
            for (number, view) in views.iter_mut().enumerate() {
                let how = sequence.dice.rng.u8(..12);
                sequence.change_view(view, how);
                // A view that is left out falls behind the others.
                if sequence.dice.chance(0.2) {
                    continue;
                }
                // A clone is another scene to a renderer, so it has kept nothing for it but pipelines.
                let found = look(&mut lasting, &sequence.scene, view).unwrap();
                let wanted = look(&mut fresh, &sequence.scene.clone(), view).unwrap();
                assert_eq!(differing(&found.0, &wanted.0, 0.0), 0, "pixels of view {number} in round {round}");
                assert!(found.1 == wanted.1, "ids of view {number} in round {round}");
                hits += found.1.iter().flatten().count();
            }
        }
    });
    assert!(hits > 1000);
}
