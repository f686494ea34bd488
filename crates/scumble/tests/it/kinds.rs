//! Every kind of drawable with every feature. `kinds.json` has one red thing of each kind, about a unit wide, on white. The tests of
//! Python and of the browser read it too.

use scumble::glam::{DMat3, DVec3};
use scumble::import::{Export, load};
use scumble::*;

use crate::support::*;

const SIZE: [u32; 2] = [160, 120];
const WHITE: [f32; 3] = [1.0; 3];
const RED: [f32; 3] = [1.0, 0.0, 0.0];

struct Kind {
    name: String,
    node: NodeId,
    at: DVec3,
}

struct Kinds {
    scene: Scene,
    view: View,
    all: Vec<Kind>,
    renderer: Headless,
}

impl Kinds {
    fn new() -> Self {
        let mut scene = Scene::new();
        let file = load(&mut scene, concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/kinds.json")).unwrap();
        let kind = |node| Kind {
            name: scene.name(node).unwrap().unwrap().into(),
            node,
            at: scene.transform(node).unwrap().translation,
        };
        let all = Vec::from_iter(scene.children(file.root).unwrap().map(kind));
        assert_eq!(all.len(), 12);
        Self { view: file.view(&scene, SIZE).unwrap(), scene, all, renderer: headless() }
    }

    fn nodes(&self) -> Vec<NodeId> {
        self.all.iter().map(|kind| kind.node).collect()
    }

    fn pixel(&self, point: DVec3) -> [u32; 2] {
        self.view.camera.project(point, self.view.size).unwrap().0.as_uvec2().into()
    }

    /// Fails with the names of all kinds that `fault` has something to say of.
    #[track_caller]
    fn assert_each(&self, feature: &str, fault: impl Fn(&Kind) -> Option<String>) {
        let faults =
            Vec::from_iter(self.all.iter().filter_map(|kind| Some(format!("{}: {}", kind.name, fault(kind)?))));
        assert!(faults.is_empty(), "{feature}: {faults:#?}");
    }

    /// The colour at an offset from each one's middle. It allows for what glass reflects and a splat lets through.
    #[track_caller]
    fn assert_colors(&mut self, feature: &str, offset: DVec3, expected: impl Fn(&str) -> [f32; 3]) {
        let image = self.renderer.render_linear(&self.scene, &self.view).unwrap();
        self.assert_each(feature, |kind| {
            let (found, expected) = (image.pixel(self.pixel(kind.at + offset)).unwrap(), expected(&kind.name));
            let is_off = found.iter().zip(expected).any(|(found, expected)| (found - expected).abs() > 0.12);
            is_off.then(|| format!("{found:?} is not {expected:?}"))
        });
    }

    /// That each shows, and is what a pick and the labels find, at an offset from where the file has it.
    #[track_caller]
    fn assert_shown(&mut self, feature: &str, offset: DVec3) {
        self.assert_colors(feature, offset, |_| RED);
        let labels = self.renderer.labels(&self.scene, &self.view).unwrap();
        let pixels = Vec::from_iter(self.all.iter().map(|kind| self.pixel(kind.at + offset)));
        let picks = Vec::from_iter(pixels.iter().map(|&at| self.renderer.pick(&self.scene, &self.view, at).unwrap()));
        self.assert_each(feature, |kind| {
            let index = self.all.iter().position(|other| other.node == kind.node).unwrap();
            let is_right = |hit: Hit| {
                (hit.node, hit.class_label) == (kind.node, index as u32 + 1)
                    && hit.position.distance(kind.at + offset) < 0.7
            };
            let hits = [picks[index], labels.hit(pixels[index])];
            (!hits.iter().all(|hit| hit.is_some_and(is_right))).then(|| format!("{hits:?}"))
        });
    }

    #[track_caller]
    fn assert_gone(&mut self, feature: &str) {
        self.assert_colors(feature, DVec3::ZERO, |_| WHITE);
        let labels = self.renderer.labels(&self.scene, &self.view).unwrap();
        self.assert_each(feature, |kind| labels.hit(self.pixel(kind.at)).map(|hit| format!("{hit:?}")));
    }

    fn add_wall(&mut self, material: Material, z: f64) -> NodeId {
        add(&mut self.scene, Mesh::quad(), material, |it| it.at([0.0, 0.0, z]).scaled([20.0; 3]))
    }
}

#[test]
fn each_is_picked_labelled_selected_and_scanned() {
    let mut it = Kinds::new();
    it.assert_shown("as saved", DVec3::ZERO);

    let objects = it.renderer.objects(&it.scene, &it.view).unwrap().all;
    it.assert_each("objects", |kind| {
        let area = objects
            .iter()
            .find(|seen| seen.object.node == kind.node)
            .map(|seen| (seen.mask.indices().len(), seen.visible_fraction()));
        // A unit square is 400 pixels.
        (!matches!(area, Some((100..=400, 1.0)))).then(|| format!("{area:?}"))
    });

    let rays = it.all.iter().map(|kind| (kind.at - DVec3::Z * 10.0).as_vec3());
    let scanned = it.renderer.scan(&it.scene, &it.view, &Lidar::new(rays).resolution(0.01)).unwrap();
    assert_eq!(Vec::from_iter(scanned.iter().flatten().map(|hit| hit.node)), it.nodes());

    let wall = it.add_wall(Material::unlit(Color::WHITE), 2.0);
    let area = SelectQuery::rectangle([0.0, 0.0], [160.0, 120.0]).hidden_too(true);
    let selected = it.renderer.select(&it.scene, &it.view, &area).unwrap();
    assert_eq!(Vec::from_iter(selected.iter().map(|one| one.node)), [it.nodes(), vec![wall]].concat());
    for kind in &it.all {
        let hits = it.renderer.pick_all(&it.scene, &it.view, it.pixel(kind.at)).unwrap();
        assert_eq!(Vec::from_iter(hits.iter().map(|hit| hit.node)), [wall, kind.node], "{}", kind.name);
    }
}

#[test]
fn each_is_cut_unless_it_is_exempt() {
    let mut it = Kinds::new();
    it.view.sections = vec![Section::new([0.0, 0.0, 1.0], DVec3::Z)];
    it.assert_shown("behind a section", DVec3::ZERO);
    it.view.sections = vec![Section::new([0.0, 0.0, -1.0], DVec3::Z)];
    it.assert_gone("before a section");
    for node in it.nodes() {
        it.scene.update_properties(node, |properties| properties.sectioned = false).unwrap();
    }
    it.assert_shown("exempt", DVec3::ZERO);
}

#[test]
fn a_solid_that_is_cut_open_is_capped() {
    let mut it = Kinds::new();
    it.view.sections = vec![Section::new([0.0, 0.0, 0.1], DVec3::Z)];
    let labels = it.renderer.labels(&it.scene, &it.view).unwrap();
    it.assert_each("caps", |kind| {
        let hit = labels.hit(it.pixel(kind.at));
        let is_capped = hit.is_some_and(|hit| (hit.position.z - 0.1).abs() < 0.01);
        // The blended volume is cut there, and is dense.
        let is_solid = ["mesh", "shape", "solid volume"].contains(&&*kind.name);
        (is_capped != is_solid && kind.name != "blended volume").then(|| format!("{hit:?}"))
    });
}

#[test]
fn each_blends_in_order_in_every_mode() {
    let mut it = Kinds::new();
    it.add_wall(Material::unlit(Color::rgb(0.0, 0.0, 1.0).with_alpha(0.5)), 2.0);
    for mode in [Transparency::Exact, Transparency::Sorted, Transparency::Weighted] {
        it.view = it.view.transparency(mode);
        it.assert_colors(&format!("behind a pane, {mode:?}"), DVec3::ZERO, |_| [0.5, 0.0, 0.5]);
        // With these in the scene, every mode is exact.
        for kind in it.all.extract_if(.., |kind| ["splats", "blended volume"].contains(&&*kind.name)) {
            it.scene.remove(kind.node).unwrap();
        }
    }
}

#[test]
fn each_is_hidden_and_ghosted() {
    let mut it = Kinds::new();
    let plain = it.view.clone();
    it.view = plain.clone().hide(it.nodes());
    it.assert_gone("hidden");
    it.view = plain.ghost(Ghost::new(it.nodes()).tint(Color::WHITE.with_alpha(0.5)));
    // Splats blend with an opaque background as sRGB values.
    it.assert_colors("ghosted", DVec3::ZERO, |name| if name == "splats" { [1.0, 0.22, 0.22] } else { [1.0, 0.5, 0.5] });
    assert!(it.renderer.labels(&it.scene, &it.view).unwrap().ids(IdKind::Node).iter().all(|&id| id == 0));
}

#[test]
fn each_has_instances() {
    let mut it = Kinds::new();
    let offset = DVec3::new(0.0, 0.5, 0.0);
    for node in it.nodes() {
        it.scene.add_instance(node, Instance::new(Transform::from_translation(offset))).unwrap();
    }
    it.assert_shown("an instance", offset);
}

#[test]
fn what_is_opaque_casts_a_shadow() {
    let mut it = Kinds::new();
    it.add_wall(Material::new(Color::WHITE).roughness(1.0), -4.0);
    let towards = DVec3::new(0.9, 0.0, -4.0);
    let sun = Light::directional(std::f32::consts::PI).shadow(Shadow::new().resolution(512));
    it.scene.add(Node::light(sun).looking_at(towards)).unwrap();
    it.assert_colors("shadows", towards, |name| match name {
        "splats" | "blended volume" => WHITE,
        "glass" => [0.7, 0.0, 0.0],
        _ => [0.0; 3],
    });
}

#[test]
fn each_shows_through_every_lens() {
    let mut it = Kinds::new();
    let barrel = Distortion::standard(&[-0.2, 0.05, 0.0, 0.0]).unwrap();
    for distortion in [Distortion::None, barrel, Distortion::Fisheye([0.0; 4])] {
        let lens = Intrinsics::new(150.0, 150.0, 80.0, 60.0, SIZE).distortion(distortion);
        it.view.camera = Camera::from_opencv(lens, DMat3::from_diagonal(DVec3::new(1.0, -1.0, -1.0)), DVec3::Z * 8.0);
        it.assert_shown(&format!("{distortion:?}"), DVec3::ZERO);
    }
    it.view.camera.projection.lens = Lens::Panorama;
    it.view.size = [640, 320];
    it.assert_shown("a panorama", DVec3::ZERO);
}

#[test]
fn each_is_posed_and_hidden_by_the_worlds_of_a_batch() {
    let mut it = Kinds::new();
    let (nodes, lift, mut worlds) = (it.nodes(), DVec3::Y * 0.5, Worlds::new(2));
    let lifted = Vec::from_iter(it.all.iter().map(|kind| Transform::from_translation(kind.at + lift)));
    worlds.set_transforms(&nodes, &lifted.repeat(2)).unwrap();
    worlds.set_visibilities(&nodes, &[[true; 12], [false; 12]].concat()).unwrap();
    let (cameras, classes) = ([it.view.camera], Output::Ids(IdKind::ClassLabel));
    let batch = Batch::new(&it.scene, &it.view, Shots::new(&cameras).worlds(&worlds));
    let mut pixels = it.renderer.render_batch(&batch, &[Output::Color, classes]).unwrap();
    let (colors, labels) = (pixels.read::<[u8; 4]>(Output::Color).unwrap(), pixels.read::<u32>(classes).unwrap());
    let area = labels.len() / 2;
    assert!(labels[area..].iter().all(|&label| label == 0) && colors[area..].iter().all(|&color| color == [255; 4]));
    it.assert_each("a batch", |kind| {
        let [x, y] = it.pixel(kind.at + lift);
        let (color, label) = (colors[(y * SIZE[0] + x) as usize], labels[(y * SIZE[0] + x) as usize]);
        (color[0] < 230 || color[1] > 90 || label == 0 || nodes[label as usize - 1] != kind.node)
            .then(|| format!("{color:?}, {label}"))
    });
}

#[test]
fn each_is_the_same_in_tiles_and_shows_in_a_refined_still() {
    let mut it = Kinds::new();
    let whole = it.renderer.render_linear(&it.scene, &it.view).unwrap();
    let tiled = headless_with(Settings::default().tile_size(64)).render_linear(&it.scene, &it.view).unwrap();
    assert_eq!(differing(&whole, &tiled, 0.05), 0);
    it.view = it.view.quality(2).supersampling(2);
    it.assert_colors("refined", DVec3::ZERO, |_| RED);
}

#[test]
fn each_is_outlined() {
    let mut it = Kinds::new();
    it.view =
        it.view.clone().highlight(Highlight::new(it.nodes(), SelectionOutline::new(Color::rgb(0.0, 0.0, 1.0), 2.0)));
    let image = it.renderer.render_linear(&it.scene, &it.view).unwrap();
    it.assert_each("outlines", |kind| {
        let [x, y] = it.pixel(kind.at);
        let is_blue = |step| image.pixel([x + step, y]).is_some_and(|[red, _, blue, _]| red < 0.3 && blue > 0.7);
        (!(3..16).any(is_blue)).then(|| "no line".into())
    });
}

#[test]
fn a_scene_file_holds_each_and_a_glb_names_what_it_cannot() {
    let mut it = Kinds::new();
    let folder = tempfile::tempdir().unwrap();
    let [json, glb] = ["a.json", "a.glb"].map(|name| folder.path().join(name));
    let before = it.renderer.render_linear(&it.scene, &it.view).unwrap();
    assert!(Export::new(&it.scene).view(&it.view).save(&json).unwrap().warnings.is_empty());
    let mut again = Scene::new();
    let view = load(&mut again, json).unwrap().view(&again, SIZE).unwrap();
    assert_same(&before, &it.renderer.render_linear(&again, &view).unwrap());

    let warnings = Export::new(&it.scene).save(&glb).unwrap().warnings;
    let mut again = Scene::new();
    load(&mut again, glb).unwrap();
    it.assert_each("GLB", |kind| {
        let is_held = again.find(&kind.name).is_some_and(|node| !again.content(node).unwrap().parts().is_empty());
        let word = it.scene.content(kind.node).unwrap().kind();
        let first = it.all.iter().find(|other| it.scene.content(other.node).unwrap().kind() == word).unwrap();
        let is_named = warnings.iter().any(|warning| warning.to_string().contains(&format!("{:?}", first.name)));
        (!is_held && !is_named).then(|| format!("lost in silence: {warnings:?}"))
    });
}
