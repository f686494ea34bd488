use glam::{DVec3, Vec3};
use scumble_scene::*;

use super::{assert_content, fixture, folder_with};
use crate::fixture::{Folder, Loaded};

fn volume<'a>(loaded: &'a Loaded, name: &str) -> &'a Volume {
    let Ok(Content::Volume(volume)) = loaded.scene.content(loaded.node(name)) else { panic!("{name} is no volume") };
    volume
}

#[test]
fn splats_and_volumes() {
    let loaded = fixture("fields");
    let (position, scale, color) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(0.1, 0.2, 0.3), Vec3::new(0.5, 0.25, 1.0));
    let splats = Splats::new([Splat { position, scale, rotation: [0.0, 1.0, 0.0, 0.0], color, opacity: 0.75 }]);
    assert_content(
        &loaded,
        "splats",
        splats.with_harmonics(Vec3::AXES).blend_space(BlendSpace::Linear).antialiased(true),
    );
    loaded.assert_at("splats", [0.0; 3]);

    let voxels = Voxels::new([2, 1, 1], vec![0u8, 100]).unwrap().rescale(10.0, -1000.0);
    let own = Volume::new(voxels.spacing([1.0, 2.0, 3.0]).origin([4.0, 5.0, 6.0])).mode(VolumeMode::Composite);
    let own =
        own.color_map(ColorMap::from_name("magma_r").unwrap().range([-500.0, 0.0])).opacity([[0.0, 0.0], [1.0, 0.5]]);
    assert_content(&loaded, "volume", own.level(-200.0).slice_normal(Vec3::X).slice_position(0.25).lit(false));
    assert_eq!(
        volume(&loaded, "placed").voxels.get_placement().transform_point3(DVec3::ONE),
        DVec3::new(0.0, 3.0, 5.0)
    );
    let changed = volume(&loaded, "ball");
    assert_eq!((changed.voxels.size(), changed.mode, changed.level), ([3, 2, 2], VolumeMode::Surface, Some(3.0)));
}

#[test]
fn a_save_names_a_volumes_file_and_holds_none_of_its_voxels() {
    let (own, folder) = (folder_with("fields"), Folder::new());
    let mut loaded = own.load("ball.nrrd").unwrap();
    loaded.scene.set_color_map(loaded.imported.root, ColorMap::from_name("hot").unwrap()).unwrap();
    scumble_import::Export::new(&loaded.scene).imports([&loaded.imported]).save(folder.path("a.json")).unwrap();
    assert!(!std::fs::read_to_string(folder.path("a.json")).unwrap().contains("values"));
    assert_eq!(volume(&folder.load("a.json").unwrap(), "ball"), volume(&loaded, "ball"));
}

#[test]
fn colour_maps_labels_and_guides() {
    let loaded = fixture("fields");
    let (scene, ground) = (&loaded.scene, Category::new(2).named("ground").color(Color::GREEN));
    let vertices = Vertices::new([[0.0; 3]]).with_scalars(Scalars::new("class", vec![2.0f32]));
    let classes = ColorMap::of_categories([ground]).scalars("class").nan_color(Color::BLUE);
    assert_content(&loaded, "points", Points::new(vertices).shape(PointShape::Sphere).color_map(classes));
    assert_eq!(scene.overrides(loaded.node("points")).unwrap().point_shape, Some(PointShape::Square));
    let ramp = ColorMap::new(Palette::new([Color::RED, Color::BLUE])).scale(ColorScale::Log);
    assert_content(&loaded, "lines", Lines::strip([[0.0; 3], [1.0, 0.0, 0.0]]).color_map(ramp));
    assert_eq!(scene.material(loaded.part("mesh").material).unwrap().color_map, ColorMap::from_name("turbo").ok());

    let Ok(Content::Text(text)) = scene.content(loaded.node("label")) else { panic!("no text") };
    assert_eq!(
        (text.get_halo(), text.get_hide_whole(), text.get_avoid_overlap()),
        (Some((&Color::BLUE.into(), 0.5)), true, true)
    );
    assert_eq!(scene.painter(loaded.node("badge")), Ok(Some(Painter::new().screen([1.0, 0.5]))));
    assert_eq!(scene.fallback_fonts().len(), 1);

    let view = loaded.imported.view(scene, [64, 64]).unwrap();
    let mut wanted = View::new(view.camera, view.size)
        .color_bar(ColorBar::default().node(loaded.node("volume")).title("T (K)").anchor([0.0, 1.0]))
        .color_bar(
            ColorBar::default().color_map(ColorMap::from_name("gray").unwrap()).horizontal(true).anchor([0.5, 0.0]),
        )
        .scale_bar(ScaleBar::default().anchor([1.0, 0.0]))
        .axes(
            TickedAxes::default()
                .bounds(Aabb { min: DVec3::ZERO, max: [1.0, 2.0, 3.0].into() })
                .titles(["a", "b", "c"])
                .scale(1e3),
        );
    wanted.guides.unit = Some(Unit::new("ft", 1.0));
    (wanted.guides.color, wanted.guides.text_size) = (Some(Color::RED), 20.0);
    assert_eq!((view.guides, view.eye_dome), (wanted.guides, Some(EyeDome::default().strength(2.0).radius(3.0))));
}
