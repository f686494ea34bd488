//! Drawings, dimensions and saved views.

use scumble_scene::*;

use super::fixture;

#[test]
fn a_review_is_read_whole() {
    let loaded = fixture("review");
    let (scene, [shaft, sun]) = (&loaded.scene, ["shaft", "sun"].map(|name| loaded.node(name)));
    let view = loaded.imported.view(scene, [8, 8]).unwrap();
    let drawing = Drawing::new(DrawingStyle::HiddenLine).hidden_edges(HiddenEdges::Dashed).angle(10f32.to_radians());
    let drawing = drawing.silhouettes(false).hatching(false).color(Color::BLUE).width(2.0).paper(Color::RED);
    assert_eq!((view.drawing, view.ground), (Some(drawing), Some(Ground::default().height(-2.0).opacity(0.25))));
    assert_eq!((view.quality, view.supersampling, view.sections[0].corner), (8, 2, true));
    let texts = Vec::from_iter(view.guides.dimensions.iter().map(|it| it.text(view.guides.unit.as_ref())));
    assert_eq!(texts, ["180.000 mm", "90.00°", "Ø 40.000 mm"]);
    assert!(!scene.properties(shaft).unwrap().sectioned);
    assert!(matches!(scene.content(sun), Ok(Content::Light(it)) if it.shadow.unwrap().spread == 5f32.to_radians()));

    let camera =
        Camera::look_at([0.0, 0.0, 4.0], [0.0; 3], [0.0, 1.0, 0.0]).with_projection(Projection::orthographic(3.0));
    let inside = View::new(camera, [8, 8]).section(Section::new([0.0; 3], [0.0, 0.0, 1.0]));
    let inside = inside.drawing(Drawing::new(DrawingStyle::XRay).hidden_edges(HiddenEdges::Gone));
    let inside =
        inside.dimension(Dimension::Distance([glam::DVec3::ZERO, glam::DVec3::Y])).hide([sun]).isolate([shaft]);
    assert_eq!(
        loaded.imported.saved_view("inside").unwrap(),
        &SavedView::new("inside", &inside.ghost(Ghost::new([shaft])))
    );
    let error = loaded.imported.saved_view("outside").unwrap_err().to_string();
    assert!(error.contains("bare") && error.contains("inside"), "{error}");
}
