//! Many lights. With culling off a view visits every one of them at every point, which is the reference.

use scumble::glam::DVec3;
use scumble::*;

use crate::shadows::floor_at;
use crate::support::*;

#[test]
fn clusters_give_the_picture_that_all_the_lights_give() {
    let (mut scene, mut random) = (floor_at(DVec3::ZERO), Random::new(5));
    let copies: Vec<_> = (0..600).map(|_| Instance::new(random.transform(4.0, 0.4))).collect();
    add(&mut scene, Mesh::cube(), Material::default(), |node| node.instances(copies));
    for number in 0..700 {
        let light = match number % 100 {
            0 => Light::directional(0.01),
            1 => Light::point(0.05),
            2..30 => Light::spot(1.0, 0.1, random.between(0.2, 1.5)).range(random.between(0.5, 4.0)),
            _ => Light::point(0.2).range(random.between(0.2, 2.0)),
        };
        scene.add(Node::light(light.color(random.color())).transform(random.transform(5.0, 1.0))).unwrap();
    }
    let mut renderer = headless();
    for mut view in [view_from([3.0, 2.0, 12.0]), view_from([1.0, -2.0, 1.0]), flat_view(8.0)] {
        let clustered = renderer.render_linear(&scene, &view).unwrap();
        assert!(covered(&clustered) > 2000);
        assert_same(&clustered, &renderer.render_linear(&scene, &view).unwrap());
        view.culling = false;
        assert_same(&clustered, &renderer.render_linear(&scene, &view).unwrap());
    }
}
